//! Classes of states that a level of a tree does not tell apart, and tables to find them by shuffles.

use super::links_of;
use crate::kernel::bytes::vector::Bytes;
use crate::rule::DecisionTree;

/// A shuffle takes an index up to this, and gives 0 for a negative one.
pub const LONGEST_TABLE: usize = 128;

/// Sixteen entries to a shuffle, each less the one sixteen before it. A look-up adds all the parts
/// up to the one that holds its index.
pub struct LongTable(Vec<[u8; 16]>);

impl LongTable {
    pub fn new(entries: &[u32]) -> Self {
        let entry = |at: usize| entries.get(at).map_or(0, |&entry| entry as u8);
        let difference = |at: usize| entry(at).wrapping_sub(entry(at.wrapping_sub(16)));
        let part = |first: usize| std::array::from_fn(|at| difference(first + at));
        Self((0..entries.len()).step_by(16).map(part).collect())
    }

    pub fn shuffles(&self) -> usize {
        self.0.len()
    }

    #[inline(always)]
    pub fn look_up<V: Bytes, const ROWS: usize>(&self, mut indices: [V; ROWS]) -> [V; ROWS] {
        let mut found = [V::splat(0); ROWS];
        for part in &self.0 {
            for row in 0..ROWS {
                found[row] = found[row].add(indices[row].look_up(part));
                indices[row] = indices[row].add(V::splat(16u8.wrapping_neg()));
            }
        }
        found
    }
}

/// For the nodes of one level: the class of each state, and a state from each class. `None` if there
/// are too many states for a [`LongTable`].
pub fn classes_at(tree: &DecisionTree, nodes: &[u32]) -> Option<(Vec<u32>, Vec<usize>)> {
    if tree.states > LONGEST_TABLE {
        return None;
    }
    let are_alike = |a: usize, b: usize| {
        nodes.iter().map(|&node| links_of(tree, node)).all(|links| links[a] == links[b])
    };
    let (mut classes, mut states) = (Vec::new(), Vec::new());
    for state in 0..tree.states {
        let known = states.iter().position(|&other| are_alike(state, other));
        classes.push(known.unwrap_or(states.len()) as u32);
        states.extend(known.is_none().then_some(state));
    }
    Some((classes, states))
}
