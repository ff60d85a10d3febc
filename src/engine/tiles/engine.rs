//! Bursts of rounds, and the upkeep between them.

use bytemuck::Zeroable;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::convert;
use super::cycle::CycleFinder;
use super::kind::TileKind;
use super::map::TileMap;
use super::measure::{Extent, Measures};
use super::round::{self, TileThread};
use super::set::TileSet;
use super::site::Woken;
use crate::base::{Budget, OutOfMemory, Pool, Reservation};
use crate::tree::{Square, Store, Tree};

const BURST_MICROSECONDS: usize = 1000;
/// The least work that is worth a thread of its own.
const MICROSECONDS_PER_THREAD: usize = 4;
/// Gathering and storing a tile's cells costs as much as this many generations of them.
const OVERHEAD_GENERATIONS: u64 = 3;

/// A pattern on tiles of any kind.
pub trait Tiles: Send {
    /// Advances for a short while, by at least one and at most `wanted` generations, and returns by
    /// how many. A map that has fallen into a cycle skips whole periods.
    fn burst(
        &mut self,
        wanted: &BigUint,
        from_odd: bool,
        pool: Pool,
    ) -> Result<BigUint, OutOfMemory>;
    /// The cells as a root, not trimmed.
    fn to_square(&self, store: &mut Store) -> Result<Square, OutOfMemory>;
    fn extent(&mut self) -> Extent;
    fn generations_to_time(&self) -> u32;
    fn count(&self) -> usize;
    fn bytes(&self) -> usize;
}

pub struct TileEngine<K: TileKind> {
    map: TileMap<K>,
    threads: Vec<TileThread<K>>,
    scratch_room: Reservation,
    /// Generations per round. A tile's sleep holds only while this stays the same.
    stride: u32,
    /// Rounds at this stride; the current layer is `round % 2`.
    round: u64,
    awake: TileSet,
    /// Of the last round, which foretells the next.
    work: usize,
    measures: [Measures; 2],
    cycle: CycleFinder<K>,
    /// Empty tiles are removed when there are this many tiles.
    sweep_at: usize,
}

impl<K: TileKind> TileEngine<K> {
    /// The tree's root is at most of [`convert::HIGHEST_LEVEL`], and its cells are inside the grid.
    pub fn new(tree: &Tree, kind: K, threads: usize, budget: &Budget) -> Result<Self, OutOfMemory> {
        let threads = (budget.spare() / 4 / kind.scratch_bytes().max(1)).clamp(1, threads);
        let scratch_room = budget.reserve(threads * kind.scratch_bytes())?;
        let mut map = TileMap::new(kind.layout(), budget)?;
        convert::fill(&mut map, &kind, tree)?;
        let stride = kind.longest_stride();
        let thread = |kind| TileThread { kind, woken: Woken::default(), work_done: 0 };
        let mut tiles = Self {
            sweep_at: next_sweep(map.count()),
            map,
            threads: std::iter::repeat_n(kind, threads).map(thread).collect(),
            scratch_room,
            stride,
            round: 0,
            awake: TileSet::default(),
            work: 0,
            measures: Default::default(),
            cycle: CycleFinder::default(),
        };
        tiles.restart(stride);
        Ok(tiles)
    }

    fn kind(&self) -> &K {
        &self.threads[0].kind
    }

    fn layer(&self) -> usize {
        (self.round % 2) as usize
    }

    /// The period in rounds, if the map is known to have one.
    fn period(&mut self, rounds_left: u64) -> Option<u64> {
        if self.work == 0 {
            return Some(2);
        }
        let kind = &self.threads[0].kind;
        let population = || self.measures[0].total(&self.map, kind, 0).population;
        let is_due = self.round.is_multiple_of(K::CYCLE_ROUNDS);
        is_due.then(|| self.cycle.period(&self.map, kind, self.round, rounds_left, population))?
    }

    /// Long strides are cheaper, but each change of stride wakes every tile for two rounds. A series
    /// of equal advances is therefore best served by a stride that divides them.
    fn cheapest_stride(&self, generations: u64) -> u32 {
        let longest = generations.min(self.kind().longest_stride().into());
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

    /// Starts again at round 0. The layer of two rounds ago is unknown, so it is taken as empty: every
    /// live cell then counts as a change, and wakes the tiles within its reach.
    fn restart(&mut self, stride: u32) {
        if self.layer() == 1 {
            self.map.layers.swap(0, 1);
            self.measures.swap(0, 1);
        }
        let is_stepped = self.stride != stride;
        (self.stride, self.round, self.work, self.cycle) = (stride, 0, 0, CycleFinder::default());
        let (TileThread { kind, woken, .. }, mut all) = (&mut self.threads[0], TileSet::default());
        kind.instructions().vectorised(
            #[inline(always)]
            || {
                for at in 1..self.map.sites.len() {
                    let (site, tile) = self.map.tile_mut(0, at);
                    if site.tile() as usize == at {
                        self.work += kind.begin(site, tile, stride, woken);
                    }
                    if is_stepped {
                        let (_, (cells, note)) = self.map.tile_mut(1, at);
                        cells.fill(K::Unit::zeroed());
                        *note = K::Note::default();
                    }
                    all.insert(at as u32);
                }
            },
        );
        self.measures.iter_mut().for_each(|measures| measures.stale().add(&all));
        self.awake.clear();
        self.gather_woken(1);
    }

    /// One round. On failure nothing has been stepped.
    pub(super) fn step(&mut self, from_odd: bool, pool: Pool) -> Result<usize, OutOfMemory> {
        if self.count() >= self.sweep_at || self.add_wanted().is_err() {
            self.map.remove_empty(&self.threads[0].kind, &self.awake);
            self.sweep_at = next_sweep(self.count());
            self.add_wanted().or_else(|OutOfMemory| {
                self.cycle = CycleFinder::default();
                self.add_wanted()
            })?;
        }
        let per_thread = MICROSECONDS_PER_THREAD * self.kind().work_per_microsecond();
        let count = pool.threads_for(self.work, per_thread).min(self.threads.len());
        let threads = &mut self.threads[..count];
        round::run(&mut self.map, &self.awake, (self.round, self.stride, from_odd), threads, pool);
        self.work = threads.iter_mut().map(|thread| std::mem::take(&mut thread.work_done)).sum();
        self.round += 1;
        // A tile may sleep only if the layer to be overwritten was stepped from the one now compared
        // with. Round 1 overwrites what `restart` found, which was not, so the tiles of round 0 stay awake.
        let measures = &mut self.measures[self.layer()];
        if self.round > 1 {
            self.awake.drain_into(measures.stale());
        } else {
            measures.stale().add(&self.awake);
        }
        self.gather_woken(count);
        Ok(self.work)
    }

    #[inline(always)]
    fn gather_woken(&mut self, threads: usize) {
        for thread in &mut self.threads[..threads] {
            thread.woken.tiles.drain_into(&mut self.awake);
        }
    }

    #[inline(always)]
    fn add_wanted(&mut self) -> Result<(), OutOfMemory> {
        for TileThread { woken, .. } in &mut self.threads {
            while let Some(&position) = woken.wanted.last() {
                self.awake.insert(self.map.find_or_add(position)?);
                woken.wanted.pop();
            }
        }
        Ok(())
    }
}

impl<K: TileKind> Tiles for TileEngine<K> {
    fn burst(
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
        let most_work = BURST_MICROSECONDS * self.kind().work_per_microsecond();
        let (mut done, mut work) = (0, 0);
        while done < rounds.min(K::BURST_ROUNDS) && work < most_work {
            work += match self.step(from_odd != (done * stride % 2 == 1), pool) {
                Err(OutOfMemory) if done > 0 => break,
                work => work?,
            };
            done += 1;
            if let Some(period) = self.period(rounds - done) {
                return Ok(wanted - (wanted - done * stride) % (period * stride));
            }
        }
        Ok((done * stride).into())
    }

    fn to_square(&self, store: &mut Store) -> Result<Square, OutOfMemory> {
        convert::to_square(&self.map, self.kind(), self.layer(), store)
    }

    fn extent(&mut self) -> Extent {
        let layer = self.layer();
        self.measures[layer].total(&self.map, &self.threads[0].kind, layer)
    }

    fn generations_to_time(&self) -> u32 {
        self.kind().generations_to_time(self.count())
    }

    fn count(&self) -> usize {
        self.map.count()
    }

    fn bytes(&self) -> usize {
        self.map.bytes() + self.cycle.bytes() + self.scratch_room.bytes()
    }
}

fn next_sweep(count: usize) -> usize {
    count + count / 4 + 16
}
