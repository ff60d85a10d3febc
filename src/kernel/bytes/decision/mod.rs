//! Rules that are a decision tree: rule files, and von Neumann's rules.

mod classes;
mod inert;
mod shuffled;
mod walked;

pub use shuffled::Shuffled;
pub use walked::{Waiting, Walked};

use crate::rule::DecisionTree;

fn links_of(tree: &DecisionTree, node: u32) -> &[u32] {
    &tree.links[node as usize..][..tree.states]
}

/// Where each of the states leads from each of the nodes.
fn follow(tree: &DecisionTree, nodes: &[u32], states: &[usize]) -> Vec<u32> {
    let mut reached = Vec::with_capacity(nodes.len() * states.len());
    for links in nodes.iter().map(|&node| links_of(tree, node)) {
        reached.extend(states.iter().map(|&state| links[state]));
    }
    reached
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
