//! Rectangles of cells at any distance from the origin.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Cell, Orientation};
use crate::base::text::grouped;

/// The `x` and `y` of a cell, or the way from one to another.
pub type Point = [BigInt; 2];

/// A rectangle of at least one cell. x grows to the right and y downward; edges are inclusive.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Rect {
    left: BigInt,
    top: BigInt,
    right: BigInt,
    bottom: BigInt,
}

impl Rect {
    /// The rectangle with this top-left cell and size, or `None` if it would hold no cell.
    pub fn new(
        left: impl Into<BigInt>,
        top: impl Into<BigInt>,
        width: impl Into<BigInt>,
        height: impl Into<BigInt>,
    ) -> Option<Self> {
        let (left, top) = (left.into(), top.into());
        let (right, bottom) = (&left + width.into() - 1, &top + height.into() - 1);
        Self::from_edges(left, top, right, bottom)
    }

    pub(crate) fn from_edges(
        left: BigInt,
        top: BigInt,
        right: BigInt,
        bottom: BigInt,
    ) -> Option<Self> {
        (left <= right && top <= bottom).then_some(Self { left, top, right, bottom })
    }

    /// The rectangle of one cell.
    pub fn of_cell([x, y]: &Point) -> Self {
        Self { left: x.clone(), top: y.clone(), right: x.clone(), bottom: y.clone() }
    }

    /// From its top-left and bottom-right cells.
    pub(crate) fn between([low, high]: [Cell; 2]) -> Option<Self> {
        Self::from_edges(low.x.into(), low.y.into(), high.x.into(), high.y.into())
    }

    /// Its top-left and bottom-right cells, if sums of a few such cannot overflow.
    pub(crate) fn corners(&self) -> Option<[Cell; 2]> {
        let near = |edge: &BigInt| edge.to_i64().filter(|edge| edge.unsigned_abs() < 1 << 60);
        let cell = |x, y| Some(Cell { x: near(x)?, y: near(y)? });
        Some([cell(&self.left, &self.top)?, cell(&self.right, &self.bottom)?])
    }

    /// How far the corner of this box moves if the `frame` that it lies in is turned, and laid on `image`.
    pub(crate) fn shift_with(&self, frame: &Self, orientation: Orientation, image: &Self) -> Point {
        let (turned, frame) = (self.turned(orientation), frame.turned(orientation));
        [
            &image.left + turned.left - frame.left - &self.left,
            &image.top + turned.top - frame.top - &self.top,
        ]
    }

    /// Turned or mirrored about the origin.
    pub(crate) fn turned(&self, orientation: Orientation) -> Self {
        let turn = orientation.reflections();
        let mut spans = [[&self.left, &self.right], [&self.top, &self.bottom]];
        spans.rotate_left(turn.transpose.into());
        let image = |[low, high]: [&BigInt; 2], is_negated: bool| match is_negated {
            true => [-high, -low],
            false => [low.clone(), high.clone()],
        };
        let ([left, right], [top, bottom]) =
            (image(spans[0], turn.negate_x), image(spans[1], turn.negate_y));
        Self { left, top, right, bottom }
    }

    /// The first column.
    pub fn left(&self) -> &BigInt {
        &self.left
    }

    /// The first row.
    pub fn top(&self) -> &BigInt {
        &self.top
    }

    /// The last column.
    pub fn right(&self) -> &BigInt {
        &self.right
    }

    /// The last row.
    pub fn bottom(&self) -> &BigInt {
        &self.bottom
    }

    /// The number of columns.
    pub fn width(&self) -> BigUint {
        (&self.right - &self.left).into_parts().1 + 1u8
    }

    /// The number of rows.
    pub fn height(&self) -> BigUint {
        (&self.bottom - &self.top).into_parts().1 + 1u8
    }

    /// The top-left cell.
    pub fn corner(&self) -> Point {
        [self.left.clone(), self.top.clone()]
    }

    /// The cell in the middle, or just above and left of it.
    pub fn middle(&self) -> Point {
        [(&self.left + &self.right) >> 1, (&self.top + &self.bottom) >> 1]
    }

    /// The greater of the width and the height.
    pub fn longer_side(&self) -> BigUint {
        self.width().max(self.height())
    }

    /// Whether all of the other lies in it.
    pub fn contains(&self, other: &Self) -> bool {
        self.union(other) == *self
    }

    /// Whether they have a cell in common.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.left <= other.right
            && other.left <= self.right
            && self.top <= other.bottom
            && other.top <= self.bottom
    }

    /// The smallest rectangle that holds both.
    pub fn union(&self, other: &Self) -> Self {
        Self {
            left: (&self.left).min(&other.left).clone(),
            top: (&self.top).min(&other.top).clone(),
            right: (&self.right).max(&other.right).clone(),
            bottom: (&self.bottom).max(&other.bottom).clone(),
        }
    }

    /// The rectangle `dx` cells to the right and `dy` down.
    pub fn translated(&self, dx: &BigInt, dy: &BigInt) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy }
    }

    /// The rectangle with this many more cells on every side.
    pub fn widened(&self, margin: impl Into<BigUint>) -> Self {
        let (Self { left, top, right, bottom }, by) = (self, BigInt::from(margin.into()));
        Self { left: left - &by, top: top - &by, right: right + &by, bottom: bottom + &by }
    }
}

impl fmt::Display for Rect {
    /// `49,949 x 49,973 from (-24964, -24982)`
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (width, height) = (grouped(self.width()), grouped(self.height()));
        write!(f, "{width} x {height} from ({}, {})", self.left, self.top)
    }
}
