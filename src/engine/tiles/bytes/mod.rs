//! Tiles of a byte for each cell, for rules with more states or a greater range.
//!
//! A round is one generation. Each tile notes the rectangle in which that made a difference, and the
//! next round steps only the cells that see into such a rectangle. So a lone ant costs a few rows.

mod gather;

use super::kind::{Round, TileKind, TileMut};
use super::layout::{Layout, Piece};
use super::site::{AROUND, Site, Woken};
use crate::base::OutOfMemory;
use crate::geometry::Area;
use crate::kernel::InstructionSet;
use crate::kernel::bytes::{ByteStep, ByteStepper, LANES, Measure, Replace};
use crate::rule::Grid;
use crate::tree::{Id, Leaf, States, Store};

const SMALLEST_SIDE: i32 = 64;
const LARGEST_SIDE: i32 = 1024;
/// Finding and gathering the cells of a tile takes about as long as stepping so many.
const OVERHEAD_CELLS: usize = 400;

/// What is known of the cells of a tile in one layer.
#[derive(Clone, Copy)]
pub struct Note {
    /// All cells outside are 0.
    occupied: Area,
    /// The round that reads what was last written, and where that differed from the old cells.
    fresh_in: u64,
    changed: Area,
}

impl Default for Note {
    fn default() -> Self {
        Self { occupied: Area::EMPTY, fresh_in: 0, changed: Area::EMPTY }
    }
}

#[derive(Clone)]
pub struct Bytes {
    layout: Layout,
    stepper: ByteStepper,
    /// What a tile with no rim sees of each of [`AROUND`].
    plain_pieces: [Piece; 9],
    /// The cells that a step reads, and those that it makes. They are made by the first.
    window: Vec<u8>,
    next: Vec<u8>,
}

impl Bytes {
    /// Tiles several times as wide as the reach, unless `memory` is too short for a small pattern on them.
    pub fn new(stepper: &ByteStepper, grid: Option<Grid>, memory: usize) -> Self {
        let widest = ((4 * stepper.reach() as u32).next_power_of_two() as i32)
            .clamp(SMALLEST_SIDE, LARGEST_SIDE);
        let mut kind = Self::with_side(stepper, grid, widest);
        while let Layout { side, reach, .. } = kind.layout
            && side > SMALLEST_SIDE
            && kind.scratch_bytes() + 2 * ((4 * reach + 2 * side) as usize).pow(2) > memory
        {
            kind = Self::with_side(stepper, grid, side / 2);
        }
        kind
    }

    fn with_side(stepper: &ByteStepper, grid: Option<Grid>, side: i32) -> Self {
        // No leaf straddles two tiles, and the origin, around which most patterns lie, is amid one.
        let origin = (-i64::from(side / 2), 1 - i64::from(side / 2));
        let layout = Layout { grid, side, reach: stepper.reach(), origin };
        let plain_pieces = AROUND.map(|(x, y)| {
            let (dx, dy, tile) = (x as i32 * side, y as i32 * side, layout.whole_tile());
            let area = tile.moved(dx, dy).within(tile.grown(layout.reach));
            Piece { area, shift: (-dx, -dy), source: None }
        });
        Self {
            layout,
            stepper: stepper.clone(),
            plain_pieces,
            window: Vec::new(),
            next: Vec::new(),
        }
    }

    fn window_len(&self) -> usize {
        ((self.layout.side + 2 * self.layout.reach) as usize).pow(2) + LANES
    }

    #[inline(always)]
    fn inside(&self, site: &Site) -> Area {
        site.rim.as_ref().map_or(self.layout.whole_tile(), |rim| rim.inside)
    }

    /// Around one area of each note that a tile sees.
    #[inline(always)]
    fn seen(&self, round: &Round<Self>, site: &Site, area: impl Fn(&Note) -> Option<Area>) -> Area {
        let mut all = Area::EMPTY;
        for_each_piece(
            &self.plain_pieces,
            site,
            #[inline(always)]
            |piece, tile| {
                if let Some(area) = area(&round.notes[tile as usize]) {
                    all = all.hull(area.moved(-piece.shift.0, -piece.shift.1).within(piece.area));
                }
            },
        );
        all
    }

    /// Wakes the tiles that see any of this part of a tile.
    #[inline(always)]
    fn wake(&self, site: &Site, changed: Area, woken: &mut Woken) {
        let (reached, side) = (changed.grown(self.layout.reach), self.layout.side);
        match &site.rim {
            _ if changed.is_empty() => {}
            _ if self.inside(site).holds(reached) => woken.tiles.insert(site.tile()),
            Some(rim) => woken.add_across(rim, reached),
            None => {
                let row = u16::from(reached.left < 0) | 2 | u16::from(reached.right > side) << 2;
                let rows = u16::from(reached.top < 0) | 8 | u16::from(reached.bottom > side) << 6;
                woken.add_around(site, row * rows);
            }
        }
    }

    /// Leaves the next generation of `target` in `self.next`, and returns the cells read.
    #[inline(always)]
    fn advance(&mut self, round: &Round<Self>, site: &Site, target: Area, occupied: Area) -> usize {
        if self.next.is_empty() {
            (self.window, self.next) =
                (vec![0; self.window_len()], vec![0; Self::units(self.layout)]);
        }
        let (inside, side, width) = (self.inside(site), self.layout.side as usize, target.width());
        let seen = target.grown(self.layout.reach);
        let occupied = occupied.within(seen);
        let source = if self.stepper.is_range_rule() { occupied.hull(target) } else { seen };
        let (cells, pitch) = if inside.holds(source) {
            (&round.cells[site.tile() as usize * side * side + source.start(side)..], side)
        } else {
            for_each_piece(
                &self.plain_pieces,
                site,
                #[inline(always)]
                |piece, tile| {
                    gather::copy_piece(round.cells, side, (piece, tile), source, &mut self.window);
                },
            );
            (&self.window[..], source.width())
        };
        let (x, y) = self.layout.corner(site.position);
        let origin = self.layout.grid.map_or(0, |grid| grid.left() + grid.top());
        self.stepper.step(ByteStep {
            earlier: None,
            cells,
            pitch,
            source,
            occupied,
            target,
            next: &mut self.next,
            next_pitch: width,
            lanes: !0,
            from_odd: round.from_odd,
            origin_is_odd: (x + y - origin) & 1 == 1,
        });
        if !inside.holds(target) {
            let kept = target.within(inside).relative_to(target);
            for row in self.next.chunks_mut(width).take(target.height()) {
                row[..kept.left as usize].fill(0);
                row[kept.right as usize..].fill(0);
            }
        }
        source.width() * source.height()
    }
}

/// Visits all that a tile sees, with the tile that each piece comes from.
#[inline(always)]
#[allow(clippy::needless_range_loop, reason = "one loop, so that `visit` is inlined once")]
fn for_each_piece(plain: &[Piece; 9], site: &Site, mut visit: impl FnMut(&Piece, u32)) {
    let count = site.rim.as_ref().map_or(plain.len(), |rim| rim.pieces.len());
    for at in 0..count {
        let (piece, tile) = match &site.rim {
            Some(rim) => (&rim.pieces[at].0, rim.pieces[at].1),
            None => (&plain[at], site.around[at]),
        };
        visit(piece, tile);
    }
}

impl TileKind for Bytes {
    type Unit = u8;
    type Note = Note;

    const BYTES_PER_LEAF: usize = 5 << 10;
    const BURST_ROUNDS: u64 = u64::MAX;
    const CYCLE_ROUNDS: u64 = 8;
    const LEAST_JOB: usize = 1;

    fn layout(&self) -> Layout {
        self.layout
    }

    #[inline(always)]
    fn units(layout: Layout) -> usize {
        (layout.side * layout.side) as usize
    }

    #[inline(always)]
    fn instructions(&self) -> InstructionSet {
        self.stepper.instructions()
    }

    fn longest_stride(&self) -> u32 {
        1
    }

    fn generations_to_time(&self, tiles: usize) -> u32 {
        if tiles < 32 { 16 } else { 2 }
    }

    /// Work is counted in cells.
    fn work_per_microsecond(&self) -> usize {
        self.stepper.cells_per_microsecond()
    }

    fn scratch_bytes(&self) -> usize {
        let of_kernel = self.stepper.scratch_bytes(self.layout.side as usize);
        self.window_len() + Self::units(self.layout) + of_kernel
    }

    fn fills_empty_space(&self) -> bool {
        self.stepper.fills_empty_space()
    }

    fn add_leaf(
        &self,
        (cells, note): TileMut<Self>,
        store: &Store,
        leaf: Id,
        (x, y): (i32, i32),
        part: Area,
    ) {
        let side = self.layout.side as usize;
        let rows = cells[y as usize * side + x as usize..].chunks_mut(side);
        for (row, states) in rows.zip(&store.states(leaf)) {
            row[..Leaf::SIDE].copy_from_slice(states);
        }
        note.occupied = note.occupied.hull(part);
    }

    fn leaf<'a>(
        &self,
        tiles: impl Iterator<Item = (&'a [u8], (i32, i32))>,
        store: &mut Store,
    ) -> Result<Id, OutOfMemory> {
        let (mut states, side) = (States::default(), self.layout.side as usize);
        for (cells, (x, y)) in tiles {
            let rows = cells[y as usize * side + x as usize..].chunks(side);
            states
                .iter_mut()
                .zip(rows)
                .for_each(|(states, row)| states.copy_from_slice(&row[..Leaf::SIDE]));
        }
        store.add_states(&states)
    }

    fn occupied(&self, cells: &[u8], &Note { occupied, .. }: &Note) -> Area {
        let side = self.layout.side as usize;
        let has_cells =
            |y: i32| cells[y as usize * side..][..side].iter().fold(0, |any, it| any | it) != 0;
        if (occupied.top..occupied.bottom).any(has_cells) { occupied } else { Area::EMPTY }
    }

    fn measure(&self, cells: &[u8], &Note { occupied: area, .. }: &Note) -> (u64, Area) {
        if area.is_empty() {
            return (0, Area::EMPTY);
        }
        self.stepper.count(Measure { cells, pitch: self.layout.side as usize, area })
    }

    fn begin(&self, site: &Site, (_, note): TileMut<Self>, _: u32, woken: &mut Woken) -> usize {
        let changed = if self.fills_empty_space() { self.inside(site) } else { note.occupied };
        *note = Note { fresh_in: 0, changed, ..*note };
        self.wake(site, changed, woken);
        Self::units(self.layout)
    }

    #[inline(always)]
    fn step(
        &mut self,
        round: &Round<Self>,
        site: &Site,
        (cells, note): TileMut<Self>,
        woken: &mut Woken,
    ) -> usize {
        let (Layout { side, reach, .. }, is_ranged) = (self.layout, self.stepper.is_range_rule());
        let changed =
            self.seen(round, site, |it| (it.fresh_in == round.number).then_some(it.changed));
        let (mut wanted, mut occupied) =
            (changed.grown(reach).within(self.inside(site)), Area::EMPTY);
        if is_ranged {
            // A cell sees much further than a pattern can grow, so most of what it sees is empty.
            occupied = self.seen(round, site, |note| Some(note.occupied));
            wanted = wanted.within(occupied.grown(self.stepper.birth_reach()).hull(note.occupied));
        }
        if wanted.is_empty() {
            return OVERHEAD_CELLS;
        }
        // Kept off the last column if it can be, so that it may see nothing but its own tile.
        let is_narrow = wanted.right < side && wanted.width() <= LANES;
        let area = wanted.in_whole_vectors(side - i32::from(is_narrow));
        let cells_read = self.advance(round, site, area, occupied);

        let (pitch, new) = (side as usize, &self.next[..]);
        let (mut changed, occupied) = if is_ranged {
            let found = self.stepper.replace(Replace::<true> { cells, pitch, area, new });
            let untouched = if area.holds(note.occupied) { Area::EMPTY } else { note.occupied };
            (found.changed, found.occupied.hull(untouched))
        } else {
            let found = self.stepper.replace(Replace::<false> { cells, pitch, area, new });
            (found.changed, found.changed.hull(note.occupied))
        };
        // The first cells did not come from the empty layer that stood for their past, so the next
        // round cannot leave them as they are.
        if round.number == 0 {
            changed = changed.hull(round.notes[site.tile() as usize].changed);
        }
        *note = Note { occupied, fresh_in: round.number + 1, changed };
        self.wake(site, changed, woken);
        OVERHEAD_CELLS + cells_read
    }
}
