//! Places, boxes, turns and velocities. x grows to the right, and y downward.
//!
//! | Range | A place | A box | A velocity |
//! |---|---|---|---|
//! | Any | [`Point`] | [`Rect`] | [`Motion`] |
//! | `i64`, for lists of cells | [`Cell`] | Its [`corners`] | [`Flight`] |
//! | `i32`, for the inner loops | | [`Area`] | |

mod area;
mod cell;
mod flight;
mod motion;
mod orientation;
mod rect;
mod shape;
mod turn;

pub use area::Area;
pub use cell::{Cell, LiveCell, corners, for_each_change, moved, sorted, turned, without};
pub use flight::{Flight, Space};
pub use motion::Motion;
pub use orientation::Orientation;
pub(crate) use orientation::Reflections;
pub use rect::{Point, Rect};
pub use shape::{CellList, Shape};
pub use turn::{HexRotation, Turn};
