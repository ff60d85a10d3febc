//! Guns, puffers and rakes, from their proved [`Trails`].

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::changes::changes;
use super::engines::{Engine, FarView};
use super::streams::{Output, streams};
use crate::analysis::copies::Copier;
use crate::analysis::prover::trails::Trails;
use crate::analysis::{Linear, Options};
use crate::base::{Error, Monitor};
use crate::geometry::Cell;
use crate::object::{Classifier, Counts, PhasePopulations};
use crate::universe::Universe;

/// What the prover has accepted of the pattern at `generation`. It left `far` so many `periods` on.
pub struct Proof<'a, 'b> {
    pub trails: Trails<'a>,
    pub generation: BigUint,
    pub far: &'b mut Universe,
    pub periods: u64,
}

/// `series` is the least gain and its interval, if stepping has shown them.
pub fn linear(
    (copier, classifier): (Copier, &Classifier),
    Proof { mut trails, generation, far, periods }: Proof,
    series: Option<(u64, u64)>,
    options: &Options,
    monitor: &mut Monitor,
) -> Result<Linear, Error> {
    let rows = Vec::from_iter(trails.all.iter().copied().filter(|it| it.step() != Cell::ZERO));
    let outputs =
        rows.iter().map(|row| Output::of(&mut trails, *row, (copier, classifier), monitor));
    let outputs = outputs.collect::<Result<Vec<_>, _>>()?;
    let (period, checked_to) = (trails.period, far.generation().clone());
    let mut view = FarView::new(copier, &classifier.stepper, trails, (far, periods))?;

    let mut engines: Vec<Engine> = Vec::new();
    for way in outputs.iter().flat_map(Output::sources) {
        if engines.iter().all(|engine| engine.way != way) {
            engines.push(view.engine(way, monitor)?);
        }
    }
    // The standing end of a wick is not what stretches it, and with period 1 it does nothing.
    let is_tail = |it: &Engine| {
        it.way == Cell::ZERO && outputs.iter().all(|output| !output.sends_from(it.way))
    };
    engines.retain(|it| !is_tail(it) || it.period > 1);
    engines.sort_by_key(|it| (is_tail(it), std::cmp::Reverse(it.size.clone())));

    let (gain, interval) = series
        .filter(|&(_, interval)| period.is_multiple_of(interval))
        .unwrap_or_else(|| gain(&outputs, &engines, period));
    let mut linear = Linear {
        engines: engines.iter().map(|engine| engine.motion(period)).collect(),
        gain: gain.into(),
        interval: interval.into(),
        emits: emitted(&outputs, &engines, period).unwrap_or_default().tallies(copier.start.rule()),
        checked_to,
        proved_interval: outputs.iter().filter_map(Output::objects).flat_map(|it| &it.0).try_fold(
            period,
            |all, it| {
                (all / all.gcd(&it.copies.orbit.period())).checked_mul(it.copies.orbit.period())
            },
        ),
        since: copier.start.generation().clone(),
        streams: Vec::new(),
        changes: None,
        rule_range: None,
    };
    if options.is_census_enough {
        return Ok(linear);
    }
    let claimed_at = (&generation - copier.start.generation()).to_u64().unwrap_or(u64::MAX);
    let since = view.since(&engines, claimed_at, monitor)?;
    linear.since += since;
    for output in &outputs {
        linear.streams.extend(streams(
            output,
            (period, &generation),
            &classifier.stepper,
            monitor,
        )?);
    }
    linear.streams.sort_by(|a, b| {
        (a.course.direction, &a.course.lane, &a.course.timing).cmp(&(
            b.course.direction,
            &b.course.lane,
            &b.course.timing,
        ))
    });
    let debris = view.debris(monitor)?;
    let is_emitted = |cell| debris.tree().is_ok_and(|tree| tree.is_alive(cell));
    let standing = |age, monitor: &mut Monitor| view.standing(age, monitor);
    linear.changes = changes((copier, classifier), (since, period), standing, is_emitted, monitor)?;
    Ok(linear)
}

/// The objects of one period of the first engine, if that is a whole number of each.
fn emitted(outputs: &[Output], engines: &[Engine], period: u64) -> Option<Counts> {
    let (first, mut all) = (engines[0].period, Counts::<u64>::default());
    for output in outputs {
        output.objects()?.counts().0.into_iter().for_each(|(kind, count)| all.add(kind, count));
    }
    let is_whole = all.0.values().all(|&count| count.is_multiple_of(period / first));
    all.0.values_mut().for_each(|count| *count /= period / first);
    (is_whole && engines.iter().all(|it| first.is_multiple_of(it.period))).then_some(all)
}

/// The least gain in an interval, which is a whole number of the engines' periods.
fn gain(outputs: &[Output], engines: &[Engine], period: u64) -> (u64, u64) {
    let mut populations = PhasePopulations::default();
    for output in outputs {
        match output.objects() {
            Some(all) => all.0.iter().for_each(|it| {
                populations.add(&it.copies.orbit.populations, it.copies.places.len() as u64)
            }),
            None => populations.add(&[output.cells], 1),
        }
    }
    let cycle = populations.short_period().unwrap_or(period);
    let gains = (0..cycle as i64).map(|time| populations.at(time));
    let least = gains.clone().min().unwrap_or(0);
    let is_even = gains.max() == Some(least);
    let interval = engines.iter().fold(1, |all: u64, engine| all.lcm(&engine.period));
    match is_even && least.is_multiple_of(period / interval) {
        true => (least / (period / interval), interval),
        false => (least, period),
    }
}
