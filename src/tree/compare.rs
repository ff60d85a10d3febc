//! Comparing the cells of two trees, which have different stores and so different ids.

use ahash::AHashMap;
use num_bigint::BigInt;

use super::{Combination, Id, Store, Tree};
use crate::error::OutOfMemory;
use crate::rect::Rect;

struct Comparison<'a> {
    ours: &'a Store,
    theirs: &'a Store,
    /// A store holds a square once, so each of our nodes equals at most one of theirs.
    equal: AHashMap<Id, Id>,
}

impl Comparison<'_> {
    fn same(&mut self, ours: Id, theirs: Id) -> bool {
        if ours.is_empty() || theirs.is_empty() {
            return ours == theirs;
        }
        if ours.is_leaf() {
            return self.same_leaves(ours, theirs);
        }
        if let Some(&twin) = self.equal.get(&ours) {
            return twin == theirs;
        }
        for at in 0..4 {
            if !self.same(self.ours.children(ours)[at], self.theirs.children(theirs)[at]) {
                return false;
            }
        }
        self.equal.insert(ours, theirs);
        true
    }

    /// The planes that only one of the stores has must be empty.
    #[inline(never)]
    fn same_leaves(&self, ours: Id, theirs: Id) -> bool {
        let (ours, theirs) = (self.ours.leaf_planes(ours), self.theirs.leaf_planes(theirs));
        let shared = ours.len().min(theirs.len());
        ours[..shared] == theirs[..shared]
            && ours[shared..].iter().chain(&theirs[shared..]).all(|plane| plane.is_empty())
    }
}

impl Tree {
    /// Whether every cell has the same state in both.
    pub fn same_cells(&self, other: &Self) -> bool {
        let mut comparison =
            Comparison { ours: &self.store, theirs: &other.store, equal: AHashMap::new() };
        self.root.level == other.root.level && comparison.same(self.root.id, other.root.id)
    }

    /// The cells whose states differ.
    pub fn difference(&self, other: &Self) -> Result<Self, OutOfMemory> {
        let planes = self.store.planes().max(other.store.planes());
        let mut store = Store::with_planes(self.store.budget().limit(), planes)?;
        let ours = store.import(&self.store, self.root)?;
        let theirs = store.import(&other.store, other.root)?;
        let root = store.combine(ours, theirs, Combination::ExclusiveOr)?;
        Ok(Self { store, root })
    }

    /// The leftmost live cell of the top row.
    pub fn first_cell(&self) -> Result<Option<(BigInt, BigInt)>, OutOfMemory> {
        let top_row = self
            .bounding_box()
            .and_then(|all| Rect::new(all.left().clone(), all.top().clone(), all.width(), 1));
        let Some(top_row) = top_row else {
            return Ok(None);
        };
        Ok(self
            .cropped(&top_row)?
            .bounding_box()
            .map(|row| (row.left().clone(), row.top().clone())))
    }
}
