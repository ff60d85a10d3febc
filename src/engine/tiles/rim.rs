//! Tiles at the edge of a bounded grid, whose windows see cells from across it.
//!
//! Whatever the topology, [`Grid::seen_at`] says where each outside cell comes from. Those cells
//! are merged into rectangles once per tile, and copied before each round.

use std::ops::Range;

use super::tile::{HALO, Position, SIDE, Tile};
use crate::kernel::{Stepper, Window};
use crate::rule::{Grid, Topology};

pub struct Rim {
    /// The part of the window that is inside the grid.
    columns: u64,
    rows: Range<usize>,
    is_walled: bool,
    /// The tiles seen across the edge. Seeing is mutual, so a change here wakes these.
    pub sources: Vec<Source>,
}

pub struct Source {
    pub position: Position,
    patches: Vec<Patch>,
}

/// A rectangle of a source tile, and where it goes in the window; x counts bits in both.
struct Patch {
    from: (usize, usize),
    to: (usize, usize),
    width: usize,
    height: usize,
}

/// The most generations in a round. Past a mirrored edge the rule itself may be mirrored, and
/// around the corners of a sphere there is no flat picture at all.
pub fn longest_stride(grid: Option<Grid>) -> usize {
    match grid.map(|grid| grid.topology) {
        None | Some(Topology::Plane | Topology::Torus { .. }) => HALO,
        Some(_) => 1,
    }
}

/// The top-left cell of a tile. The tile at (0, 0) starts at the grid's corner.
pub fn corner(grid: Option<Grid>, (x, y): Position) -> (i64, i64) {
    let (left, top) = grid.map_or((0, 0), |grid| (grid.left(), grid.top()));
    (left + x * SIDE as i64, top + y * SIDE as i64)
}

/// The tile that holds a cell, and the cell's column and row in it.
pub fn locate(grid: Option<Grid>, x: i64, y: i64) -> (Position, (usize, usize)) {
    let ((left, top), side) = (corner(grid, (0, 0)), SIDE as i64);
    let (x, y) = (x - left, y - top);
    (
        (x.div_euclid(side), y.div_euclid(side)),
        (x.rem_euclid(side) as usize, y.rem_euclid(side) as usize),
    )
}

impl Rim {
    /// `None` if the tile's whole window is inside the grid.
    pub fn of(grid: Grid, position: Position) -> Option<Self> {
        let (left, top) = corner(Some(grid), position);
        let (x_at, y_at) =
            (|x: usize| left + x as i64 - HALO as i64, |y: usize| top + y as i64 - HALO as i64);
        let inside = |contains: &dyn Fn(usize) -> bool| {
            let first = (0..HALO).find(|&at| contains(at)).unwrap_or(HALO);
            first..(HALO..Window::SIDE).find(|&at| !contains(at)).unwrap_or(Window::SIDE)
        };
        let columns = inside(&|x| grid.contains(x_at(x), top));
        let rows = inside(&|y| grid.contains(left, y_at(y)));
        if columns.len() == Window::SIDE && rows.len() == Window::SIDE {
            return None;
        }
        let mut rim = Self {
            columns: !0 >> (Window::SIDE - columns.len()) << columns.start,
            rows: rows.clone(),
            is_walled: grid.topology == Topology::Plane,
            sources: Vec::new(),
        };
        let depth = longest_stride(Some(grid));
        let in_sight = |inside: &Range<usize>| HALO - depth..inside.end.min(HALO + SIDE) + depth;
        for y in in_sight(&rows) {
            for x in in_sight(&columns).filter(|x| !(columns.contains(x) && rows.contains(&y))) {
                if let Some((seen_x, seen_y)) = grid.seen_at(x_at(x), y_at(y)) {
                    let (source, (column, row)) = locate(Some(grid), seen_x, seen_y);
                    rim.add_cell(source, (HALO + column, row), (x, y));
                }
            }
        }
        rim.sources.iter_mut().for_each(Source::stack_patches);
        Some(rim)
    }

    fn add_cell(&mut self, position: Position, from: (usize, usize), to: (usize, usize)) {
        let known = self.sources.iter().position(|source| source.position == position);
        let at = known.unwrap_or(self.sources.len());
        self.sources.extend(known.is_none().then(|| Source { position, patches: Vec::new() }));
        let patches = &mut self.sources[at].patches;
        let after = |(x, y), width| (x + width, y);
        match patches.last_mut() {
            Some(last)
                if (after(last.from, last.width), after(last.to, last.width)) == (from, to) =>
            {
                last.width += 1
            }
            _ => patches.push(Patch { from, to, width: 1, height: 1 }),
        }
    }

    /// Advances the window of this tile, leaving nothing outside the grid.
    #[inline(always)]
    pub fn advance<'a>(
        &self,
        window: &mut Window,
        tile_at: impl Fn(Position) -> &'a Tile,
        stepper: &mut Stepper,
        generations: u32,
        from_odd: bool,
    ) {
        for source in &self.sources {
            let tile = tile_at(source.position);
            for &Patch { from, to, width, height } in &source.patches {
                let columns = !0 >> (Window::SIDE - width);
                for (row, cells) in
                    window.rows[to.1..to.1 + height].iter_mut().zip(&tile.rows[from.1..])
                {
                    *row |= (cells >> from.0 & columns) << to.0;
                }
            }
        }
        let at_once = if self.is_walled { 1 } else { generations };
        for done in (0..generations).step_by(at_once as usize) {
            stepper.advance(window, at_once, from_odd != (done % 2 == 1));
            for (y, row) in window.rows.iter_mut().enumerate() {
                *row &= if self.rows.contains(&y) { self.columns } else { 0 };
            }
        }
    }
}

impl Source {
    /// Merges patches of one row each into rectangles.
    fn stack_patches(&mut self) {
        self.patches.sort_by_key(|patch| patch.to);
        self.patches.dedup_by(|next, patch| {
            let below = |(x, y)| (x, y + patch.height);
            let continues = (below(patch.from), below(patch.to), patch.width)
                == (next.from, next.to, next.width);
            patch.height += usize::from(continues);
            continues
        });
    }
}
