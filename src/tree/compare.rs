//! Comparing the cells of two trees, which have different stores and so different ids.

use ahash::AHashMap;
use num_bigint::BigInt;

use super::cache::Cache;
use super::{Id, Leaf, Square, Store, Tree};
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
            return self.ours.leaf(ours) == self.theirs.leaf(theirs);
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
}

impl Store {
    /// The trimmed root of the cells that are in just one of two roots.
    pub fn exclusive_or(&mut self, mut a: Square, mut b: Square) -> Result<Square, OutOfMemory> {
        while a.level != b.level {
            let smaller = if a.level < b.level { &mut a } else { &mut b };
            *smaller = self.pad(*smaller)?;
        }
        let id = self.difference(a.id, b.id, &mut Cache::new())?;
        self.trim(Square { id, level: a.level })
    }

    /// The cells that are in just one of two squares of the same level.
    fn difference(&mut self, a: Id, b: Id, cache: &mut Cache<(Id, Id)>) -> Result<Id, OutOfMemory> {
        if a == b {
            return Ok(Id::EMPTY);
        }
        if a.is_empty() || b.is_empty() {
            return Ok(a.max(b));
        }
        if a.is_leaf() {
            return self.leaf_difference(a, b);
        }
        if let Some(id) = cache.get(&(a, b)) {
            return Ok(id);
        }
        let mut quad = self.children(a);
        for (at, child) in quad.iter_mut().enumerate() {
            *child = self.difference(*child, self.children(b)[at], cache)?;
        }
        cache.join(self, (a, b), quad)
    }

    #[inline(never)]
    fn leaf_difference(&mut self, a: Id, b: Id) -> Result<Id, OutOfMemory> {
        let leaf = Leaf::from_fn(|y| self.leaf(a).rows[y] ^ self.leaf(b).rows[y]);
        self.add_leaf(&leaf)
    }
}

impl Tree {
    /// Whether the same cells are alive in both.
    pub fn same_cells(&self, other: &Self) -> bool {
        let mut comparison =
            Comparison { ours: &self.store, theirs: &other.store, equal: AHashMap::new() };
        self.root.level == other.root.level && comparison.same(self.root.id, other.root.id)
    }

    /// The cells that are alive in just one of the two.
    pub fn difference(&self, other: &Self) -> Result<Self, OutOfMemory> {
        let Self { mut store, root: ours } = self.try_clone()?;
        let theirs = store.import(&other.store, other.root)?;
        let root = store.exclusive_or(ours, theirs)?;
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
