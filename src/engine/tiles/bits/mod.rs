//! Tiles of a bit for each cell. A round is up to six generations of the rows near a change.

mod tile;

use std::ops::Range;

use super::kind::{Round, TileKind, TileMut};
use super::layout::Layout;
use super::map::SITE_BYTES;
use super::site::{ITSELF, Rim, Site, Woken};
use crate::base::OutOfMemory;
use crate::base::bits::span;
use crate::geometry::Area;
use crate::kernel::{InstructionSet, Stepper, Window};
use crate::rule::{Grid, Topology};
use crate::tree::{Id, Leaf, Store};
use tile::{Change, HALO, SIDE, Tile, whole_strips};

/// From this many rows on it is quicker to step a whole tile, since its loops have fixed lengths.
const WORTH_WHOLE: usize = 44;

#[derive(Clone)]
pub struct Bits {
    layout: Layout,
    stepper: Stepper,
    window: Window,
}

impl Bits {
    pub fn new(stepper: &Stepper, grid: Option<Grid>) -> Self {
        // Past a mirrored edge the rule itself may be mirrored, and around the corners of a sphere
        // there is no flat picture at all. So there a round is one generation.
        let is_flat =
            grid.is_none_or(|it| matches!(it.topology, Topology::Plane | Topology::Torus { .. }));
        let reach = if is_flat { HALO as i32 } else { 1 };
        // The origin, around which most small patterns lie, is amid a tile.
        let origin =
            grid.map_or((-(SIDE as i64) / 2, -(SIDE as i64) / 2), |grid| (grid.left(), grid.top()));
        let layout = Layout { grid, side: SIDE as i32, reach, origin };
        Self { layout, stepper: stepper.clone(), window: Window::EMPTY }
    }

    #[inline(always)]
    fn step_plain(&mut self, round: &Round<Self>, site: &Site, tile: &mut Tile) -> Change {
        let (depth, Self { stepper, window, .. }) = (round.generations as usize, self);
        let rows = if round.number < 2 { 0..SIDE } else { rows_that_can_differ(round, site) };
        if rows.len() >= WORTH_WHOLE {
            Tile::gather(round.cells, &site.around, 0..Window::SIDE, window);
            stepper.advance(window, round.generations, round.from_odd);
            return tile.replace(window, 0..SIDE, depth);
        }
        let needed = HALO + rows.start - depth..HALO + rows.end + depth;
        let occupied = span(Tile::gather(round.cells, &site.around, needed.clone(), window));
        if !occupied.is_empty() {
            let top = needed.start.max(occupied.start.saturating_sub(depth));
            let band = top..needed.end.min(occupied.end + depth);
            stepper.advance_rows(&mut window.rows, band, round.generations, round.from_odd);
        }
        tile.replace(window, rows, depth)
    }

    #[inline(always)]
    fn step_rim(&mut self, round: &Round<Self>, site: &Site, rim: &Rim, tile: &mut Tile) -> Change {
        let Self { layout, stepper, window } = self;
        *window = Window::EMPTY;
        for (piece, source) in rim.pieces.iter().filter(|it| it.0.source.is_some()) {
            round.cells[*source as usize].copy_piece(piece, window);
        }
        // Beyond a wall cells are dead in every generation; beyond a seam they evolve as they do at home.
        let is_walled = layout.grid.is_some_and(|grid| grid.topology == Topology::Plane);
        let at_once = if is_walled { 1 } else { round.generations };
        let inside = layout.inside(site.position, layout.whole_tile().grown(HALO as i32));
        for done in (0..round.generations).step_by(at_once as usize) {
            stepper.advance(window, at_once, round.from_odd != (done % 2 == 1));
            tile::keep_only(inside, window);
        }
        tile.replace(window, 0..SIDE, round.generations as usize)
    }
}

/// The rows of a tile within reach of what the last round changed.
#[inline(always)]
fn rows_that_can_differ(round: &Round<Bits>, site: &Site) -> Range<usize> {
    let own = round.notes[site.around[ITSELF] as usize];
    if span(own.rows).len() + 2 * HALO >= SIDE {
        return 0..SIDE;
    }
    let mut changed = [0; 3];
    for (direction, &neighbour) in site.around.iter().enumerate() {
        let Change { rows, reach, round: number } = round.notes[neighbour as usize];
        let counts = (number == (round.number - 1) as u32) & (reach >> (8 - direction) & 1 != 0);
        changed[direction / 3] |= rows * u64::from(counts);
    }
    let in_window =
        span(changed[0] >> (SIDE - HALO) | changed[1] << HALO | changed[2] << (HALO + SIDE));
    let depth = round.generations as usize;
    let end = (in_window.end + depth).saturating_sub(HALO).min(SIDE);
    whole_strips(in_window.start.saturating_sub(HALO + depth)..end)
}

#[inline(always)]
fn wake(site: &Site, change: Change, woken: &mut Woken) {
    match &site.rim {
        _ if change.reach == 0 => {}
        None => woken.add_around(site, change.reach),
        Some(rim) => woken.add_across(rim, change.reached()),
    }
}

impl TileKind for Bits {
    type Unit = Tile;
    type Note = Change;

    const BYTES_PER_LEAF: usize = 2 * (size_of::<Tile>() + size_of::<Change>()) + SITE_BYTES;
    const BURST_ROUNDS: u64 = 128;
    const CYCLE_ROUNDS: u64 = 2;
    const LEAST_JOB: usize = 32;

    fn layout(&self) -> Layout {
        self.layout
    }

    #[inline(always)]
    fn units(_: Layout) -> usize {
        1
    }

    #[inline(always)]
    fn instructions(&self) -> InstructionSet {
        self.stepper.instructions()
    }

    fn longest_stride(&self) -> u32 {
        self.layout.reach as u32
    }

    fn generations_to_time(&self, _: usize) -> u32 {
        self.longest_stride()
    }

    /// Work is counted in tiles.
    fn work_per_microsecond(&self) -> usize {
        8
    }

    fn scratch_bytes(&self) -> usize {
        0
    }

    fn fills_empty_space(&self) -> bool {
        false
    }

    fn add_leaf(
        &self,
        (tile, _): TileMut<Self>,
        store: &Store,
        leaf: Id,
        offset: (i32, i32),
        _: Area,
    ) {
        tile[0].add_leaf(store.leaf(leaf), offset);
    }

    fn leaf<'a>(
        &self,
        tiles: impl Iterator<Item = (&'a [Tile], (i32, i32))>,
        store: &mut Store,
    ) -> Result<Id, OutOfMemory> {
        let mut leaf = Leaf::EMPTY;
        tiles.for_each(|(tile, offset)| tile[0].paint(&mut leaf, offset));
        store.add_leaf(&leaf)
    }

    fn occupied(&self, tile: &[Tile], _: &Change) -> Area {
        if tile[0].is_empty() { Area::EMPTY } else { self.layout.whole_tile() }
    }

    #[inline(always)]
    fn measure(&self, tile: &[Tile], _: &Change) -> (u64, Area) {
        tile[0].measure()
    }

    #[inline(always)]
    fn begin(
        &self,
        site: &Site,
        (tile, _): TileMut<Self>,
        stride: u32,
        woken: &mut Woken,
    ) -> usize {
        let mut window = Window::EMPTY;
        window.rows[HALO..HALO + SIDE].copy_from_slice(&tile[0].rows);
        wake(site, { Tile::EMPTY }.replace(&window, 0..SIDE, stride as usize), woken);
        1
    }

    #[inline(always)]
    fn step(
        &mut self,
        round: &Round<Self>,
        site: &Site,
        (tile, note): TileMut<Self>,
        woken: &mut Woken,
    ) -> usize {
        let change = match &site.rim {
            None => self.step_plain(round, site, &mut tile[0]),
            Some(rim) => self.step_rim(round, site, rim, &mut tile[0]),
        };
        *note = Change { round: round.number as u32, ..change };
        wake(site, change, woken);
        1
    }
}
