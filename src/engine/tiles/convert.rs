//! From a tree to tiles and back.

use super::kind::TileKind;
use super::map::TileMap;
use crate::base::OutOfMemory;
use crate::geometry::Area;
use crate::tree::{Id, Leaf, Square, Store, Tree};

/// The coordinates of larger roots do not fit a word.
pub const HIGHEST_LEVEL: u32 = 61;

/// A square's level and top-left cell.
#[derive(Clone, Copy)]
struct Frame {
    level: u32,
    left: i64,
    top: i64,
}

impl Frame {
    fn root(level: u32) -> Self {
        let left = -1 << (level - 1);
        Self { level, left, top: left + 1 }
    }

    fn quadrant(self, at: usize) -> Self {
        let level = self.level - 1;
        let (left, top) =
            (self.left + ((at as i64 % 2) << level), self.top + ((at as i64 / 2) << level));
        Self { level, left, top }
    }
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

/// Puts the tree's cells in layer 0 of an empty map.
pub fn fill<K: TileKind>(map: &mut TileMap<K>, kind: &K, tree: &Tree) -> Result<(), OutOfMemory> {
    if let Some(grid) = map.layout.grid.filter(|_| kind.fills_empty_space()) {
        let (first, _) = map.layout.locate(grid.left(), grid.top());
        let (last, _) =
            map.layout.locate(grid.left() + grid.width - 1, grid.top() + grid.height - 1);
        let tiles = (last.0 - first.0 + 1) * (last.1 - first.1 + 1);
        if tiles as usize > map.budget().spare() / map.bytes_per_tile() {
            return Err(OutOfMemory);
        }
        for y in first.1..=last.1 {
            (first.0..=last.0).try_for_each(|x| map.find_or_add((x, y)).map(drop))?;
        }
    }
    add_square(map, kind, &tree.store, tree.root.id, Frame::root(tree.root.level))
}

fn add_square<K: TileKind>(
    map: &mut TileMap<K>,
    kind: &K,
    store: &Store,
    id: Id,
    frame: Frame,
) -> Result<(), OutOfMemory> {
    if !id.is_leaf() {
        let children = store.children(id);
        children.into_iter().for_each(|child| store.prefetch(child));
        let mut occupied = children.into_iter().enumerate().filter(|(_, child)| !child.is_empty());
        return occupied
            .try_for_each(|(at, child)| add_square(map, kind, store, child, frame.quadrant(at)));
    }
    // A tile is larger than a leaf, so a leaf falls on at most four.
    let (leaf, layout) = (store.leaf(id), map.layout);
    let occupied = Area::of_bits(leaf.occupied_columns().into(), leaf.occupied_rows().into());
    let ((x, y), (column, row)) = layout.locate(frame.left, frame.top);
    for (dx, dy) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let offset = (column - dx * layout.side, row - dy * layout.side);
        let part = occupied.moved(offset.0, offset.1).within(layout.whole_tile());
        if !part.is_empty() {
            let tile = map.find_or_add((x + i64::from(dx), y + i64::from(dy)))?;
            kind.add_leaf(map.tile_mut(0, tile as usize).1, store, id, offset, part);
        }
    }
    Ok(())
}

/// One layer of a map as a root, not trimmed.
pub fn to_square<K: TileKind>(
    map: &TileMap<K>,
    kind: &K,
    layer: usize,
    store: &mut Store,
) -> Result<Square, OutOfMemory> {
    let placed = |(tile, area): (usize, Area)| {
        let (x, y) = map.layout.corner(map.sites[tile].position);
        let columns = [area.left, area.right].map(|edge| x + i64::from(edge));
        Placed { tile, columns, rows: [area.top, area.bottom].map(|edge| y + i64::from(edge)) }
    };
    let tiles: Vec<Placed> = map.occupied(kind, layer).map(placed).collect();
    let edges = tiles.iter().flat_map(|tile| [tile.columns, tile.rows]).flatten();
    let level = edges.map(i64::unsigned_abs).fold(Leaf::SIDE as u64, u64::max).ilog2() + 2;
    let listed = (0..tiles.len() as u32).collect();
    let mut assembler = TreeAssembler { map, kind, layer, store, tiles, listed };
    Ok(Square { id: assembler.square(Frame::root(level), 0)?, level })
}

/// A tile, and where its cells lie on the plane: from the first column or row to the one after the last.
struct Placed {
    tile: usize,
    columns: [i64; 2],
    rows: [i64; 2],
}

impl Placed {
    fn overlaps(&self, frame: Frame) -> bool {
        let overlaps =
            |[first, end]: [i64; 2], edge: i64| edge < end && first - edge < 1 << frame.level;
        overlaps(self.columns, frame.left) && overlaps(self.rows, frame.top)
    }
}

struct TreeAssembler<'a, K: TileKind> {
    map: &'a TileMap<K>,
    kind: &'a K,
    layer: usize,
    store: &'a mut Store,
    tiles: Vec<Placed>,
    /// A stack of lists: for each open square, those of `tiles` that overlap it.
    listed: Vec<u32>,
}

impl<K: TileKind> TreeAssembler<'_, K> {
    /// Builds the square whose tiles are listed from `first` on.
    fn square(&mut self, frame: Frame, first: usize) -> Result<Id, OutOfMemory> {
        let (map, end) = (self.map, self.listed.len());
        if first == end {
            return Ok(Id::EMPTY);
        }
        if frame.level == Leaf::LEVEL {
            let tiles = self.listed[first..].iter().map(|&at| {
                let tile = self.tiles[at as usize].tile;
                let (x, y) = map.layout.corner(map.sites[tile].position);
                (map.cells(self.layer, tile), ((frame.left - x) as i32, (frame.top - y) as i32))
            });
            return self.kind.leaf(tiles, self.store);
        }
        let mut quad = [Id::EMPTY; 4];
        for (at, child) in quad.iter_mut().enumerate() {
            for place in first..end {
                if self.tiles[self.listed[place] as usize].overlaps(frame.quadrant(at)) {
                    self.listed.push(self.listed[place]);
                }
            }
            *child = self.square(frame.quadrant(at), end)?;
            self.listed.truncate(end);
        }
        self.store.join(quad)
    }
}
