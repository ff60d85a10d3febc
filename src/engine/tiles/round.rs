//! One round: every awake tile advances a few generations, and says which tiles must wake.

use ahash::AHashMap;

use super::board::{ABSENT, Board, GROUP, Set, Site, insert};
use super::tile::{AROUND, Edges, Position, Tile};
use crate::bits::ones;
use crate::kernel::Stepper;
use crate::pool::Pool;

/// The fewest awake tiles that are worth a thread of their own.
const PER_THREAD: usize = 32;

/// What one thread keeps from round to round.
#[repr(align(128))]
pub struct Desk {
    stepper: Stepper,
    /// The tiles to wake for the next round.
    pub woken: Set,
    /// Those to wake that do not exist yet.
    pub wanted: Vec<Position>,
}

impl Desk {
    pub fn new(stepper: Stepper) -> Self {
        Self { stepper, woken: Set::new(), wanted: Vec::new() }
    }

    /// Wakes the tiles that a change reaches, given as a bit for each of [`AROUND`].
    #[inline(always)]
    pub fn wake(&mut self, site: &Site, reach: u16, by_position: &AHashMap<Position, u32>) {
        if reach == 0 {
            return;
        }
        for (direction, &tile) in site.around.iter().enumerate() {
            self.woken[tile as usize / GROUP] |=
                u32::from(reach >> direction & 1) << (tile as usize % GROUP);
        }
        for direction in ones((reach & site.missing).into()) {
            let (dx, dy) = AROUND[direction as usize];
            self.wanted.push((site.position.0 + dx, site.position.1 + dy));
        }
        for source in site.rim.iter().flat_map(|rim| &rim.sources) {
            match by_position.get(&source.position) {
                Some(&tile) => insert(&mut self.woken, tile),
                None => self.wanted.push(source.position),
            }
        }
    }
}

pub struct Round<'a> {
    pub awake: &'a [u32],
    pub awake_count: usize,
    /// The state to read. The other is written.
    pub from: usize,
    pub generations: u32,
    pub from_odd: bool,
    pub edges: &'a Edges,
}

impl Round<'_> {
    /// Returns how many of the desks were used.
    pub fn run(&self, board: &mut Board, desks: &mut [Desk], pool: Pool) -> usize {
        let threads = pool.threads_for(self.awake_count, PER_THREAD);
        desks[..threads].iter_mut().for_each(|desk| desk.woken.resize(board.groups(), 0));
        let Board { states: [even, odd], sites, by_position, .. } = board;
        let (before, after) = if self.from == 0 { (even, odd) } else { (odd, even) };
        let (before, sites, by_position) = (&*before.as_mut_slice(), &*sites, &*by_position);
        let groups =
            after.as_mut_slice().chunks_mut(GROUP).zip(sites.chunks(GROUP)).zip(self.awake);
        let jobs = groups.filter(|(_, awake)| **awake != 0);
        let work = |desk: &mut &mut Desk,
                    ((after, sites), &awake): ((&mut [Tile], &[Site]), &u32)| {
            desk.stepper.instructions().vectorised(
                #[inline(always)]
                || {
                    for at in ones(awake.into()) {
                        let site = &sites[at as usize];
                        let mut window = Tile::window(before, &site.around);
                        if let Some(rim) = &site.rim {
                            let tile_at = |position| {
                                &before[*by_position.get(&position).unwrap_or(&ABSENT) as usize]
                            };
                            rim.advance(
                                &mut window,
                                tile_at,
                                &mut desk.stepper,
                                self.generations,
                                self.from_odd,
                            );
                        } else {
                            desk.stepper.advance(&mut window, self.generations, self.from_odd);
                        }
                        let reach = after[at as usize].replace(&window, self.edges);
                        desk.wake(site, reach, by_position);
                    }
                },
            );
        };
        if threads == 1 {
            jobs.for_each(|job| work(&mut &mut desks[0], job));
        } else {
            pool.share(desks[..threads].iter_mut(), jobs, work);
        }
        threads
    }
}
