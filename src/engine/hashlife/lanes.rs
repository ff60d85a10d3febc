//! The proof that two moving layers never touch: they move along one axis, in separate lanes.
//!
//! The squares along a stream nearly all use the same lanes, so each distinct set of lanes is kept
//! once and a node needs only its number.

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
/// Beyond this many bands, the nearest are merged.
const MOST_BANDS: usize = 8;
/// With this many, all are forgotten.
const MOST_ROADS: usize = 16_000;

/// The first and last of a run of lanes, counted from the square's top-left corner.
type Band = (i64, i64);

/// Bands in rising order that hold every live cell of a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Road {
    axis: Axis,
    len: usize,
    bands: [Band; MOST_BANDS],
}

/// An index into the first half of [`SHIFTS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Axis(u8);

impl Axis {
    /// The lane of a cell, which movement along the axis leaves unchanged.
    fn lane(self, x: i64, y: i64) -> i64 {
        let (dx, dy) = SHIFTS[usize::from(self.0)];
        x * i64::from(dy.signum()) - y * i64::from(dx.signum())
    }

    /// Cells whose lanes differ by more than this never affect each other.
    fn clearance(self) -> i64 {
        (2 * STRAY + REACH) * (self.lane(1, 0).abs() + self.lane(0, 1).abs())
    }
}

impl Road {
    fn covering(axis: Axis, mut bands: Vec<Band>) -> Self {
        bands.sort_unstable();
        // Nothing could pass through a narrower gap anyway.
        let mut least_gap = 2 * axis.clearance();
        loop {
            bands.dedup_by(|next, band| {
                let merges = next.0 - band.1 <= least_gap;
                band.1 = if merges { band.1.max(next.1) } else { band.1 };
                merges
            });
            if bands.len() <= MOST_BANDS {
                break;
            }
            least_gap = least_gap.saturating_mul(2);
        }
        let mut road = Self { axis, len: bands.len(), bands: [(0, 0); MOST_BANDS] };
        road.bands[..bands.len()].copy_from_slice(&bands);
        road
    }

    fn bands(&self) -> &[Band] {
        &self.bands[..self.len]
    }

    fn is_clear_of(&self, other: &Self) -> bool {
        let clearance = self.axis.clearance();
        let are_apart = |a: &Band, b: &Band| (b.0 - a.1).max(a.0 - b.1) > clearance;
        self.bands().iter().all(|a| other.bands().iter().all(|b| are_apart(a, b)))
    }
}

#[derive(Default)]
pub struct Lanes {
    roads: Vec<Road>,
    /// Road numbers count from one.
    numbers: AHashMap<Road, u16>,
    /// By a node's place in the store: the number of its road, or zero.
    of_node: Vec<u16>,
    epoch: u64,
}

impl Lanes {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.of_node[..])
            + (self.roads.len() + self.numbers.capacity()) * size_of::<Road>()
    }

    /// True only if advancing the layers apart gives the same centre as advancing them together.
    /// Both have been surveyed.
    pub fn never_touch(&mut self, store: &Store, layers: [Id; 2], level: u32) -> bool {
        let axes =
            |id| Motion::of_square(store, id).map_or(0, |Motion(bits)| (bits | bits >> 4) & 15);
        let shared_axes = axes(layers[0]) & axes(layers[1]);
        if shared_axes == 0 || layers.contains(&Id::EMPTY) {
            return shared_axes != 0;
        }
        if self.epoch != store.epoch() || self.roads.len() >= MOST_ROADS {
            *self = Self { epoch: store.epoch(), ..Self::default() };
        }
        self.of_node.resize(store.size().nodes, 0);
        level <= HIGHEST_LEVEL
            && ones(shared_axes.into()).any(|axis| {
                let roads = layers.map(|id| self.road(store, id, level, Axis(axis as u8)));
                matches!(roads, [Some(a), Some(b)] if self.roads[a].is_clear_of(&self.roads[b]))
            })
    }

    /// The index of a node's road, or `None` if there is no room for more roads.
    fn road(&mut self, store: &Store, id: Id, level: u32, axis: Axis) -> Option<usize> {
        let place = id.place() as usize;
        if let Some(known) = usize::from(self.of_node[place]).checked_sub(1)
            && self.roads[known].axis == axis
        {
            return Some(known);
        }
        let mut bands = Vec::new();
        for (at, child) in (0..).zip(store.children(id)).filter(|(_, id)| !id.is_empty()) {
            let offset = axis.lane(at % 2, at / 2) << (level - 1);
            let moved = |(first, last): Band| (first + offset, last + offset);
            if child.is_leaf() {
                bands.push(moved(band_of(store.leaf(child), axis)));
            } else {
                let road = self.road(store, child, level - 1, axis)?;
                bands.extend(self.roads[road].bands().iter().copied().map(moved));
            }
        }
        let road = Road::covering(axis, bands);
        if self.roads.len() >= MOST_ROADS {
            return None;
        }
        self.of_node[place] = *self.numbers.entry(road).or_insert_with(|| {
            self.roads.push(road);
            self.roads.len() as u16
        });
        Some(usize::from(self.of_node[place]) - 1)
    }
}

/// The leaf is not empty.
fn band_of(leaf: &Leaf, axis: Axis) -> Band {
    let rows = (0..Leaf::SIDE as i64).zip(leaf.rows).filter(|&(_, row)| row != 0);
    let ends = rows
        .flat_map(|(y, row)| [row.trailing_zeros(), row.ilog2()].map(|x| axis.lane(x.into(), y)));
    ends.fold((i64::MAX, i64::MIN), |(first, last), lane| (first.min(lane), last.max(lane)))
}
