//! A rule as a decision tree: one look-up for each cell of the neighbourhood.

use ahash::AHashMap;

use super::Table;

/// A cell's place from the centre, x to the right and y downward.
pub type Offset = (i32, i32);

/// Equal subtrees are stored once, and every path has one step for each of `cells`.
#[derive(Clone, Debug)]
pub struct DecisionTree {
    pub states: usize,
    /// The 3, 5, 7 or 9 cells that are asked for, in order. All lie in the 3 x 3 block.
    pub cells: Vec<Offset>,
    /// A node is the index of its first link, and has one link for each state. The links that the
    /// last cell chooses are states; all others are nodes.
    pub links: Vec<u32>,
    pub root: u32,
}

impl DecisionTree {
    /// The next state of the centre, given the state at each offset.
    #[inline]
    pub fn next(&self, mut state_at: impl FnMut(Offset) -> u8) -> u8 {
        let follow = |node, &cell| self.links[node as usize + usize::from(state_at(cell))];
        self.cells.iter().fold(self.root, follow) as u8
    }

    /// The transitions of a tree with two states.
    pub(super) fn to_table(&self) -> Table {
        Table::from_fn(|cells| self.next(|(x, y)| (cells >> (4 - 3 * y - x) & 1) as u8) != 0)
    }
}

/// Makes a tree from the leaves up.
pub(super) struct TreeBuilder {
    states: usize,
    links: Vec<u32>,
    hasher: ahash::RandomState,
    /// By the hash of their links. A collision only leaves a node unshared.
    nodes: AHashMap<u64, u32>,
}

impl TreeBuilder {
    pub fn new(states: usize) -> Self {
        let hasher = ahash::RandomState::with_seeds(1, 2, 3, 4);
        Self { states, links: Vec::new(), hasher, nodes: AHashMap::new() }
    }

    pub fn link_count(&self) -> usize {
        self.links.len()
    }

    pub fn links_of(&self, node: u32) -> &[u32] {
        &self.links[node as usize..][..self.states]
    }

    /// The node with these links, one for each state.
    pub fn node(&mut self, links: &[u32]) -> u32 {
        let new = self.links.len() as u32;
        let known = *self.nodes.entry(self.hasher.hash_one(links)).or_insert(new);
        if self.links[known as usize..].starts_with(links) {
            return known;
        }
        self.links.extend_from_slice(links);
        new
    }

    pub fn finish(self, cells: Vec<Offset>, root: u32) -> DecisionTree {
        DecisionTree { states: self.states, cells, links: self.links, root }
    }
}
