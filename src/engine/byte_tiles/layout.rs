//! Where tiles lie, and which cells of which tiles each can see.
//!
//! Whatever the topology, [`Grid::seen_at`] says where a cell beyond the edge comes from. That is
//! asked once, when a tile is made, and kept as rectangles.

use crate::kernel::bytes::Area;
use crate::rule::Grid;

/// A tile's place in the plane of tiles, as (x, y).
pub type Position = (i64, i64);

#[derive(Clone, Copy)]
pub struct Layout {
    pub grid: Option<Grid>,
    /// A power of two, and at least two leaves.
    pub side: i32,
    pub reach: i32,
}

/// A rectangle that a tile sees, all of which comes from one tile.
#[derive(Clone, Copy)]
pub struct Piece {
    /// Counted from the corner of the tile that sees it.
    pub area: Area,
    /// What to add for the same cells in the tile that has them.
    pub shift: (i32, i32),
    /// `None` beyond a wall.
    pub position: Option<Position>,
    /// The number of that tile.
    pub tile: u32,
}

impl Layout {
    /// The top-left cell of a tile. No leaf of a tree straddles two tiles, and the origin, around
    /// which most patterns lie, is in the middle of one.
    pub fn corner(self, (x, y): Position) -> (i64, i64) {
        let side = i64::from(self.side);
        (x * side - side / 2, y * side - side / 2 + 1)
    }

    /// The tile that holds a cell, and the cell's column and row in it.
    pub fn locate(self, x: i64, y: i64) -> (Position, (i32, i32)) {
        let ((left, top), bits) = (self.corner((0, 0)), self.side.ilog2());
        let (x, y, mask) = (x - left, y - top, self.side - 1);
        ((x >> bits, y >> bits), (x as i32 & mask, y as i32 & mask))
    }

    /// The part of a tile that is inside the grid.
    pub fn inside(self, position: Position) -> Area {
        let Some(grid) = self.grid else { return Area::sized(self.side, self.side) };
        let span = |first: i64, size: i64| match size {
            0 => [0, self.side],
            _ => [first, first + size].map(|end| end.clamp(0, self.side.into()) as i32),
        };
        let (x, y) = self.corner(position);
        let ([left, right], [top, bottom]) =
            (span(grid.left() - x, grid.width), span(grid.top() - y, grid.height));
        Area { left, top, right, bottom }
    }

    /// All that the cells of a tile can see, itself included. The tiles are not yet numbered.
    pub fn pieces(self, position: Position) -> Vec<Piece> {
        let (inside, (left, top)) = (self.inside(position), self.corner(position));
        let source = |x: i32, y: i32| {
            let cell = (left + i64::from(x), top + i64::from(y));
            let (seen_x, seen_y) =
                self.grid.map_or(Some(cell), |grid| grid.seen_at(cell.0, cell.1))?;
            let (position, (column, row)) = self.locate(seen_x, seen_y);
            Some((position, (column - x, row - y)))
        };
        // Within each of nine zones, cutting along the first row and column is enough.
        let zones = |first: i32, end: i32| [first - self.reach, first, end, end + self.reach];
        let mut pieces = Vec::with_capacity(9);
        for rows in zones(inside.top, inside.bottom).windows(2) {
            for columns in zones(inside.left, inside.right).windows(2) {
                let across = cuts(columns[0], columns[1], |x| source(x, rows[0]));
                for down in cuts(rows[0], rows[1], |y| source(columns[0], y)).windows(2) {
                    pieces.extend(across.windows(2).map(|across| {
                        let area = Area {
                            left: across[0],
                            top: down[0],
                            right: across[1],
                            bottom: down[1],
                        };
                        let (position, shift) = source(area.left, area.top).unzip();
                        Piece {
                            area,
                            shift: shift.unwrap_or((-area.left, -area.top)),
                            position,
                            tile: 0,
                        }
                    }));
                }
            }
        }
        pieces
    }
}

/// Both ends of a range, and the places between at which `source` changes.
fn cuts<T: PartialEq>(first: i32, end: i32, source: impl Fn(i32) -> T) -> Vec<i32> {
    let mut last = None;
    let is_new = |&at: &i32| last.replace(source(at)) != last;
    (first..end).filter(is_new).chain([end]).collect()
}
