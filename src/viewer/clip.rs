//! Cells that have been lifted out of a pattern, or read to be put into one.

use num_bigint::BigInt;

use crate::base::Error;
use crate::geometry::{Orientation, Point, Rect};
use crate::rule::Rule;
use crate::tree::Combination;
use crate::universe::Universe;

/// At least one cell, on its way into a pattern.
#[non_exhaustive]
pub struct Clip {
    /// Under an unbounded rule with as many states as their own, so that they can turn and move freely.
    pub cells: Universe,
    /// The smallest rectangle around them.
    pub bounds: Rect,
    /// The rule that it came from.
    pub rule: Rule,
}

pub fn no_cells() -> Error {
    Error::Invalid("There are no cells".to_owned())
}

impl Clip {
    pub(super) fn new(mut cells: Universe) -> Result<Self, Error> {
        let (bounds, rule) = (cells.bounding_box().ok_or_else(no_cells)?, cells.rule().clone());
        cells.set_rule(&format!("B3/S23/C{}", rule.states()).parse()?)?;
        Ok(Self { cells, bounds, rule })
    }

    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            cells: self.cells.try_clone()?,
            bounds: self.bounds.clone(),
            rule: self.rule.clone(),
        })
    }

    pub(super) fn turn(&mut self, orientation: Orientation) -> Result<(), Error> {
        self.cells.orient(orientation)?;
        self.bounds = self.cells.bounding_box().unwrap_or_else(|| self.bounds.clone());
        Ok(())
    }

    /// How far it has to move to have its middle on a cell.
    pub fn shift_to(&self, [x, y]: &Point) -> Point {
        let [middle_x, middle_y] = self.bounds.middle();
        [x - middle_x, y - middle_y]
    }

    /// Lays its live cells over a pattern, moved by this much.
    pub(super) fn add_to(
        &self,
        pattern: &mut Universe,
        [dx, dy]: &[BigInt; 2],
    ) -> Result<(), Error> {
        let mut part = self.cells.try_clone()?;
        part.shift(dx, dy)?;
        pattern.combine(&part, Combination::Union)
    }
}
