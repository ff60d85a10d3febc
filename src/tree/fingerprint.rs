//! A hash of the cells that does not depend on where they lie, at a cost that follows the distinct
//! squares. Equal hashes only suggest what to compare.
//!
//! It is the sum of X^x Y^y over the cells, modulo a prime, with x and y counted from the corner of
//! the bounding box. So a square's hash follows from those of its quadrants.

use std::sync::LazyLock;

use ahash::AHashMap;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::stack::descend;
use super::{Id, Leaf, Store, Tree};
use crate::base::bits::ones;

const PRIME: u64 = (1 << 61) - 1;
/// Digits of e, for X, for Y and for the bit planes: any constants without structure would do.
const BASES: [u64; 3] = [271_828_182_845_904_523, 536_028_747_135_266_249, 775_724_709_369_995_957];

fn reduce(number: u128) -> u64 {
    let fold = |number: u128| (number & u128::from(PRIME)) + (number >> 61);
    fold(fold(number)) as u64 % PRIME
}

fn multiply(a: u64, b: u64) -> u64 {
    reduce(u128::from(a) * u128::from(b))
}

fn power(base: u64, exponent: &BigInt) -> u64 {
    let exponent = exponent.mod_floor(&(PRIME - 1).into()).to_u64().unwrap_or(0);
    (0..61).rev().fold(1, |all, bit| {
        multiply(multiply(all, all), if exponent >> bit & 1 == 0 { 1 } else { base })
    })
}

/// The powers of X and of Y within a leaf.
static WITHIN_LEAF: LazyLock<[[u64; Leaf::SIDE]; 2]> =
    LazyLock::new(|| [0, 1].map(|axis| std::array::from_fn(|at| power(BASES[axis], &at.into()))));

struct Hasher<'a> {
    store: &'a Store,
    /// For each level, X and Y to the power of its side.
    sides: Vec<[u64; 2]>,
    known: AHashMap<Id, u64>,
}

impl Hasher<'_> {
    fn square(&mut self, id: Id, level: u32) -> u64 {
        if id.is_empty() {
            return 0;
        }
        if let Some(&hash) = self.known.get(&id) {
            return hash;
        }
        let hash = if id.is_leaf() {
            let planes = self.store.leaf_planes(id).iter();
            planes.fold(0, |all, plane| (multiply(all, BASES[2]) + of_leaf(plane)) % PRIME)
        } else {
            let [nw, ne, sw, se] = self.store.children(id).map(|id| self.square(id, level - 1));
            let [x, y] = self.sides[level as usize - 1];
            (nw + multiply(ne, x) + multiply(sw + multiply(se, x), y)) % PRIME
        };
        self.known.insert(id, hash);
        hash
    }
}

fn of_leaf(leaf: &Leaf) -> u64 {
    let [columns, rows] = &*WITHIN_LEAF;
    let of_row = |(&row, &factor): (&u32, &u64)| {
        let sum = ones(row.into()).map(|x| u128::from(columns[x as usize])).sum();
        u128::from(reduce(sum)) * u128::from(factor)
    };
    reduce(leaf.rows.iter().zip(rows).filter(|(row, _)| **row != 0).map(of_row).sum())
}

impl Tree {
    /// An empty tree has none.
    pub fn fingerprint(&self) -> Option<u64> {
        let bounds = self.bounding_box()?;
        let squared = |side: &[u64; 2]| Some(side.map(|power| multiply(power, power)));
        let sides = std::iter::successors(Some([BASES[0], BASES[1]]), squared);
        let sides = sides.take(self.root.level as usize).collect();
        let mut hasher = Hasher { store: &self.store, sides, known: AHashMap::new() };
        let (hash, (left, top)) = (
            descend(self.root.level, || hasher.square(self.root.id, self.root.level)),
            self.corner(),
        );
        let to_corner = multiply(
            power(BASES[0], &(left - bounds.left())),
            power(BASES[1], &(top - bounds.top())),
        );
        Some(multiply(hash, to_corner))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_shape_counts() {
        let hash = |shape: &[(i64, i64)], dx: i64, dy: i64| {
            let cells = shape.iter().map(|(x, y)| (x + dx, y + dy));
            Tree::from_cells(cells, 1 << 24).unwrap().fingerprint().unwrap()
        };
        let shape = [(0, 0), (40, 1), (3, 700)];
        assert_eq!(hash(&shape, 0, 0), hash(&shape, -1_000_003, 77));
        assert_ne!(hash(&shape, 0, 0), hash(&[(0, 0), (1, 40), (700, 3)], 0, 0));
    }
}
