//! The geometry of the recursion, for many squares of one level at a time.
//!
//! Each function first asks for all that it will read and then interns all that it has made, so
//! that the cache misses of different squares overlap.
//!
//! ```text
//! a square     its nine parts     their results      four regrouped     its result
//! 4 x 4        2 x 2 each         3 x 3 in all       2 x 2 each         2 x 2
//! ```

use super::Base;
use crate::tree::{Id, Interner, Leaf, Quad};

/// What one thread keeps from job to job.
#[repr(align(128))]
pub struct Scratch {
    pub base: Box<dyn Base>,
    /// Squares that this thread has claimed in the current pass.
    pub claimed: Vec<Id>,
    spare_ids: Vec<Vec<Id>>,
    pub quads: Vec<Quad>,
    leaves: Vec<Leaf>,
}

impl Scratch {
    pub fn new(base: Box<dyn Base>) -> Self {
        Self {
            base,
            claimed: Vec::new(),
            spare_ids: Vec::new(),
            quads: Vec::new(),
            leaves: Vec::new(),
        }
    }
}

pub struct Worker<'a> {
    pub store: Interner<'a>,
    pub scratch: &'a mut Scratch,
}

/// The four 2 x 2 blocks of a 3 x 3 block.
#[inline(always)]
fn blocks(nine: &[Id; 9]) -> [Quad; 4] {
    let block = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
    [block(0), block(1), block(3), block(4)]
}

impl<'a> Worker<'a> {
    /// Lends out a list of `len` ids, with any values.
    #[inline(always)]
    pub fn with_ids<R>(&mut self, len: usize, work: impl FnOnce(&mut Self, &mut [Id]) -> R) -> R {
        let mut ids = self.scratch.spare_ids.pop().unwrap_or_default();
        if ids.len() < len {
            ids.resize(len, Id::EMPTY);
        }
        let result = work(self, &mut ids[..len]);
        self.scratch.spare_ids.push(ids);
        result
    }

    /// The nine overlapping half-size parts of each square, in reading order.
    pub fn split(&mut self, squares: &[Id], parts: &mut [Id]) {
        for &square in squares {
            self.store
                .node(square)
                .children
                .into_iter()
                .for_each(|id| self.store.prefetch_node(id));
        }
        self.scratch.quads.clear();
        for &square in squares {
            let children = |id| self.store.node(id).children;
            let [nw, ne, sw, se] = children(square);
            let (nw, ne, sw, se) = (children(nw), children(ne), children(sw), children(se));
            self.scratch.quads.extend_from_slice(&[
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        self.with_ids(5 * squares.len(), |worker, between| {
            worker.store.join_all(&worker.scratch.quads, between);
            let each = squares.iter().zip(between.as_chunks().0).zip(parts.as_chunks_mut().0);
            for ((&square, &[north, west, middle, east, south]), parts) in each {
                let [nw, ne, sw, se] = worker.store.node(square).children;
                *parts = [nw, north, ne, west, middle, east, sw, south, se];
            }
        });
    }

    /// The four squares that each 3 x 3 block makes.
    pub fn regroup(&mut self, nines: &[Id], fours: &mut [Id]) {
        self.scratch.quads.clear();
        for nine in nines.as_chunks().0 {
            self.scratch.quads.extend_from_slice(&blocks(nine));
        }
        self.store.join_all(&self.scratch.quads, fours);
    }

    /// The centres of the squares that [`Self::regroup`] would make.
    pub fn recentre(&mut self, nines: &[Id], fours: &mut [Id]) {
        nines.iter().for_each(|&id| self.store.prefetch_node(id));
        self.scratch.quads.clear();
        let children = |id| self.store.node(id).children;
        for nine in nines.as_chunks().0 {
            for [nw, ne, sw, se] in blocks(nine) {
                self.scratch.quads.push([
                    children(nw)[3],
                    children(ne)[2],
                    children(sw)[1],
                    children(se)[0],
                ]);
            }
        }
        self.store.join_all(&self.scratch.quads, fours);
    }

    /// [`Self::recentre`] for blocks of leaves.
    pub fn recentre_leaves(&mut self, nines: &[Id], fours: &mut [Id]) {
        nines.iter().for_each(|&id| self.store.prefetch_leaf(id));
        let blocks: Vec<Quad> = nines.as_chunks().0.iter().flat_map(blocks).collect();
        self.make_leaves(fours, |store, base, leaves| base.centres(store, &blocks, leaves));
    }

    /// The square that each four make.
    pub fn join(&mut self, fours: &[Id], squares: &mut [Id]) {
        self.store.join_all(fours.as_chunks().0, squares);
    }

    /// Interns the leaves that `make` lists.
    #[inline(always)]
    pub fn make_leaves(
        &mut self,
        ids: &mut [Id],
        make: impl FnOnce(&Interner<'a>, &mut dyn Base, &mut Vec<Leaf>),
    ) {
        let Scratch { base, leaves, .. } = self.scratch;
        leaves.clear();
        make(&self.store, &mut **base, leaves);
        base.instructions().vectorised(
            #[inline(always)]
            || self.store.add_leaves(leaves, ids),
        );
    }
}
