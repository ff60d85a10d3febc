//! A pattern as a hash-consed quadtree: a square is a [`Leaf`] or four squares of half its side,
//! and equal squares are stored once.
//!
//! A square of level k has side 2^k. The root's top-left cell is (-2^(k-1), 1 - 2^(k-1)), as in a
//! macrocell file, so its south-east quadrant begins at (0, 1). A trimmed root is therefore a
//! function of the cells and their position alone.

mod band;
mod build;
mod cache;
mod collect;
mod combine;
mod compare;
mod copy;
mod crop;
mod digest;
mod find;
mod fingerprint;
mod hash;
mod index;
mod joins;
mod leaf;
mod measure;
mod node;
mod per_square;
mod places;
mod region;
mod rows;
mod scatter;
mod stack;
mod stamp;
mod states;
mod store;
mod strip;
mod survivors;
mod table;
mod tags;
mod template;
#[cfg(test)]
mod tests;
mod transform;
mod window;

use num_bigint::BigInt;

pub use build::{Builder, MAX_EXTENT};
pub use cache::Cache;
pub use collect::Keep;
pub use combine::Combination;
pub use joins::{JoinScratch, Joins, MOST_JOINS};
pub use leaf::Leaf;
pub use node::{Id, Node, Pace, Quad};
pub use per_square::PerSquare;
pub use places::Places;
pub use region::Region;
pub use rows::{each_cell, each_state};
pub use scatter::Scatter;
pub use stack::descend;
pub use states::{States, pack, planes_for, state_at, unpack};
pub use store::{Interner, Room, Store};
pub use template::Template;

use crate::base::{Budget, Error, OutOfMemory};

/// A root is never a leaf.
pub const MIN_ROOT_LEVEL: u32 = Leaf::LEVEL + 1;
/// Walks of the tree recurse once per level. This keeps their stacks to a few megabytes.
pub const MAX_LEVEL: u32 = 4096;

const _: () = assert!(size_of::<Node>() == 32);

impl Error {
    /// For a root above [`MAX_LEVEL`].
    pub(crate) fn too_far_out() -> Self {
        Self::Limit(format!(
            "the pattern would reach beyond the limit of 2^{} cells from the origin",
            MAX_LEVEL - 1
        ))
    }
}

/// A square with its level, which the empty id alone does not tell.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Square {
    pub id: Id,
    pub level: u32,
}

impl Square {
    pub const EMPTY: Self = Self { id: Id::EMPTY, level: MIN_ROOT_LEVEL };

    /// The coordinates of its top-left cell, if it is a root.
    pub fn corner(self) -> (BigInt, BigInt) {
        let left = BigInt::from(-1) << (self.level - 1);
        let top = &left + 1;
        (left, top)
    }
}

impl Store {
    /// The square of at least this level that has the given one, which is no leaf, at its centre.
    pub fn padded(&mut self, mut square: Square, level: u32) -> Result<Square, OutOfMemory> {
        while square.level < level {
            square = self.pad(square)?;
        }
        Ok(square)
    }

    fn pad(&mut self, square: Square) -> Result<Square, OutOfMemory> {
        let mut quad = self.children(square.id);
        for (at, quadrant) in quad.iter_mut().enumerate() {
            let mut around = [Id::EMPTY; 4];
            around[3 - at] = *quadrant;
            *quadrant = self.join(around)?;
        }
        Ok(Square { id: self.join(quad)?, level: square.level + 1 })
    }

    /// The quadrants of a square's central half, if no cell lies outside it. Its level is above 6.
    pub fn lone_centre(&self, id: Id) -> Option<Quad> {
        let mut centre = self.children(id);
        for (at, quadrant) in centre.iter_mut().enumerate() {
            let mut around = self.children(*quadrant);
            *quadrant = std::mem::take(&mut around[3 - at]);
            if around != [Id::EMPTY; 4] {
                return None;
            }
        }
        Some(centre)
    }

    /// The smallest root with the same centre and the same cells.
    pub fn trim(&mut self, mut square: Square) -> Result<Square, OutOfMemory> {
        while square.level > MIN_ROOT_LEVEL
            && let Some(centre) = self.lone_centre(square.id)
        {
            square = Square { id: self.join(centre)?, level: square.level - 1 };
        }
        Ok(square)
    }
}

/// The cells of a pattern and the store that holds them.
pub struct Tree {
    pub store: Store,
    /// Trimmed, and between [`MIN_ROOT_LEVEL`] and [`MAX_LEVEL`].
    pub root: Square,
}

impl Tree {
    pub fn empty(budget: impl Into<Budget>) -> Result<Self, OutOfMemory> {
        Ok(Self { store: Store::new(budget)?, root: Square::EMPTY })
    }

    /// The coordinates of the root's top-left cell.
    pub fn corner(&self) -> (BigInt, BigInt) {
        self.root.corner()
    }

    /// Frees everything but the pattern.
    pub fn shrink(&mut self) {
        self.store.collect(std::slice::from_mut(&mut self.root.id), Keep::Cells);
    }

    /// Replaces the root by what `make` builds from it. If memory runs out, `make` gets a second
    /// try in a store that holds only the pattern. On failure the pattern is unchanged.
    pub fn rebuild(
        &mut self,
        mut make: impl FnMut(&mut Store, Square) -> Result<Square, OutOfMemory>,
    ) -> Result<(), Error> {
        self.try_rebuild(|store, root| Ok(make(store, root)?))
    }

    /// Like [`rebuild`](Self::rebuild), for work that can also fail in other ways.
    pub fn try_rebuild(
        &mut self,
        mut make: impl FnMut(&mut Store, Square) -> Result<Square, Error>,
    ) -> Result<(), Error> {
        let mut attempt = |tree: &mut Self| {
            let made = make(&mut tree.store, tree.root)?;
            Ok(tree.store.trim(made)?)
        };
        let root = match attempt(self) {
            Err(Error::OutOfMemory) => {
                self.shrink();
                attempt(self)?
            }
            made => made?,
        };
        if root.level > MAX_LEVEL {
            return Err(Error::too_far_out());
        }
        self.root = root;
        Ok(())
    }
}
