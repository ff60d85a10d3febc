//! The chooser's questions, answered from the real cells and engines.

use std::time::Instant;

use num_bigint::BigUint;

use super::chooser::{Probe, roughly};
use crate::base::Pool;
use crate::engine::cells::Cells;
use crate::engine::hashlife::{HashLife, Streams};
use crate::engine::stepper::AnyStepper;
use crate::rule::Grid;

pub struct LiveProbe<'a> {
    pub cells: &'a mut Cells,
    pub hashlife: &'a mut HashLife,
    pub streams: &'a mut Streams,
    pub pool: Pool,
    pub stepper: &'a AnyStepper,
    pub grid: Option<Grid>,
    pub generation: &'a BigUint,
    pub remaining: &'a BigUint,
    /// Seconds for each tile and generation that tiles cost beside stepping.
    pub rebuilding: f64,
}

impl Probe for LiveProbe<'_> {
    fn population(&mut self) -> f64 {
        roughly(&self.cells.population())
    }

    fn distinct_leaves(&self) -> usize {
        self.cells.current_tree().map_or(0, |tree| tree.store.size().leaves)
    }

    fn tiles_needed(&self, most: usize) -> Option<usize> {
        self.cells.tiles_needed(most, self.stepper)
    }

    fn audition_tiles(&mut self) -> Option<f64> {
        /// Still regions need these rounds to fall asleep.
        const WARM_UP_ROUNDS: u64 = 2;
        let mut tiles = self.cells.copy_to_tiles(self.grid, self.stepper, self.pool.size())?;
        let round = self.remaining.min(&tiles.generations_to_time().into()).clone();
        let mut is_odd = self.generation.bit(0);
        let mut rate = 0.0;
        for _ in 0..=WARM_UP_ROUNDS {
            let started = Instant::now();
            let covered = tiles.burst(&round, is_odd, self.pool).ok()?;
            is_odd ^= covered.bit(0);
            rate = roughly(&covered) / started.elapsed().as_secs_f64();
        }
        Some((rate.recip() + self.rebuilding * tiles.count() as f64).recip())
    }

    fn opposed_share(&mut self) -> f64 {
        self.cells
            .current_tree()
            .map_or(0.0, |tree| self.streams.opposed_share(self.hashlife, &tree.store))
    }

    fn apart_share(&mut self) -> f64 {
        self.streams.apart_share(self.hashlife)
    }

    fn cost_factor(&self) -> f64 {
        if matches!(self.stepper, AnyStepper::Bytes(_)) { 25.0 } else { 1.0 }
    }

    fn favours_hashlife(&self) -> bool {
        matches!(self.stepper, AnyStepper::Bytes(stepper) if stepper.favours_hashlife())
    }
}
