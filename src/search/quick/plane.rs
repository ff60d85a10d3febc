//! A fixed part of the plane, a bit per cell, laid out for the kernel.
//!
//! It is cut into columns 56 cells wide. A row of a column is the middle of a word, with four bits
//! free on each side for its neighbours' cells. Four rows are a strip, and 64 strips a sector.

use bytemuck::{Pod, Zeroable};

use crate::base::bits::ones;
use crate::geometry::Area;

/// The rows of a strip, and the free bits on each side of a row.
pub const MARGIN: usize = 4;
pub const COLUMN_WIDTH: usize = 64 - 2 * MARGIN;
/// The bits of a row that are its own cells.
pub const OWN: u64 = !0 << (2 * MARGIN) >> MARGIN;
pub const COLUMNS: usize = 43;
pub const SECTORS_PER_COLUMN: usize = 11;
pub const STRIPS_PER_COLUMN: usize = 64 * SECTORS_PER_COLUMN;
pub const HEIGHT: usize = MARGIN * STRIPS_PER_COLUMN;

/// A column and a row, which are never negative where there are cells.
pub type Place = [i32; 2];

/// Where cells may be: all but the outermost columns and sectors.
pub const USABLE: Area = Area {
    left: COLUMN_WIDTH as i32,
    top: 64 * MARGIN as i32,
    right: ((COLUMNS - 1) * COLUMN_WIDTH) as i32,
    bottom: (HEIGHT - 64 * MARGIN) as i32,
};

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Strip(pub [u64; MARGIN]);

impl Strip {
    pub const EMPTY: Self = Self([0; MARGIN]);

    /// The bits that are set in any row.
    #[inline(always)]
    pub fn columns(self) -> u64 {
        self.0.into_iter().fold(0, |all, row| all | row)
    }

    /// The first cell in reading order, if this is the strip at `index`.
    #[inline(always)]
    pub fn first_cell(self, index: usize) -> Option<Place> {
        let row = self.0.iter().position(|&row| row != 0)?;
        let [left, top] = corner_of(index);
        Some([left + self.0[row].trailing_zeros() as i32, top + row as i32])
    }
}

/// Where bit 0 of the first row of a strip lies.
#[inline(always)]
pub fn corner_of(strip: usize) -> Place {
    let (column, strip) = (strip / STRIPS_PER_COLUMN, strip % STRIPS_PER_COLUMN);
    [(column * COLUMN_WIDTH) as i32 - MARGIN as i32, (strip * MARGIN) as i32]
}

/// Strips, column by column.
pub struct Plane(pub Vec<Strip>);

/// The way to the 56 cells of any row that start at some x, which lie in two columns.
#[derive(Clone, Copy)]
pub struct View {
    first_row: usize,
    offset: usize,
}

impl View {
    #[inline(always)]
    pub fn from(x: i32) -> Self {
        Self { first_row: x as usize / COLUMN_WIDTH * HEIGHT, offset: x as usize % COLUMN_WIDTH }
    }

    #[inline(always)]
    fn join(self, west: u64, east: u64) -> u64 {
        (west >> self.offset | east << (COLUMN_WIDTH - self.offset)) >> MARGIN & OWN >> MARGIN
    }

    /// The places of a row's two parts among all rows, each with its share of these cells.
    #[inline(always)]
    pub fn split(self, y: i32, cells: u64) -> [(usize, u64); 2] {
        let (west, east) = (cells << self.offset, cells >> (COLUMN_WIDTH - self.offset));
        let at = self.first_row + y as usize;
        [(at, west << MARGIN & OWN), (at + HEIGHT, east << MARGIN & OWN)]
    }
}

impl Plane {
    pub fn new() -> Self {
        Self(vec![Strip::EMPTY; COLUMNS * STRIPS_PER_COLUMN])
    }

    #[inline(always)]
    pub fn rows_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// The rows from `top` up to `bottom`, with the view's first cell in bit 0.
    #[inline(always)]
    pub fn rows(&self, view: View, top: i32, bottom: i32) -> impl Iterator<Item = u64> {
        let rows: &[u64] = bytemuck::cast_slice(&self.0);
        let (first, count) = (view.first_row + top as usize, (bottom - top) as usize);
        let parts = rows[first..][..count].iter().zip(&rows[first + HEIGHT..][..count]);
        parts.map(move |(&west, &east)| view.join(west, east))
    }

    #[inline(always)]
    pub fn row(&self, view: View, y: i32) -> u64 {
        let (rows, at) = (bytemuck::cast_slice(&self.0), view.first_row + y as usize);
        view.join(rows[at], rows[at + HEIGHT])
    }

    /// The rows of an area that is at most 56 cells wide.
    #[inline(always)]
    pub fn rows_in(&self, area: Area) -> impl Iterator<Item = u64> {
        let inside = !0 >> (64 - area.width());
        self.rows(View::from(area.left), area.top, area.bottom).map(move |row| row & inside)
    }

    /// The box around the cells in an area that is at most 56 cells wide and high.
    #[inline(always)]
    pub fn bounds_in(&self, area: Area) -> Option<Area> {
        let (mut columns, mut rows) = (0, 0u64);
        for (y, row) in self.rows_in(area).enumerate() {
            (columns, rows) = (columns | row, rows | u64::from(row != 0) << y);
        }
        (columns != 0).then(|| Area::of_bits(columns, rows).moved(area.left, area.top))
    }
}

/// The `(x, y)` of the cells of some rows.
pub fn cells_of(rows: &[u64]) -> Vec<(i64, i64)> {
    let cells = |(&row, y)| ones(row).map(move |x| (i64::from(x), y));
    rows.iter().zip(0..).flat_map(cells).collect()
}
