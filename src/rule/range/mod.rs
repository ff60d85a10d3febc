//! Larger than Life and HROT: rules that count the live cells in a wide neighbourhood.
//!
//! The count of a cell is the sum, over all offsets and the centre too, of
//! [`RangeRule::weight`] of the offset times the weight of the state that is there. State 0 is born
//! and state 1 survives by that count; other cells decay as in Generations.

mod counts;
mod parse;
mod rule;
mod shape;
mod stored;

pub use counts::Counts;
pub(super) use parse::{is_range_rule, parse};
pub use rule::RangeRule;
pub use shape::Shape;
pub use stored::Stored;
