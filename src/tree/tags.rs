//! What the tags of partial results stand for: each is a number of generations.
//!
//! A number is known by its highest bit and the tag of the rest, so that a long one costs no more
//! than a short one.

use super::Store;
use super::node::REUSED;

/// The tags of no generations, from an even generation and from an odd one.
const OF_ZERO: [u16; 2] = [0, 1];

impl Store {
    /// The tags of a number's lowest set bit, its lowest two, and so on. If tags run short, the
    /// partial results are forgotten first.
    pub fn tags_for(&mut self, set_bits: &[u16], from_odd: bool) -> Vec<u16> {
        if self.tags.len() + set_bits.len() + OF_ZERO.len() > usize::from(REUSED) {
            self.tags.clear();
            for node in self.nodes.entries_mut() {
                node.partial.forget();
                node.forget_reuse();
            }
        }
        let mut tag = OF_ZERO[usize::from(from_odd)];
        let extend = |&bit| {
            let unused = (self.tags.len() + OF_ZERO.len()) as u16;
            tag = *self.tags.entry((tag, bit)).or_insert(unused);
            tag
        };
        set_bits.iter().map(extend).collect()
    }
}
