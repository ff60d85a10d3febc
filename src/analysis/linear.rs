//! Guns, puffers and rakes.
//!
//! A population that gains the same in every interval suggests one. The groups of cells that do not
//! repeat alone are then the engines, and must turn up again, moved or not. Both the gain and the
//! engines are checked far enough ahead for all that is in flight to have arrived.

use std::cmp::Reverse;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::cell::{Cell, corners, for_each_difference};
use super::census::Classifier;
use super::clusters::groups_after;
use super::copies::{distinct_squares, list};
use super::limits::Limits;
use super::orbit::{Instances, OrbitFinder};
use super::run::SteppedRun;
use super::{Linear, Motion};
use crate::{Error, Rect, Universe};

/// An engine's period is sought among these multiples of the population's, and their divisors.
const MULTIPLES: [u64; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12];
/// The horizon, in units of the pattern's size plus its age: the least, and that which is gone on to
/// for a while. By then things have met that close in at so small a part of the speed of light.
const HORIZONS: [u64; 2] = [16, 1024];
/// Beyond the least horizon, the look ends at a tree of this many distinct squares.
const MOST_SQUARES: u64 = 20_000;
/// Keeps every cell within machine integers.
const FURTHEST_HORIZON: u64 = 1 << 56;
/// Long enough to see the parts of a Cordership act on each other, and its sparks die.
const LEAD: u64 = 128;
/// Following cells for a whole interval is too slow beyond this.
const LONGEST_WINDOW: u64 = 512;

/// Active cells that move together.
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
        let [low, high] = corners(self.cells.iter().map(|&cell| cell + shift)).unwrap_or_default();
        let window = Rect::from_edges(low.x.into(), low.y.into(), high.x.into(), high.y.into());
        let cells = window.map(|window| list(&universe.cropped(&window)?)).transpose()?.flatten();
        Ok(cells.is_some_and(|cells| contains(&cells, &self.cells, shift)))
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
    /// The period of the population's gain, made even if the rule alternates.
    interval: u64,
}

/// The objects that repeat alone, and the groups that do not, the largest first.
struct Separation {
    objects: Vec<Instances>,
    active: Vec<Vec<Cell>>,
}

/// The answer, if periodic engines are why the run gains this much in each period, and it lasts.
pub fn recognise(
    run: &SteppedRun,
    gain: u64,
    gain_period: u64,
    limits: &mut Limits,
) -> Result<Option<Linear>, Error> {
    let interval = gain_period << (gain_period % 2 * u64::from(run.stepper.alternates()));
    let lookahead = Lookahead { run, interval };
    let Some(mut far) = lookahead.look_ahead(limits)? else { return Ok(None) };
    let Separation { objects, active } = lookahead.separate(0, limits)?;
    let (engines, has_wick) = match lookahead.find_engines(&active, limits)? {
        None => {
            let ends: Vec<_> = active.iter().flat_map(|group| ends_of(group)).collect();
            (lookahead.find_engines(&ends, limits)?, true)
        }
        engines => (engines, false),
    };
    let Some(mut engines) = engines else { return Ok(None) };
    let horizon = lookahead.time_of(&far).next_multiple_of(engines[0].period);
    lookahead.advance(&mut far, horizon, limits)?;
    for engine in &engines {
        if !engine.is_in(&far, horizon)? {
            return Ok(None);
        }
    }
    drop(far);
    lookahead.shorten_periods(&mut engines, (!has_wick).then(|| count(&objects)), limits)?;
    // The standing end of a wick is not what stretches it.
    engines.sort_by_key(|it| (has_wick && it.shift == Cell::ZERO, Reverse(it.cells.len())));

    let (period, mut emits) = (engines[0].period, None);
    if !has_wick && engines.iter().all(|engine| period.is_multiple_of(engine.period)) {
        let is_gun = engines.iter().all(|engine| engine.shift == Cell::ZERO);
        let census = |mut objects: Vec<Instances>, limits: &mut Limits| {
            objects.retain(|entry| !is_gun || entry.orbit.shift != Cell::ZERO);
            Classifier::new(&run.stepper).count(&objects, limits)
        };
        emits = census(lookahead.separate(period, limits)?.objects, limits)?
            .gain_over(&census(objects, limits)?);
    }
    Ok(Some(Linear {
        engines: engines.iter().map(ActivePart::motion).collect(),
        gain: gain.into(),
        interval: gain_period.into(),
        emits: emits.unwrap_or_default().tallies(&run.stepper),
        checked_to: run.now.generation() + LEAD + horizon,
    }))
}

impl Lookahead<'_> {
    /// Brings a fork of the run to a time.
    fn advance(&self, fork: &mut Universe, time: u64, limits: &mut Limits) -> Result<(), Error> {
        let remaining = self.run.now.generation() + LEAD + time - fork.generation();
        limits.advance(fork, remaining)
    }

    fn time_of(&self, fork: &Universe) -> u64 {
        (fork.generation() - self.run.now.generation() - LEAD).to_u64().unwrap_or(u64::MAX)
    }

    /// The pattern at the horizon, if the gain holds all the way.
    fn look_ahead(&self, limits: &mut Limits) -> Result<Option<Universe>, Error> {
        let Self { run, interval } = *self;
        let unit = run.extent().saturating_add(run.age());
        let [least, most] = HORIZONS.map(|horizon| unit.saturating_mul(horizon));
        let (mut far, mut time) = (run.fork()?, interval);
        self.advance(&mut far, 0, limits)?;
        let population = BigInt::from(far.population());
        self.advance(&mut far, interval, limits)?;
        let gain = BigInt::from(far.population()) - &population;
        while time < least || (time < most && distinct_squares(&far)? < MOST_SQUARES) {
            if time > FURTHEST_HORIZON {
                return Ok(None);
            }
            time *= 2;
            self.advance(&mut far, time, limits)?;
            if BigInt::from(far.population()) != &population + &gain * (time / interval) {
                return Ok(None);
            }
        }
        Ok(Some(far))
    }

    fn separate(&self, time: u64, limits: &mut Limits) -> Result<Separation, Error> {
        let (stepper, window, mut earlier) =
            (&self.run.stepper, self.interval.clamp(LEAD, LONGEST_WINDOW), self.run.fork()?);
        limits.advance(&mut earlier, time)?;
        let cells = list(&earlier)?.ok_or(Error::OutOfMemory)?;
        let groups =
            groups_after(stepper, &cells, (LEAD, window), limits, |sets, shares, time| {
                if shares.iter().any(|share| stepper.table(time).next(share.bits)) {
                    sets.join_all(shares);
                }
            })?;
        let (mut finder, mut active) = (OrbitFinder::new(stepper, window), Vec::new());
        for group in groups {
            if !finder.add(&group, limits)? {
                active.push(group);
            }
        }
        active.sort_by_key(|group| Reverse(group.len()));
        Ok(Separation { objects: finder.instances, active })
    }

    /// The engines at the first multiple of the interval at which every piece is back somewhere.
    fn find_engines(
        &self,
        pieces: &[Vec<Cell>],
        limits: &mut Limits,
    ) -> Result<Option<Vec<ActivePart>>, Error> {
        let mut later = self.run.fork()?;
        for period in MULTIPLES.map(|multiple| multiple * self.interval) {
            self.advance(&mut later, period, limits)?;
            let Some(cells) = list(&later)? else { break };
            let (mut engines, mut left) = (Vec::new(), Vec::from_iter(pieces));
            while let Some(shift) = self.best_shift(&left, &cells, period, limits)? {
                let moved = left.extract_if(.., |piece| contains(&cells, piece, shift));
                engines.push(ActivePart {
                    cells: moved.flatten().copied().collect(),
                    period,
                    shift,
                });
            }
            if left.is_empty() && !engines.is_empty() {
                return Ok(Some(engines));
            }
        }
        Ok(None)
    }

    /// Where the first piece has gone. It may have twins: the true shift explains the most pieces.
    fn best_shift(
        &self,
        pieces: &[&Vec<Cell>],
        later: &[Cell],
        time: u64,
        limits: &mut Limits,
    ) -> Result<Option<Cell>, Error> {
        let Some(first) = pieces.first() else { return Ok(None) };
        let mut candidates = Vec::new();
        for shift in later.iter().map(|&cell| cell - first[0]) {
            limits.spend(1)?;
            let is_possible =
                shift.length() <= time as i64 && self.run.stepper.free_part(shift) == shift;
            if is_possible && contains(later, first, shift) {
                let explained = pieces.iter().filter(|piece| contains(later, piece, shift));
                let explained: usize = explained.map(|piece| piece.len()).sum();
                limits.spend(explained + pieces.len())?;
                candidates.push((Reverse(explained), shift.length(), shift));
            }
        }
        Ok(candidates.into_iter().min().map(|(.., shift)| shift))
    }

    /// Replaces the engines' common period by the least of each. `objects` is their number at time
    /// 0, unless there is a wick.
    fn shorten_periods(
        &self,
        engines: &mut [ActivePart],
        objects: Option<i64>,
        limits: &mut Limits,
    ) -> Result<(), Error> {
        let (common, mut later) = (engines[0].period, self.run.fork()?);
        let is_gun = matches!(engines, [only] if only.shift == Cell::ZERO);
        let is_in_step = |time: u64| time.is_multiple_of(2) || !self.run.stepper.alternates();
        for time in (1..common).filter(|&time| common.is_multiple_of(time) && is_in_step(time)) {
            self.advance(&mut later, time, limits)?;
            let parts = (common / time) as i64;
            for engine in engines.iter_mut().filter(|engine| engine.period == common) {
                let shift = Cell { x: engine.shift.x / parts, y: engine.shift.y / parts };
                let shorter = ActivePart { cells: engine.cells.clone(), period: time, shift };
                let mut is_back = shift * parts == engine.shift && shorter.is_in(&later, time)?;
                if let Some(before) = objects.filter(|_| is_back) {
                    // One phase may be a part of another, so the groups must be back whole.
                    let now = self.separate(time, limits)?;
                    is_back = shorter.is_whole_in(&now.active);
                    // A slow part may have been idle all through the window, but shows in the output.
                    if is_back && self.interval > LONGEST_WINDOW {
                        let in_all = count(&self.separate(common, limits)?.objects) - before;
                        is_back = (count(&now.objects) - before) * parts == in_all;
                    }
                }
                if is_back
                    || (is_gun
                        && parts % 2 == 0
                        && self.only_toggles_a_still_life(&shorter, limits)?)
                {
                    *engine = shorter;
                }
            }
        }
        Ok(())
    }

    /// Whether a gun and its streams are back but for a still life. Many guns catch a spare stream
    /// by making and removing a boat in turn, and are still known by the shorter period.
    fn only_toggles_a_still_life(
        &self,
        gun: &ActivePart,
        limits: &mut Limits,
    ) -> Result<bool, Error> {
        let [low, high] = corners(gun.cells.iter().copied()).unwrap_or_default();
        let is_near = |cell: &Cell| {
            (low.x - 4..=high.x + 4).contains(&cell.x) && (low.y - 4..=high.y + 4).contains(&cell.y)
        };
        // At one of these times the catch is not under way.
        for time in [0, gun.period / 4 * 2] {
            let (mut fork, mut lists) = (self.run.fork()?, [Vec::new(), Vec::new()]);
            for (cells, time) in lists.iter_mut().zip([time, time + gun.period]) {
                self.advance(&mut fork, time, limits)?;
                *cells = list(&fork)?.ok_or(Error::OutOfMemory)?;
            }
            let mut changed = Vec::new();
            for_each_difference(&lists[0], &lists[1], |cell| changed.push(cell));
            changed.retain(|cell| is_near(cell) || lists[0].binary_search(cell).is_ok());
            if !changed.is_empty() && self.run.stepper.step(&changed, 0) == changed {
                return Ok(true);
            }
        }
        Ok(false)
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
