//! Many sets of cells in one store, to move and combine at a cost that follows their distinct squares.

use num_bigint::BigUint;

use super::copies::Copier;
use crate::base::Error;
use crate::geometry::{Cell, LiveCell, Rect};
use crate::tree::{Combination, Square, Tree};
use crate::universe::Universe;

/// Nothing is collected, so every square stays valid.
pub struct Canvas<'a> {
    tree: Tree,
    copier: Copier<'a>,
}

impl<'a> Canvas<'a> {
    pub fn new(copier: Copier<'a>) -> Result<Self, Error> {
        Ok(Self { tree: copier.empty_tree()?, copier })
    }

    pub fn take(&mut self, pattern: &Universe) -> Result<Square, Error> {
        let source = pattern.tree()?;
        Ok(self.tree.store.import(&source.store, source.root)?)
    }

    pub fn tree(&mut self, cells: Square) -> &Tree {
        self.tree.root = cells;
        &self.tree
    }

    pub fn universe(&mut self, cells: Square, generation: BigUint) -> Result<Universe, Error> {
        let copier = self.copier;
        copier.of_tree(self.tree(cells), generation)
    }

    /// See [`Copier::try_list`].
    pub fn try_list(&mut self, cells: Square) -> Option<Vec<LiveCell>> {
        let copier = self.copier;
        copier.list_of(self.tree(cells))
    }

    pub fn population(&mut self, cells: Square) -> BigUint {
        self.tree(cells).population()
    }

    /// `None` also if they are beyond machine integers.
    pub fn corners(&mut self, cells: Square) -> Option<[Cell; 2]> {
        self.tree(cells).bounding_box()?.corners()
    }

    /// The leftmost cell of the top row.
    pub fn first(&mut self, cells: Square) -> Result<Option<Cell>, Error> {
        let Some([low, high]) = self.corners(cells) else { return Ok(None) };
        let row = self.cropped(cells, [low, Cell { y: low.y, ..high }])?;
        Ok(self.corners(row).map(|[first, _]| first))
    }

    pub fn cropped(&mut self, cells: Square, corners: [Cell; 2]) -> Result<Square, Error> {
        let Some(window) = Rect::between(corners) else { return Ok(Square::EMPTY) };
        Ok(self.tree.store.cropped(cells, &window)?)
    }

    pub fn moved(&mut self, cells: Square, way: Cell) -> Result<Square, Error> {
        Ok(self.tree.store.shifted(cells, &way.x.into(), &way.y.into())?)
    }

    pub fn combined(&mut self, a: Square, b: Square, how: Combination) -> Result<Square, Error> {
        Ok(self.tree.store.combine(a, b, how)?)
    }

    pub fn union(&mut self, a: Square, b: Square) -> Result<Square, Error> {
        self.combined(a, b, Combination::Union)
    }

    pub fn differences(&mut self, a: Square, b: Square) -> Result<Square, Error> {
        self.combined(a, b, Combination::ExclusiveOr)
    }

    /// The cells of `a` that `b`, moved by `way`, has in the same state.
    pub fn shared(&mut self, a: Square, b: Square, way: Cell) -> Result<Square, Error> {
        let b = self.moved(b, way)?;
        if self.tree.store.planes() == 1 {
            return self.combined(a, b, Combination::Intersection);
        }
        let differences = self.differences(a, b)?;
        self.combined(a, differences, Combination::Difference)
    }

    /// The other cells of `a`.
    pub fn unshared(&mut self, a: Square, b: Square, way: Cell) -> Result<Square, Error> {
        let shared = self.shared(a, b, way)?;
        self.combined(a, shared, Combination::Difference)
    }

    /// The cells with which a row of so many begins, each a `step` on from the last.
    pub fn starts_of_rows(
        &mut self,
        mut cells: Square,
        step: Cell,
        count: u64,
    ) -> Result<Square, Error> {
        let mut length = 1;
        while length < count {
            let more = length.min(count - length);
            cells = self.shared(cells, cells, step * -(more as i64))?;
            length += more;
        }
        Ok(cells)
    }

    /// So many copies, each a `step` on from the last.
    pub fn row(&mut self, cells: Square, step: Cell, count: u64) -> Result<Square, Error> {
        let mut row = Square::EMPTY;
        for bit in (0..u64::BITS - count.leading_zeros()).rev() {
            let (so_far, wanted) = (count >> bit >> 1, count >> bit);
            let again = self.moved(row, step * so_far as i64)?;
            row = self.union(row, again)?;
            if wanted % 2 == 1 {
                let last = self.moved(cells, step * (wanted - 1) as i64)?;
                row = self.union(row, last)?;
            }
        }
        Ok(row)
    }
}
