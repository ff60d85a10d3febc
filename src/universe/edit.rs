//! Copying, cropping, moving and comparing universes. All of it works on the tree, so the cost
//! follows the distinct squares and not the population or the area.

use num_bigint::BigInt;

use super::{Universe, check_fit};
use crate::base::{Error, Settings};
use crate::geometry::{HexRotation, Orientation, Point, Rect, Turn};
use crate::rule::{Grid, Rule, Topology};
use crate::tree::Tree;

/// The most cells for which a match is sought under hexagonal rotations, which list them.
const MOST_ROTATED: u32 = 1 << 22;

/// How one pattern becomes another: [`Universe::turn`], then [`Universe::shift`].
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Match {
    /// The rotation or reflection.
    pub orientation: Orientation,
    /// What comes before it, in a hexagonal rule.
    pub hex_rotation: HexRotation,
    /// How far to move to the right after that.
    pub dx: BigInt,
    /// How far to move down.
    pub dy: BigInt,
}

impl Match {
    /// Its rotation and its orientation together.
    pub fn turn(&self) -> Turn {
        Turn { hex_rotation: self.hex_rotation, orientation: self.orientation }
    }
}

/// Where a bounding box ends up.
fn moved_box(bounds: &Rect, orientation: Orientation, dx: &BigInt, dy: &BigInt) -> Option<Rect> {
    let (mut width, mut height) = (bounds.width(), bounds.height());
    if orientation.reflections().transpose {
        (width, height) = (height, width);
    }
    Rect::new(bounds.left() + dx, bounds.top() + dy, width, height)
}

impl Universe {
    /// Other cells under the same rule, generation, metadata and settings.
    pub(crate) fn with_tree(&self, tree: Tree) -> Result<Self, Error> {
        let (rule, generation) = (self.rule().clone(), self.generation().clone());
        let mut copy = Self::from_tree(tree, rule, generation, self.settings())?;
        copy.metadata_mut().clone_from(self.metadata());
        Ok(copy)
    }

    /// A copy with the same cells, rule, generation, metadata and settings. It has none of the
    /// remembered results.
    pub fn try_clone(&self) -> Result<Self, Error> {
        let tree = self.walk(|tree| Ok(tree.try_clone()?))?;
        Ok(Self { aside: self.aside.clone(), ..self.with_tree(tree)? })
    }

    /// A copy to work on, which together with this universe and so many other bytes stays within its memory.
    pub(crate) fn working_copy(&self, other_bytes: usize) -> Result<Self, Error> {
        let (mut copy, memory) =
            (self.try_clone()?, self.spare_memory().saturating_sub(other_bytes));
        copy.set_settings(&Settings { memory, ..self.settings.clone() })?;
        Ok(copy)
    }

    /// A copy of the cells inside a window, at a cost that follows what is inside it.
    pub fn cropped(&self, window: &Rect) -> Result<Self, Error> {
        let tree = self.walk(|tree| Ok(tree.cropped(window)?))?;
        let mut part = Self { aside: self.aside.clone(), ..self.with_tree(tree)? };
        part.aside.outdate();
        Ok(part)
    }

    /// Drops the cells outside a window.
    pub fn crop(&mut self, window: &Rect) -> Result<(), Error> {
        self.tree_mut()?.crop(window)
    }

    /// Moves every cell. If any would leave a bounded grid, it fails and none moves.
    pub fn shift(&mut self, dx: &BigInt, dy: &BigInt) -> Result<(), Error> {
        self.transform(Orientation::Identity, dx, dy, self.rule.clone())
    }

    /// Turns or mirrors the cells, keeping the top-left corner of their bounding box. If any would
    /// leave a bounded grid, it fails and none moves. A board, which is a finite plane, turns as a
    /// whole instead: its edges go with its cells.
    pub fn orient(&mut self, orientation: Orientation) -> Result<(), Error> {
        let (rule, [dx, dy]) = self.turned_with_board(orientation);
        self.transform(orientation, &dx, &dy, rule)
    }

    /// The rule after [`orient`](Self::orient), and how far the bounding box's corner moves.
    fn turned_with_board(&self, orientation: Orientation) -> (Rule, Point) {
        let is_board = |grid: &Grid| grid.topology == Topology::Plane && grid.is_finite();
        let Some(board) = self.rule.grid().filter(is_board) else {
            return (self.rule.clone(), Default::default());
        };
        let (width, height) = (board.height, board.width);
        let turned = if orientation.reflections().transpose {
            Grid { width, height, ..board }
        } else {
            board
        };
        let rule = self.rule.with_grid(Some(turned));
        let shift = self.bounding_box().and_then(|cells| {
            let (frame, image) =
                (Rect::of_grid(&self.rule, &cells)?, Rect::of_grid(&rule, &cells)?);
            Some(cells.shift_with(&frame, orientation, &image))
        });
        (rule, shift.unwrap_or_default())
    }

    fn transform(
        &mut self,
        turn: Orientation,
        dx: &BigInt,
        dy: &BigInt,
        rule: Rule,
    ) -> Result<(), Error> {
        let moved = || self.bounding_box().and_then(|bounds| moved_box(&bounds, turn, dx, dy));
        check_fit(moved, &rule)?;
        self.tree_mut()?.transform(turn, dx, dy)?;
        self.replace_rule(rule)
    }

    /// Whether the same cells are alive in both, whatever their rules and generations.
    pub fn same_cells(&self, other: &Self) -> Result<bool, Error> {
        Ok(std::ptr::eq(self, other) || self.tree()?.same_cells(&*other.tree()?))
    }

    /// The first cell in reading order that is alive in just one of the two, as `(x, y)`.
    pub fn first_difference(&self, other: &Self) -> Result<Option<(BigInt, BigInt)>, Error> {
        if self.same_cells(other)? {
            return Ok(None);
        }
        Ok(self.tree()?.difference(&*other.tree()?)?.first_cell()?)
    }

    /// A way to turn these cells into the other's: the first of [`Orientation::ALL`] that serves.
    /// In a hexagonal rule it is one of that rule's symmetries, of which those that the square lacks
    /// are tried for up to 2^22 cells.
    pub fn find_match(&self, other: &Self) -> Result<Option<Match>, Error> {
        let turns = self.turns();
        let among = |rotation| {
            let turns = turns.iter().filter(|turn| turn.hex_rotation == rotation);
            Vec::from_iter(turns.map(|turn| turn.orientation))
        };
        let found = self.find_oriented_match(other, &among(HexRotation::None))?;
        let population = self.population();
        if found.is_some() || population != other.population() || population > MOST_ROTATED.into() {
            return Ok(found);
        }
        for hex_rotation in HexRotation::ALL.into_iter().skip(1).filter(|&it| !among(it).is_empty())
        {
            let mut rotated = self.try_clone()?;
            match rotated.rotate_hexagonally(hex_rotation) {
                Err(Error::OutsideGrid(_)) => continue,
                outcome => outcome?,
            };
            if let Some(found) = rotated.find_oriented_match(other, &among(hex_rotation))? {
                return Ok(Some(Match { hex_rotation, ..found }));
            }
        }
        Ok(None)
    }

    /// What "any orientation" means: the symmetries of a hexagonal rule, or else the square's.
    pub(crate) fn turns(&self) -> Vec<Turn> {
        match self.rule.is_hexagonal() {
            true => self.rule.symmetries(),
            false => Orientation::ALL.map(Turn::from).into(),
        }
    }

    fn find_oriented_match(
        &self,
        other: &Self,
        orientations: &[Orientation],
    ) -> Result<Option<Match>, Error> {
        Ok(self.find_match_among(other, orientations)?.map(|found| {
            let (_, [dx, dy]) = self.turned_with_board(found.orientation);
            Match { dx: found.dx - dx, dy: found.dy - dy, ..found }
        }))
    }

    /// Here the shift is always that of the bounding box, also on a board.
    pub(crate) fn find_match_among(
        &self,
        other: &Self,
        orientations: &[Orientation],
    ) -> Result<Option<Match>, Error> {
        if self.population() != other.population() {
            return Ok(None);
        }
        let hex_rotation = HexRotation::None;
        let (Some(ours), Some(theirs)) = (self.bounding_box(), other.bounding_box()) else {
            let (dx, dy) = (BigInt::ZERO, BigInt::ZERO);
            return Ok(Some(Match { orientation: Orientation::Identity, hex_rotation, dx, dy }));
        };
        let (dx, dy) = (theirs.left() - ours.left(), theirs.top() - ours.top());
        for &orientation in orientations {
            if moved_box(&ours, orientation, &dx, &dy).as_ref() == Some(&theirs)
                && self.tree()?.becomes(&*other.tree()?, orientation, &dx, &dy)?
            {
                return Ok(Some(Match { orientation, hex_rotation, dx, dy }));
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests;
