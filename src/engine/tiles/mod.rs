//! Brute force over the tiles that are changing. For chaos this beats hashing several times over.
//!
//! The map holds two states, and a round writes over the one from two rounds ago. If nothing near
//! a row differs from two rounds ago, its next state is there already, and a tile of such rows sleeps.
//! So still lifes and most small oscillators cost nothing. An absent tile is empty and asleep.

mod convert;
mod cycle;
mod map;
mod measure;
mod rim;
mod round;
mod set;
#[cfg(test)]
mod tests;
mod tile;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use convert::{HIGHEST_LEVEL, leaf_count};
pub use map::BYTES_PER_TILE;
pub use measure::Extent;

use crate::budget::Reservation;
use crate::error::OutOfMemory;
use crate::kernel::{InstructionSet, Stepper, Window};
use crate::pool::Pool;
use crate::rule::Grid;
use crate::tree::{Square, Store, Tree};
use cycle::CycleFinder;
use map::TileMap;
use measure::Measures;
use round::{Round, Worker};
use set::TileSet;
use tile::{HALO, SIDE, Tile};

/// A burst ends after this many rounds, or about a millisecond of tile steps.
const BURST_ROUNDS: u64 = 128;
const BURST_TILE_STEPS: usize = 8192;
/// The fewest awake tiles that are worth a thread of their own.
const PER_THREAD: usize = 32;
/// Gathering and storing a window costs as much as this many generations of it.
const OVERHEAD_GENERATIONS: u64 = 3;

pub struct Tiles {
    map: TileMap,
    workers: Vec<Worker>,
    instructions: InstructionSet,
    /// Generations per round. A tile's sleep holds only while this stays the same.
    stride: u32,
    /// Rounds at this stride; the current state is `round % 2`.
    round: u64,
    awake: TileSet,
    measures: [Measures; 2],
    cycle: CycleFinder,
    /// Empty tiles are removed when there are this many tiles.
    sweep_at: usize,
}

impl Tiles {
    /// The tree's root is at most of [`HIGHEST_LEVEL`], and its cells are inside the grid.
    pub fn new(
        tree: &Tree,
        grid: Option<Grid>,
        stepper: &Stepper,
        threads: usize,
        room: Reservation,
    ) -> Result<Self, OutOfMemory> {
        let mut map = TileMap::new(grid, room)?;
        convert::fill(&mut map, tree)?;
        let mut tiles = Self {
            sweep_at: next_sweep(&map),
            map,
            workers: (0..threads).map(|_| Worker::new(stepper.clone())).collect(),
            instructions: stepper.instructions(),
            stride: 0,
            round: 0,
            awake: TileSet::default(),
            measures: Default::default(),
            cycle: CycleFinder::default(),
        };
        tiles.restart(rim::longest_stride(grid) as u32);
        Ok(tiles)
    }

    pub fn to_square(&self, store: &mut Store) -> Result<Square, OutOfMemory> {
        convert::to_square(&self.map, self.state(), store)
    }

    pub fn extent(&mut self) -> Extent {
        let state = self.state();
        self.measures[state].total(&self.map, state, self.instructions)
    }

    pub fn stride(&self) -> u32 {
        self.stride
    }

    pub fn count(&self) -> usize {
        self.map.count()
    }

    pub fn bytes(&self) -> usize {
        self.map.bytes() + self.cycle.bytes()
    }

    fn state(&self) -> usize {
        (self.round % 2) as usize
    }

    /// Advances for a short while, by at least one and at most `wanted` generations, and returns by
    /// how many. A map that has fallen into a cycle skips whole periods.
    pub fn burst(
        &mut self,
        wanted: &BigUint,
        from_odd: bool,
        pool: Pool,
    ) -> Result<BigUint, OutOfMemory> {
        let capped = wanted.to_u64().unwrap_or(u64::MAX);
        let stride = self.cheapest_stride(capped);
        if stride != self.stride {
            self.restart(stride);
        }
        let (stride, rounds) = (u64::from(stride), capped / u64::from(stride));
        let (mut done, mut tile_steps) = (0, 0);
        while done < rounds.min(BURST_ROUNDS) && tile_steps < BURST_TILE_STEPS {
            let stepped = match self.step(from_odd != (done * stride % 2 == 1), pool) {
                Err(OutOfMemory) if done > 0 => break,
                stepped => stepped?,
            };
            (done, tile_steps) = (done + 1, tile_steps + stepped);
            if let Some(period) = self.period(stepped, rounds - done) {
                return Ok(wanted - (wanted - done * stride) % (period * stride));
            }
        }
        Ok((done * stride).into())
    }

    /// The period in rounds, if the map is known to have one.
    fn period(&mut self, stepped: usize, rounds_left: u64) -> Option<u64> {
        if self.state() != 0 {
            return None;
        }
        if stepped == 0 {
            return Some(2);
        }
        let population = || self.measures[0].total(&self.map, 0, self.instructions).population;
        self.cycle.period(&self.map, self.round, rounds_left, population)
    }

    /// Long strides are cheaper, but each change of stride wakes every tile for two rounds. A series
    /// of equal advances is therefore best served by a stride that divides them.
    fn cheapest_stride(&self, generations: u64) -> u32 {
        let longest = generations.min(rim::longest_stride(self.map.grid) as u64);
        let awake = self.awake.count() as u128 + 1;
        let cost = |&stride: &u64| {
            let is_new = stride != u64::from(self.stride) && self.round > 0;
            let restarts = u128::from(is_new) + 2 * u128::from(!generations.is_multiple_of(stride));
            let round = u128::from(OVERHEAD_GENERATIONS + stride);
            round * (u128::from(generations / stride) * awake + restarts * 2 * self.count() as u128)
        };
        if generations > 1 << 32 {
            longest as u32
        } else {
            (1..=longest).rev().min_by_key(cost).unwrap_or(1) as u32
        }
    }

    /// Starts again at round 0. The state of two rounds ago is unknown, so it is taken as empty: every
    /// live cell then counts as a change, and wakes the tiles within its reach.
    fn restart(&mut self, stride: u32) {
        if self.state() == 1 {
            self.map.states.swap(0, 1);
            self.measures.swap(0, 1);
        }
        (self.stride, self.round, self.cycle) = (stride, 0, CycleFinder::default());
        let TileMap { states: [current, other], sites, by_position, .. } = &mut self.map;
        let (worker, mut all) = (&mut self.workers[0], TileSet::default());
        self.instructions.vectorised(
            #[inline(always)]
            || {
                for (at, site) in sites.iter().enumerate() {
                    let mut window = Window::EMPTY;
                    window.rows[HALO..HALO + SIDE].copy_from_slice(&current.get(at).rows);
                    let change = { Tile::EMPTY }.replace(&window, 0..SIDE, stride as usize);
                    worker.wake(site, change.reach, by_position);
                    other.as_mut_slice()[at] = Tile::EMPTY;
                    all.insert(at as u32);
                }
            },
        );
        self.measures.iter_mut().for_each(|measures| measures.mark_stale(&all));
        self.awake.clear();
        self.gather_woken(1);
    }

    /// One round. Returns the number of tiles stepped. On failure nothing has been stepped.
    fn step(&mut self, from_odd: bool, pool: Pool) -> Result<usize, OutOfMemory> {
        if self.count() >= self.sweep_at || self.add_wanted().is_err() {
            self.map.remove_empty(&self.awake);
            self.sweep_at = next_sweep(&self.map);
            self.add_wanted()?;
        }
        if self.bytes() > self.map.room.bytes() {
            self.cycle = CycleFinder::default();
        }
        let stepped = self.awake.count();
        let threads = pool.threads_for(stepped, PER_THREAD);
        let round =
            Round { awake: &self.awake, number: self.round, generations: self.stride, from_odd };
        round.run(&mut self.map, &mut self.workers[..threads], pool);
        self.round += 1;
        self.measures[self.state()].mark_stale(&self.awake);
        // A tile may sleep only if the state to be overwritten was stepped from the one now compared with.
        // Round 1 overwrites the state that `restart` found, which was not, so the tiles of round 0 stay awake.
        if self.round > 1 {
            self.awake.clear();
        }
        self.gather_woken(threads);
        Ok(stepped)
    }

    fn gather_woken(&mut self, threads: usize) {
        for worker in &mut self.workers[..threads] {
            self.awake.add(&worker.woken);
            worker.woken.clear();
        }
    }

    fn add_wanted(&mut self) -> Result<(), OutOfMemory> {
        for worker in &mut self.workers {
            while let Some(&position) = worker.wanted.last() {
                let tile = self.map.find_or_add(position)?;
                self.awake.insert(tile);
                worker.wanted.pop();
            }
        }
        Ok(())
    }
}

fn next_sweep(map: &TileMap) -> usize {
    map.count() + map.count() / 4 + 16
}
