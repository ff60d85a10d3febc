//! Larger than Life and HROT: rules that count the live cells in a wide neighbourhood.
//!
//! The count of a cell is the sum, over all offsets and the centre too, of
//! [`RangeRule::weight`] of the offset times the weight of the state that is there. State 0 is born
//! and state 1 survives by that count; other cells decay as in Generations.

mod counts;
mod parse;
mod shape;

pub use counts::Counts;
pub(super) use parse::{is_range_rule, parse};
pub use shape::Shape;

use super::Grid;
use crate::Orientation;

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct RangeRule {
    /// The `R` of the name. See also [`Self::reach`].
    pub radius: i32,
    pub states: usize,
    pub shape: Shape,
    /// What a cell in state 1 adds to its own count.
    pub centre_weight: i32,
    /// Whether y turns into -y for cells whose x + y is odd, counted from the origin of the plane
    /// or from the top-left cell of a grid.
    pub mirrored: bool,
    /// For each state. Unless the name gives them, 1 for state 1 and 0 for the rest. State 0 may
    /// weigh something, beyond the edge of a grid too, but empty space still stays empty.
    pub state_weights: Vec<u8>,
    /// From an even generation and from an odd one, for stored cells. They differ only under B0.
    pub birth: [Counts; 2],
    pub survival: [Counts; 2],
}

impl RangeRule {
    /// The greatest x or y of an offset: the radius, or twice that in a triangular neighbourhood.
    pub fn reach(&self) -> usize {
        self.shape.half_width(self.radius) as usize
    }

    /// The weight of an offset as an even cell sees it; 0 outside the neighbourhood.
    pub fn weight(&self, x: i32, y: i32) -> i32 {
        if (x, y) == (0, 0) { self.centre_weight } else { self.shape.weight(self.radius, x, y) }
    }

    /// A mirrored neighbourhood is never taken for symmetric, since that depends on the place.
    pub(super) fn is_symmetric(&self, turn: Orientation) -> bool {
        !self.mirrored
            && self.shape.offsets(self.radius).all(|(x, y)| {
                let (turned_x, turned_y) = turn.apply((i64::from(x), i64::from(y)));
                self.weight(x, y) == self.weight(turned_x as i32, turned_y as i32)
            })
    }

    /// The count of a cell in empty space.
    pub fn count_when_empty(&self) -> i64 {
        match i64::from(self.state_weights[0]) {
            0 => 0,
            empty => {
                let offsets = self.shape.offsets(self.radius);
                offsets.map(|(x, y)| empty * i64::from(self.weight(x, y))).sum()
            }
        }
    }

    /// As in Golly, a side that is less than twice the reach, 0 included, is raised to that.
    pub(super) fn widened(&self, grid: Grid) -> Grid {
        let least = 2 * self.reach() as i64;
        Grid { width: grid.width.max(least), height: grid.height.max(least), ..grid }
    }
}
