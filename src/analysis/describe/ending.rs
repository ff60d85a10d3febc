//! What is left of a pattern that settles.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::changes::changes;
use super::future::Future;
use super::measures::whole_apgcode;
use super::phase_measures::PhaseMeasures;
use crate::analysis::{Ending, Options, Sample};
use crate::base::{Error, Monitor};
use crate::geometry::{Rect, corners};
use crate::object::{Kind, Object, PhasePopulations};

/// The future holds from the sample `last` on.
pub fn ending(
    future: &Future,
    (last, peak): (Sample, Sample),
    options: &Options,
    monitor: &mut Monitor,
) -> Result<Ending, Error> {
    let (copier, mut ending) = (future.copier, Ending::new(last, peak));
    let lifespan = (&ending.lifespan - copier.start.generation()).to_u64().unwrap_or(u64::MAX);
    ending.motion = future.motion();
    measure(future, &mut ending, monitor)?;
    let Some(classifier) = &future.classifier else { return Ok(ending) };

    let (stepper, when) = (&classifier.stepper, (future.time_of(lifespan), &ending.lifespan));
    let inventory = classifier.inventory(&future.groups, monitor)?;
    let mut counts = inventory.counts();
    if options.objects {
        ending.objects = inventory.objects(stepper, when, monitor)?;
    }
    let mut bench = None;
    for machine in &future.machines {
        let kind = Kind::oversized(&machine.motion, &machine.cells.population());
        if options.objects {
            let bench = bench.insert(copier.for_leaps(&machine.cells)?);
            future.wind(machine, lifespan, bench, monitor)?;
            let whole =
                |bounds| Object::new(kind.apgcode.clone(), machine.motion.clone(), when.1, bounds);
            ending.objects.splice(0..0, bench.bounding_box().map(whole));
        }
        counts.add(kind, 1);
    }
    (ending.census, ending.is_census_split) =
        (counts.tallies(&stepper.rule), future.machines.is_empty());
    if !options.is_census_enough {
        ending.ash_apgcode = whole_apgcode(future, &inventory, monitor)?;
        let standing = |age: u64, monitor: &mut Monitor| {
            let bench = match &mut bench {
                Some(bench) => bench,
                none => none.insert(copier.for_leaps(copier.start)?),
            };
            future.at((age, false), bench, monitor)
        };
        let periods = future.motions().filter(|it| !it.moves()).map(|it| it.period);
        let longest = periods.max().as_ref().and_then(BigUint::to_u64).unwrap_or(1);
        ending.changes =
            changes((copier, classifier), (lifespan, longest), standing, |_| false, monitor)?;
    }
    Ok(ending)
}

/// The populations, and the box of what stands.
fn measure(future: &Future, ending: &mut Ending, monitor: &mut Monitor) -> Result<(), Error> {
    let mut populations = PhasePopulations::of(&future.groups);
    let standing = future.groups.iter().filter(|it| !it.orbit.moves());
    let hulls = standing.flat_map(|it| it.flights().flat_map(|flight| flight.hull));
    let mut ash = corners(hulls).and_then(Rect::between);
    for machine in &future.machines {
        let Some(phases) =
            PhaseMeasures::if_affordable(&machine.cells, &machine.motion, future.copier, monitor)?
        else {
            ending.population_range = None;
            return Ok(());
        };
        populations.add(&phases.populations, 1);
        let bounds = phases.bounds.filter(|_| !machine.motion.moves());
        ash = ash.into_iter().chain(bounds).reduce(|a, b| a.union(&b));
    }
    (ending.population_range, ending.ash) = (populations.range(), ash);
    Ok(())
}
