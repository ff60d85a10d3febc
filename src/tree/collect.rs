//! Garbage collection: mark what must stay, add the results most worth keeping, and slide the
//! survivors together. Ids change, so the caller passes in every id that it holds.

use super::survivors::{Marks, Survivors};
use super::{Id, Node, Store};

const NODES_PER_JOB: usize = 8192;

/// What a collection keeps beside the squares that it is given.
#[derive(Clone, Copy)]
pub enum Keep {
    /// Nothing that can be worked out again.
    Cells,
    /// The results of the given squares, and others until the survivors fill this many bytes.
    Results { bytes: usize },
}

impl Survivors {
    fn mark_with_results(&mut self, store: &Store, id: Id) {
        self.mark(id);
        if !id.is_leaf() {
            let node = store.node(id);
            node.full.get().into_iter().chain(node.partial.get()).for_each(|id| self.mark(id));
        }
    }

    /// Adds solved nodes that `is_wanted` accepts, newest first, until `bytes` are filled.
    fn add_results(&mut self, store: &Store, bytes: usize, is_wanted: impl Fn(&Node) -> bool) {
        for place in (1..store.nodes.len() as u32).rev() {
            if place % 32 == 0 {
                self.close(store);
                if self.bytes(store) >= bytes {
                    return;
                }
            }
            if is_wanted(store.node(Id::of_node(place))) {
                self.mark_with_results(store, Id::of_node(place));
            }
        }
        self.close(store);
    }

    fn relocate(&self, node: &mut Node) {
        node.children = node.children.map(|child| self.new_id(child));
        node.forget_reuse();
        for memo in [&node.full, &node.partial] {
            if let Some(result) = memo.get() {
                self.new_id_if_kept(result).map_or_else(|| memo.forget(), |id| memo.set(id));
            }
        }
    }
}

impl Store {
    /// Frees what `roots` and `keep` do not call for, and rewrites `roots` with their new ids.
    /// Every other id from this store becomes meaningless.
    pub fn collect(&mut self, roots: &mut [Id], keep: Keep) {
        let mut survivors = Survivors::none_of(self);
        for &root in roots.iter() {
            match keep {
                Keep::Cells => survivors.mark(root),
                Keep::Results { .. } => survivors.mark_with_results(self, root),
            }
        }
        survivors.close(self);
        if let Keep::Results { bytes } = keep {
            for &landmark in self.landmarks.iter().rev() {
                if survivors.bytes(self) < bytes / 4 {
                    survivors.mark(landmark);
                    survivors.close(self);
                }
            }
            // A result that has been of use is likelier to be so again than one that has not.
            survivors.add_results(self, bytes, Node::is_reused);
        }
        survivors.number();

        let capacity = |marks: &Marks| match keep {
            Keep::Cells => marks.count + marks.count / 4,
            Keep::Results { .. } => usize::MAX,
        };
        let Survivors { nodes, leaves, .. } = &survivors;
        let (budget, pool) = (self.budget().clone(), self.pool);
        self.nodes.compact(nodes.members_after_zero(), capacity(nodes), &budget);
        self.leaves.compact(leaves.members_after_zero(), capacity(leaves), &budget);
        let jobs = self.nodes.entries_mut().chunks_mut(NODES_PER_JOB);
        pool.share(0..pool.threads_for(jobs.len(), 2), jobs, |_, nodes| {
            nodes.iter_mut().for_each(|node| survivors.relocate(node));
        });
        self.nodes.fill_index(pool);
        self.leaves.fill_index(pool);
        self.release_unused();
        for root in roots {
            *root = survivors.new_id(*root);
        }
        for landmark in &mut self.landmarks {
            *landmark = survivors.new_id_if_kept(*landmark).unwrap_or(Id::EMPTY);
        }
        self.epoch += 1;
    }
}
