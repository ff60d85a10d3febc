//! Rules that are a decision tree: rule files, and von Neumann's rules.

mod inert;
mod shuffled;
mod walked;

pub use shuffled::Shuffled;
pub use walked::Walked;

use crate::rule::DecisionTree;

fn links_of(tree: &DecisionTree, node: u32) -> &[u32] {
    &tree.links[node as usize..][..tree.states]
}

/// Replaces nodes by their places in a list of the distinct ones, which is returned.
fn renumber(nodes: &mut [u32], links: usize) -> Vec<u32> {
    let (mut distinct, mut counted) = (Vec::new(), vec![0; links]);
    for node in nodes {
        if counted[*node as usize] == 0 {
            distinct.push(*node);
            counted[*node as usize] = distinct.len() as u32;
        }
        *node = counted[*node as usize] - 1;
    }
    distinct
}
