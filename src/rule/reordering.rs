//! Whether two decision trees decide alike: bring their levels into one order, and see if the same
//! tree comes out.

use ahash::AHashMap;

use super::decision::{DecisionTree, Offset, TreeBuilder};
use crate::geometry::Turn;

const MOST_LINKS: usize = 1 << 22;

impl DecisionTree {
    /// Whether a turned neighbourhood always has the same fate. A tree that is too large to tell
    /// quickly is taken not to be symmetric.
    pub(super) fn is_symmetric(&self, turn: impl Into<Turn>) -> bool {
        let turn = turn.into();
        let turned = self.cells.iter().map(|&(x, y)| turn.apply((i64::from(x), i64::from(y))));
        decide_alike(self, self, &turned.map(|(x, y)| (x as i32, y as i32)).collect::<Vec<_>>())
    }
}

impl PartialEq for DecisionTree {
    /// A table and a tree for one rule are equal, though they ask for the cells in different orders.
    fn eq(&self, other: &Self) -> bool {
        (self.states, self.root, &self.cells, &self.links)
            == (other.states, other.root, &other.cells, &other.links)
            || decide_alike(self, other, &other.cells)
    }
}

impl Eq for DecisionTree {}

/// Whether `tree` gives the same states as `other` would if it asked for `other_cells`. The answer
/// is no if they ask for different cells, or if finding out would take too much room.
fn decide_alike(tree: &DecisionTree, other: &DecisionTree, other_cells: &[Offset]) -> bool {
    let place_of = |cell| tree.cells.iter().position(|known| known == cell);
    let Some(mut places) = other_cells.iter().map(place_of).collect::<Option<Vec<_>>>() else {
        return false;
    };
    if (tree.states, tree.cells.len()) != (other.states, places.len()) {
        return false;
    }
    let mut forest = Forest { builder: TreeBuilder::new(tree.states) };
    let [wanted, mut root] =
        [tree, other].map(|it| forest.imported(it, it.root, places.len(), &mut AHashMap::new()));
    while let Some(level) = places.windows(2).position(|pair| pair[0] > pair[1]) {
        places.swap(level, level + 1);
        match forest.swapped(root, level, &mut AHashMap::new()) {
            Some(swapped) => root = swapped,
            None => return false,
        }
    }
    root == wanted
}

/// Trees that share their nodes, so that equal ones have the same root.
struct Forest {
    builder: TreeBuilder,
}

/// The result for each node, by its level.
type Done = AHashMap<(u32, usize), u32>;

impl Forest {
    fn imported(&mut self, tree: &DecisionTree, node: u32, depth: usize, done: &mut Done) -> u32 {
        if depth == 0 {
            return node;
        }
        if let Some(&known) = done.get(&(node, depth)) {
            return known;
        }
        let old = &tree.links[node as usize..][..tree.states];
        let links: Vec<u32> =
            old.iter().map(|&it| self.imported(tree, it, depth - 1, done)).collect();
        *done.entry((node, depth)).or_insert(self.builder.node(&links))
    }

    /// The subtree in which the level that is `level` below its top changes places with the next.
    fn swapped(&mut self, node: u32, level: usize, done: &mut Done) -> Option<u32> {
        if let Some(&known) = done.get(&(node, level)) {
            return Some(known);
        }
        if self.builder.link_count() > MOST_LINKS {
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
