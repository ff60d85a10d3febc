//! The place of a cell.

use num_bigint::BigInt;

use crate::rect::Rect;

/// `x` and `y` of a cell.
pub type Point = [BigInt; 2];

/// The cell in the middle of an area, or just above and left of it.
pub fn middle_of(area: &Rect) -> Point {
    [(area.left() + area.right()) >> 1, (area.top() + area.bottom()) >> 1]
}

/// The area of one cell.
pub fn single_cell([x, y]: &Point) -> Rect {
    Rect::of_cell(x, y)
}
