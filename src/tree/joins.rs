//! Looking up many nodes at once, and claiming those that have no result: HashLife's hot path.
//!
//! A look-up misses the cache twice, in the index and at the node. Each loop here starts the misses
//! that a later one needs. It sorts its items by writing each and then counting it or not, since no
//! processor could predict a branch on them.

use std::slice::from_ref;

use super::index::Probe;
use super::table::{Entry, TableView, Writer};
use super::{Id, Node, Pace, Quad};

/// One [`Joins`] takes fewer quads than this, and fewer squares to claim.
pub const MOST_JOINS: usize = 512;

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Lookup {
    quad: Quad,
    /// Where in the output its square goes.
    position: u32,
    guess: u32,
    probe: Probe,
}

/// One thread's space for lists.
pub struct JoinScratch {
    lookups: [Lookup; MOST_JOINS],
    /// Indices into the look-ups.
    misses: [u16; MOST_JOINS],
    unsettled: [Id; MOST_JOINS],
}

impl JoinScratch {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            lookups: [Lookup::default(); _],
            misses: [0; _],
            unsettled: [Id::EMPTY; _],
        })
    }
}

/// Writes an item after the first `len` of a list, and counts it only if it is wanted.
#[inline(always)]
fn push_if<T>(list: &mut [T; MOST_JOINS], len: &mut usize, is_wanted: bool, item: T) {
    list[*len] = item;
    *len += usize::from(is_wanted);
}

/// Look-ups to be made together. With a pace, the squares that lack a result at it are claimed.
pub struct Joins<'a, 'b> {
    writer: &'b mut Writer<'a, Node>,
    nodes: TableView<'a, Node>,
    pace: Option<Pace>,
    scratch: &'b mut JoinScratch,
    asked: usize,
    unsettled: usize,
}

impl<'a, 'b> Joins<'a, 'b> {
    #[inline(always)]
    pub(super) fn new(
        writer: &'b mut Writer<'a, Node>,
        scratch: &'b mut JoinScratch,
        pace: Option<Pace>,
    ) -> Self {
        Self { nodes: writer.table, writer, pace, scratch, asked: 0, unsettled: 0 }
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &'a Node {
        &self.nodes.get(id.node_place())[0]
    }

    /// Asks for the square of a quad, at a position of the output that holds the empty id so far.
    #[inline(always)]
    pub fn ask(&mut self, quad: Quad, position: usize) {
        let lookup = &mut self.scratch.lookups[self.asked];
        (lookup.quad, lookup.position) = (quad, position as u32);
        self.asked += usize::from(!Node::is_blank(from_ref(&quad)));
    }

    /// Adds a square to those that may have to be claimed. This only reads, so that threads can
    /// share the cache lines of settled squares.
    #[inline(always)]
    pub fn include(&mut self, id: Id) {
        if let Some(pace) = self.pace {
            let is_open = !pace.is_settled(self.node(id)) & (pace == Pace::Full || !id.is_empty());
            push_if(&mut self.scratch.unsettled, &mut self.unsettled, is_open, id);
        }
    }

    /// Writes the squares to the output, and adds each one that it claims to a list, once.
    #[inline(always)]
    pub fn finish(self, output: &mut [Id], claimed: &mut Vec<Id>) {
        // A copy of the loops for each kind of pace keeps that choice out of them.
        match self.pace {
            None => self.finish_at(None, output, claimed),
            Some(Pace::Full) => self.finish_at(Some(Pace::Full), output, claimed),
            Some(Pace::Partial { tag }) => {
                self.finish_at(Some(Pace::Partial { tag }), output, claimed)
            }
        }
    }

    #[inline(always)]
    fn finish_at(self, pace: Option<Pace>, output: &mut [Id], claimed: &mut Vec<Id>) {
        let (nodes, JoinScratch { lookups, misses, unsettled }) = (self.nodes, self.scratch);
        let (lookups, mut missed, mut open) = (&mut lookups[..self.asked], 0, self.unsettled);
        for lookup in lookups.iter_mut() {
            lookup.probe = nodes.index.probe(Node::hash(from_ref(&lookup.quad)));
        }
        for lookup in lookups.iter_mut() {
            lookup.guess = nodes.index.guess(lookup.probe);
            nodes.prefetch(lookup.guess);
        }
        for (at, Lookup { quad, position, guess, .. }) in lookups.iter().enumerate() {
            let node = nodes.get(*guess);
            let is_right = Node::same(Node::key(node), from_ref(quad));
            output[*position as usize] = Id::of_node(*guess);
            push_if(misses, &mut missed, !is_right, at as u16);
            if let Some(pace) = pace {
                push_if(
                    unsettled,
                    &mut open,
                    is_right & !pace.is_settled(&node[0]),
                    Id::of_node(*guess),
                );
            }
        }
        for &at in &misses[..missed] {
            let Lookup { quad, position, probe, .. } = &lookups[usize::from(at)];
            let id = Id::of_node(self.writer.find_or_add(from_ref(quad), *probe));
            output[*position as usize] = id;
            push_if(unsettled, &mut open, pace.is_some(), id);
        }
        if let Some(pace) = pace {
            let mut count = 0;
            for at in 0..open {
                let id = unsettled[at];
                push_if(unsettled, &mut count, pace.claim(&nodes.get(id.node_place())[0]), id);
            }
            claimed.extend_from_slice(&unsettled[..count]);
        }
    }
}
