//! One pass over a batch of squares: the only place where threads run and garbage is collected.
//!
//! Every id that the recursion still needs is on one stack. A pass reads ranges of it and pushes
//! its output. Between passes no helper thread is at work, so the store can grow, or be collected
//! with the stack as its roots.

use std::ops::Range;

use super::squares::{Paces, Worker};
use super::{Interruption, Solver};
use crate::tree::{Id, Keep, MOST_JOINS, Pace, Room, Tree};

/// A range of the stack.
pub type Span = Range<usize>;

/// Squares in a stretch: few enough for their cache lines to stay close, and to share out evenly. Each
/// makes at most ten look-ups, five in each of two layers.
const STRETCH: usize = (MOST_JOINS - 1) / 10;

/// What a pass does for each of its squares.
#[derive(Clone, Copy)]
pub struct PassCost {
    /// Ids pushed.
    pub outputs: usize,
    /// The most that is added to the store.
    pub room: Room,
    /// The fewest squares that are worth a thread of their own.
    pub per_thread: usize,
}

/// A stretch of a pass.
pub struct Stretch<'a> {
    stack: &'a [Id],
    squares: Range<usize>,
    pub output: &'a mut [Id],
}

impl<'a> Stretch<'a> {
    /// This stretch's part of a span that has `each` ids for every square.
    #[inline(always)]
    pub fn input(&self, span: &Span, each: usize) -> &'a [Id] {
        &self.stack[span.start + each * self.squares.start..span.start + each * self.squares.end]
    }
}

impl Solver<'_> {
    /// Runs `work` over `count` squares, and returns the span of its output.
    #[inline(always)]
    pub(super) fn pass(
        &mut self,
        count: usize,
        cost: PassCost,
        work: impl Fn(&mut Worker, Stretch) + Sync,
    ) -> Result<Span, Interruption> {
        let threads = self.engine.pool.threads_for(count, cost.per_thread);
        self.reserve(
            Room { nodes: count * cost.room.nodes, leaves: count * cost.room.leaves },
            threads,
        )?;
        let start = self.stack.len();
        self.stack.resize(start + count * cost.outputs, Id::EMPTY);
        let (stack, mut unassigned) = self.stack.split_at_mut(start);
        let stack = &*stack;
        let size = if threads == 1 { STRETCH } else { (count / (2 * threads)).min(STRETCH) };
        let stretches = (0..count).step_by(size).map(|first| {
            let squares = first..count.min(first + size);
            let output =
                unassigned.split_off_mut(..squares.len() * cost.outputs).unwrap_or_default();
            Stretch { stack, squares, output }
        });
        let (store, scratch) = (&mut self.tree.store, &mut self.engine.scratch);
        if threads == 1 {
            let mut worker = Worker { store: store.interner(), scratch: &mut scratch[0] };
            stretches.for_each(|stretch| work(&mut worker, stretch));
        } else {
            let workers = store.interners(threads).zip(scratch);
            self.engine.pool.share(
                workers.map(|(store, scratch)| Worker { store, scratch }),
                stretches,
                work,
            );
        }
        Ok(start..self.stack.len())
    }

    /// Claims squares outside a pass.
    pub(super) fn claim(&mut self, squares: Span, pace: Pace) {
        let (store, scratch) = (self.tree.store.interner(), &mut self.engine.scratch[0]);
        let (mut worker, paces) =
            (Worker { store, scratch }, Paces { solved: None, to_solve: Some(pace) });
        for squares in self.stack[squares].chunks(MOST_JOINS - 1) {
            worker.join_with(&mut [], paces, |joins, _| {
                squares.iter().for_each(|&id| joins.include(id))
            });
        }
    }

    /// Moves the squares that the last pass claimed onto the stack.
    #[inline(always)]
    pub(super) fn push_claimed(&mut self) -> Span {
        let start = self.stack.len();
        for scratch in &mut self.engine.scratch {
            self.stack.append(&mut scratch.claimed);
        }
        start..self.stack.len()
    }

    #[inline(always)]
    fn reserve(&mut self, room: Room, threads: usize) -> Result<(), Interruption> {
        if self.tree.store.reserve(room, threads).is_err() {
            self.collect()?;
            self.tree.store.reserve(room, threads)?;
        }
        Ok(())
    }

    #[cold]
    pub(super) fn collect(&mut self) -> Result<(), Interruption> {
        let Tree { store, root } = self.tree;
        let room = store.bytes() + store.budget().spare();
        self.stack.push(root.id);
        store.collect(&mut self.stack, Keep::Results { bytes: room / 3 });
        root.id = self.stack.pop().expect("the root was pushed");
        self.collections += 1;
        // With less than this free, nearly all the time would go into collecting.
        if store.budget().spare() < room / 8 { Err(Interruption::OutOfMemory) } else { Ok(()) }
    }
}
