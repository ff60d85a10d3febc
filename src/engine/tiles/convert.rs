//! From a tree to tiles and back.

use super::map::TileMap;
use super::rim;
use super::tile::{HALO, SIDE, Tile};
use crate::engine::frame::{Frame, for_each_leaf};
use crate::error::OutOfMemory;
use crate::tree::{Id, Leaf, Square, Store, Tree};

/// The coordinates of larger roots do not fit a word.
pub const HIGHEST_LEVEL: u32 = 61;

fn overlaps_tile(frame: Frame, (left, top): (i64, i64)) -> bool {
    let overlaps = |offset: i64| -(SIDE as i64) < offset && offset < 1 << frame.level;
    overlaps(left - frame.left) && overlaps(top - frame.top)
}

/// The number of leaves with live cells, counted each time they occur, or `None` if above `most`.
pub fn leaf_count(tree: &Tree, most: usize) -> Option<usize> {
    fn count(store: &Store, id: Id, left: &mut usize) -> Option<()> {
        if id.is_leaf() {
            *left = left.checked_sub(1)?;
        } else if !id.is_empty() {
            store.children(id).into_iter().try_for_each(|child| count(store, child, left))?;
        }
        Some(())
    }
    let mut left = most;
    (tree.root.level <= HIGHEST_LEVEL).then(|| count(&tree.store, tree.root.id, &mut left))??;
    Some(most - left)
}

/// Puts the tree's cells in state 0 of an empty map.
pub fn fill(map: &mut TileMap, tree: &Tree) -> Result<(), OutOfMemory> {
    for_each_leaf(tree, |id, frame| add_leaf(map, tree.store.leaf(id), frame))
}

fn add_leaf(map: &mut TileMap, leaf: &Leaf, frame: Frame) -> Result<(), OutOfMemory> {
    let ((x, y), (column, row)) = rim::locate(map.grid, frame.left, frame.top);
    let (upper, lower) = leaf.rows.split_at(Leaf::SIDE.min(SIDE - row));
    let width = Leaf::SIDE.min(SIDE - column);
    let western = (1u64 << width) - 1;
    for (rows, y, row) in [(upper, y, row), (lower, y + 1, 0)] {
        let occupied = u64::from(rows.iter().fold(0, |any, row| any | row));
        for (columns, x, skipped, column) in [(western, x, 0, column), (!western, x + 1, width, 0)]
        {
            if occupied & columns != 0 {
                let tile = map.find_or_add((x, y))? as usize;
                for (target, &cells) in
                    map.states[0].as_mut_slice()[tile].rows[row..].iter_mut().zip(rows)
                {
                    *target |= (u64::from(cells) & columns) >> skipped << (HALO + column);
                }
            }
        }
    }
    Ok(())
}

/// One state of a map as a root, not trimmed.
pub fn to_square(map: &TileMap, state: usize, store: &mut Store) -> Result<Square, OutOfMemory> {
    let tiles = (1..map.sites.len() as u32)
        .filter(|&tile| !map.states[state].get(tile as usize).is_empty());
    let mut builder = TreeAssembler { map, state, store, tiles: tiles.collect() };
    let distance = |&tile| {
        let (left, top) = builder.corner(tile);
        left.unsigned_abs().max(top.unsigned_abs())
    };
    let level = (builder.tiles.iter().map(distance).max().unwrap_or(0) + SIDE as u64).ilog2() + 2;
    Ok(Square { id: builder.square(Frame::root(level), 0)?, level })
}

struct TreeAssembler<'a> {
    map: &'a TileMap,
    state: usize,
    store: &'a mut Store,
    /// A stack of lists: for each open square, the tiles that overlap it.
    tiles: Vec<u32>,
}

impl TreeAssembler<'_> {
    fn corner(&self, tile: u32) -> (i64, i64) {
        rim::corner(self.map.grid, self.map.sites[tile as usize].position)
    }

    /// Builds the square whose tiles are listed from `first` on.
    fn square(&mut self, frame: Frame, first: usize) -> Result<Id, OutOfMemory> {
        let end = self.tiles.len();
        if first == end {
            return Ok(Id::EMPTY);
        }
        if frame.level == Leaf::LEVEL {
            let mut leaf = Leaf::EMPTY;
            for &tile in &self.tiles[first..] {
                let (left, top) = self.corner(tile);
                paint(
                    &mut leaf,
                    self.map.states[self.state].get(tile as usize),
                    left - frame.left,
                    top - frame.top,
                );
            }
            return self.store.add_leaf(&leaf);
        }
        let mut quad = [Id::EMPTY; 4];
        for (at, child) in quad.iter_mut().enumerate() {
            for listed in first..end {
                if overlaps_tile(frame.quadrant(at), self.corner(self.tiles[listed])) {
                    self.tiles.push(self.tiles[listed]);
                }
            }
            *child = self.square(frame.quadrant(at), end)?;
            self.tiles.truncate(end);
        }
        self.store.join(quad)
    }
}

/// Adds the cells of a tile whose corner is at `(x, y)` from the leaf's.
fn paint(leaf: &mut Leaf, tile: &Tile, x: i64, y: i64) {
    let rows = leaf.rows[y.max(0) as usize..].iter_mut().zip(&tile.rows[(-y).max(0) as usize..]);
    for (target, cells) in rows {
        *target |= (cells >> HALO << x.max(0) >> (-x).max(0)) as u32;
    }
}
