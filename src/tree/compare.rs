//! Comparing the cells of two trees, which have different stores and so different ids.

use ahash::AHashMap;
use num_bigint::BigInt;

use super::cache::Cache;
use super::stack::descend;
use super::transform::Cut;
use super::{Combination, Id, Leaf, Quad, Store, Tree};
use crate::base::{Error, OutOfMemory};
use crate::geometry::{Orientation, Rect};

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

/// Compares our cells, moved, with theirs. Building the moved tree would cost several times as much.
struct MovedComparison<'a> {
    ours: &'a Store,
    theirs: &'a Store,
    cut: Cut,
    /// Their node that the cut from a block of ours equals.
    equal: Cache<Quad>,
}

impl MovedComparison<'_> {
    fn same(&mut self, ours: Quad, theirs: Id, level: u32) -> Result<bool, OutOfMemory> {
        if ours == [Id::EMPTY; 4] {
            return Ok(theirs.is_empty());
        }
        if level == Leaf::LEVEL {
            return Ok(self.same_leaves(ours, theirs));
        }
        if let Some(twin) = self.equal.get(&ours) {
            return Ok(twin == theirs);
        }
        for at in 0..4 {
            let under = self.cut.block_under(self.ours, &ours, level, at);
            if !self.same(under, self.theirs.children(theirs)[at], level - 1)? {
                return Ok(false);
            }
        }
        self.equal.insert(self.ours.budget(), ours, theirs).and(Ok(true))
    }

    #[inline(never)]
    fn same_leaves(&self, ours: Quad, theirs: Id) -> bool {
        let mut planes = self.theirs.leaf_planes(theirs).iter().enumerate();
        planes.all(|(at, plane)| self.cut.leaf(self.ours, ours, at) == *plane)
    }
}

impl Tree {
    /// Whether these cells are the other's after [`transform`](Self::transform), which must make
    /// their bounding boxes the same.
    pub fn becomes(
        &self,
        other: &Self,
        turn: Orientation,
        dx: &BigInt,
        dy: &BigInt,
    ) -> Result<bool, Error> {
        let shape = |tree: &Self| (tree.root.level, tree.store.planes());
        if turn == Orientation::Identity && shape(self) == shape(other) {
            let (cut, block) = Cut::sliding(self.root, [dx.clone(), dy.clone()]);
            let mut comparison = MovedComparison {
                ours: &self.store,
                theirs: &other.store,
                cut,
                equal: Cache::new(),
            };
            // A store that is full of results has no room for it, but a copy has.
            if let Ok(is_same) =
                descend(self.root.level, || comparison.same(block, other.root.id, self.root.level))
            {
                return Ok(is_same);
            }
        }
        let mut moved = self.try_clone()?;
        moved.transform(turn, dx, dy)?;
        Ok(moved.same_cells(other))
    }

    /// Whether every cell has the same state in both.
    pub fn same_cells(&self, other: &Self) -> bool {
        let mut comparison =
            Comparison { ours: &self.store, theirs: &other.store, equal: AHashMap::new() };
        self.root.level == other.root.level
            && descend(self.root.level, || comparison.same(self.root.id, other.root.id))
    }

    /// The cells whose states differ.
    pub fn difference(&self, other: &Self) -> Result<Self, OutOfMemory> {
        let planes = self.store.planes().max(other.store.planes());
        let mut store = Store::with_planes(self.store.budget().sibling(), planes)?;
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
