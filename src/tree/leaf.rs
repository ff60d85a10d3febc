//! The smallest square of the tree: 32 x 32 cells, one bit each.

use bytemuck::{Pod, Zeroable};

/// Row `y` is `rows[y]`, and column `x` is its bit `x`, so the leftmost cell is the lowest bit.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Leaf {
    pub rows: [u32; Leaf::SIDE],
}

impl Leaf {
    pub const LEVEL: u32 = 5;
    pub const SIDE: usize = 1 << Self::LEVEL;
    pub const EMPTY: Self = Self { rows: [0; Self::SIDE] };

    #[inline(always)]
    pub fn from_fn(row: impl FnMut(usize) -> u32) -> Self {
        Self { rows: std::array::from_fn(row) }
    }

    /// Two rows to a word.
    #[inline(always)]
    pub fn words(&self) -> &[u64; Self::SIDE / 2] {
        bytemuck::cast_ref(self)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        self.words().iter().map(|word| word.count_ones()).sum()
    }

    /// A bit for each column that has a live cell.
    pub fn occupied_columns(&self) -> u32 {
        self.rows.iter().fold(0, |any, row| any | row)
    }

    /// A bit for each row that has a live cell.
    pub fn occupied_rows(&self) -> u32 {
        (0..Self::SIDE).fold(0, |any, y| any | u32::from(self.rows[y] != 0) << y)
    }

    /// The leaf whose top-left cell is `(x, y)` in a 2 x 2 block of leaves; both are below 32.
    #[inline(always)]
    pub fn cut_from([nw, ne, sw, se]: [&Self; 4], x: usize, y: usize) -> Self {
        let cut = |west: u32, east: u32| ((u64::from(east) << 32 | u64::from(west)) >> x) as u32;
        let mut leaf = Self::EMPTY;
        let (upper, lower) = leaf.rows.split_at_mut(Self::SIDE - y);
        for (row, (&west, &east)) in upper.iter_mut().zip(nw.rows[y..].iter().zip(&ne.rows[y..])) {
            *row = cut(west, east);
        }
        for (row, (&west, &east)) in lower.iter_mut().zip(sw.rows.iter().zip(&se.rows)) {
            *row = cut(west, east);
        }
        leaf
    }
}
