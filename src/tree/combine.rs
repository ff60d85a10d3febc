//! Union, intersection, difference and exclusive or, at a cost that follows the distinct pairs of
//! squares that overlap.

use super::cache::Cache;
use super::stack::descend;
use super::{Id, Leaf, Square, Store};
use crate::base::{Error, Monitor, OutOfMemory};

/// A way to make one pattern of two. A cell is *in* a pattern if its state there is not 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Combination {
    /// The cells in either. Where both have one, it takes the state of the second.
    #[default]
    Union,
    /// The cells of the first that are in the second too.
    Intersection,
    /// The cells of the first that are not in the second.
    Difference,
    /// The union, without the cells that have the same state in both.
    ExclusiveOr,
}

impl Combination {
    /// The result for two squares that are equal, or of which one is empty.
    fn of_trivial(self, a: Id, b: Id) -> Id {
        match self {
            Self::Union => a.max(b),
            Self::Intersection => a.min(b),
            _ if a == b => Id::EMPTY,
            Self::Difference => a,
            Self::ExclusiveOr => a.max(b),
        }
    }

    fn of_leaves(self, a: &[Leaf], b: &[Leaf], plane: usize) -> Leaf {
        let (ours, theirs, covered) = (&a[plane].rows, &b[plane].rows, &b[0].rows);
        let union = |y: usize| ours[y] & !covered[y] | theirs[y];
        let differs = |y: usize| a.iter().zip(b).fold(0, |any, (a, b)| any | a.rows[y] ^ b.rows[y]);
        match self {
            Self::Union => Leaf::from_fn(union),
            Self::Intersection => Leaf::from_fn(|y| ours[y] & covered[y]),
            Self::Difference => Leaf::from_fn(|y| ours[y] & !covered[y]),
            Self::ExclusiveOr => Leaf::from_fn(|y| union(y) & differs(y)),
        }
    }
}

impl Store {
    /// The trimmed root that two roots make.
    pub fn combine(
        &mut self,
        a: Square,
        b: Square,
        how: Combination,
    ) -> Result<Square, OutOfMemory> {
        self.combine_roots(a, b, how, &mut || Ok(()))
    }

    pub fn combine_under(
        &mut self,
        a: Square,
        b: Square,
        how: Combination,
        monitor: &mut Monitor,
    ) -> Result<Square, Error> {
        self.combine_roots(a, b, how, &mut || monitor.poll())
    }

    fn combine_roots<E: From<OutOfMemory>>(
        &mut self,
        a: Square,
        b: Square,
        how: Combination,
        poll: &mut dyn FnMut() -> Result<(), E>,
    ) -> Result<Square, E> {
        let (a, b) = (self.padded(a, b.level)?, self.padded(b, a.level)?);
        let id =
            descend(a.level, || self.combine_squares(a.id, b.id, how, &mut Cache::new(), poll))?;
        Ok(self.trim(Square { id, level: a.level })?)
    }

    /// Both are of one level. The cache serves only one kind of combination.
    pub(super) fn combine_squares<E: From<OutOfMemory>>(
        &mut self,
        a: Id,
        b: Id,
        how: Combination,
        cache: &mut Cache<(Id, Id)>,
        poll: &mut dyn FnMut() -> Result<(), E>,
    ) -> Result<Id, E> {
        if a == b || a.is_empty() || b.is_empty() {
            return Ok(how.of_trivial(a, b));
        }
        if a.is_leaf() {
            return Ok(self.add_each_plane(|store, plane| {
                how.of_leaves(store.leaf_planes(a), store.leaf_planes(b), plane)
            })?);
        }
        if let Some(id) = cache.get(&(a, b)) {
            return Ok(id);
        }
        poll()?;
        let mut quad = self.children(a);
        for (at, child) in quad.iter_mut().enumerate() {
            *child = self.combine_squares(*child, self.children(b)[at], how, cache, poll)?;
        }
        Ok(cache.join(self, (a, b), quad)?)
    }
}
