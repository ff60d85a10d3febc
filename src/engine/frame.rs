//! Where the squares of a tree lie, in machine integers, for turning it into tiles and back.

use crate::error::OutOfMemory;
use crate::tree::{Id, Store, Tree};

/// A square's level and top-left cell.
#[derive(Clone, Copy)]
pub struct Frame {
    pub level: u32,
    pub left: i64,
    pub top: i64,
}

impl Frame {
    pub fn root(level: u32) -> Self {
        let left = -1 << (level - 1);
        Self { level, left, top: left + 1 }
    }

    pub fn quadrant(self, at: usize) -> Self {
        let level = self.level - 1;
        Self {
            level,
            left: self.left + ((at as i64 % 2) << level),
            top: self.top + ((at as i64 / 2) << level),
        }
    }
}

/// Visits the leaves with live cells, each time they occur.
pub fn for_each_leaf(
    tree: &Tree,
    mut visit: impl FnMut(Id, Frame) -> Result<(), OutOfMemory>,
) -> Result<(), OutOfMemory> {
    descend(&tree.store, tree.root.id, Frame::root(tree.root.level), &mut visit)
}

fn descend(
    store: &Store,
    id: Id,
    frame: Frame,
    visit: &mut impl FnMut(Id, Frame) -> Result<(), OutOfMemory>,
) -> Result<(), OutOfMemory> {
    if id.is_leaf() {
        return visit(id, frame);
    }
    let children = store.children(id);
    children.into_iter().for_each(|child| store.prefetch(child));
    let mut occupied = children.into_iter().enumerate().filter(|(_, child)| !child.is_empty());
    occupied.try_for_each(|(at, child)| descend(store, child, frame.quadrant(at), visit))
}
