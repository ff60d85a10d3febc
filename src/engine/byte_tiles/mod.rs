//! Brute force for rules with more states or a greater range, on tiles of a byte for each cell.
//!
//! The map holds two generations, and a round writes the next over the older one. Each tile
//! notes the rectangle in which that made a difference, and the next round steps only the cells
//! that see into such a rectangle. So still cells and those of period 2 cost nothing, and a lone
//! ant costs a few rows.

mod convert;
mod cycle;
mod gather;
mod layout;
mod measure;
mod round;
mod tile_map;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::tiles::Extent;
use crate::budget::Reservation;
use crate::error::OutOfMemory;
use crate::kernel::bytes::ByteStepper;
use crate::pool::Pool;
use crate::rule::Grid;
use crate::tree::{Square, Store, Tree};
use cycle::Snapshot;
use layout::Layout;
use measure::Measures;
use round::{Round, Scratch};
use tile_map::{Set, TileMap, insert};

const SMALLEST_SIDE: i32 = 64;
const LARGEST_SIDE: i32 = 1024;
/// About what the cells of one leaf take, on tiles that they half fill.
pub const BYTES_PER_LEAF: usize = 5 << 10;
/// A round of so few may be too short to be timed alone.
const FEW_TILES: usize = 32;
const BURST_MICROSECONDS: usize = 1000;
/// The least work that is worth a thread of its own.
const MICROSECONDS_PER_THREAD: usize = 5;

pub struct ByteTiles {
    map: TileMap,
    scratches: Vec<Scratch>,
    scratch_room: Reservation,
    /// Since the map was made. The current layer is `generation % 2`.
    generation: u64,
    awake: Set,
    /// Of the last round, in cells.
    work: usize,
    measures: [Measures; 2],
    snapshot: Snapshot,
    /// Empty tiles are removed when there are this many tiles.
    next_sweep: usize,
}

/// Tiles several times as wide as the reach, unless memory is too short for a small pattern on them.
fn layout_for(grid: Option<Grid>, stepper: &ByteStepper, budget: usize) -> Layout {
    let reach = stepper.reach();
    let side = ((4 * reach as u32).next_power_of_two() as i32).clamp(SMALLEST_SIDE, LARGEST_SIDE);
    let mut layout = Layout { grid, side, reach };
    let least_bytes = |layout: Layout| {
        Scratch::bytes(stepper, layout) + 2 * ((4 * reach + 2 * layout.side) as usize).pow(2)
    };
    while layout.side > SMALLEST_SIDE && least_bytes(layout) > budget {
        layout.side /= 2;
    }
    layout
}

impl ByteTiles {
    /// The tree's coordinates fit a word, and its cells are inside the grid.
    pub fn new(
        tree: &Tree,
        grid: Option<Grid>,
        stepper: &ByteStepper,
        threads: usize,
        mut room: Reservation,
    ) -> Result<Self, OutOfMemory> {
        let layout = layout_for(grid, stepper, room.bytes());
        let scratch_bytes = Scratch::bytes(stepper, layout);
        let threads = (room.bytes() / 4 / scratch_bytes).clamp(1, threads);
        let mut scratch_room = room.budget().reservation();
        room.record(room.bytes().checked_sub(threads * scratch_bytes).ok_or(OutOfMemory)?);
        scratch_room.record(threads * scratch_bytes);
        let mut map = TileMap::new(layout, room)?;
        convert::fill(&mut map, tree)?;
        let mut scratches: Vec<_> =
            (0..threads).map(|_| Scratch::new(stepper.clone(), layout)).collect();
        scratches[0].woken.resize(map.words_per_set(), 0);
        for (tile, (site, note)) in (0..).zip(map.sites.iter().zip(&map.layers[0].notes)) {
            scratches[0].wake(tile, site, note.changed);
        }
        Ok(Self {
            awake: std::mem::take(&mut scratches[0].woken),
            work: map.count() * layout.cells_per_tile(),
            next_sweep: next_sweep(&map),
            map,
            scratches,
            scratch_room,
            generation: 0,
            measures: Default::default(),
            snapshot: Snapshot::default(),
        })
    }

    pub fn to_square(&self, store: &mut Store) -> Result<Square, OutOfMemory> {
        convert::to_square(&self.map, self.layer(), store)
    }

    pub fn extent(&mut self) -> Extent {
        let layer = self.layer();
        self.measures[layer].total(&self.map, layer, &self.scratches[0].stepper)
    }

    pub fn stride(&self) -> u32 {
        if self.count() < FEW_TILES { 16 } else { 2 }
    }

    pub fn count(&self) -> usize {
        self.map.count()
    }

    pub fn bytes(&self) -> usize {
        self.map.bytes() + self.snapshot.bytes() + self.scratch_room.bytes()
    }

    fn layer(&self) -> usize {
        (self.generation % 2) as usize
    }

    /// Advances for a short while, by at least one and at most `wanted` generations, and returns by
    /// how many. A map that has fallen into a cycle skips whole periods.
    pub fn burst(
        &mut self,
        wanted: &BigUint,
        from_odd: bool,
        pool: Pool,
    ) -> Result<BigUint, OutOfMemory> {
        let most = wanted.to_u64().unwrap_or(u64::MAX);
        let speed = self.scratches[0].stepper.cells_per_microsecond();
        let (mut done, mut work) = (0, 0);
        while done < most && work < BURST_MICROSECONDS * speed {
            let threads = pool.threads_for(self.work, MICROSECONDS_PER_THREAD * speed);
            match self.step(from_odd != (done % 2 == 1), threads.min(self.scratches.len()), pool) {
                Err(OutOfMemory) if done > 0 => break,
                stepped => stepped?,
            }
            (done, work) = (done + 1, work + self.work);
            if let Some(period) = self.period(most - done) {
                return Ok(wanted - (wanted - done) % period);
            }
        }
        Ok(done.into())
    }

    fn period(&mut self, remaining: u64) -> Option<u64> {
        if self.work == 0 {
            return Some(2);
        }
        let is_due = self.generation.is_multiple_of(cycle::INTERVAL);
        is_due.then(|| self.snapshot.period(&self.map, self.generation, remaining))?
    }

    /// One round. On failure nothing has been stepped.
    fn step(&mut self, from_odd: bool, threads: usize, pool: Pool) -> Result<(), OutOfMemory> {
        if self.count() >= self.next_sweep || self.add_wanted().is_err() {
            self.map.remove_empty(&self.awake);
            self.next_sweep = next_sweep(&self.map);
            self.add_wanted()?;
        }
        if self.map.bytes() + self.snapshot.bytes() > self.map.room.bytes() {
            self.snapshot = Snapshot::default();
        }
        let scratches = &mut self.scratches[..threads];
        scratches.iter_mut().for_each(|scratch| scratch.woken.resize(self.awake.len(), 0));
        Round { awake: &self.awake, generation: self.generation, from_odd }.run(
            &mut self.map,
            scratches,
            pool,
        );
        self.generation += 1;
        self.work =
            scratches.iter_mut().map(|scratch| std::mem::take(&mut scratch.work_done)).sum();
        for (at, awake) in self.awake.iter_mut().enumerate() {
            *awake = scratches
                .iter_mut()
                .fold(0, |any, scratch| any | std::mem::take(&mut scratch.woken[at]));
        }
        Ok(())
    }

    fn add_wanted(&mut self) -> Result<(), OutOfMemory> {
        for scratch in &mut self.scratches {
            while let Some(&position) = scratch.wanted.last() {
                let tile = self.map.find_or_add(position)?;
                self.awake.resize(self.map.words_per_set(), 0);
                insert(&mut self.awake, tile);
                scratch.wanted.pop();
            }
        }
        Ok(())
    }
}

fn next_sweep(map: &TileMap) -> usize {
    map.count() + map.count() / 4 + 16
}
