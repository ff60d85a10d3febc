//! From a tree to tiles and back.

use std::collections::BTreeMap;

use super::tile_map::TileMap;
use crate::engine::frame::{Frame, for_each_leaf};
use crate::error::OutOfMemory;
use crate::kernel::bytes::Area;
use crate::tree::{Id, Leaf, Quad, Square, States, Store, Tree};

const LEAF_SIDE: i32 = Leaf::SIDE as i32;

/// Puts the tree's cells in layer 0 of an empty map, all of them marked as changed.
pub fn fill(map: &mut TileMap, tree: &Tree) -> Result<(), OutOfMemory> {
    for_each_leaf(tree, |id, frame| add_leaf(map, &tree.store, id, frame))
}

fn add_leaf(map: &mut TileMap, store: &Store, id: Id, frame: Frame) -> Result<(), OutOfMemory> {
    let (position, (x, y)) = map.layout.locate(frame.left, frame.top);
    let (tile, side) = (map.find_or_add(position)? as usize, map.layout.side as usize);
    let layer = &mut map.layers[0];
    let cells = &mut layer.cells.as_mut_slice()[(tile * side + y as usize) * side + x as usize..];
    for (row, states) in cells.chunks_mut(side).zip(&store.states(id)) {
        row[..Leaf::SIDE].copy_from_slice(states);
    }
    let (leaf, note) = (store.leaf(id), &mut layer.notes[tile]);
    let occupied = Area::of_bits(leaf.occupied_columns().into(), leaf.occupied_rows().into());
    note.occupied = note.occupied.hull(occupied.moved(x, y));
    note.changed = note.occupied;
    Ok(())
}

/// Squares of one level, by their place; that at (0, 0) begins at the middle of the root.
type Squares = BTreeMap<(i64, i64), Quad>;

/// Files a square as a quadrant of one of the next level.
fn file(parents: &mut Squares, (x, y): (i64, i64), id: Id) {
    parents.entry((x >> 1, y >> 1)).or_default()[(2 * (y & 1) + (x & 1)) as usize] = id;
}

/// One layer of a map as a root, not trimmed.
pub fn to_square(map: &TileMap, layer: usize, store: &mut Store) -> Result<Square, OutOfMemory> {
    let (mut squares, side) = (Squares::new(), map.layout.side as usize);
    for (tile, (site, note)) in map.sites.iter().zip(&map.layers[layer].notes).enumerate() {
        let (cells, (left, top)) = (map.cells(layer, tile), map.layout.corner(site.position));
        let leaves = |first: i32, end: i32| (first & -LEAF_SIDE..end).step_by(Leaf::SIDE);
        for y in leaves(note.occupied.top, note.occupied.bottom) {
            for x in leaves(note.occupied.left, note.occupied.right) {
                let mut states: States = Default::default();
                for (states, row) in
                    states.iter_mut().zip(cells[y as usize * side + x as usize..].chunks(side))
                {
                    states.copy_from_slice(&row[..Leaf::SIDE]);
                }
                let place =
                    ((left + i64::from(x)) >> Leaf::LEVEL, (top + i64::from(y)) >> Leaf::LEVEL);
                file(&mut squares, place, store.add_states(&states)?);
            }
        }
    }
    let mut level = Leaf::LEVEL + 1;
    while squares.keys().any(|&(x, y)| !(-1..=0).contains(&x) || !(-1..=0).contains(&y)) {
        for (place, quad) in std::mem::take(&mut squares) {
            file(&mut squares, place, store.join(quad)?);
        }
        level += 1;
    }
    let mut root = Quad::default();
    for ((x, y), quad) in squares {
        root[(2 * y + x + 3) as usize] = store.join(quad)?;
    }
    Ok(Square { id: store.join(root)?, level: level + 1 })
}
