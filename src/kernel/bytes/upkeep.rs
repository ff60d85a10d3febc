//! What is done with cells besides stepping them: writing new over old, and counting.

use super::vector::{Bytes, LANES, Work};
use crate::geometry::Area;

/// Rows are taken so many at a time, for a bit of a word each.
const BAND: usize = u64::BITS as usize;

/// Unless it `MEASURES`, it finds only where the cells have changed.
pub struct Replace<'a, const MEASURES: bool> {
    /// Rows that begin at the origin and are `pitch` apart.
    pub cells: &'a mut [u8],
    pub pitch: usize,
    /// A whole number of vectors wide.
    pub area: Area,
    /// The rows of the area, with no gap between them.
    pub new: &'a [u8],
}

/// The areas around the new cells that differ from the old, and around those that are not 0.
pub struct Replaced {
    pub changed: Area,
    pub occupied: Area,
}

impl<const MEASURES: bool> Work for Replace<'_, MEASURES> {
    type Output = Replaced;

    #[inline(always)]
    fn run<V: Bytes>(self) -> Replaced {
        let Self { cells, pitch, area, new } = self;
        let (cells, width) = (&mut cells[area.start(pitch)..], area.width());
        let mut found = [Area::EMPTY; 2];
        for top in (0..area.height().div_ceil(BAND)).map(|band| band * BAND) {
            for left in (0..width / LANES).map(|vector| vector * LANES) {
                let (mut columns, mut rows) = ([0; 2], [0; 2]);
                for y in (top..area.height().min(top + BAND)).rev() {
                    let (old, new) =
                        (&mut cells[y * pitch + left..], V::load(&new[y * width + left..]));
                    let lanes = [!new.equals(V::load(old)).bits(), !new.is(0).bits()];
                    new.store(old);
                    for kind in 0..1 + usize::from(MEASURES) {
                        columns[kind] |= lanes[kind];
                        rows[kind] = 2 * rows[kind] + u64::from(lanes[kind] != 0);
                    }
                }
                for kind in 0..1 + usize::from(MEASURES) {
                    let part = Area::of_bits(columns[kind].into(), rows[kind]);
                    found[kind] = found[kind]
                        .hull(part.moved(area.left + left as i32, area.top + top as i32));
                }
            }
        }
        Replaced { changed: found[0], occupied: found[1] }
    }
}

/// The number of cells that are not 0, and the area around them.
pub struct Measure<'a> {
    /// Rows that begin at the origin and are a whole number of vectors apart.
    pub cells: &'a [u8],
    pub pitch: usize,
    /// Not empty, and all cells outside it are 0.
    pub area: Area,
}

impl Work for Measure<'_> {
    type Output = (u64, Area);

    #[inline(always)]
    fn run<V: Bytes>(self) -> (u64, Area) {
        let Self { cells, pitch, area } = self;
        let (mut population, mut found) = (0, Area::EMPTY);
        for top in (area.top..area.bottom).step_by(BAND) {
            for left in (area.left & -(LANES as i32)..area.right).step_by(LANES) {
                let (mut columns, mut rows) = (0, 0);
                for y in (top..area.bottom.min(top + BAND as i32)).rev() {
                    let lanes = !V::load(&cells[y as usize * pitch + left as usize..]).is(0).bits();
                    population += u64::from(lanes.count_ones());
                    (columns, rows) = (columns | lanes, 2 * rows + u64::from(lanes != 0));
                }
                found = found.hull(Area::of_bits(columns.into(), rows).moved(left, top));
            }
        }
        (population, found)
    }
}
