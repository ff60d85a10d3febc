//! The age from which a pattern has been its future, wound back.

use super::future::Future;
use crate::analysis::Sample;
use crate::analysis::copies::{Copier, rewind};
use crate::analysis::run::SteppedRun;
use crate::base::{Error, Monitor};
use crate::geometry::sorted;
use crate::object::{Instances, ListStepper, PhasePopulations};
use crate::universe::Universe;

/// For groups that a run has stepped to, and that have been apart since a time. Nothing before the
/// age `floor` is looked at.
pub fn by_stepping(
    (future, apart_since): (&Future, i128),
    (run, floor): (&SteppedRun, u64),
    stepper: &ListStepper,
    monitor: &mut Monitor,
) -> Result<u64, Error> {
    let populations = PhasePopulations::of(&future.groups);
    let differs = |&age: &u64| run.populations.at(age) != populations.at(future.time_of(age));
    let on_record = run.populations.first_age()..=run.age();
    let earliest = on_record.rev().find(differs).map_or(floor, |age| age + 1);

    let mut real = run.copier.list(&run.replay(earliest, monitor)?)?;
    let wind = |it: &Instances| it.orbit.cells_at(stepper, future.time_of(earliest), monitor);
    let mut phases = future.groups.iter().map(wind).collect::<Result<Vec<_>, _>>()?;
    let mut formed = earliest;
    for age in earliest..future.age {
        let wound =
            future.groups.iter().zip(&phases).flat_map(|(copies, phase)| copies.placed(phase));
        if sorted(wound) != real {
            formed = age + 1;
        } else if i128::from(future.time_of(age)) >= apart_since {
            break;
        }
        for cells in phases.iter_mut().chain([&mut real]) {
            *cells = stepper.step(cells, future.time_of(age).unsigned_abs(), monitor)?;
        }
    }
    Ok(formed)
}

/// The first age at which something holds of the pattern, as it does from the age `known` on. With it
/// come the populations that were seen on the way.
pub fn by_halving(
    (copier, known): (Copier, u64),
    bench: &mut Universe,
    monitor: &mut Monitor,
    mut holds: impl FnMut(&Universe, &mut Universe, &mut Monitor) -> Result<bool, Error>,
) -> Result<(u64, Vec<Sample>), Error> {
    let (mut before, mut samples) = (copier.snapshot(copier.start)?, Vec::new());
    if known == 0 || holds(&before, bench, monitor)? {
        return Ok((0, samples));
    }
    // Steps of a power of two, from a multiple of it, meet the squares of earlier leaps again.
    for step in (0..=known.ilog2()).rev().map(|bit| 1 << bit) {
        if copier.age_of(&before) + step < known {
            rewind(bench, &before)?;
            bench.advance_under(step, monitor)?;
            let real = copier.snapshot(bench)?;
            samples.push(Sample::of(&real));
            if !holds(&real, bench, monitor)? {
                before = real;
            }
        }
    }
    Ok((copier.age_of(&before) + 1, samples))
}
