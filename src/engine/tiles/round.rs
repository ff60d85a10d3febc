//! One round: every awake tile advances, and says which tiles must wake.

use super::kind::{Round, TileKind};
use super::map::TileMap;
use super::set::{GROUP, TileSet};
use super::site::{Site, Woken};
use crate::base::Pool;
use crate::base::bits::ones;

const JOBS_PER_THREAD: usize = 16;

/// What one thread keeps from round to round.
#[repr(align(128))]
pub struct TileThread<K> {
    pub kind: K,
    pub woken: Woken,
    pub work_done: usize,
}

/// Tiles with consecutive numbers, in the layer that a round writes.
struct TileRun<'a, K: TileKind> {
    /// A bit for each of them that is awake.
    awake: u32,
    sites: &'a [Site],
    cells: &'a mut [K::Unit],
    notes: &'a mut [K::Note],
}

/// Uses all the `threads`. An even round reads layer 0 and writes layer 1.
#[inline(always)]
pub fn run<K: TileKind>(
    map: &mut TileMap<K>,
    awake: &TileSet,
    (number, generations, from_odd): (u64, u32, bool),
    threads: &mut [TileThread<K>],
    pool: Pool,
) {
    let TileMap { layout, layers: [even, odd], sites, .. } = map;
    let (before, after) = if number.is_multiple_of(2) { (even, odd) } else { (odd, even) };
    let (cells, notes) = (&*before.cells.as_mut_slice(), &before.notes[..]);
    let (round, layout) = (Round { number, generations, from_odd, cells, notes }, *layout);
    let step_run = |thread: &mut &mut TileThread<K>, run: TileRun<K>| {
        thread.kind.instructions().vectorised(
            #[inline(always)]
            || {
                let units = K::units(layout);
                for at in ones(run.awake.into()).map(|at| at as usize) {
                    let tile = (&mut run.cells[at * units..][..units], &mut run.notes[at]);
                    thread.work_done +=
                        thread.kind.step(&round, &run.sites[at], tile, &mut thread.woken);
                }
            },
        );
    };

    if let [thread] = threads {
        for (first, awake) in awake.groups().map(|(group, awake)| (group * GROUP, awake)) {
            let cells = &mut after.cells.as_mut_slice()[first * K::units(layout)..];
            let run =
                TileRun { awake, sites: &sites[first..], cells, notes: &mut after.notes[first..] };
            step_run(&mut &mut *thread, run);
        }
        return;
    }
    let per_job = awake.count() / (threads.len() * JOBS_PER_THREAD);
    let length = per_job.next_power_of_two().clamp(K::LEAST_JOB, GROUP);
    let mut cells = after.cells.as_mut_slice().chunks_mut(length * K::units(layout));
    let (mut notes, mut next) = (after.notes.chunks_mut(length), 0);
    let runs = awake.runs(length).filter_map(|(number, awake)| {
        let skipped = number - std::mem::replace(&mut next, number + 1);
        let (cells, notes) = (cells.nth(skipped)?, notes.nth(skipped)?);
        Some(TileRun { awake, sites: &sites[number * length..], cells, notes })
    });
    pool.share(threads.iter_mut(), runs, step_run);
}
