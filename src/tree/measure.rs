//! Population and bounding box, at a cost that follows the distinct squares and never the area.

use std::sync::atomic::Ordering::Relaxed;

use num_bigint::{BigInt, BigUint};

use super::stack::descend;
use super::{Id, Leaf, Square, Store, Tree};
use crate::geometry::{Cell, Rect};

impl Store {
    /// The live cells of a square, or `u32::MAX` if there are at least that many. The count is
    /// kept in the node, so only squares that are new since the last call cost anything.
    pub fn capped_population(&self, id: Id) -> u32 {
        if id.is_empty() {
            return 0;
        }
        if id.is_leaf() {
            return self.leaf(id).population();
        }
        let node = self.node(id);
        let mut count = node.population.load(Relaxed);
        if count == 0 {
            node.children.into_iter().for_each(|child| self.prefetch(child));
            for child in node.children {
                count = count.saturating_add(self.capped_population(child));
            }
            node.population.store(count, Relaxed);
        }
        count
    }

    pub fn population(&self, Square { id, level }: Square) -> BigUint {
        let capped = descend(level, || self.capped_population(id));
        if capped < u32::MAX {
            return capped.into();
        }
        // How often each large square occurs, a level at a time, so that few long numbers are held.
        let (mut total, mut large) = (BigUint::ZERO, vec![(id, BigUint::from(1u8))]);
        while !large.is_empty() {
            for (id, times) in std::mem::take(&mut large) {
                let mut small = 0u64;
                for child in self.children(id) {
                    match self.capped_population(child) {
                        u32::MAX => large.push((child, times.clone())),
                        count => small += u64::from(count),
                    }
                }
                if small > 0 {
                    total += times * small;
                }
            }
            large.sort_unstable_by_key(|&(id, _)| id);
            large.dedup_by(|(id, times), (kept, sum)| {
                let is_same = id == kept;
                if is_same {
                    *sum += &*times;
                }
                is_same
            });
        }
        total
    }
}

/// One side of a square: the quadrants along it, those away from it, and a leaf's margin there.
struct Side {
    near: [usize; 2],
    far: [usize; 2],
    leaf_margin: fn(&Leaf) -> u32,
}

const LEFT: Side = Side {
    near: [0, 2],
    far: [1, 3],
    leaf_margin: |leaf| leaf.occupied_columns().trailing_zeros(),
};
const RIGHT: Side =
    Side { near: [1, 3], far: [0, 2], leaf_margin: |leaf| leaf.occupied_columns().leading_zeros() };
const TOP: Side =
    Side { near: [0, 1], far: [2, 3], leaf_margin: |leaf| leaf.occupied_rows().trailing_zeros() };
const BOTTOM: Side =
    Side { near: [2, 3], far: [0, 1], leaf_margin: |leaf| leaf.occupied_rows().leading_zeros() };

impl Tree {
    pub fn population(&self) -> BigUint {
        self.store.population(self.root)
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        self.bounding_box_as(|leaf| *leaf)
    }

    /// For a tree whose leaves stand for other cells than their bits.
    pub fn bounding_box_as(&self, cells: fn(&Leaf) -> Leaf) -> Option<Rect> {
        if self.root.id.is_empty() {
            return None;
        }
        let (left, top) = self.corner();
        let last = (BigInt::from(1) << self.root.level) - 1;
        let (right, bottom) = (&left + &last, &top + &last);
        Rect::from_edges(
            left + self.margin(&LEFT, cells),
            top + self.margin(&TOP, cells),
            right - self.margin(&RIGHT, cells),
            bottom - self.margin(&BOTTOM, cells),
        )
    }

    /// The empty rows or columns along one side of the root, which is not empty.
    fn margin(&self, side: &Side, cells: fn(&Leaf) -> Leaf) -> BigInt {
        let mut margin = BigUint::ZERO;
        let (mut outermost, mut below) = (vec![self.root.id], Vec::new());
        for level in (Leaf::LEVEL..self.root.level).rev() {
            let along = |quadrants: [usize; 2]| {
                let children = outermost.iter().map(|&id| self.store.children(id));
                children
                    .flat_map(move |quad| quadrants.map(|at| quad[at]))
                    .filter(|id| !id.is_empty())
            };
            below.clear();
            below.extend(along(side.near));
            if below.is_empty() {
                margin.set_bit(level.into(), true);
                below.extend(along(side.far));
            }
            below.sort_unstable();
            below.dedup();
            std::mem::swap(&mut outermost, &mut below);
        }
        let within_leaves =
            outermost.iter().map(|&id| (side.leaf_margin)(&cells(self.store.leaf(id)))).min();
        (margin + within_leaves.unwrap_or(0)).into()
    }
}

impl Tree {
    /// One cell of a tree below level 127, without big integers.
    pub fn is_alive(&self, cell: Cell) -> bool {
        let half = 1i128 << (self.root.level.min(126) - 1);
        let [x, y] = [i128::from(cell.x) + half, i128::from(cell.y) - 1 + half];
        if (x | y) >> self.root.level.min(126) != 0 {
            return false;
        }
        let mut id = self.root.id;
        for level in (Leaf::LEVEL..self.root.level.min(126)).rev() {
            id = self.store.children(id)[(2 * (y >> level & 1) + (x >> level & 1)) as usize];
        }
        self.store.leaf(id).rows[y as usize % Leaf::SIDE] >> (x as usize % Leaf::SIDE) & 1 != 0
    }
}
