//! One tile: 48 x 48 cells, which with a halo of 8 from its neighbours fill a window.

use bytemuck::{Pod, Zeroable};

use crate::kernel::Window;

/// Cells borrowed on each side, and so the most generations in a round.
pub const HALO: usize = 8;
pub const SIDE: usize = Window::SIDE - 2 * HALO;
const OWN_COLUMNS: u64 = ((1 << SIDE) - 1) << HALO;

/// A tile's place in the plane of tiles, as (x, y).
pub type Position = (i64, i64);

/// A tile and its neighbours, in reading order. The opposite of entry `n` is entry `8 - n`.
pub const AROUND: [Position; 9] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
pub const ITSELF: usize = 4;

/// Each row has its cells where a window has them: column `x` is bit `HALO + x`.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Tile {
    pub rows: [u64; SIDE],
}

/// The cells of a tile that can affect its neighbours within one round.
pub struct Edges {
    top: [u64; HALO],
    bottom: [u64; HALO],
    left: u64,
    right: u64,
}

impl Edges {
    pub fn of_depth(depth: usize) -> Self {
        let columns = (1 << depth) - 1;
        Self {
            top: std::array::from_fn(|y| if y < depth { !0 } else { 0 }),
            bottom: std::array::from_fn(|y| if y >= HALO - depth { !0 } else { 0 }),
            left: columns << HALO,
            right: columns << (HALO + SIDE - depth),
        }
    }
}

impl Tile {
    pub const EMPTY: Self = Self { rows: [0; SIDE] };

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.rows.iter().fold(0, |any, row| any | row) == 0
    }

    /// The window around the middle one of nine tiles.
    #[inline(always)]
    pub fn window(tiles: &[Self], around: &[u32; 9]) -> Window {
        let mut window = Window::EMPTY;
        let (above, rest) = window.rows.split_at_mut(HALO);
        let (beside, below) = rest.split_at_mut(SIDE);
        Self::fill(above, tiles, &around[..3], SIDE - HALO);
        Self::fill(beside, tiles, &around[3..6], 0);
        Self::fill(below, tiles, &around[6..], 0);
        window
    }

    #[inline(always)]
    fn fill(rows: &mut [u64], tiles: &[Self], side_by_side: &[u32], first_row: usize) {
        let source = |at: usize| &tiles[side_by_side[at] as usize].rows[first_row..];
        let (west, middle, east) = (source(0), source(1), source(2));
        for (y, row) in rows.iter_mut().enumerate() {
            *row = west[y] >> SIDE | middle[y] | east[y] << SIDE;
        }
    }

    /// Takes the middle of a window. Returns a bit for each of [`AROUND`] that the change reaches.
    #[inline(always)]
    pub fn replace(&mut self, window: &Window, edges: &Edges) -> u16 {
        let mut changes = [0; SIDE];
        for (y, change) in changes.iter_mut().enumerate() {
            let row = window.rows[HALO + y] & OWN_COLUMNS;
            *change = std::mem::replace(&mut self.rows[y], row) ^ row;
        }
        let (mut top, mut anywhere, mut bottom) = (0, 0, 0);
        for y in 0..HALO {
            top |= changes[y] & edges.top[y];
            bottom |= changes[SIDE - HALO + y] & edges.bottom[y];
        }
        for change in changes {
            anywhere |= change;
        }
        let reach = |change: u64| {
            u16::from(change & edges.left != 0)
                | u16::from(change != 0) << 1
                | u16::from(change & edges.right != 0) << 2
        };
        reach(top) | reach(anywhere) << 3 | reach(bottom) << 6
    }
}
