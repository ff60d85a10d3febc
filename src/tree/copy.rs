//! A tree's cells in a store of their own.

use std::sync::atomic::Ordering::Relaxed;

use super::stack::descend;
use super::survivors::Survivors;
use super::table::Entry;
use super::{Id, Node, Room, Square, Store, Tree};
use crate::base::OutOfMemory;

/// Marking costs a bit for each square of the store, garbage included. So a pattern is walked
/// instead if it has fewer cells than this, or than there are words of marks.
const LEAST_CELLS_TO_MARK: usize = 4096;

impl Tree {
    /// An empty tree for the same states, with a budget of its own of the same size.
    pub fn empty_like(&self) -> Result<Self, OutOfMemory> {
        let store = Store::with_planes(self.store.budget().sibling(), self.store.planes())?;
        Ok(Self { store, root: Square::EMPTY })
    }

    /// It has none of the results.
    pub fn try_clone(&self) -> Result<Self, OutOfMemory> {
        let (Self { store, root }, mut copy) = (self, self.empty_like()?);
        let cells = descend(root.level, || store.capped_population(root.id)) as usize;
        copy.root = if cells < LEAST_CELLS_TO_MARK.max(store.size().nodes / 64) {
            copy.store.import(store, *root)?
        } else {
            Square { id: copy.store.fill_from(store, root.id)?, ..*root }
        };
        Ok(copy)
    }
}

impl Store {
    /// Like [`Self::import`], into a new store. The squares are known to differ, so none is looked up.
    fn fill_from(&mut self, source: &Store, root: Id) -> Result<Id, OutOfMemory> {
        let mut kept = Survivors::none_of(source);
        kept.mark(root);
        kept.close(source);
        kept.number();
        self.reserve(Room { nodes: kept.nodes.count, leaves: kept.leaves.count }, 1)?;

        let leaves = self.leaves.first_entries(kept.leaves.count - 1);
        for (copy, place) in
            leaves.chunks_exact_mut(source.planes()).zip(kept.leaves.members_after_zero())
        {
            copy.copy_from_slice(source.leaves.get(place));
        }
        let nodes = self.nodes.first_entries(kept.nodes.count - 1);
        for (copy, place) in nodes.iter_mut().zip(kept.nodes.members_after_zero()) {
            let node = source.node(Id::of_node(place));
            *copy = Node::new(&node.children.map(|child| kept.new_id(child)));
            copy.population = node.population.load(Relaxed).into();
        }
        self.nodes.fill_index(self.pool);
        self.leaves.fill_index(self.pool);
        Ok(kept.new_id(root))
    }
}
