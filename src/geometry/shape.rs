//! A list of cells with their states, apart from where it lies.

use super::cell::{Cell, corners};
use super::turn::Turn;

/// Each is `(x, y, state)`.
pub type CellList = Vec<(i64, i64, u8)>;

/// Some cells, and where they are.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    /// From the corner, and sorted. Never empty.
    pub cells: CellList,
    /// The top-left cell of the bounding box.
    pub corner: Cell,
    /// The way from there to its bottom-right cell.
    pub diagonal: Cell,
}

impl Shape {
    /// There is at least one cell.
    pub fn new(cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Self {
        let mut cells = Vec::from_iter(cells);
        let [low, high] = corners(cells.iter().map(|&(x, y, _)| Cell { x, y })).unwrap_or_default();
        cells.iter_mut().for_each(|(x, y, _)| (*x, *y) = (*x - low.x, *y - low.y));
        cells.sort_unstable();
        Self { cells, corner: low, diagonal: high - low }
    }

    /// The cells with the corner of their box at this place.
    pub fn at(&self, corner: Cell) -> impl Iterator<Item = (i64, i64, u8)> {
        self.cells.iter().map(move |&(x, y, state)| (corner.x + x, corner.y + y, state))
    }

    /// Turned or mirrored about the origin.
    pub fn turned(&self, turn: Turn) -> Self {
        Self::new(self.at(self.corner).map(|(x, y, state)| {
            let (x, y) = turn.apply((x, y));
            (x, y, state)
        }))
    }
}
