//! The proof that two moving layers never touch: they move along one axis, in separate lanes.

use ahash::AHashMap;

use super::motion::{Motion, PERIOD, SHIFTS};
use crate::bits::ones;
use crate::tree::{Id, Leaf, Store};

/// Lane numbers of larger squares would not fit a word.
const HIGHEST_LEVEL: u32 = 60;
/// Between periods a layer's cells can stray this far from where they were, on each side.
const STRAY: i64 = PERIOD as i64 - 1;
/// Cells this close have a neighbour in common.
const REACH: i64 = 2;
/// Keeps the memory that no budget accounts for to a few megabytes.
const MOST_REMEMBERED: usize = 110_000;

/// The lowest and highest lane with a live cell, counted from the square's top-left corner.
type Extent = (i64, i64);

#[derive(Default)]
pub struct Lanes {
    extents: AHashMap<(Id, u8), Extent>,
    epoch: u64,
}

/// The lane of a cell is `a * x + b * y`, which movement along the axis leaves unchanged.
fn coefficients(axis: u8) -> (i64, i64) {
    let (dx, dy) = SHIFTS[usize::from(axis)];
    (dy.signum().into(), (-dx.signum()).into())
}

impl Lanes {
    /// True only if advancing the layers apart gives the same centre as advancing them together.
    /// Both have been surveyed.
    pub fn never_touch(&mut self, store: &Store, layers: [Id; 2], level: u32) -> bool {
        let axes =
            |id| Motion::of_square(store, id).map_or(0, |Motion(bits)| (bits | bits >> 4) & 15);
        let shared_axes = axes(layers[0]) & axes(layers[1]);
        if shared_axes == 0 || layers.contains(&Id::EMPTY) {
            return shared_axes != 0;
        }
        if self.epoch != store.epoch() || self.extents.len() > MOST_REMEMBERED {
            self.extents.clear();
            self.epoch = store.epoch();
        }
        level <= HIGHEST_LEVEL
            && ones(shared_axes.into()).any(|axis| {
                let (a, b) = coefficients(axis as u8);
                let [one, other] = layers.map(|id| self.extent(store, id, level, axis as u8));
                (other.0 - one.1).max(one.0 - other.1) > (2 * STRAY + REACH) * (a.abs() + b.abs())
            })
    }

    fn extent(&mut self, store: &Store, id: Id, level: u32, axis: u8) -> Extent {
        if let Some(&extent) = self.extents.get(&(id, axis)) {
            return extent;
        }
        let (a, b) = coefficients(axis);
        let (mut low, mut high) = (i64::MAX, i64::MIN);
        let mut include = |lane: i64| (low, high) = (low.min(lane), high.max(lane));
        if level == Leaf::LEVEL {
            for (y, &row) in (0..).zip(&store.leaf(id).rows).filter(|(_, row)| **row != 0) {
                include(a * i64::from(row.trailing_zeros()) + b * y);
                include(a * i64::from(row.ilog2()) + b * y);
            }
        } else {
            for (at, child) in (0..).zip(store.children(id)).filter(|(_, id)| !id.is_empty()) {
                let offset = (a * (at % 2) + b * (at / 2)) << (level - 1);
                let (first, last) = self.extent(store, child, level - 1, axis);
                include(first + offset);
                include(last + offset);
            }
        }
        if self.extents.len() <= 2 * MOST_REMEMBERED || level > 2 * Leaf::LEVEL {
            self.extents.insert((id, axis), (low, high));
        }
        (low, high)
    }
}
