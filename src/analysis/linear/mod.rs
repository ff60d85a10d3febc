//! Guns, puffers and rakes.
//!
//! A population that gains the same in every interval suggests one. The groups of cells that do not
//! repeat alone are then the engines, and must turn up again, moved or not. Both the gain and the
//! engines are checked far enough ahead for all that is in flight to have arrived.

mod matching;
mod periods;

use std::cell::RefCell;
use std::cmp::Reverse;
use std::rc::Rc;

use num_traits::ToPrimitive;

use super::Linear;
use super::change::{Change, standing};
use super::copies::extent;
use super::horizon::lasting_gain;
use super::run::SteppedRun;
use crate::base::{Error, Monitor};
use crate::geometry::{Cell, Motion, corners};
use crate::object::{Classifier, Instances, ListStepper, OrbitFinder, groups_after};
use crate::universe::Universe;

/// Long enough to see the parts of a Cordership act on each other, and its sparks die.
const LEAD: u64 = 128;
/// Following cells for a whole interval is too slow beyond this.
const LONGEST_WINDOW: u64 = 512;

/// Active cells that move together.
#[derive(Clone)]
struct ActivePart {
    cells: Vec<Cell>,
    period: u64,
    shift: Cell,
}

impl ActivePart {
    fn motion(&self) -> Motion {
        Motion { period: self.period.into(), dx: self.shift.x.into(), dy: self.shift.y.into() }
    }

    /// Whether it is where it should be after `time`, a multiple of its period.
    fn is_in(&self, universe: &Universe, time: u64) -> Result<bool, Error> {
        let shift = self.shift * (time / self.period) as i64;
        let tree = universe.tree()?;
        Ok(self.cells.iter().all(|&cell| tree.is_alive(cell + shift)))
    }

    /// Whether, one period on, it is exactly some of these groups.
    fn is_whole_in(&self, groups: &[Vec<Cell>]) -> bool {
        let mut cells = self.cells.clone();
        cells.sort_unstable();
        let inside = groups.iter().filter(|group| contains(&cells, group, self.shift * -1));
        inside.map(Vec::len).sum::<usize>() == cells.len()
    }
}

fn contains(cells: &[Cell], part: &[Cell], shift: Cell) -> bool {
    part.iter().all(|&cell| cells.binary_search(&(cell + shift)).is_ok())
}

/// Looks at the future of a run. Times count from [`LEAD`] generations ahead of it.
struct Lookahead<'a> {
    run: &'a SteppedRun<'a>,
    stepper: &'a ListStepper,
    /// The period of the population's gain, made even if the rule alternates.
    interval: u64,
    /// The last separation and its time, since each takes long.
    last: RefCell<Option<(u64, Rc<Separation>)>>,
}

/// The objects that repeat alone, and the groups that do not, the largest first.
struct Separation {
    objects: Vec<Instances>,
    active: Vec<Vec<Cell>>,
}

/// The answer, if periodic engines are why the run gains this much in each period, and it lasts.
pub fn recognise(
    run: &SteppedRun,
    stepper: &ListStepper,
    gain: u64,
    gain_period: u64,
    monitor: &mut Monitor,
) -> Result<Option<Linear>, Error> {
    let interval = gain_period << (gain_period % 2 * u64::from(stepper.alternates()));
    let lookahead = Lookahead { run, stepper, interval, last: RefCell::default() };
    let expected = run.populations.gain_ahead(LEAD, gain_period) * (interval / gain_period);
    let Some(mut far) = lookahead.look_ahead(expected, monitor)? else { return Ok(None) };
    let Separation { objects, active } = &*lookahead.separate(0, monitor)?;
    let has_ships = objects.iter().any(|it| it.orbit.moves());
    let (engines, has_wick) = match lookahead.find_engines(active, has_ships, monitor)? {
        None => {
            let ends: Vec<_> = active.iter().flat_map(|group| ends_of(group)).collect();
            (lookahead.find_engines(&ends, has_ships, monitor)?, true)
        }
        engines => (engines, false),
    };
    let Some(mut engines) = engines else { return Ok(None) };
    let is_gun = engines.iter().all(|engine| engine.shift == Cell::ZERO);
    if is_gun && lookahead.reacts_far_out(engines[0].period, objects, monitor)? {
        return Ok(None);
    }
    let horizon = lookahead.time_of(&far).next_multiple_of(engines[0].period);
    lookahead.advance(&mut far, horizon, monitor)?;
    for engine in &engines {
        if !engine.is_in(&far, horizon)? {
            return Ok(None);
        }
    }
    drop(far);
    lookahead.shorten_periods(&mut engines, (!has_wick).then(|| count(objects)), monitor)?;
    // The standing end of a wick is not what stretches it, and with period 1 it does nothing.
    engines.retain(|it| is_gun || !has_wick || it.period > 1 || it.shift != Cell::ZERO);
    engines.sort_by_key(|it| (has_wick && it.shift == Cell::ZERO, Reverse(it.cells.len())));

    let (period, mut emits) = (engines[0].period, None);
    if !has_wick && engines.iter().all(|engine| period.is_multiple_of(engine.period)) {
        let census = |objects: &[Instances], monitor: &mut Monitor| {
            Classifier::new(stepper)
                .count(objects.iter().filter(|it| !is_gun || it.orbit.moves()), monitor)
        };
        emits = census(&lookahead.separate(period, monitor)?.objects, monitor)?
            .gain_over(&census(objects, monitor)?);
    }
    Ok(Some(Linear {
        engines: engines.iter().map(ActivePart::motion).collect(),
        gain: gain.into(),
        interval: gain_period.into(),
        emits: emits.unwrap_or_default().tallies(stepper),
        checked_to: run.now.generation() + LEAD + horizon,
        rule_range: None,
    }))
}

impl Lookahead<'_> {
    /// Brings a fork of the run to a time.
    fn advance(&self, fork: &mut Universe, time: u64, monitor: &mut Monitor) -> Result<(), Error> {
        fork.advance_to(&(self.run.now.generation() + LEAD + time), monitor)
    }

    fn time_of(&self, fork: &Universe) -> u64 {
        (fork.generation() - self.run.now.generation() - LEAD).to_u64().unwrap_or(u64::MAX)
    }

    /// The pattern at the horizon, if it gains this much in every interval. A stream that ends
    /// before time 0 leaves a gain that lasts, but a smaller one.
    fn look_ahead(&self, gain: u64, monitor: &mut Monitor) -> Result<Option<Universe>, Error> {
        let (mut far, unit) =
            (self.run.fork()?, extent(&self.run.now).saturating_add(self.run.age()));
        self.advance(&mut far, 0, monitor)?;
        let lasting = lasting_gain(&mut far, self.interval, unit, monitor)?;
        Ok((lasting == Some(gain.into())).then_some(far))
    }

    /// Whether a period shows more than the standing engines can account for. `objects` are those of time 0.
    fn reacts_far_out(
        &self,
        period: u64,
        objects: &[Instances],
        monitor: &mut Monitor,
    ) -> Result<bool, Error> {
        let (copier, mut later) = (self.run.copier, self.run.fork()?);
        self.advance(&mut later, 0, monitor)?;
        let earlier = copier.snapshot(&later)?;
        self.advance(&mut later, period, monitor)?;
        match Change::between(self.stepper, &earlier, &later, copier, monitor)? {
            Some(change) => Ok(!change.is_only_escape(self.stepper, monitor)?),
            None => Ok(standing(&self.separate(period, monitor)?.objects) > standing(objects)),
        }
    }

    fn separate(&self, time: u64, monitor: &mut Monitor) -> Result<Rc<Separation>, Error> {
        let known = self.last.take().filter(|(then, _)| *then == time).map(|(_, known)| known);
        let separation =
            known.map_or_else(|| self.separate_anew(time, monitor).map(Rc::new), Ok)?;
        self.last.replace(Some((time, Rc::clone(&separation))));
        Ok(separation)
    }

    fn separate_anew(&self, time: u64, monitor: &mut Monitor) -> Result<Separation, Error> {
        let (stepper, window, mut earlier) =
            (self.stepper, self.interval.clamp(LEAD, LONGEST_WINDOW), self.run.fork()?);
        earlier.advance_under(time, monitor)?;
        let cells = self.run.copier.list(&earlier)?;
        let groups =
            groups_after(stepper, &cells, (LEAD, window), monitor, |sets, shares, time| {
                if shares.iter().any(|share| stepper.table(time).next(share.bits)) {
                    sets.join_all(shares);
                }
            })?;
        let (mut finder, mut active) = (OrbitFinder::new(stepper, window), Vec::new());
        for group in groups {
            if !finder.add(&group, monitor)? {
                active.push(group);
            }
        }
        active.sort_by_key(|group| Reverse(group.len()));
        Ok(Separation { objects: finder.instances, active })
    }
}

fn count(objects: &[Instances]) -> i64 {
    objects.iter().map(|entry| entry.places.len() as i64).sum()
}

/// The outer thirds of a group. One that is joined by a growing wick never recurs whole.
fn ends_of(group: &[Cell]) -> [Vec<Cell>; 2] {
    let [low, high] = corners(group.iter().copied()).unwrap_or_default();
    let axis = usize::from(high.y - low.y > high.x - low.x);
    let third = (high - low).axes()[axis] / 3;
    [low, high].map(|end| {
        group.iter().copied().filter(|&cell| (cell - end).axes()[axis].abs() <= third).collect()
    })
}
