//! Whether a pattern is another one again, moved or turned, cell for cell.

use super::Universe;
use crate::base::Error;
use crate::engine::Sighting;
use crate::geometry::{Cell, Motion, Orientation};
use crate::rule::endless_axes;
use crate::tree::each_cell;

impl Universe {
    /// See [`Sighting::new`].
    pub(crate) fn sighting(&self, free_axes: [bool; 2]) -> Sighting {
        Sighting::new(
            &self.rule,
            free_axes,
            &self.generation,
            self.bounding_box(),
            self.population(),
        )
    }

    /// How the pattern has moved since an earlier generation, if it is back.
    pub(crate) fn motion_since(&self, earlier: &Self) -> Result<Option<Motion>, Error> {
        let free_axes = endless_axes(self.rule.grid());
        Ok(match self.sighting(free_axes).motion_since(&earlier.sighting(free_axes)) {
            Some(motion) if motion.moves() => {
                earlier.becomes(self, Orientation::Identity)?.then_some(motion)
            }
            Some(motion) => earlier.same_cells(self)?.then_some(motion),
            None => None,
        })
    }

    /// Whether these cells, turned and then moved, are the other's.
    pub(crate) fn becomes(&self, other: &Self, turn: Orientation) -> Result<bool, Error> {
        /// Turning a whole tree is costly, so this many cells are tried first.
        const TRIED: usize = 64;
        if let Some([turned, _]) = self.bounding_box().and_then(|it| it.turned(turn).corners())
            && let Some([to, _]) = other.bounding_box().and_then(|it| it.corners())
        {
            let tree = other.tree()?;
            let is_there = |cell| tree.is_alive(Cell::from(turn.apply(cell)) + to - turned);
            if !each_cell(self.tree()?).take(TRIED).all(is_there) {
                return Ok(false);
            }
        }
        Ok(self.find_match_among(other, &[turn])?.is_some())
    }
}
