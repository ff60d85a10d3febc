//! One tile: 52 x 52 cells, which with a halo of 6 from its neighbours fill a window.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::engine::tiles::layout::Piece;
use crate::geometry::Area;
use crate::kernel::Window;
use crate::tree::Leaf;

/// Cells borrowed on each side, and so the most generations in a round. Whatever repeats after two
/// rounds can sleep, so 6 serves the commonest periods: 1, 2, 3, 4 and 6.
pub const HALO: usize = 6;
pub const SIDE: usize = Window::SIDE - 2 * HALO;
const OWN_COLUMNS: u64 = ((1 << SIDE) - 1) << HALO;
const STRIP: usize = Window::STRIP;

/// Each row has its cells where a window has them: column `x` is bit `HALO + x`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Tile {
    pub rows: [u64; SIDE],
}

/// How a round left a tile, compared with two rounds before.
#[derive(Clone, Copy, Default)]
pub struct Change {
    /// A bit for each row that may differ.
    pub rows: u64,
    /// A bit for each of the nine tiles around it that the difference can affect within one round.
    pub reach: u16,
    /// The low bits of the round's number. The record of a sleeping tile is of an old round.
    pub round: u32,
}

impl Change {
    /// The tile, with its halo on each side that the difference reaches.
    #[inline(always)]
    pub fn reached(self) -> Area {
        let halo = |directions: u16| if self.reach & directions == 0 { 0 } else { HALO as i32 };
        let (left, top) = (-halo(0o111), -halo(0o007));
        Area { left, top, right: SIDE as i32 + halo(0o444), bottom: SIDE as i32 + halo(0o700) }
    }
}

impl Tile {
    pub const EMPTY: Self = Self { rows: [0; SIDE] };

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows.iter().fold(0, |any, row| any | row) == 0
    }

    /// The population, and the least area that holds it.
    #[inline(always)]
    pub fn measure(&self) -> (u64, Area) {
        let (mut population, mut columns, mut rows) = (0, 0, 0);
        for y in 0..SIDE {
            population += u64::from(self.rows[y].count_ones());
            columns |= self.rows[y] >> HALO;
            rows |= u64::from(self.rows[y] != 0) << y;
        }
        (population, Area::of_bits(columns, rows))
    }

    /// Adds the cells of a leaf whose corner is at `(x, y)` from the tile's.
    pub fn add_leaf(&mut self, leaf: &Leaf, (x, y): (i32, i32)) {
        let rows =
            self.rows[y.max(0) as usize..].iter_mut().zip(&leaf.rows[(-y).max(0) as usize..]);
        for (row, &cells) in rows {
            *row |= u64::from(cells) << x.max(0) >> (-x).max(0) << HALO & OWN_COLUMNS;
        }
    }

    /// Adds its cells to a leaf whose corner is at `(x, y)` from the tile's.
    pub fn paint(&self, leaf: &mut Leaf, (x, y): (i32, i32)) {
        let rows =
            leaf.rows[(-y).max(0) as usize..].iter_mut().zip(&self.rows[y.max(0) as usize..]);
        for (row, cells) in rows {
            *row |= (cells >> HALO << (-x).max(0) >> x.max(0)) as u32;
        }
    }

    /// Adds a piece of this tile to the window of one that sees it.
    #[inline(always)]
    pub fn copy_piece(&self, piece: &Piece, window: &mut Window) {
        let from = piece.area.moved(piece.shift.0 + HALO as i32, piece.shift.1);
        let (to, columns) = (piece.area.moved(HALO as i32, HALO as i32), columns_of(from));
        let rows = window.rows[to.top as usize..to.bottom as usize].iter_mut();
        for (row, cells) in rows.zip(&self.rows[from.top as usize..]) {
            *row |= (cells & columns) >> from.left << to.left;
        }
    }

    /// Fills at least `rows` of the window around the middle one of nine tiles.
    /// Returns a bit for each of those rows that may have a live cell.
    #[inline(always)]
    pub fn gather(
        tiles: &[Self],
        around: &[u32; 9],
        rows: Range<usize>,
        window: &mut Window,
    ) -> u64 {
        let own =
            whole_strips(rows.start.saturating_sub(HALO)..rows.end.saturating_sub(HALO).min(SIDE));
        let mut occupied = Self::fill(tiles, &around[3..6], own.clone(), window, HALO + own.start);
        if rows.start < HALO {
            occupied |= Self::fill(tiles, &around[..3], SIDE - HALO..SIDE, window, 0);
        }
        if rows.end > HALO + SIDE {
            occupied |= Self::fill(tiles, &around[6..], 0..HALO, window, HALO + SIDE);
        }
        occupied
    }

    /// Copies `rows` of three tiles into a window, from its row `top` on.
    #[inline(always)]
    fn fill(
        tiles: &[Self],
        side_by_side: &[u32],
        rows: Range<usize>,
        window: &mut Window,
        top: usize,
    ) -> u64 {
        let tile = |at: usize| &tiles[side_by_side[at] as usize];
        let (west, middle, east, mut occupied) = (tile(0), tile(1), tile(2), 0);
        for y in strips(rows.clone()) {
            let (west, middle, east) = (west.strip(y), middle.strip(y), east.strip(y));
            let mut strip = [0; STRIP];
            for at in 0..STRIP {
                strip[at] = west[at] >> SIDE | middle[at] | east[at] << SIDE;
            }
            let target = top + y - rows.start;
            window.rows[target..][..STRIP].copy_from_slice(&strip);
            occupied |= (u64::from(strip != [0; STRIP]) * 0b1111) << target;
        }
        occupied
    }

    #[inline(always)]
    fn strip(&self, y: usize) -> [u64; STRIP] {
        *self.rows[y..].first_chunk().expect("strips end inside the tile")
    }

    /// Takes whole strips of `rows` from the middle of a window. A difference within `depth`
    /// cells of a side reaches the tile beyond.
    #[inline(always)]
    pub fn replace(&mut self, window: &Window, rows: Range<usize>, depth: usize) -> Change {
        let (mut changes, mut changed_rows) = ([0; SIDE], 0);
        for y in strips(rows) {
            let (old, mut new, mut change) = (self.strip(y), [0; STRIP], [0; STRIP]);
            new.copy_from_slice(&window.rows[HALO + y..][..STRIP]);
            for at in 0..STRIP {
                new[at] &= OWN_COLUMNS;
                change[at] = old[at] ^ new[at];
            }
            self.rows[y..][..STRIP].copy_from_slice(&new);
            changes[y..][..STRIP].copy_from_slice(&change);
            changed_rows |= (u64::from(change != [0; STRIP]) * 0b1111) << y;
        }
        if changed_rows == 0 {
            return Change::default();
        }
        let (mut top, mut anywhere, mut bottom) = (0, 0, 0);
        for y in 0..HALO {
            let is_near = if y < depth { !0 } else { 0 };
            top |= changes[y] & is_near;
            bottom |= changes[SIDE - 1 - y] & is_near;
        }
        for change in changes {
            anywhere |= change;
        }
        let near = (1 << depth) - 1;
        let reach = |change: u64| {
            u16::from(change & near << HALO != 0)
                | u16::from(change != 0) << 1
                | u16::from(change & near << (HALO + SIDE - depth) != 0) << 2
        };
        Change {
            rows: changed_rows,
            reach: reach(top) | reach(anywhere) << 3 | reach(bottom) << 6,
            round: 0,
        }
    }
}

/// Kills the cells of a tile's window outside an area, which is counted from the tile's corner.
#[inline(always)]
pub fn keep_only(area: Area, window: &mut Window) {
    let area = area.moved(HALO as i32, HALO as i32);
    for (y, row) in (0..).zip(&mut window.rows) {
        *row &= if (area.top..area.bottom).contains(&y) { columns_of(area) } else { 0 };
    }
}

#[inline(always)]
fn columns_of(area: Area) -> u64 {
    !0 >> (Window::SIDE - area.width()) << area.left
}

/// The first row of each strip. If `rows` are not whole strips, the last two overlap.
#[inline(always)]
fn strips(rows: Range<usize>) -> impl Iterator<Item = usize> {
    (0..rows.len().div_ceil(STRIP)).map(move |at| (rows.start + at * STRIP).min(rows.end - STRIP))
}

/// Lengthens rows of a tile to a whole number of strips, and at least one.
#[inline(always)]
pub fn whole_strips(rows: Range<usize>) -> Range<usize> {
    let len = rows.len().max(1).next_multiple_of(STRIP);
    let start = rows.start.min(SIDE - len);
    start..start + len
}
