//! Cells with more than two states, as bit planes.
//!
//! Plane 0 of a leaf has the cells whose state is not 0, and the others the bits of state - 1. So
//! whatever asks only where the cells are reads any tree as a two-state one.

use ahash::AHashMap;
use num_bigint::BigUint;

use super::cache::Cache;
use super::stack::descend;
use super::{Id, Leaf, Square, Store, Tree};
use crate::base::bits::ones;
use crate::base::{Budget, OutOfMemory};

/// The cells of a leaf, by row and then column.
pub type States = [[u8; Leaf::SIDE]; Leaf::SIDE];

/// The planes that so many states need, from 2 to 256.
pub fn planes_for(states: usize) -> usize {
    1 + (states - 1).next_power_of_two().ilog2() as usize
}

/// A state's bit in each plane, plane 0 lowest.
#[inline(always)]
pub(super) fn plane_bits(state: u8) -> u16 {
    (2 * u16::from(state)).saturating_sub(1)
}

/// The state of one cell of a leaf.
#[inline(always)]
pub fn state_at(planes: &[Leaf], x: usize, y: usize) -> u8 {
    let bits = planes.iter().rev().fold(0, |bits, plane| bits << 1 | plane.rows[y] >> x & 1);
    bits.div_ceil(2) as u8
}

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Each bit as a byte of 0 or 1.
#[inline(always)]
fn spread(bits: u8) -> u64 {
    let picked = (u64::from(bits) * LOW_BITS) & 0x8040_2010_0804_0201;
    (picked + 0x7f * LOW_BITS) >> 7 & LOW_BITS
}

/// The lowest bit of each byte.
#[inline(always)]
fn gather(bytes: u64) -> u8 {
    ((bytes & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
}

pub fn unpack(planes: &[Leaf]) -> States {
    let mut states = [[0; Leaf::SIDE]; Leaf::SIDE];
    for y in ones(planes[0].occupied_rows().into()).map(|y| y as usize) {
        for (at, eight) in states[y].as_chunks_mut().0.iter_mut().enumerate() {
            let bytes = |plane: &Leaf| spread((plane.rows[y] >> (8 * at)) as u8);
            let above_one = planes[1..].iter().rev().fold(0, |sum, plane| sum << 1 | bytes(plane));
            *eight = (above_one + bytes(&planes[0])).to_le_bytes();
        }
    }
    states
}

/// One plane of some cells.
pub fn pack(states: &States, plane: usize) -> Leaf {
    Leaf::from_fn(|y| {
        let bits = match plane {
            0 => states[y].map(|state| state.min(1)),
            _ => states[y].map(|state| state.saturating_sub(1) >> (plane - 1)),
        };
        let eights: [[u8; 8]; 4] = bytemuck::cast(bits);
        u32::from_le_bytes(eights.map(|eight| gather(u64::from_le_bytes(eight))))
    })
}

impl Store {
    /// The cells of a square of level 5.
    pub fn states(&self, id: Id) -> States {
        unpack(self.leaf_planes(id))
    }

    /// The leaf with these cells, whose states must fit the store's planes.
    pub fn add_states(&mut self, states: &States) -> Result<Id, OutOfMemory> {
        self.add_each_plane(|_, plane| pack(states, plane))
    }

    fn import_mapped(
        &mut self,
        source: &Store,
        id: Id,
        map: &[u8; 256],
        cache: &mut Cache<Id>,
    ) -> Result<Id, OutOfMemory> {
        if id.is_empty() {
            return Ok(id);
        }
        if id.is_leaf() {
            return self.import_mapped_leaf(source, id, map);
        }
        if let Some(image) = cache.get(&id) {
            return Ok(image);
        }
        let mut quad = source.children(id);
        for child in &mut quad {
            *child = self.import_mapped(source, *child, map, cache)?;
        }
        cache.join(self, id, quad)
    }

    #[inline(never)]
    fn import_mapped_leaf(
        &mut self,
        source: &Store,
        id: Id,
        map: &[u8; 256],
    ) -> Result<Id, OutOfMemory> {
        self.add_states(&source.states(id).map(|row| row.map(|state| map[usize::from(state)])))
    }
}

impl Tree {
    /// An empty tree for cells with so many states.
    pub fn with_states(budget: impl Into<Budget>, states: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { store: Store::with_planes(budget, planes_for(states))?, root: Square::EMPTY })
    }

    /// A tree for so many states, with a budget of its own, in which each state but 0 has become
    /// what `map` gives.
    pub fn map_states(&self, states: usize, map: impl Fn(u8) -> u8) -> Result<Self, OutOfMemory> {
        let map = std::array::from_fn(|state| if state == 0 { 0 } else { map(state as u8) });
        let mut store = Store::with_planes(self.store.budget().sibling(), planes_for(states))?;
        let id = descend(self.root.level, || {
            store.import_mapped(&self.store, self.root.id, &map, &mut Cache::new())
        })?;
        let root = store.trim(Square { id, level: self.root.level })?;
        Ok(Self { store, root })
    }

    /// Each state but 0 that occurs, in order, with its number of cells.
    pub fn state_counts(&self) -> Vec<(u8, BigUint)> {
        // How often each distinct square occurs, a level at a time.
        let mut squares = AHashMap::from([(self.root.id, BigUint::from(1u8))]);
        for _ in Leaf::LEVEL..self.root.level {
            for (id, times) in std::mem::take(&mut squares) {
                for child in self.store.children(id).into_iter().filter(|id| !id.is_empty()) {
                    *squares.entry(child).or_default() += &times;
                }
            }
        }
        let mut totals = vec![BigUint::ZERO; 256];
        for (id, times) in squares {
            let mut counts = [0u32; 256];
            self.store
                .states(id)
                .as_flattened()
                .iter()
                .for_each(|&state| counts[usize::from(state)] += 1);
            for (total, count) in
                totals.iter_mut().zip(counts).skip(1).filter(|(_, count)| *count > 0)
            {
                *total += &times * count;
            }
        }
        (0..=u8::MAX).zip(totals).filter(|(_, total)| *total != BigUint::ZERO).collect()
    }
}
