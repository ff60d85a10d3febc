//! Brute force over the tiles that are changing. For chaos this beats hashing several times over.
//!
//! The board holds two states, and a round writes over the one from two rounds ago. If nothing in
//! a tile's window differs from two rounds ago, its next state is there already and it can sleep.
//! So still lifes and oscillators of period 2 cost nothing. An absent tile is empty and asleep.

mod board;
mod convert;
mod cycle;
mod measure;
mod rim;
mod round;
mod tile;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use board::BYTES_PER_TILE;
pub use convert::{HIGHEST_LEVEL, leaf_count};
pub use measure::Extent;

use crate::budget::Reservation;
use crate::error::OutOfMemory;
use crate::kernel::{InstructionSet, Stepper};
use crate::pool::Pool;
use crate::rule::Grid;
use crate::tree::{Square, Store, Tree};
use board::{ABSENT, Board, Set, insert};
use cycle::CycleFinder;
use measure::Measures;
use round::{Desk, Round};
use tile::{Edges, HALO, SIDE, Tile};

/// A burst ends after this many rounds, or about a millisecond of tile steps.
const BURST_ROUNDS: u64 = 128;
const BURST_TILE_STEPS: usize = 8192;
/// Gathering and storing a window costs as much as this many generations of it.
const OVERHEAD_GENERATIONS: u64 = 3;

pub struct Tiles {
    board: Board,
    desks: Vec<Desk>,
    instructions: InstructionSet,
    /// Generations per round. A tile's sleep holds only while this stays the same.
    stride: u32,
    edges: Edges,
    /// Rounds at this stride; the current state is `round % 2`.
    round: u64,
    awake: Set,
    measures: [Measures; 2],
    cycle: CycleFinder,
    /// Empty tiles are removed when there are this many tiles.
    crowd: usize,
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
        let mut board = Board::new(grid, room)?;
        convert::fill(&mut board, tree)?;
        let mut tiles = Self {
            crowd: next_crowd(&board),
            board,
            desks: (0..threads).map(|_| Desk::new(stepper.clone())).collect(),
            instructions: stepper.instructions(),
            stride: 0,
            edges: Edges::of_depth(HALO),
            round: 0,
            awake: Set::new(),
            measures: Default::default(),
            cycle: CycleFinder::default(),
        };
        tiles.restart(rim::longest_stride(grid) as u32);
        Ok(tiles)
    }

    pub fn to_square(&self, store: &mut Store) -> Result<Square, OutOfMemory> {
        convert::to_square(&self.board, self.state(), store)
    }

    pub fn extent(&mut self) -> Extent {
        let state = self.state();
        self.measures[state].total(&self.board, state, self.instructions)
    }

    pub fn stride(&self) -> u32 {
        self.stride
    }

    pub fn count(&self) -> usize {
        self.board.count()
    }

    pub fn bytes(&self) -> usize {
        self.board.bytes() + self.cycle.bytes()
    }

    fn state(&self) -> usize {
        (self.round % 2) as usize
    }

    /// Advances for a short while, by at least one and at most `wanted` generations, and returns by
    /// how many. A board that has fallen into a cycle skips whole periods.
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

    /// The period in rounds, if the board is known to have one.
    fn period(&mut self, stepped: usize, rounds_left: u64) -> Option<u64> {
        if self.state() != 0 {
            return None;
        }
        if stepped == 0 {
            return Some(2);
        }
        let population = || self.measures[0].total(&self.board, 0, self.instructions).population;
        self.cycle.period(&self.board, self.round, rounds_left, population)
    }

    /// Long strides are cheaper, but each change of stride wakes every tile for two rounds. A series
    /// of equal advances is therefore best served by a stride that divides them.
    fn cheapest_stride(&self, generations: u64) -> u32 {
        let longest = generations.min(rim::longest_stride(self.board.grid) as u64);
        let awake = u128::from(self.awake.iter().map(|word| word.count_ones()).sum::<u32>()) + 1;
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

    /// Makes as if the board had been empty until now, which wakes every tile that has cells.
    fn restart(&mut self, stride: u32) {
        if self.state() == 1 {
            self.board.states.swap(0, 1);
            self.measures.swap(0, 1);
        }
        (self.stride, self.edges, self.round) = (stride, Edges::of_depth(stride as usize), 0);
        self.cycle = CycleFinder::default();
        let Board { states: [current, other], sites, by_position, .. } = &mut self.board;
        let desk = &mut self.desks[0];
        desk.woken.resize(sites.len().div_ceil(board::GROUP), 0);
        let mut all = vec![0; desk.woken.len()];
        self.instructions.vectorised(
            #[inline(always)]
            || {
                for (at, site) in sites.iter().enumerate() {
                    let mut window = crate::kernel::Window::EMPTY;
                    window.rows[HALO..HALO + SIDE].copy_from_slice(&current.get(at).rows);
                    desk.wake(site, { Tile::EMPTY }.replace(&window, &self.edges), by_position);
                    other.as_mut_slice()[at] = Tile::EMPTY;
                    insert(&mut all, at as u32);
                }
            },
        );
        self.measures.iter_mut().for_each(|measures| measures.mark_stale(&all));
        self.awake.clear();
        self.gather_woken(1);
    }

    /// One round. Returns the number of tiles stepped. On failure nothing has been stepped.
    fn step(&mut self, from_odd: bool, pool: Pool) -> Result<usize, OutOfMemory> {
        if self.count() >= self.crowd || self.add_wanted().is_err() {
            self.board.remove_empty(&self.awake);
            self.crowd = next_crowd(&self.board);
            self.add_wanted()?;
        }
        if self.bytes() > self.board.room.bytes() {
            self.cycle = CycleFinder::default();
        }
        let round = Round {
            awake: &self.awake,
            awake_count: self.awake.iter().map(|word| word.count_ones() as usize).sum(),
            from: self.state(),
            generations: self.stride,
            from_odd,
            edges: &self.edges,
        };
        let (desks_used, stepped) =
            (round.run(&mut self.board, &mut self.desks, pool), round.awake_count);
        self.round += 1;
        self.measures[self.state()].mark_stale(&self.awake);
        // The state that a restart found did not come from the empty one it pretended, so the round
        // that writes over it cannot skip its tiles.
        if self.round > 1 {
            self.awake.clear();
        }
        self.gather_woken(desks_used);
        Ok(stepped)
    }

    fn gather_woken(&mut self, desks_used: usize) {
        self.awake.resize(self.board.groups(), 0);
        for desk in &mut self.desks[..desks_used] {
            self.awake
                .iter_mut()
                .zip(&mut desk.woken)
                .for_each(|(awake, woken)| *awake |= std::mem::take(woken));
        }
        self.awake[0] &= !(1 << ABSENT);
    }

    fn add_wanted(&mut self) -> Result<(), OutOfMemory> {
        for desk in &mut self.desks {
            while let Some(&position) = desk.wanted.last() {
                let tile = self.board.find_or_add(position)?;
                self.awake.resize(self.board.groups(), 0);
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
