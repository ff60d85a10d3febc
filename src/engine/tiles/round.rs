//! One round: every awake tile advances a few generations, and says which tiles must wake.

use std::ops::Range;

use ahash::AHashMap;

use super::map::{ABSENT, Site, TileMap};
use super::set::{GROUP, TileSet};
use super::tile::{AROUND, Change, HALO, ITSELF, Position, SIDE, Tile, whole_strips};
use crate::bits::{ones, span};
use crate::kernel::{Stepper, Window};
use crate::pool::Pool;

/// From this many rows on it is quicker to step a whole tile, since its loops have fixed lengths.
const WORTH_WHOLE: usize = 44;

/// What one thread keeps from round to round.
#[repr(align(128))]
pub struct Worker {
    stepper: Stepper,
    window: Window,
    /// The tiles to wake for the next round.
    pub woken: TileSet,
    /// Those to wake that do not exist yet.
    pub wanted: Vec<Position>,
}

impl Worker {
    pub fn new(stepper: Stepper) -> Self {
        Self { stepper, window: Window::EMPTY, woken: TileSet::default(), wanted: Vec::new() }
    }

    /// Wakes the tiles that a change reaches, given as a bit for each of [`AROUND`].
    #[inline(always)]
    pub fn wake(&mut self, site: &Site, reach: u16, by_position: &AHashMap<Position, u32>) {
        if reach == 0 {
            return;
        }
        for direction in ones((reach & !site.missing).into()) {
            let tile = site.around[direction as usize];
            if tile != ABSENT {
                self.woken.insert(tile);
            }
        }
        for direction in ones((reach & site.missing).into()) {
            let (dx, dy) = AROUND[direction as usize];
            self.wanted.push((site.position.0 + dx, site.position.1 + dy));
        }
        for source in site.rim.iter().flat_map(|rim| &rim.sources) {
            match by_position.get(&source.position) {
                Some(&tile) => self.woken.insert(tile),
                None => self.wanted.push(source.position),
            }
        }
    }
}

pub struct Round<'a> {
    pub awake: &'a TileSet,
    /// Counted from the last restart. An even round reads state 0 and writes state 1.
    pub number: u64,
    pub generations: u32,
    pub from_odd: bool,
}

/// What all threads read in a round.
struct Before<'a> {
    tiles: &'a [Tile],
    changes: &'a [Change],
    by_position: &'a AHashMap<Position, u32>,
}

impl Round<'_> {
    /// Uses all the workers.
    pub fn run(&self, map: &mut TileMap, workers: &mut [Worker], pool: Pool) {
        let TileMap { states, changes, sites, by_position, .. } = map;
        let (from, to) = (self.number as usize % 2, 1 - self.number as usize % 2);
        let [old_tiles, new_tiles] = states.get_disjoint_mut([from, to]).expect("they differ");
        let [old_changes, new_changes] = changes.get_disjoint_mut([from, to]).expect("they differ");
        let before = Before { tiles: old_tiles.as_mut_slice(), changes: old_changes, by_position };
        let (mut tiles, mut changes) =
            (new_tiles.as_mut_slice().chunks_mut(GROUP), new_changes.chunks_mut(GROUP));
        let mut next_group = 0;
        let jobs = self.awake.groups().filter_map(|(group, awake)| {
            let skipped = group - std::mem::replace(&mut next_group, group + 1);
            Some((awake, &sites[group * GROUP..], tiles.nth(skipped)?, changes.nth(skipped)?))
        });
        let work = |worker: &mut &mut Worker, (awake, sites, tiles, changes): (u32, &[Site], &mut [Tile], &mut [Change])| {
            worker.stepper.instructions().vectorised(
                #[inline(always)]
                || {
                    for at in ones(awake.into()).map(|at| at as usize) {
                        let change = self.step(&sites[at], &before, &mut tiles[at], worker);
                        changes[at] = Change { round: self.number as u32, ..change };
                        worker.wake(&sites[at], change.reach, before.by_position);
                    }
                },
            );
        };
        match workers {
            [worker] => jobs.for_each(|job| work(&mut &mut *worker, job)),
            _ => pool.share(workers.iter_mut(), jobs, work),
        }
    }

    /// Writes the next state of a tile over the one from two rounds before that.
    #[inline(always)]
    fn step(&self, site: &Site, before: &Before, tile: &mut Tile, worker: &mut Worker) -> Change {
        let (depth, Worker { stepper, window, .. }) = (self.generations as usize, worker);
        let rows = if self.number < 2 || site.rim.is_some() {
            0..SIDE
        } else {
            self.rows_that_can_differ(site, before)
        };
        if rows.len() < WORTH_WHOLE {
            let needed = HALO + rows.start - depth..HALO + rows.end + depth;
            let occupied = span(Tile::gather(before.tiles, &site.around, needed.clone(), window));
            if !occupied.is_empty() {
                let top = needed.start.max(occupied.start.saturating_sub(depth));
                let band = top..needed.end.min(occupied.end + depth);
                stepper.advance_rows(window, band, self.generations, self.from_odd);
            }
            return tile.replace(window, rows, depth);
        }
        Tile::gather(before.tiles, &site.around, 0..Window::SIDE, window);
        if let Some(rim) = &site.rim {
            let tile_at = |position| {
                &before.tiles[*before.by_position.get(&position).unwrap_or(&ABSENT) as usize]
            };
            rim.advance(window, tile_at, stepper, self.generations, self.from_odd);
        } else {
            stepper.advance(window, self.generations, self.from_odd);
        }
        tile.replace(window, 0..SIDE, depth)
    }

    /// The rows of a tile within reach of what the last round changed.
    #[inline(always)]
    fn rows_that_can_differ(&self, site: &Site, before: &Before) -> Range<usize> {
        let own = before.changes[site.around[ITSELF] as usize];
        if span(own.rows).len() + 2 * HALO >= SIDE {
            return 0..SIDE;
        }
        let mut changed = [0; 3];
        for (direction, &neighbour) in site.around.iter().enumerate() {
            let Change { rows, reach, round } = before.changes[neighbour as usize];
            let counts = (round == (self.number - 1) as u32) & (reach >> (8 - direction) & 1 != 0);
            changed[direction / 3] |= rows * u64::from(counts);
        }
        let in_window =
            span(changed[0] >> (SIDE - HALO) | changed[1] << HALO | changed[2] << (HALO + SIDE));
        let depth = self.generations as usize;
        let end = (in_window.end + depth).saturating_sub(HALO).min(SIDE);
        whole_strips(in_window.start.saturating_sub(HALO + depth)..end)
    }
}
