//! One generation of a rectangle of cells, as every kernel is asked for it.

use super::vector::{Bytes, LANES};
use crate::geometry::Area;

pub struct ByteStep<'a> {
    /// The rows of `source`, `pitch` apart. A vector can be read at any of its cells.
    pub cells: &'a [u8],
    /// The same a generation before, if it is at hand. Only a cell that sees a change since then can change.
    pub earlier: Option<&'a [u8]>,
    pub pitch: usize,
    /// It holds the target, and its neighbours too except under a range rule.
    pub source: Area,
    /// Only for range rules: a part of the source, outside which all cells are 0.
    pub occupied: Area,
    /// The cells to work out: a whole number of vectors wide.
    pub target: Area,
    /// Receives the rows of the target, `next_pitch` apart.
    pub next: &'a mut [u8],
    pub next_pitch: usize,
    /// A bit for each lane that matters. The others may come out as any state of the rule.
    pub lanes: u32,
    pub from_odd: bool,
    /// Whether the cell at (0, 0) is one in which a triangular neighbourhood is mirrored.
    pub origin_is_odd: bool,
}

/// A vector of cells, with those around them.
#[derive(Clone, Copy)]
pub struct Around<'a> {
    /// From the north-western neighbour of the first lane on.
    cells: &'a [u8],
    pitch: usize,
    /// Where the vector is in the output.
    pub start: usize,
}

impl<'a> Around<'a> {
    /// The neighbour at this offset of each lane.
    #[inline(always)]
    pub fn at(self, (dx, dy): (i32, i32)) -> &'a [u8; LANES] {
        let start = (dy + 1) as usize * self.pitch + (dx + 1) as usize;
        self.cells[start..].first_chunk().expect("the source holds all neighbours")
    }
}

/// A vector of cells with one more at each end.
pub type Row = [u8; LANES + 2];

#[inline(always)]
pub fn row_at(cells: &[u8], at: usize) -> &Row {
    cells[at..].first_chunk().expect("the source holds all neighbours")
}

/// The western neighbours of a row's cells, the cells, and their eastern neighbours.
#[inline(always)]
pub fn side_by_side<V: Bytes>(row: &Row) -> [V; 3] {
    [V::load(row), V::load(&row[1..]), V::load(&row[2..])]
}

impl ByteStep<'_> {
    pub fn source_has(&self, state: u8) -> bool {
        let mut rows = self.cells.chunks(self.pitch).take(self.source.height());
        rows.any(|row| row[..self.source.width()].contains(&state))
    }

    /// For rules of the 3 x 3 block. Goes down each column of vectors, so that what `read` makes
    /// of a row and its place in the cells serves three times: `decide` gets it for the rows above, beside and below, and all of the output.
    #[inline(always)]
    pub fn by_columns<R: Copy>(
        &mut self,
        read: impl Fn(&Row, usize) -> R,
        mut decide: impl FnMut([R; 3], Around, &mut [u8]),
    ) {
        let Self { cells, pitch, source, target, ref mut next, next_pitch, .. } = *self;
        let next = &mut **next;
        let first = target.grown(1).relative_to(source).start(pitch);

        for column in 0..target.width() / LANES {
            let (mut from, mut to) = (first + column * LANES, column * LANES);
            let (mut above, mut beside) =
                (read(row_at(cells, from), from), read(row_at(cells, from + pitch), from + pitch));
            for _ in 0..target.height() {
                let below = read(row_at(cells, from + 2 * pitch), from + 2 * pitch);
                let around = Around { cells: &cells[from..], pitch, start: to };
                decide([above, beside, below], around, next);
                (above, beside, from, to) = (beside, below, from + pitch, to + next_pitch);
            }
        }
    }
}

impl Area {
    /// Widened to a whole number of vectors, within the columns from 0 up to `limit`.
    #[inline(always)]
    pub fn in_whole_vectors(self, limit: i32) -> Self {
        let width = self.width().next_multiple_of(LANES) as i32;
        let left = self.left.min(limit - width);
        Self { left, right: left + width, ..self }
    }
}
