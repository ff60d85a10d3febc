//! Cells as machine integers, and lists of them in reading order.

use std::ops::{Add, Mul, Sub};

/// A cell, or the way from one to another. They sort in reading order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Cell {
    pub y: i64,
    pub x: i64,
}

impl Cell {
    pub const ZERO: Self = Self { x: 0, y: 0 };

    pub fn axes(self) -> [i64; 2] {
        [self.x, self.y]
    }

    pub fn pair(self) -> (i64, i64) {
        (self.x, self.y)
    }

    /// The 3 x 3 block around it.
    pub fn block(self) -> impl Iterator<Item = Self> {
        (0..9).map(move |at| self + Self { x: at % 3 - 1, y: at / 3 - 1 })
    }

    /// Whether it lies in the box with these corners.
    pub fn is_within(self, [low, high]: [Self; 2]) -> bool {
        (low.x..=high.x).contains(&self.x) && (low.y..=high.y).contains(&self.y)
    }

    /// The king's moves from the origin.
    pub fn length(self) -> i64 {
        self.x.abs().max(self.y.abs())
    }
}

impl From<(i64, i64)> for Cell {
    fn from((x, y): (i64, i64)) -> Self {
        Self { x, y }
    }
}

impl Add for Cell {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Cell {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

impl Mul<i64> for Cell {
    type Output = Self;
    fn mul(self, factor: i64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// The top-left and bottom-right corners of the box around some cells.
pub fn corners(cells: impl IntoIterator<Item = Cell>) -> Option<[Cell; 2]> {
    cells.into_iter().map(|cell| [cell; 2]).reduce(|[low, high], [cell, _]| {
        [(low.x.min(cell.x), low.y.min(cell.y)), (high.x.max(cell.x), high.y.max(cell.y))]
            .map(Cell::from)
    })
}

/// Visits the cells that are in just one of two sorted lists.
pub fn for_each_difference(mut a: &[Cell], mut b: &[Cell], mut visit: impl FnMut(Cell)) {
    while let ([first_a, rest_a @ ..], [first_b, rest_b @ ..]) = (a, b) {
        if first_a != first_b {
            visit(*first_a.min(first_b));
        }
        (a, b) = (
            if first_a <= first_b { rest_a } else { a },
            if first_b <= first_a { rest_b } else { b },
        );
    }
    a.iter().chain(b).copied().for_each(visit);
}
