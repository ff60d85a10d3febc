//! Whether a decision tree is symmetric: reorder its levels, and see if the same tree comes out.

use ahash::AHashMap;

use super::decision::{DecisionTree, TreeBuilder};

/// Rebuilds a tree so that it asks for its cells in another order, by swapping neighbouring levels.
pub(super) struct Reordering<'a> {
    tree: &'a DecisionTree,
    builder: TreeBuilder,
}

impl<'a> Reordering<'a> {
    const MOST_LINKS: usize = 1 << 22;

    pub fn new(tree: &'a DecisionTree) -> Self {
        Self { tree, builder: TreeBuilder::new(tree.states) }
    }

    /// Whether the tree is the same once each level has been moved to its place. `None` if finding
    /// out takes too much room.
    pub fn leaves_it_unchanged(mut self, mut places: Vec<usize>) -> Option<bool> {
        let first = self.imported(self.tree.root, places.len(), &mut AHashMap::new());
        let mut root = first;
        while let Some(level) = places.windows(2).position(|pair| pair[0] > pair[1]) {
            places.swap(level, level + 1);
            root = self.swapped(root, level, &mut AHashMap::new())?;
        }
        Some(root == first)
    }

    fn imported(&mut self, node: u32, depth: usize, done: &mut AHashMap<(u32, usize), u32>) -> u32 {
        if depth == 0 {
            return node;
        }
        if let Some(&known) = done.get(&(node, depth)) {
            return known;
        }
        let old = &self.tree.links[node as usize..][..self.tree.states];
        let links: Vec<u32> = old.iter().map(|&it| self.imported(it, depth - 1, done)).collect();
        *done.entry((node, depth)).or_insert(self.builder.node(&links))
    }

    /// The subtree in which the level that is `level` below its top changes places with the next.
    fn swapped(
        &mut self,
        node: u32,
        level: usize,
        done: &mut AHashMap<(u32, usize), u32>,
    ) -> Option<u32> {
        if let Some(&known) = done.get(&(node, level)) {
            return Some(known);
        }
        if self.builder.link_count() > Self::MOST_LINKS {
            return None;
        }
        let children = self.builder.links_of(node).to_vec();
        let link = |state: usize| {
            if level > 0 {
                return self.swapped(children[state], level - 1, done);
            }
            let column = children.iter().map(|&child| self.builder.links_of(child)[state]);
            let column: Vec<u32> = column.collect();
            Some(self.builder.node(&column))
        };
        let links: Vec<u32> = (0..children.len()).map(link).collect::<Option<_>>()?;
        Some(*done.entry((node, level)).or_insert(self.builder.node(&links)))
    }
}
