//! Brute force for rules with more states or a greater range, on tiles of a byte for each cell.
//!
//! The board holds two generations, and a round writes the next over the older one. Each tile
//! notes the rectangle in which that made a difference, and the next round steps only the cells
//! that see into such a rectangle. So still cells and those of period 2 cost nothing, and a lone
//! ant costs a few rows.

mod board;
mod convert;
mod cycle;
mod gather;
mod layout;
mod measure;
mod round;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::tiles::Extent;
use crate::budget::Reservation;
use crate::error::OutOfMemory;
use crate::kernel::bytes::ByteStepper;
use crate::pool::Pool;
use crate::rule::Grid;
use crate::tree::{Square, Store, Tree};
use board::{Board, Set, insert};
use cycle::Snapshot;
use layout::Layout;
use measure::Measures;
use round::{Desk, Round};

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
    board: Board,
    desks: Vec<Desk>,
    desk_room: Reservation,
    /// Since the board was made. The current layer is `generation % 2`.
    generation: u64,
    awake: Set,
    /// Of the last round, in cells.
    work: usize,
    measures: [Measures; 2],
    snapshot: Snapshot,
    /// Empty tiles are removed when there are this many tiles.
    crowd: usize,
}

/// Tiles several times as wide as the reach, unless memory is too short for a small pattern on them.
fn layout_for(grid: Option<Grid>, stepper: &ByteStepper, budget: usize) -> Layout {
    let reach = stepper.reach();
    let side = ((4 * reach as u32).next_power_of_two() as i32).clamp(SMALLEST_SIDE, LARGEST_SIDE);
    let mut layout = Layout { grid, side, reach };
    let least_bytes = |layout: Layout| {
        Desk::bytes(stepper, layout) + 2 * ((4 * reach + 2 * layout.side) as usize).pow(2)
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
        let desk_bytes = Desk::bytes(stepper, layout);
        let threads = (room.bytes() / 4 / desk_bytes).clamp(1, threads);
        let mut desk_room = room.budget().reservation();
        room.record(room.bytes().checked_sub(threads * desk_bytes).ok_or(OutOfMemory)?);
        desk_room.record(threads * desk_bytes);
        let mut board = Board::new(layout, room)?;
        convert::fill(&mut board, tree)?;
        let mut desks: Vec<_> = (0..threads).map(|_| Desk::new(stepper.clone(), layout)).collect();
        desks[0].woken.resize(board.words_per_set(), 0);
        for (tile, (site, note)) in (0..).zip(board.sites.iter().zip(&board.layers[0].notes)) {
            desks[0].wake(tile, site, note.changed);
        }
        Ok(Self {
            awake: std::mem::take(&mut desks[0].woken),
            work: board.count() * layout.cells_per_tile(),
            crowd: next_crowd(&board),
            board,
            desks,
            desk_room,
            generation: 0,
            measures: Default::default(),
            snapshot: Snapshot::default(),
        })
    }

    pub fn to_square(&self, store: &mut Store) -> Result<Square, OutOfMemory> {
        convert::to_square(&self.board, self.layer(), store)
    }

    pub fn extent(&mut self) -> Extent {
        let layer = self.layer();
        self.measures[layer].total(&self.board, layer, &self.desks[0].stepper)
    }

    pub fn stride(&self) -> u32 {
        if self.count() < FEW_TILES { 16 } else { 2 }
    }

    pub fn count(&self) -> usize {
        self.board.count()
    }

    pub fn bytes(&self) -> usize {
        self.board.bytes() + self.snapshot.bytes() + self.desk_room.bytes()
    }

    fn layer(&self) -> usize {
        (self.generation % 2) as usize
    }

    /// Advances for a short while, by at least one and at most `wanted` generations, and returns by
    /// how many. A board that has fallen into a cycle skips whole periods.
    pub fn burst(
        &mut self,
        wanted: &BigUint,
        from_odd: bool,
        pool: Pool,
    ) -> Result<BigUint, OutOfMemory> {
        let most = wanted.to_u64().unwrap_or(u64::MAX);
        let speed = self.desks[0].stepper.cells_per_microsecond();
        let (mut done, mut work) = (0, 0);
        while done < most && work < BURST_MICROSECONDS * speed {
            let threads = pool.threads_for(self.work, MICROSECONDS_PER_THREAD * speed);
            match self.step(from_odd != (done % 2 == 1), threads.min(self.desks.len()), pool) {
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
        is_due.then(|| self.snapshot.period(&self.board, self.generation, remaining))?
    }

    /// One round. On failure nothing has been stepped.
    fn step(&mut self, from_odd: bool, threads: usize, pool: Pool) -> Result<(), OutOfMemory> {
        if self.count() >= self.crowd || self.add_wanted().is_err() {
            self.board.remove_empty(&self.awake);
            self.crowd = next_crowd(&self.board);
            self.add_wanted()?;
        }
        if self.board.bytes() + self.snapshot.bytes() > self.board.room.bytes() {
            self.snapshot = Snapshot::default();
        }
        let desks = &mut self.desks[..threads];
        desks.iter_mut().for_each(|desk| desk.woken.resize(self.awake.len(), 0));
        Round { awake: &self.awake, generation: self.generation, from_odd }.run(
            &mut self.board,
            desks,
            pool,
        );
        self.generation += 1;
        self.work = desks.iter_mut().map(|desk| std::mem::take(&mut desk.work_done)).sum();
        for (at, awake) in self.awake.iter_mut().enumerate() {
            *awake =
                desks.iter_mut().fold(0, |any, desk| any | std::mem::take(&mut desk.woken[at]));
        }
        Ok(())
    }

    fn add_wanted(&mut self) -> Result<(), OutOfMemory> {
        for desk in &mut self.desks {
            while let Some(&position) = desk.wanted.last() {
                let tile = self.board.find_or_add(position)?;
                self.awake.resize(self.board.words_per_set(), 0);
                insert(&mut self.awake, tile);
                desk.wanted.pop();
            }
        }
        Ok(())
    }
}

fn next_crowd(board: &Board) -> usize {
    board.count() + board.count() / 4 + 16
}
