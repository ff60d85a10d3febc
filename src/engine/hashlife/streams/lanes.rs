//! The proof that two moving layers never touch: they move along one axis, in separate lanes.
//!
//! The squares along a stream nearly all use the same lanes, so each distinct set of lanes is kept
//! once and a node needs only its number.

use ahash::AHashMap;

use super::motion::{Headings, PERIOD, SHIFTS};
use crate::base::Reservation;
use crate::base::bits::ones;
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
const MOST_LANE_SETS: usize = 16_000;

/// The first and last of a run of lanes, counted from the square's top-left corner.
type Band = (i64, i64);

/// Bands in rising order that hold every live cell of a square.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct LaneSet {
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

impl LaneSet {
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
        let mut lane_set = Self { axis, len: bands.len(), bands: [(0, 0); MOST_BANDS] };
        lane_set.bands[..bands.len()].copy_from_slice(&bands);
        lane_set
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
pub struct LaneSets {
    sets: Vec<LaneSet>,
    /// Set numbers count from one.
    numbers: AHashMap<LaneSet, u16>,
    /// By a node's place in the store: the number of its lane set, or zero.
    of_node: Vec<u16>,
    epoch: u64,
    reservation: Option<Reservation>,
}

impl LaneSets {
    fn bytes(&self) -> usize {
        size_of_val(&self.of_node[..])
            + (self.sets.len() + self.numbers.capacity()) * size_of::<LaneSet>()
    }

    /// True only if advancing the layers apart gives the same centre as advancing them together.
    /// Both have been surveyed.
    pub fn never_touch(&mut self, store: &Store, layers: [Id; 2], level: u32) -> bool {
        let axes =
            |id| Headings::of_square(store, id).map_or(0, |Headings(bits)| (bits | bits >> 4) & 15);
        let shared_axes = axes(layers[0]) & axes(layers[1]);
        if shared_axes == 0 || layers.contains(&Id::EMPTY) {
            return shared_axes != 0;
        }
        if self.epoch != store.epoch() || self.sets.len() >= MOST_LANE_SETS {
            *self = Self { epoch: store.epoch(), ..Self::default() };
        }
        if self.of_node.len() < store.size().nodes {
            self.of_node.resize(store.size().nodes.next_multiple_of(1024), 0);
            let bytes = self.bytes();
            self.reservation.get_or_insert_with(|| store.budget().reservation()).record(bytes);
        }
        level <= HIGHEST_LEVEL
            && ones(shared_axes.into()).any(|axis| {
                let sets = layers.map(|id| self.lane_set(store, id, level, Axis(axis as u8)));
                matches!(sets, [Some(a), Some(b)] if self.sets[a].is_clear_of(&self.sets[b]))
            })
    }

    /// The index of a node's lane set, or `None` if there is no room for more sets.
    fn lane_set(&mut self, store: &Store, id: Id, level: u32, axis: Axis) -> Option<usize> {
        let place = id.place() as usize;
        if let Some(known) = usize::from(self.of_node[place]).checked_sub(1)
            && self.sets[known].axis == axis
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
                let lane_set = self.lane_set(store, child, level - 1, axis)?;
                bands.extend(self.sets[lane_set].bands().iter().copied().map(moved));
            }
        }
        let lane_set = LaneSet::covering(axis, bands);
        if self.sets.len() >= MOST_LANE_SETS {
            return None;
        }
        self.of_node[place] = *self.numbers.entry(lane_set).or_insert_with(|| {
            self.sets.push(lane_set);
            self.sets.len() as u16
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
