//! Garbage collection: mark what must stay, add the results most worth keeping, and slide the
//! survivors together. Ids change, so the caller passes in every id that it holds.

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

/// A set of places that can number its members in order.
struct Marks {
    words: Vec<u64>,
    /// Members before each word; filled by `number`.
    before: Vec<u32>,
    count: usize,
}

impl Marks {
    /// Place 0, the empty square, is always a member.
    fn new(places: usize) -> Self {
        let mut words = vec![0; places.div_ceil(64)];
        words[0] = 1;
        Self { words, before: Vec::new(), count: 1 }
    }

    fn contains(&self, place: u32) -> bool {
        self.words[place as usize / 64] >> (place % 64) & 1 != 0
    }

    fn insert(&mut self, place: u32) -> bool {
        let is_new = !self.contains(place);
        self.words[place as usize / 64] |= 1 << (place % 64);
        self.count += usize::from(is_new);
        is_new
    }

    fn number(&mut self) {
        let mut total = 0;
        let running_total = |word: &u64| {
            total += word.count_ones();
            total - word.count_ones()
        };
        self.before = self.words.iter().map(running_total).collect();
    }

    fn rank(&self, place: u32) -> u32 {
        let word = place as usize / 64;
        self.before[word] + (self.words[word] & ((1 << (place % 64)) - 1)).count_ones()
    }

    fn members_after_zero(&self) -> impl Iterator<Item = u32> {
        let members =
            |(&word, first): (&u64, u32)| crate::base::bits::ones(word).map(move |bit| first + bit);
        self.words.iter().zip((0..).step_by(64)).flat_map(members).skip(1)
    }
}

struct Survivors {
    nodes: Marks,
    leaves: Marks,
    /// Marked nodes whose children are not marked yet.
    unvisited: Vec<Id>,
}

impl Survivors {
    fn bytes(&self, store: &Store) -> usize {
        self.nodes.count * size_of::<Node>() + self.leaves.count * store.leaves.entry_bytes()
    }

    fn mark(&mut self, id: Id) {
        if id.is_leaf() {
            self.leaves.insert(id.place());
        } else if self.nodes.insert(id.place()) {
            self.unvisited.push(id);
        }
    }

    fn mark_with_results(&mut self, store: &Store, id: Id) {
        self.mark(id);
        if !id.is_leaf() {
            let node = store.node(id);
            node.full.get().into_iter().chain(node.partial.get()).for_each(|id| self.mark(id));
        }
    }

    /// Marks all descendants, a few dozen nodes at a time so that their cache misses overlap.
    fn close(&mut self, store: &Store) {
        let mut group = Vec::new();
        while !self.unvisited.is_empty() {
            group.extend(self.unvisited.drain(self.unvisited.len().saturating_sub(32)..));
            group.iter().for_each(|&id| store.prefetch(id));
            for id in group.drain(..) {
                store.children(id).into_iter().for_each(|child| self.mark(child));
            }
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

    fn marks_for(&self, id: Id) -> &Marks {
        if id.is_leaf() { &self.leaves } else { &self.nodes }
    }

    fn new_id(&self, id: Id) -> Id {
        id.moved_to(self.marks_for(id).rank(id.place()))
    }

    fn new_id_if_kept(&self, id: Id) -> Option<Id> {
        self.marks_for(id).contains(id.place()).then(|| self.new_id(id))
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
        let mut survivors = Survivors {
            nodes: Marks::new(self.nodes.len()),
            leaves: Marks::new(self.leaves.len()),
            unvisited: Vec::new(),
        };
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
        survivors.nodes.number();
        survivors.leaves.number();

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
