//! Guns, puffers and rakes.
//!
//! A population that gains the same in every interval suggests one. The groups of cells that do not
//! repeat alone are then the engines, and must turn up again, moved or not. Both the gain and the
//! engines are checked far enough ahead for all that is in flight to have arrived.

use std::cmp::Reverse;

use super::census::Counter;
use super::history::Rhythm;
use super::lineage::follow;
use super::medium::{Cell, Medium, corners};
use super::orbit::{Family, Sorter};
use super::run::{Run, list};
use super::watch::Watch;
use super::{Linear, Motion, Tally};
use crate::{Error, Rect, Universe};

/// An engine's period is sought among these multiples of the population's, and their divisors.
const MULTIPLES: [u64; 10] = [1, 2, 3, 4, 5, 6, 7, 8, 10, 12];
/// The look ahead grows by these factors, whose product all of the multiples divide, and then by 4.
const FIRST_FACTORS: [u64; 5] = [2, 3, 4, 5, 7];
/// Things that close in on each other at 1/1024 of the speed of light have met by the horizon.
const SLOWEST_APPROACH: u64 = 1024;
/// Keeps every cell within machine integers.
const FURTHEST_HORIZON: u64 = 1 << 56;
/// Long enough to see the parts of a Cordership act on each other.
const SHORTEST_WINDOW: u64 = 100;

/// Active cells that move together.
struct Engine {
    cells: Vec<Cell>,
    period: u64,
    shift: Cell,
}

impl Engine {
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

/// The answer, if the run's rhythm is that of periodic engines and lasts.
pub fn recognise(run: &Run, rhythm: Rhythm, watch: &mut Watch) -> Result<Option<Linear>, Error> {
    let medium = &run.medium;
    let interval =
        if medium.alternates() { rhythm.period << (rhythm.period % 2) } else { rhythm.period };
    let Some((far, horizon)) = look_ahead(run, rhythm, interval, watch)? else {
        return Ok(None);
    };
    let Some(cells) = list(&run.now)? else { return Ok(None) };
    let window = interval.max(SHORTEST_WINDOW);
    let (objects, active) = separate(medium, &cells, window, watch)?;

    let ends: Vec<Vec<Cell>> = active.iter().flat_map(|group| ends_of(group)).collect();
    for (pieces, has_wick) in [(&active, false), (&ends, true)] {
        let Some(mut engines) = find_engines(run, pieces, interval, watch)? else { continue };
        for engine in &engines {
            if !engine.is_in(&far, horizon)? {
                return Ok(None);
            }
        }
        drop(far);
        shorten_periods(run, &mut engines, (!has_wick).then_some(window), watch)?;
        // The standing end of a wick is not what stretches it.
        engines.sort_by_key(|engine| {
            (has_wick && engine.shift == Cell::ZERO, Reverse(engine.cells.len()))
        });
        let period = engines[0].period;
        let is_whole =
            !has_wick && engines.iter().all(|engine| period.is_multiple_of(engine.period));
        let motion = |Engine { period, shift, .. }| Motion {
            period: period.into(),
            dx: shift.x.into(),
            dy: shift.y.into(),
        };
        return Ok(Some(Linear {
            emits: if is_whole {
                emitted(run, &objects, period, window, watch)?
            } else {
                Vec::new()
            },
            engines: engines.into_iter().map(motion).collect(),
            gain: rhythm.gain.unsigned_abs().into(),
            interval: rhythm.period.into(),
            checked_to: run.now.generation() + horizon,
        }));
    }
    Ok(None)
}

/// The pattern at the horizon and the time until then, if the rhythm holds all the way.
fn look_ahead(
    run: &Run,
    rhythm: Rhythm,
    interval: u64,
    watch: &mut Watch,
) -> Result<Option<(Universe, u64)>, Error> {
    let horizon = run.extent().saturating_add(run.age()).saturating_mul(SLOWEST_APPROACH);
    let (mut far, mut time, mut done) = (run.fork()?, interval, 0);
    let mut first_factors = FIRST_FACTORS.into_iter();
    while let Some(factor) = first_factors.next().or((time < horizon).then_some(4)) {
        time *= factor;
        if time > FURTHEST_HORIZON {
            return Ok(None);
        }
        watch.advance(&mut far, time - std::mem::replace(&mut done, time))?;
        let gained = u128::from(time / rhythm.period) * rhythm.gain.unsigned_abs();
        if far.population() != (gained + u128::from(run.history.latest())).into() {
            return Ok(None);
        }
    }
    Ok(Some((far, time)))
}

/// Splits cells into the objects that repeat alone and the groups that do not, the largest first.
fn separate(
    medium: &Medium,
    cells: &[Cell],
    window: u64,
    watch: &mut Watch,
) -> Result<(Vec<Family>, Vec<Vec<Cell>>), Error> {
    let (mut sets, _) = follow(medium, cells, window, watch, |sets, shares, time| {
        if shares.iter().any(|share| medium.table(time).next(share.bits)) {
            sets.join_all(shares);
        }
    })?;
    let (mut sorter, mut active) = (Sorter::new(medium, window), Vec::new());
    for group in sets.groups(cells) {
        if !sorter.add(&group, watch)? {
            active.push(group);
        }
    }
    active.sort_by_key(|group| Reverse(group.len()));
    Ok((sorter.families, active))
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

/// The engines at the first multiple of the interval at which every piece is back somewhere.
fn find_engines(
    run: &Run,
    pieces: &[Vec<Cell>],
    interval: u64,
    watch: &mut Watch,
) -> Result<Option<Vec<Engine>>, Error> {
    let (mut later, mut done) = (run.fork()?, 0);
    for period in MULTIPLES.map(|multiple| multiple * interval) {
        watch.advance(&mut later, period - std::mem::replace(&mut done, period))?;
        let Some(cells) = list(&later)? else { break };
        let (mut engines, mut left) = (Vec::new(), pieces.iter().collect::<Vec<_>>());
        while let Some(piece) = left.first() {
            watch.spend(cells.len())?;
            let shifts = cells.iter().map(|&cell| cell - piece[0]).filter(|&shift| {
                shift.length() <= period as i64
                    && run.medium.free_part(shift) == shift
                    && contains(&cells, piece, shift)
            });
            // A piece may have twins. The true shift is the one that explains the most.
            let explained = |shift| {
                left.iter()
                    .filter(|piece| contains(&cells, piece, shift))
                    .map(|piece| piece.len())
                    .sum::<usize>()
            };
            let Some(shift) =
                shifts.min_by_key(|&shift| (Reverse(explained(shift)), shift.length()))
            else {
                break;
            };
            let moved = left.extract_if(.., |piece| contains(&cells, piece, shift));
            engines.push(Engine { cells: moved.flatten().copied().collect(), period, shift });
        }
        if left.is_empty() && !engines.is_empty() {
            return Ok(Some(engines));
        }
    }
    Ok(None)
}

/// Replaces the engines' common period by the least of each. With a window, an engine must be back
/// as whole groups, since one phase may be a part of another.
fn shorten_periods(
    run: &Run,
    engines: &mut [Engine],
    window: Option<u64>,
    watch: &mut Watch,
) -> Result<(), Error> {
    let (common, mut later, mut done) = (engines[0].period, run.fork()?, 0);
    let is_in_step = |time: u64| time.is_multiple_of(2) || !run.medium.alternates();
    for time in (1..common).filter(|&time| common.is_multiple_of(time) && is_in_step(time)) {
        watch.advance(&mut later, time - std::mem::replace(&mut done, time))?;
        let parts = (common / time) as i64;
        for engine in engines.iter_mut().filter(|engine| engine.period == common) {
            let shift = Cell { x: engine.shift.x / parts, y: engine.shift.y / parts };
            let shorter = Engine { cells: engine.cells.clone(), period: time, shift };
            if shift * parts != engine.shift || !shorter.is_in(&later, time)? {
                continue;
            }
            let is_back = match window.zip(list(&later)?) {
                Some((window, cells)) => {
                    shorter.is_whole_in(&separate(&run.medium, &cells, window, watch)?.1)
                }
                None => true,
            };
            if is_back {
                *engine = shorter;
            }
        }
    }
    Ok(())
}

/// The objects that there are more of after one period.
fn emitted(
    run: &Run,
    before: &[Family],
    period: u64,
    window: u64,
    watch: &mut Watch,
) -> Result<Vec<Tally>, Error> {
    let mut later = run.fork()?;
    watch.advance(&mut later, period)?;
    let Some(cells) = list(&later)? else { return Ok(Vec::new()) };
    let (after, _) = separate(&run.medium, &cells, window, watch)?;
    let counter = Counter::new(&run.medium);
    let gain = counter.count(&after, watch)?.gain_over(&counter.count(before, watch)?);
    Ok(gain.unwrap_or_default().tallies(&run.medium))
}
