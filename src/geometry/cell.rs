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

    /// Whether it lies in the box with these corners.
    pub fn is_within(self, [low, high]: [Self; 2]) -> bool {
        (low.x..=high.x).contains(&self.x) && (low.y..=high.y).contains(&self.y)
    }

    /// The way by so many cells along both axes.
    pub fn diagonal(cells: i64) -> Self {
        Self { x: cells, y: cells }
    }

    /// The king's moves from the origin.
    pub fn length(self) -> i64 {
        self.x.abs().max(self.y.abs())
    }
}

impl From<(i64, i64)> for Cell {
    #[inline]
    fn from((x, y): (i64, i64)) -> Self {
        Self { x, y }
    }
}

impl Add for Cell {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Cell {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + other * -1
    }
}

impl Mul<i64> for Cell {
    type Output = Self;
    #[inline]
    fn mul(self, factor: i64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

/// A cell whose state is not 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct LiveCell {
    pub at: Cell,
    pub state: u8,
}

impl From<(i64, i64, u8)> for LiveCell {
    #[inline]
    fn from((x, y, state): (i64, i64, u8)) -> Self {
        Self { at: Cell { x, y }, state }
    }
}

impl From<(i64, i64)> for LiveCell {
    #[inline]
    fn from(place: (i64, i64)) -> Self {
        Self { at: place.into(), state: 1 }
    }
}

impl From<LiveCell> for (i64, i64, u8) {
    #[inline]
    fn from(cell: LiveCell) -> Self {
        (cell.at.x, cell.at.y, cell.state)
    }
}

impl From<LiveCell> for Cell {
    #[inline]
    fn from(cell: LiveCell) -> Self {
        cell.at
    }
}

impl Add<Cell> for LiveCell {
    type Output = Self;
    #[inline]
    fn add(self, shift: Cell) -> Self {
        Self { at: self.at + shift, ..self }
    }
}

pub fn moved(cells: &[LiveCell], shift: Cell) -> Vec<LiveCell> {
    cells.iter().map(|&cell| cell + shift).collect()
}

/// Those that are not in `others`, which is in reading order.
pub fn without(cells: &[LiveCell], others: &[LiveCell]) -> Vec<LiveCell> {
    cells.iter().copied().filter(|cell| others.binary_search(cell).is_err()).collect()
}

pub fn turned(
    cells: &[LiveCell],
    turn: impl Fn((i64, i64)) -> (i64, i64),
) -> impl Iterator<Item = LiveCell> {
    // A turn is linear.
    let [right, down] = [(1, 0), (0, 1)].map(|way| Cell::from(turn(way)));
    cells.iter().map(move |&cell| LiveCell { at: right * cell.at.x + down * cell.at.y, ..cell })
}

/// In reading order.
pub fn sorted(cells: impl IntoIterator<Item = impl Into<LiveCell>>) -> Vec<LiveCell> {
    let mut cells: Vec<LiveCell> = cells.into_iter().map(Into::into).collect();
    cells.sort();
    cells
}

/// The top-left and bottom-right corners of the box around some cells.
pub fn corners(cells: impl IntoIterator<Item = impl Into<Cell>>) -> Option<[Cell; 2]> {
    cells.into_iter().map(|cell| [cell.into(); 2]).reduce(|[low, high], [cell, _]| {
        [
            Cell { x: low.x.min(cell.x), y: low.y.min(cell.y) },
            Cell { x: high.x.max(cell.x), y: high.y.max(cell.y) },
        ]
    })
}

/// Visits each place at which two lists differ, with its state in the second.
pub fn for_each_change(
    mut old: &[LiveCell],
    mut new: &[LiveCell],
    mut visit: impl FnMut(Cell, u8),
) {
    while let ([was, old_rest @ ..], [is, new_rest @ ..]) = (old, new) {
        if was.at < is.at {
            visit(was.at, 0);
        } else if was != is {
            visit(is.at, is.state);
        }
        (old, new) = (
            if was.at <= is.at { old_rest } else { old },
            if is.at <= was.at { new_rest } else { new },
        );
    }
    old.iter().for_each(|was| visit(was.at, 0));
    new.iter().for_each(|is| visit(is.at, is.state));
}
