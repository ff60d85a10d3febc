//! The geometry of the recursion, for many squares of one level at a time.
//!
//! Each function first asks for all that it will read and then interns all that it has made, so
//! that the cache misses of different squares overlap.
//!
//! ```text
//! a square     its nine parts     their results      four regrouped     its result
//! 4 x 4        2 x 2 each         3 x 3 in all       2 x 2 each         2 x 2
//! ```

use crate::kernel::{Stepper, Window};
use crate::tree::{Id, Interner, Leaf, Quad};

/// What one thread keeps from job to job.
#[derive(Clone)]
#[repr(align(128))]
pub struct Desk {
    pub stepper: Stepper,
    /// Squares that this thread has claimed in the current pass.
    pub claimed: Vec<Id>,
    spare_ids: Vec<Vec<Id>>,
    pub quads: Vec<Quad>,
    leaves: Vec<Leaf>,
}

impl Desk {
    pub fn new(stepper: Stepper) -> Self {
        Self {
            stepper,
            claimed: Vec::new(),
            spare_ids: Vec::new(),
            quads: Vec::new(),
            leaves: Vec::new(),
        }
    }
}

pub struct Worker<'a> {
    pub store: Interner<'a>,
    pub desk: &'a mut Desk,
}

/// The four 2 x 2 blocks of a 3 x 3 block.
#[inline(always)]
fn blocks(nine: &[Id; 9]) -> [Quad; 4] {
    let block = |at: usize| [nine[at], nine[at + 1], nine[at + 3], nine[at + 4]];
    [block(0), block(1), block(3), block(4)]
}

/// A square of the base level as one window.
#[inline(always)]
pub fn window_of([nw, ne, sw, se]: [&Leaf; 4]) -> Window {
    let mut window = Window::EMPTY;
    for y in 0..Leaf::SIDE {
        window.rows[y] = u64::from(nw.rows[y]) | u64::from(ne.rows[y]) << Leaf::SIDE;
        window.rows[y + Leaf::SIDE] = u64::from(sw.rows[y]) | u64::from(se.rows[y]) << Leaf::SIDE;
    }
    window
}

#[inline(always)]
pub fn centre_of(window: &Window) -> Leaf {
    let mut leaf = Leaf::EMPTY;
    for y in 0..Leaf::SIDE {
        leaf.rows[y] = (window.rows[y + Leaf::SIDE / 2] >> (Leaf::SIDE / 2)) as u32;
    }
    leaf
}

impl<'a> Worker<'a> {
    /// Lends out a list of `len` ids, with any values.
    #[inline(always)]
    pub fn with_ids<R>(&mut self, len: usize, work: impl FnOnce(&mut Self, &mut [Id]) -> R) -> R {
        let mut ids = self.desk.spare_ids.pop().unwrap_or_default();
        if ids.len() < len {
            ids.resize(len, Id::EMPTY);
        }
        let result = work(self, &mut ids[..len]);
        self.desk.spare_ids.push(ids);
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
        self.desk.quads.clear();
        for &square in squares {
            let children = |id| self.store.node(id).children;
            let [nw, ne, sw, se] = children(square);
            let (nw, ne, sw, se) = (children(nw), children(ne), children(sw), children(se));
            self.desk.quads.extend_from_slice(&[
                [nw[1], ne[0], nw[3], ne[2]],
                [nw[2], nw[3], sw[0], sw[1]],
                [nw[3], ne[2], sw[1], se[0]],
                [ne[2], ne[3], se[0], se[1]],
                [sw[1], se[0], sw[3], se[2]],
            ]);
        }
        self.with_ids(5 * squares.len(), |worker, between| {
            worker.store.join_all(&worker.desk.quads, between);
            let each = squares.iter().zip(between.as_chunks().0).zip(parts.as_chunks_mut().0);
            for ((&square, &[north, west, middle, east, south]), parts) in each {
                let [nw, ne, sw, se] = worker.store.node(square).children;
                *parts = [nw, north, ne, west, middle, east, sw, south, se];
            }
        });
    }

    /// The four squares that each 3 x 3 block makes.
    pub fn regroup(&mut self, nines: &[Id], fours: &mut [Id]) {
        self.desk.quads.clear();
        for nine in nines.as_chunks().0 {
            self.desk.quads.extend_from_slice(&blocks(nine));
        }
        self.store.join_all(&self.desk.quads, fours);
    }

    /// The centres of the squares that [`Self::regroup`] would make.
    pub fn recentre(&mut self, nines: &[Id], fours: &mut [Id]) {
        nines.iter().for_each(|&id| self.store.prefetch_node(id));
        self.desk.quads.clear();
        let children = |id| self.store.node(id).children;
        for nine in nines.as_chunks().0 {
            for [nw, ne, sw, se] in blocks(nine) {
                self.desk.quads.push([
                    children(nw)[3],
                    children(ne)[2],
                    children(sw)[1],
                    children(se)[0],
                ]);
            }
        }
        self.store.join_all(&self.desk.quads, fours);
    }

    /// [`Self::recentre`] for blocks of leaves.
    pub fn recentre_leaves(&mut self, nines: &[Id], fours: &mut [Id]) {
        nines.iter().for_each(|&id| self.store.prefetch_leaf(id));
        self.make_leaves(
            fours,
            #[inline(always)]
            |store, _, leaves| {
                for block in nines.as_chunks().0.iter().flat_map(blocks) {
                    leaves.push(centre_of(&window_of(store.leaves(block))));
                }
            },
        );
    }

    /// The square that each four make.
    pub fn join(&mut self, fours: &[Id], squares: &mut [Id]) {
        self.store.join_all(fours.as_chunks().0, squares);
    }

    pub fn prefetch_leaves_of(&self, squares: &[Id]) {
        for &square in squares {
            self.store
                .node(square)
                .children
                .into_iter()
                .for_each(|id| self.store.prefetch_leaf(id));
        }
    }

    /// The centre of each square of the base level, some generations on.
    pub fn step_base(
        &mut self,
        squares: &[Id],
        generations: u32,
        from_odd: bool,
        results: &mut [Id],
    ) {
        const AHEAD: usize = 3;
        self.prefetch_leaves_of(&squares[..AHEAD.min(squares.len())]);
        self.make_leaves(
            results,
            #[inline(always)]
            |store, stepper, leaves| {
                for (at, &square) in squares.iter().enumerate() {
                    if let Some(&later) = squares.get(at + AHEAD) {
                        store
                            .node(later)
                            .children
                            .into_iter()
                            .for_each(|id| store.prefetch_leaf(id));
                    }
                    let mut window = window_of(store.leaves(store.node(square).children));
                    stepper.advance(&mut window, generations, from_odd);
                    leaves.push(centre_of(&window));
                }
            },
        );
    }

    /// Interns the leaves that `make` lists, with vector instructions for both.
    #[inline(always)]
    pub fn make_leaves(
        &mut self,
        ids: &mut [Id],
        make: impl FnOnce(&Interner<'a>, &mut Stepper, &mut Vec<Leaf>),
    ) {
        let Desk { stepper, leaves, .. } = self.desk;
        leaves.clear();
        stepper.instructions().vectorised(
            #[inline(always)]
            || {
                make(&self.store, stepper, leaves);
                self.store.add_leaves(leaves, ids);
            },
        );
    }
}
