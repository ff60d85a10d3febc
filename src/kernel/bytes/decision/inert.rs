//! The states among which nothing ever changes: empty space, idle wire, the colours under an ant.

use super::follow;
use crate::kernel::bytes::generations::BITS;
use crate::kernel::bytes::step::Row;
use crate::kernel::bytes::vector::{Bytes, LANES};
use crate::rule::DecisionTree;

/// The search for inert states ends after following this many links.
const MOST_LINKS_FOLLOWED: usize = 2_000_000;

/// The states that are not inert.
#[derive(Clone, Copy)]
pub struct Restless {
    by_state: [bool; 256],
    /// By the low nibble of a state below 128, a bit for its high nibble. No other is inert.
    inert_bits: [u8; 16],
}

impl Restless {
    pub fn of(tree: &DecisionTree) -> Self {
        let mut restless = Self { by_state: [true; 256], inert_bits: [0; 16] };
        for state in inert_states(tree) {
            restless.by_state[state] = false;
            restless.inert_bits[state % 16] |= BITS[state / 16];
        }
        restless
    }

    /// A bit for each cell of the row that is restless.
    #[inline(always)]
    pub fn in_row<V: Bytes>(&self, row: &Row) -> u64 {
        let cells = V::load(&row[1..]);
        let inert = cells.look_up(&self.inert_bits).and(cells.high_nibbles().look_up(&BITS));
        let end = |at: usize| u64::from(self.by_state[usize::from(row[at])]) << at;
        end(0) | u64::from(inert.is(0).bits()) << 1 | end(LANES + 1)
    }
}

/// States such that a cell never changes while it and its neighbours are all among them. Low
/// states come first, since rules give them to what is commonest.
fn inert_states(tree: &DecisionTree) -> Vec<usize> {
    let (mut inert, mut followed) = (Vec::new(), 0);
    for state in 0..tree.states.min(128) {
        inert.push(state);
        let mut always_stays = |&centre: &usize| {
            let mut nodes = vec![tree.root];
            for &cell in &tree.cells {
                let states = if cell == (0, 0) { &[centre][..] } else { &inert };
                followed += nodes.len() * states.len();
                if followed > MOST_LINKS_FOLLOWED {
                    return false;
                }
                nodes = follow(tree, &nodes, states);
                nodes.sort_unstable();
                nodes.dedup();
            }
            nodes == [centre as u32]
        };
        if !inert.iter().rev().all(&mut always_stays) {
            inert.pop();
        }
    }
    inert
}
