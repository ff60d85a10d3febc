//! A universe as one object, to be listed cell by cell.

use num_traits::ToPrimitive;

use super::Universe;
use crate::base::{Error, Reservation};
use crate::geometry::{Rect, Shape};
use crate::rule::Rule;
use crate::tree::each_state;

/// The highest level of a shape's tree, so that sums of coordinates cannot overflow.
const HIGHEST_LEVEL: u32 = 59;

impl Universe {
    /// The cells, of which there are some. `memory` grows to hold them, and a copy in each turn.
    pub(crate) fn shape(&self, memory: &mut Reservation) -> Result<Shape, Error> {
        const MOST_TURNS: usize = 12;
        const BYTES_PER_CELL: usize = (1 + MOST_TURNS) * size_of::<(i64, i64, u8)>();
        if self.tree()?.root.level > HIGHEST_LEVEL {
            let limit = HIGHEST_LEVEL - 1;
            return Err(Error::Limit(format!("the limit for an object is 2^{limit} cells across")));
        }
        let bytes = self.population() * BYTES_PER_CELL + size_of::<Shape>() + memory.bytes();
        memory.resize(bytes.to_usize().ok_or(Error::OutOfMemory)?)?;
        Ok(Shape::new(each_state(self.tree()?)))
    }

    /// The bounding box of an object, which must have cells.
    pub(crate) fn object_box(&self) -> Result<Rect, Error> {
        self.bounding_box().ok_or_else(|| Error::Invalid("the object has no cells".into()))
    }

    /// Moves the corner of an object's box to `(0, 0)`, or to `(1, 0)` if it has to stay on an odd
    /// cell, and returns its x.
    pub(crate) fn bring_to_origin(&mut self) -> Result<i64, Error> {
        let start = self.object_box()?;
        let left = i64::from(self.rule.is_odd_place(start.left(), start.top()));
        self.shift(&(left - start.left()), &-start.top())?;
        Ok(left)
    }

    /// A copy on the unbounded plane of a rule.
    pub(crate) fn on_plane_of(&self, rule: &Rule) -> Result<Self, Error> {
        let mut copy = self.try_clone()?;
        copy.set_rule(&rule.with_grid(None))?;
        Ok(copy)
    }
}
