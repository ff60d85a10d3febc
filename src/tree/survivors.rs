//! The squares that a collection or a copy keeps, and their ids once they lie together.

use super::{Id, Node, Store};

/// A set of places that can number its members in order.
pub struct Marks {
    words: Vec<u64>,
    /// Members before each word; filled by `number`.
    before: Vec<u32>,
    pub count: usize,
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

    pub fn members_after_zero(&self) -> impl Iterator<Item = u32> {
        let members =
            |(&word, first): (&u64, u32)| crate::base::bits::ones(word).map(move |bit| first + bit);
        self.words.iter().zip((0..).step_by(64)).flat_map(members).skip(1)
    }
}

pub struct Survivors {
    pub nodes: Marks,
    pub leaves: Marks,
    /// Marked nodes whose children are not marked yet.
    unvisited: Vec<Id>,
}

impl Survivors {
    pub fn none_of(store: &Store) -> Self {
        let (nodes, leaves) = (Marks::new(store.nodes.len()), Marks::new(store.leaves.len()));
        Self { nodes, leaves, unvisited: Vec::new() }
    }

    /// Ends the marking, and gives each survivor its new id.
    pub fn number(&mut self) {
        self.nodes.number();
        self.leaves.number();
    }

    pub fn bytes(&self, store: &Store) -> usize {
        self.nodes.count * size_of::<Node>() + self.leaves.count * store.leaves.entry_bytes()
    }

    pub fn mark(&mut self, id: Id) {
        if id.is_leaf() {
            self.leaves.insert(id.place());
        } else if self.nodes.insert(id.place()) {
            self.unvisited.push(id);
        }
    }

    /// Marks all descendants, a few dozen nodes at a time so that their cache misses overlap.
    pub fn close(&mut self, store: &Store) {
        let mut group = Vec::new();
        while !self.unvisited.is_empty() {
            group.extend(self.unvisited.drain(self.unvisited.len().saturating_sub(32)..));
            group.iter().for_each(|&id| store.prefetch(id));
            for id in group.drain(..) {
                store.children(id).into_iter().for_each(|child| self.mark(child));
            }
        }
    }

    fn marks_for(&self, id: Id) -> &Marks {
        if id.is_leaf() { &self.leaves } else { &self.nodes }
    }

    pub fn new_id(&self, id: Id) -> Id {
        id.moved_to(self.marks_for(id).rank(id.place()))
    }

    pub fn new_id_if_kept(&self, id: Id) -> Option<Id> {
        self.marks_for(id).contains(id.place()).then(|| self.new_id(id))
    }
}
