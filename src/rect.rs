//! Rectangles of cells at any distance from the origin.

use num_bigint::{BigInt, BigUint};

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
}
