//! Cells that have been lifted out of a pattern, or read to be put into one.

use anyhow::Context;
use life_explorer::{BigInt, Combination, Error, Orientation, Rect, Rule, Universe};

use super::super::camera::{Point, middle_of};

/// At least one cell, kept under an unbounded rule with as many states as its own, so that it can turn and move freely.
pub struct Clip {
    pub cells: Universe,
    pub bounds: Rect,
    /// The rule that it came from.
    pub rule: Rule,
}

impl Clip {
    pub fn new(mut cells: Universe) -> anyhow::Result<Self> {
        let (bounds, rule) =
            (cells.bounding_box().context("There are no cells")?, cells.rule().clone());
        cells.set_rule(&format!("B3/S23/C{}", rule.states()).parse()?)?;
        Ok(Self { cells, bounds, rule })
    }

    pub fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            cells: self.cells.try_clone()?,
            bounds: self.bounds.clone(),
            rule: self.rule.clone(),
        })
    }

    pub fn turn(&mut self, orientation: Orientation) -> Result<(), Error> {
        self.cells.orient(orientation)?;
        self.bounds = self.cells.bounding_box().unwrap_or_else(|| self.bounds.clone());
        Ok(())
    }

    /// How far it has to move to have its middle on a cell.
    pub fn shift_to(&self, [x, y]: &Point) -> Point {
        let [middle_x, middle_y] = middle_of(&self.bounds);
        [x - middle_x, y - middle_y]
    }

    /// Lays its live cells over a pattern, moved by this much.
    pub fn add_to(&self, pattern: &mut Universe, [dx, dy]: &[BigInt; 2]) -> Result<(), Error> {
        let mut part = self.cells.try_clone()?;
        part.shift(dx, dy)?;
        pattern.combine(&part, Combination::Union)
    }
}
