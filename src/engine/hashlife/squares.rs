//! The geometry of the recursion, for many squares of one level at a time.
//!
//! ```text
//! a square     its nine parts     their results      four regrouped     its result
//! 4 x 4        2 x 2 each         3 x 3 in all       2 x 2 each         2 x 2
//! ```

use super::Base;
use crate::kernel::InstructionSet;
use crate::tree::{Id, Interner, JoinScratch, Joins, Leaf, Node, Pace, Quad};

/// What one thread keeps from stretch to stretch.
#[repr(align(128))]
pub struct Scratch {
    pub base: Box<dyn Base>,
    instructions: InstructionSet,
    /// Squares that this thread has claimed in the current pass.
    pub claimed: Vec<Id>,
    /// Made by the first step, since many universes never take one.
    joins: Option<Box<JoinScratch>>,
    spare_ids: Vec<Vec<Id>>,
    leaves: Vec<Leaf>,
}

impl Scratch {
    pub fn new(base: Box<dyn Base>) -> Self {
        Self {
            instructions: base.instructions(),
            base,
            claimed: Vec::new(),
            joins: None,
            spare_ids: Vec::new(),
            leaves: Vec::new(),
        }
    }
}

pub struct Worker<'a> {
    pub store: Interner<'a>,
    pub scratch: &'a mut Scratch,
}

/// The ends of a function of squares.
#[derive(Clone, Copy, Default)]
pub struct Paces {
    /// Each input stands for its result at this pace.
    pub solved: Option<Pace>,
    /// Outputs that have no result at this pace are claimed.
    pub to_solve: Option<Pace>,
}

impl Paces {
    #[inline(always)]
    pub fn inputs<'a, const N: usize>(
        self,
        mut ids: [Id; N],
        node: impl Fn(Id) -> &'a Node,
    ) -> [Id; N] {
        if let Some(pace) = self.solved {
            for id in &mut ids {
                *id = pace.memo(node(*id)).solved();
            }
        }
        ids
    }
}

/// The four 2 x 2 blocks of a 3 x 3 block.
#[inline(always)]
fn blocks([nw, n, ne, w, c, e, sw, s, se]: [Id; 9]) -> [Quad; 4] {
    [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]
}

#[inline(never)]
fn finish(joins: Joins, output: &mut [Id], claimed: &mut Vec<Id>, instructions: InstructionSet) {
    instructions.vectorised(
        #[inline(always)]
        || joins.finish(output, claimed),
    );
}

impl<'a> Worker<'a> {
    /// Sets the output to the squares of the quads that `ask` asks for.
    #[inline(always)]
    pub fn join_with(
        &mut self,
        output: &mut [Id],
        paces: Paces,
        ask: impl FnOnce(&mut Joins<'a, '_>, &mut [Id]),
    ) {
        let Scratch { joins, claimed, instructions, .. } = self.scratch;
        let mut joins =
            self.store.joins(joins.get_or_insert_with(JoinScratch::new), paces.to_solve);
        ask(&mut joins, output);
        finish(joins, output, claimed, *instructions);
    }

    /// The nine overlapping half-size parts of each square, in reading order.
    #[inline(always)]
    pub fn split(&mut self, squares: &[Id], parts: &mut [Id], paces: Paces) {
        const NONE: Id = Id::EMPTY;
        for &square in squares {
            self.store
                .node(square)
                .children
                .into_iter()
                .for_each(|id| self.store.prefetch_node(id));
        }
        self.join_with(
            parts,
            paces,
            #[inline(always)]
            |joins, parts| {
                for (at, (&square, parts)) in
                    squares.iter().zip(parts.as_chunks_mut().0).enumerate()
                {
                    let [a, b, c, d] = joins.node(square).children;
                    *parts = [a, NONE, b, NONE, NONE, NONE, c, NONE, d];
                    let children = |id| &joins.node(id).children;
                    let (nw, ne, sw, se) = (children(a), children(b), children(c), children(d));
                    joins.ask([nw[1], ne[0], nw[3], ne[2]], 9 * at + 1);
                    joins.ask([nw[2], nw[3], sw[0], sw[1]], 9 * at + 3);
                    joins.ask([nw[3], ne[2], sw[1], se[0]], 9 * at + 4);
                    joins.ask([ne[2], ne[3], se[0], se[1]], 9 * at + 5);
                    joins.ask([sw[1], se[0], sw[3], se[2]], 9 * at + 7);
                    for corner in [a, b, c, d] {
                        joins.include(corner);
                    }
                }
            },
        );
    }

    /// The four squares that each 3 x 3 block makes.
    #[inline(always)]
    pub fn regroup(&mut self, nines: &[Id], fours: &mut [Id], paces: Paces) {
        self.join_blocks(
            nines,
            fours,
            paces,
            #[inline(always)]
            |_, block| block,
        );
    }

    /// The centres of the squares that [`Self::regroup`] would make.
    #[inline(always)]
    pub fn recentre(&mut self, nines: &[Id], fours: &mut [Id], paces: Paces) {
        self.join_blocks(
            nines,
            fours,
            paces,
            #[inline(always)]
            |joins, [nw, ne, sw, se]| {
                let child = |id, at: usize| joins.node(id).children[at];
                [child(nw, 3), child(ne, 2), child(sw, 1), child(se, 0)]
            },
        );
    }

    #[inline(always)]
    fn join_blocks(
        &mut self,
        nines: &[Id],
        fours: &mut [Id],
        paces: Paces,
        quad_of: impl Fn(&Joins, Quad) -> Quad,
    ) {
        self.join_with(
            fours,
            paces,
            #[inline(always)]
            |joins, fours| {
                for (at, (&nine, four)) in
                    nines.as_chunks().0.iter().zip(fours.as_chunks_mut().0).enumerate()
                {
                    *four = [Id::EMPTY; 4];
                    let blocks = blocks(paces.inputs(nine, |id| joins.node(id)));
                    for (quadrant, &block) in blocks.iter().enumerate() {
                        joins.ask(quad_of(joins, block), 4 * at + quadrant);
                    }
                }
            },
        );
    }

    /// [`Self::recentre`] for blocks of leaves.
    pub fn recentre_leaves(&mut self, nines: &[Id], fours: &mut [Id], paces: Paces) {
        let nines =
            nines.as_chunks().0.iter().map(|&nine| paces.inputs(nine, |id| self.store.node(id)));
        let blocks: Vec<Quad> = nines.flat_map(blocks).collect();
        blocks.as_flattened().iter().for_each(|&id| self.store.prefetch_leaf(id));
        self.make_leaves(fours, |store, base, leaves| base.centres(store, &blocks, leaves));
    }

    /// The square that each four make.
    #[inline(always)]
    pub fn join(&mut self, fours: &[Id], squares: &mut [Id], paces: Paces) {
        self.join_with(
            squares,
            paces,
            #[inline(always)]
            |joins, squares| {
                for (at, (&four, square)) in fours.as_chunks().0.iter().zip(squares).enumerate() {
                    *square = Id::EMPTY;
                    joins.ask(paces.inputs(four, |id| joins.node(id)), at);
                }
            },
        );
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

    #[inline(always)]
    pub fn record(&self, squares: &[Id], pace: Pace, results: &[Id]) {
        for (&square, &result) in squares.iter().zip(results) {
            pace.memo(self.store.node(square)).set(result);
        }
    }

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
}
