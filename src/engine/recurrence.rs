//! Noticing that a pattern has come back, in place or moved, so that whole periods can be jumped.
//!
//! Between turns the pattern is *sighted*: its size and population pick out an earlier root, which
//! the store has kept as a landmark, and the two are compared exactly.

use std::time::{Duration, Instant};

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use super::cells::Cells;
use crate::error::{Error, OutOfMemory};
use crate::rect::Rect;
use crate::rule::{Grid, Topology};
use crate::tree::{Combination, Square, Store, Tree};

/// Sightings may take this much time, and one part in so many of the time spent stepping.
const ALLOWANCE: (Duration, u32) = (Duration::from_micros(200), 32);
/// A turn is dear if so many like it would take longer than all before.
const DEAR_TURNS: u32 = 128;
const FIRST_TURN_DUE: u64 = 16;
/// With this many no more are noted, and all are forgotten once the turns have doubled.
const MOST_SIGHTINGS: usize = 2048;

/// What is cheap to measure, and the same whenever a pattern is back.
#[derive(PartialEq, Eq, Hash)]
struct Signature {
    size: [BigUint; 2],
    population: BigUint,
    /// Along the axes where moving the pattern changes its future.
    position: [Option<BigInt>; 2],
    /// Some rules tell odd generations from even ones, and some odd cells.
    parities: [bool; 2],
}

#[derive(Default)]
struct Sighting {
    times_seen: u64,
    landmark: Option<Landmark>,
}

struct Landmark {
    /// Its place among the store's landmarks.
    number: usize,
    level: u32,
    generation: BigUint,
    corner: [BigInt; 2],
}

/// The pattern moves by `shift` in every `period` generations, for ever.
pub struct Cycle {
    pub period: BigUint,
    shift: [BigInt; 2],
}

#[derive(Default)]
pub struct Recurrence {
    sightings: AHashMap<Signature, Sighting>,
    /// The time spent stepping, and here.
    stepping: Duration,
    looking: Duration,
    turns: u64,
    /// The turn at which the sightings were last forgotten.
    forgotten_at: u64,
    /// The generation and longest side at the last sighting.
    last: Option<(BigUint, BigUint)>,
    is_confined: bool,
}

/// Whether a pattern that is moved along x, and along y, has the same future but for that move.
fn free_axes(grid: Option<Grid>) -> [bool; 2] {
    match grid {
        None | Some(Grid { topology: Topology::Torus { shift_x: 0, shift_y: 0 }, .. }) => [true; 2],
        Some(grid) => [grid.width == 0, grid.height == 0],
    }
}

impl Recurrence {
    /// Whether the pattern has hardly grown of late, so that it may well come back, and turns like
    /// this one are dear enough for that to matter.
    pub fn is_worth_waiting_for(&self, turn: Duration) -> bool {
        self.is_confined && turn * DEAR_TURNS > self.stepping
    }

    /// Looks at the cells after a turn that took so long, if there is time for that.
    pub fn look(
        &mut self,
        cells: &mut Cells,
        generation: &BigUint,
        grid: Option<Grid>,
        turn: Duration,
    ) -> Option<Cycle> {
        self.stepping += turn;
        self.turns += 1;
        // Some looks are due whatever the clock says, since a pause in one would bar all others.
        let is_due = self.turns >= FIRST_TURN_DUE && self.turns.is_power_of_two();
        if !is_due && self.looking > ALLOWANCE.0 + self.stepping / ALLOWANCE.1 {
            return None;
        }
        let started = Instant::now();
        let cycle = self.sight(cells, generation, grid);
        self.looking += started.elapsed();
        cycle
    }

    fn sight(
        &mut self,
        cells: &mut Cells,
        generation: &BigUint,
        grid: Option<Grid>,
    ) -> Option<Cycle> {
        let bounds = cells.bounding_box()?;
        let (size, corner) =
            ([bounds.width(), bounds.height()], [bounds.left(), bounds.top()].map(BigInt::clone));
        let side = size.iter().max()?.clone();
        if let Some((then, before)) = self.last.replace((generation.clone(), side.clone())) {
            self.is_confined = side <= before + ((generation - then) >> 6u8) + 8u8;
        }
        if !self.is_confined {
            return None;
        }
        let is_stale =
            self.sightings.len() == MOST_SIGHTINGS && self.turns >= 2 * self.forgotten_at;
        if self.sightings.is_empty() || is_stale {
            self.forgotten_at = self.turns;
            self.sightings.clear();
            cells.clear_landmarks();
        }
        let free = free_axes(grid);
        let signature = Signature {
            size,
            population: cells.population(),
            position: [0, 1].map(|axis| (!free[axis]).then(|| corner[axis].clone())),
            parities: [generation.bit(0), (&corner[0] + &corner[1]).is_odd()],
        };
        if self.sightings.len() == MOST_SIGHTINGS && !self.sightings.contains_key(&signature) {
            return None;
        }
        let sighting = self.sightings.entry(signature).or_default();
        sighting.times_seen += 1;
        // Building a tree from another form is only worth it for a signature that repeats.
        if sighting.times_seen == 1 && cells.current_tree().is_none() {
            return None;
        }
        let Tree { store, root } = cells.tree_to_compare().ok()?;
        let cycle = sighting.landmark.as_ref().and_then(|earlier| {
            let shift = [0, 1].map(|axis| &corner[axis] - &earlier.corner[axis]);
            let mut then = Square { id: store.landmarks[earlier.number], level: earlier.level };
            if shift != [BigInt::ZERO; 2] {
                then = store.shifted(then, &shift[0], &shift[1]).ok()?;
            }
            (then == *root).then(|| Cycle { period: generation - &earlier.generation, shift })
        });
        // As in Brent's method, a landmark is replaced at intervals that double. After a cycle, a
        // new one may show a shorter.
        if cycle.is_some() || sighting.times_seen.is_power_of_two() {
            let (number, generation) = (store.landmarks.len(), generation.clone());
            sighting.landmark = Some(Landmark { number, level: root.level, generation, corner });
            store.landmarks.push(root.id);
        }
        cycle
    }
}

impl Cycle {
    /// Moves the cells on by so many periods.
    pub fn jump(
        &self,
        cells: &mut Cells,
        periods: &BigUint,
        grid: Option<Grid>,
    ) -> Result<(), Error> {
        if self.shift == [BigInt::ZERO; 2] || *periods == BigUint::ZERO {
            return Ok(());
        }
        let sides = grid.map_or([0; 2], |grid| [grid.width, grid.height]);
        let [dx, dy] = [0, 1].map(|axis| {
            let distance = &self.shift[axis] * BigInt::from(periods.clone());
            if sides[axis] == 0 { distance } else { distance.mod_floor(&sides[axis].into()) }
        });
        cells.tree_mut()?.rebuild(|store, root| {
            let mut moved = store.shifted(root, &dx, &dy)?;
            for (axis, side) in sides.into_iter().enumerate().filter(|&(_, side)| side != 0) {
                moved = wrapped(store, moved, axis, side)?;
            }
            Ok(moved)
        })
    }
}

/// Brings the cells that have crossed the far edge of a torus round to the near one.
fn wrapped(store: &mut Store, root: Square, axis: usize, side: i64) -> Result<Square, OutOfMemory> {
    let reach = BigInt::from(1) << root.level;
    let (mut corner, mut back) = ([-&reach, -&reach], [BigInt::ZERO; 2]);
    (corner[axis], back[axis]) = ((side - side / 2).into(), (-side).into());
    let [left, top] = corner;
    let beyond = Rect::new(left, top, &reach * 2, &reach * 2).expect("a root has cells");
    let crossed = store.cropped(root, &beyond)?;
    let stayed = store.combine(root, crossed, Combination::Difference)?;
    let returned = store.shifted(crossed, &back[0], &back[1])?;
    store.combine(stayed, returned, Combination::Union)
}
