//! Keeping the cells inside a window, and copying them to another store.
//!
//! An edge of the window crosses all squares of one level at the same place, so what is kept of a
//! square depends only on the square and on which edges cross it.

use num_bigint::{BigInt, BigUint};

use super::cache::Cache;
use super::stack::descend;
use super::transform::within_leaf;
use super::{Id, Leaf, Square, Store, Tree};
use crate::base::{Error, OutOfMemory};
use crate::geometry::Rect;

/// Left, top, right and bottom, inclusive, as distances from the root's corner.
#[derive(Default)]
struct Edges([BigUint; 4]);

impl Edges {
    /// The part of the window that lies within a root, if any does.
    fn of(window: &Rect, root: Square) -> Option<Self> {
        let (left, top) = root.corner();
        let last: BigInt = (BigInt::from(1) << root.level) - 1;
        let near =
            |offset: BigInt| (offset <= last).then(|| offset.to_biguint().unwrap_or_default());
        let far = |offset: BigInt| offset.min(last.clone()).to_biguint();
        Some(Self([
            near(window.left() - &left)?,
            near(window.top() - &top)?,
            far(window.right() - &left)?,
            far(window.bottom() - &top)?,
        ]))
    }
}

/// Which of the edges cross a square.
type Crossing = [bool; 4];

struct Cropper<'a> {
    /// Where the squares are read, if not in `target`.
    source: Option<&'a Store>,
    target: &'a mut Store,
    edges: &'a Edges,
    cache: Cache<(Id, Crossing)>,
}

impl Cropper<'_> {
    fn source(&self) -> &Store {
        self.source.unwrap_or(self.target)
    }

    fn keep(&mut self, id: Id, level: u32, crossing: Crossing) -> Result<Id, OutOfMemory> {
        if id.is_empty() || (self.source.is_none() && crossing == [false; 4]) {
            return Ok(id);
        }
        if id.is_leaf() {
            return self.keep_of_leaf(id, crossing);
        }
        if let Some(kept) = self.cache.get(&(id, crossing)) {
            return Ok(kept);
        }
        let mut quad = self.source().children(id);
        for (at, child) in quad.iter_mut().enumerate() {
            *child = match self.crossing_of_quadrant(level, crossing, at) {
                Some(crossing) => self.keep(*child, level - 1, crossing)?,
                None => Id::EMPTY,
            };
        }
        self.cache.join(self.target, (id, crossing), quad)
    }

    /// `None` if the quadrant is outside the window.
    #[inline(never)]
    fn crossing_of_quadrant(
        &self,
        level: u32,
        mut crossing: Crossing,
        at: usize,
    ) -> Option<Crossing> {
        for (edge, crosses) in crossing.iter_mut().enumerate().filter(|(_, crosses)| **crosses) {
            let in_second_half = at >> (edge % 2) & 1 != 0;
            *crosses = in_second_half == self.edges.0[edge].bit((level - 1).into());
            let is_far_edge = edge >= 2;
            if !*crosses && in_second_half == is_far_edge {
                return None;
            }
        }
        Some(crossing)
    }

    #[inline(never)]
    fn keep_of_leaf(&mut self, id: Id, crossing: Crossing) -> Result<Id, OutOfMemory> {
        const LAST: usize = Leaf::SIDE - 1;
        let [left, top, right, bottom] = std::array::from_fn(|edge| match crossing[edge] {
            true => within_leaf(&self.edges.0[edge]),
            false => [0, 0, LAST, LAST][edge],
        });
        let columns = u32::MAX << left & u32::MAX >> (LAST - right);
        let source = self.source;
        self.target.add_each_plane(|target, plane| {
            let rows =
                &source.unwrap_or(target).leaf_planes(id).get(plane).unwrap_or(&Leaf::EMPTY).rows;
            Leaf::from_fn(|y| if (top..=bottom).contains(&y) { rows[y] & columns } else { 0 })
        })
    }
}

impl Store {
    /// A copy here of a square of another store, whose states must fit the planes here.
    pub fn import(&mut self, source: &Store, square: Square) -> Result<Square, OutOfMemory> {
        self.keep(Some(source), square, None)
    }

    /// The cells of a root that lie inside a window. The result is not trimmed.
    pub fn cropped(&mut self, root: Square, window: &Rect) -> Result<Square, OutOfMemory> {
        Edges::of(window, root)
            .map_or(Ok(Square::EMPTY), |edges| self.keep(None, root, Some(&edges)))
    }

    fn keep(
        &mut self,
        source: Option<&Store>,
        square: Square,
        edges: Option<&Edges>,
    ) -> Result<Square, OutOfMemory> {
        let (crossing, no_edges) = ([edges.is_some(); 4], Edges::default());
        let edges = edges.unwrap_or(&no_edges);
        let mut cropper = Cropper { source, target: self, edges, cache: Cache::new() };
        let id = descend(square.level, || cropper.keep(square.id, square.level, crossing))?;
        Ok(Square { id, ..square })
    }
}

impl Tree {
    /// The cells inside a window, in a store of their own.
    pub fn cropped(&self, window: &Rect) -> Result<Self, OutOfMemory> {
        let mut tree = self.empty_like()?;
        if let Some(edges) = Edges::of(window, self.root) {
            let kept = tree.store.keep(Some(&self.store), self.root, Some(&edges))?;
            tree.root = tree.store.trim(kept)?;
        }
        Ok(tree)
    }

    /// Drops the cells outside a window.
    pub fn crop(&mut self, window: &Rect) -> Result<(), Error> {
        self.rebuild(|store, root| store.cropped(root, window))
    }
}
