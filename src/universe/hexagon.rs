//! Rotating a pattern on the hexagonal grid. That shears the tree's squares, so it goes by a list
//! of the cells.

use super::Universe;
use crate::base::Error;
use crate::geometry::{Cell, HexRotation, Orientation, Turn};
use crate::tree::Tree;

impl Universe {
    /// Like [`orient`](Self::orient), for the turns of a hexagonal rule too. For those that the square
    /// lacks, the cells have to fit in memory as a list, and in any other rule they are
    /// [`Error::Invalid`].
    pub fn turn(&mut self, turn: Turn) -> Result<(), Error> {
        if turn.is_hexagonal() {
            let mut turned = self.try_clone()?;
            turned.rotate_hexagonally(turn.hex_rotation)?;
            turned.orient(turn.orientation)?;
            *self = turned;
        } else if turn.orientation != Orientation::Identity {
            self.orient(turn.orientation)?;
        }
        Ok(())
    }

    /// Keeps the corner of the bounding box. Gives the way to where a rotation about that corner
    /// would have taken the new one.
    pub(crate) fn rotate_hexagonally(&mut self, rotation: HexRotation) -> Result<Cell, Error> {
        if rotation != HexRotation::None && !self.rule.is_hexagonal() {
            let rule = &self.rule;
            return Err(Error::Invalid(format!(
                "{rule} is not hexagonal, so it turns only by 90 degrees at a time"
            )));
        }
        let Some(bounds) = self.bounding_box().filter(|_| rotation != HexRotation::None) else {
            return Ok(Cell::ZERO);
        };
        let mut object = self.on_plane_of(&self.rule)?;
        object.shift(&-bounds.left(), &-bounds.top())?;
        let mut memory = object.tree()?.store.budget().reservation();
        let shape =
            object.shape(&mut memory)?.turned(Turn { hex_rotation: rotation, ..Turn::default() });
        let cells =
            Tree::from_states(shape.at(Cell::ZERO), self.settings.budget(), self.rule.states())?;
        self.edit_within_grid(|store, _| {
            let root = store.import(&cells.store, cells.root)?;
            Ok(store.shifted(root, bounds.left(), bounds.top())?)
        })?;
        Ok(shape.corner)
    }
}
