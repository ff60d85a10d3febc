//! Where tiles lie, and what a tile at the edge of a grid sees across it.
//!
//! Whatever the topology, [`Grid::seen_at`] says where a cell beyond the edge comes from. That is
//! asked once, when a tile is made, and kept as rectangles.

use crate::geometry::Area;
use crate::rule::Grid;

/// A tile's place in the plane of tiles, as (x, y).
pub type Position = (i64, i64);

#[derive(Clone, Copy)]
pub struct Layout {
    pub grid: Option<Grid>,
    pub side: i32,
    /// How far beyond its own cells a tile sees in one round.
    pub reach: i32,
    /// The top-left cell of the tile at (0, 0).
    pub origin: (i64, i64),
}

/// A rectangle that a tile sees, all of which comes from one tile.
#[derive(Clone, Copy)]
pub struct Piece {
    /// Counted from the corner of the tile that sees it.
    pub area: Area,
    /// What to add for the same cells in the tile that has them.
    pub shift: (i32, i32),
    /// `None` beyond a wall.
    pub source: Option<Position>,
}

impl Layout {
    /// The top-left cell of a tile.
    #[inline(always)]
    pub fn corner(self, (x, y): Position) -> (i64, i64) {
        let side = i64::from(self.side);
        (self.origin.0 + x * side, self.origin.1 + y * side)
    }

    /// The tile that holds a cell, and the cell's column and row in it.
    pub fn locate(self, x: i64, y: i64) -> (Position, (i32, i32)) {
        let (x, y, side) = (x - self.origin.0, y - self.origin.1, i64::from(self.side));
        let position = (x.div_euclid(side), y.div_euclid(side));
        (position, ((x - position.0 * side) as i32, (y - position.1 * side) as i32))
    }

    #[inline(always)]
    pub fn whole_tile(self) -> Area {
        Area::sized(self.side, self.side)
    }

    /// The part of an area, counted from a tile's corner, that is inside the grid.
    pub fn inside(self, position: Position, area: Area) -> Area {
        let Some(grid) = self.grid else { return area };
        let span = |first: i64, size: i64, [low, high]: [i32; 2]| match size {
            0 => [low, high],
            _ => [first, first + size].map(|end| end.clamp(low.into(), high.into()) as i32),
        };
        let (x, y) = self.corner(position);
        let [left, right] = span(grid.left() - x, grid.width, [area.left, area.right]);
        let [top, bottom] = span(grid.top() - y, grid.height, [area.top, area.bottom]);
        Area { left, top, right, bottom }
    }

    /// Whether a tile sees just the eight around it, as on the unbounded plane.
    pub fn is_plain(self, position: Position) -> bool {
        let seen = self.whole_tile().grown(self.reach);
        self.reach <= self.side && self.inside(position, seen) == seen
    }

    /// All that the cells of a tile can see, itself included.
    pub fn pieces(self, position: Position) -> Vec<Piece> {
        let (left, top) = self.corner(position);
        let source = |x: i32, y: i32| {
            let (x_seen, y_seen) = (left + i64::from(x), top + i64::from(y));
            let (x_seen, y_seen) =
                self.grid.map_or(Some((x_seen, y_seen)), |grid| grid.seen_at(x_seen, y_seen))?;
            let (position, (column, row)) = self.locate(x_seen, y_seen);
            Some((position, (column - x, row - y)))
        };
        // The plane is tiled with copies of the grid. Within one copy, where a column comes from does
        // not depend on the row, nor a row on the column, so its first row and column show all cuts.
        let seen = self.inside(position, self.whole_tile()).grown(self.reach);
        let copy =
            |x: i32, y: i32| self.grid.map(|it| it.laps(left + i64::from(x), top + i64::from(y)));
        let mut pieces = Vec::new();
        for rows in cuts([seen.top, seen.bottom], |y| copy(0, y)) {
            for columns in cuts([seen.left, seen.right], |x| copy(x, 0)) {
                let across = cuts(columns, |x| source(x, rows[0]));
                for [top, bottom] in cuts(rows, |y| source(columns[0], y)) {
                    pieces.extend(across.iter().map(|&[left, right]| {
                        let (source, shift) = source(left, top).unzip();
                        let area = Area { left, top, right, bottom };
                        Piece { area, shift: shift.unwrap_or_default(), source }
                    }));
                }
            }
        }
        pieces
    }
}

/// A range in the longest parts over which `key` stays the same.
fn cuts<T: PartialEq>([first, end]: [i32; 2], key: impl Fn(i32) -> T) -> Vec<[i32; 2]> {
    let mut last = None;
    let is_new = |&at: &i32| last.replace(key(at)) != last;
    let ends: Vec<i32> = (first..end).filter(is_new).chain([end]).collect();
    ends.array_windows().copied().collect()
}
