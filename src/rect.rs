//! Rectangles of cells at any distance from the origin.

use num_bigint::{BigInt, BigUint};

use crate::{Orientation, Rule};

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

    pub(crate) fn of_cell(x: &BigInt, y: &BigInt) -> Self {
        Self { left: x.clone(), top: y.clone(), right: x.clone(), bottom: y.clone() }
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

    /// The cells of a rule's grid, or `None` on the unbounded plane. Along an infinite side it
    /// reaches as far as `view`.
    ///
    /// ```
    /// use life_explorer::Rect;
    ///
    /// let view = Rect::new(0, 0, 1, 1).unwrap().widened(2u8).translated(&10.into(), &20.into());
    /// assert_eq!(Rect::of_grid(&"B3/S23:T7,0".parse()?, &view), Rect::new(-3, 18, 7, 5));
    /// # Ok::<(), life_explorer::RuleError>(())
    /// ```
    pub fn of_grid(rule: &Rule, view: &Self) -> Option<Self> {
        let grid = rule.grid()?;
        let edges = |first: i64, size: i64, seen: [&BigInt; 2]| match size {
            0 => seen.map(Clone::clone),
            _ => [first, first + size - 1].map(BigInt::from),
        };
        let [left, right] = edges(grid.left(), grid.width, [&view.left, &view.right]);
        let [top, bottom] = edges(grid.top(), grid.height, [&view.top, &view.bottom]);
        Some(Self { left, top, right, bottom })
    }
}
