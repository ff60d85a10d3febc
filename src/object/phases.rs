//! Every phase of a periodic object with its states, in any rule, as the engines step it.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::{Error, Monitor, Reservation};
use crate::geometry::{Cell, Motion, Shape};
use crate::universe::Universe;

/// Successive generations of an object, the first with the corner of its box at the origin.
pub struct Phases {
    pub shapes: Vec<Shape>,
    /// How far the object moves in a period.
    pub shift: Cell,
    _memory: Reservation,
}

impl Phases {
    /// One period of an object that has this motion.
    pub fn of(mut object: Universe, motion: &Motion, monitor: &mut Monitor) -> Result<Self, Error> {
        let (left, mut shapes) = (object.bring_to_origin()?, Vec::new());
        let mut memory = object.tree()?.store.budget().reservation();
        loop {
            let mut shape = object.shape(&mut memory)?;
            shape.corner.x -= left;
            shapes.push(shape);
            if motion.period == BigUint::from(shapes.len()) {
                break;
            }
            object.advance_under(1u8, monitor)?;
        }
        let [x, y] = [&motion.dx, &motion.dy].map(|cells| cells.to_i64().unwrap_or_default());
        Ok(Self { shapes, shift: Cell { x, y }, _memory: memory })
    }
}
