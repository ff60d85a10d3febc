//! Looking for a pattern's return between the driver's turns. Its signature picks out an earlier root,
//! which the store has kept as a landmark, and the two are compared exactly.

use std::time::{Duration, Instant};

use ahash::AHashMap;
use num_bigint::BigUint;

use super::sighting::{Sighting, Signature};
use crate::engine::cells::Cells;
use crate::geometry::Motion;
use crate::rule::{Grid, Rule, Topology, endless_axes};
use crate::tree::{Square, Tree};

/// Sightings may take this much time, and one part in so many of the time spent stepping.
const ALLOWANCE: (Duration, u32) = (Duration::from_micros(200), 32);
/// A turn is dear if so many like it would take longer than all before.
const DEAR_TURNS: u32 = 128;
const FIRST_TURN_DUE: u64 = 16;
/// With this many no more are noted, and all are forgotten once the turns have doubled.
const MOST_SIGHTINGS: usize = 2048;

#[derive(Default)]
struct Visits {
    count: u64,
    landmark: Option<Landmark>,
}

struct Landmark {
    /// Its place among the store's landmarks.
    number: usize,
    level: u32,
    sighting: Sighting,
}

#[derive(Default)]
pub struct Landmarks {
    sightings: AHashMap<Signature, Visits>,
    /// The time spent stepping, and here.
    stepping: Duration,
    looking: Duration,
    turns: u64,
    /// The turn at which the sightings were last forgotten.
    forgotten_at: u64,
    /// The generation and longest side at the last visits.
    last: Option<(BigUint, BigUint)>,
    is_confined: bool,
}

/// Whether a pattern that is moved along x, and along y, has the same future but for that move.
fn free_axes(grid: Option<Grid>) -> [bool; 2] {
    match grid {
        Some(Grid { topology: Topology::Torus { shift_x: 0, shift_y: 0 }, .. }) => [true; 2],
        _ => endless_axes(grid),
    }
}

impl Landmarks {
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
        rule: &Rule,
        turn: Duration,
    ) -> Option<Motion> {
        self.stepping += turn;
        self.turns += 1;
        // Some looks are due whatever the clock says, since a pause in one would bar all others.
        let is_due = self.turns >= FIRST_TURN_DUE && self.turns.is_power_of_two();
        if !is_due && self.looking > ALLOWANCE.0 + self.stepping / ALLOWANCE.1 {
            return None;
        }
        let started = Instant::now();
        let cycle = self.sight(cells, generation, rule);
        self.looking += started.elapsed();
        cycle
    }

    fn sight(&mut self, cells: &mut Cells, generation: &BigUint, rule: &Rule) -> Option<Motion> {
        let bounds = cells.bounding_box()?;
        let side = bounds.longer_side();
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
        let free_axes = free_axes(rule.grid());
        let sighting = Sighting::new(rule, free_axes, generation, Some(bounds), cells.population());
        if self.sightings.len() == MOST_SIGHTINGS
            && !self.sightings.contains_key(&sighting.signature)
        {
            return None;
        }
        let visits = self.sightings.entry(sighting.signature.clone()).or_default();
        visits.count += 1;
        // Building a tree from another form is only worth it for a signature that repeats.
        if visits.count == 1 && cells.current_tree().is_none() {
            return None;
        }
        let Tree { store, root } = cells.tree_to_compare().ok()?;
        let cycle = visits.landmark.as_ref().and_then(|earlier| {
            let motion = sighting.motion_since(&earlier.sighting)?;
            let mut then = Square { id: store.landmarks[earlier.number], level: earlier.level };
            if motion.moves() {
                then = store.shifted(then, &motion.dx, &motion.dy).ok()?;
            }
            (then == *root).then_some(motion)
        });
        // As in Brent's method, a landmark is replaced at intervals that double. After a cycle, a
        // new one may show a shorter.
        if cycle.is_some() || visits.count.is_power_of_two() {
            let number = store.landmarks.len();
            visits.landmark = Some(Landmark { number, level: root.level, sighting });
            store.landmarks.push(root.id);
        }
        cycle
    }
}
