//! HashLife: every square remembers its future, so nothing is worked out twice.
//!
//! The textbook recursion is one long chain of cache misses. This one takes all the squares that a
//! stage needs at once, so that their misses overlap and threads can share them.

mod base;
mod pass;
mod plan;
mod recursion;
mod squares;
mod stages;
mod streams;
mod variant;

use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use base::{Base, window_of};
pub use streams::Streams;

use crate::base::{OutOfMemory, Pool, Reservation};
use crate::tree::{Id, Leaf, MAX_LEVEL, Square, Store, Tree, descend};
use plan::Plan;
use squares::Scratch;
use variant::{Goal, Plain, Share, Variant};

/// Squares of four leaves are stepped by a [`Base`].
const BASE_LEVEL: u32 = Leaf::LEVEL + 1;
const LARGEST_BATCH: usize = 4096;
/// A batch of one square can add about 1 KB to the store, and many batches are open at once.
const BUDGET_PER_BATCH_SQUARE: usize = 32 << 10;
/// About what the calls for one level take of the thread's stack.
const FRAME_BYTES: usize = 512;
const SQUARES_BETWEEN_POLLS: usize = 256;

/// Why a step was not completed. The pattern is unchanged, and what was learnt is kept.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Interruption {
    Stopped,
    OutOfMemory,
    /// The result would be above [`MAX_LEVEL`].
    TooFarOut,
}

impl From<OutOfMemory> for Interruption {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}

/// How a step is going.
pub struct Status {
    pub done: f32,
    pub bytes: usize,
    pub collections: usize,
}

pub struct Step<'a> {
    /// More than zero.
    pub generations: &'a BigUint,
    /// For rules that alternate; then the step is one generation.
    pub from_odd: bool,
    pub poll: &'a mut dyn FnMut(Status) -> ControlFlow<()>,
}

/// What is learnt stays in the tree's store, so this holds only scratch space.
pub struct HashLife {
    pool: Pool,
    /// One for each thread.
    scratch: Vec<Scratch>,
    /// Squares solved so far.
    solved: usize,
}

/// One step under way.
struct Solver<'a> {
    engine: &'a mut HashLife,
    tree: &'a mut Tree,
    plan: Plan,
    /// Every id that the recursion still needs.
    stack: Vec<Id>,
    stack_bytes: Reservation,
    batch_size: usize,
    collections: usize,
    next_poll: usize,
    poll: &'a mut dyn FnMut(Status) -> ControlFlow<()>,
}

impl HashLife {
    pub fn new(base: &(impl Base + Clone + 'static), pool: Pool) -> Self {
        let scratch = (0..pool.size()).map(|_| Scratch::new(Box::new(base.clone()))).collect();
        Self { pool, scratch, solved: 0 }
    }

    /// Advances the tree as on the unbounded plane.
    pub fn step(&mut self, tree: &mut Tree, step: Step) -> Result<(), Interruption> {
        let mut solver = self.solver(tree, step);
        let level = solver.plan.root_level(solver.tree.root.level);
        let root = solver.building(|tree, _| Ok(tree.store.padded(tree.root, level)?.id))?;
        let at = solver.solve_root(&mut Plain, root, level)?;
        let result = solver
            .building(|tree, stack| tree.store.trim(Square { id: stack[at], level: level - 1 }))?;
        solver.finish(result)
    }

    fn solver<'a, 'b: 'a>(&'a mut self, tree: &'a mut Tree, step: Step<'b>) -> Solver<'a> {
        tree.store.set_pool(self.pool);
        let base_bits = self.scratch[0].base.generation_bits();
        let budget = tree.store.budget();
        Solver {
            batch_size: (budget.limit() / BUDGET_PER_BATCH_SQUARE).clamp(1, LARGEST_BATCH),
            stack_bytes: budget.reservation(),
            plan: Plan::new(step.generations, step.from_odd, base_bits, &mut tree.store),
            next_poll: self.solved + SQUARES_BETWEEN_POLLS,
            engine: self,
            tree,
            stack: Vec::new(),
            collections: 0,
            poll: step.poll,
        }
    }
}

impl Solver<'_> {
    #[inline(always)]
    fn store(&self) -> &Store {
        &self.tree.store
    }

    /// Pushes the result of the whole step for a square, and returns its place on the stack.
    fn solve_root(
        &mut self,
        variant: &mut impl Variant,
        root: Id,
        level: u32,
    ) -> Result<usize, Interruption> {
        let pace = self.plan.partial(level).expect("a step is at least one generation");
        let at = self.stack.len();
        self.stack.push(root);
        self.claim(at..at + 1, pace);
        descend(level, || self.solve_claimed(variant, Goal { level, pace, share: Share::WHOLE }))?;
        self.stack[at] = pace.memo(self.store().node(self.stack[at])).solved();
        Ok(at)
    }

    fn finish(mut self, root: Square) -> Result<(), Interruption> {
        if root.level > MAX_LEVEL {
            return Err(Interruption::TooFarOut);
        }
        self.tree.root = root;
        self.stack.clear();
        Ok(())
    }

    /// Runs `build`, and again after a collection if it runs out of memory.
    fn building<R>(
        &mut self,
        mut build: impl FnMut(&mut Tree, &[Id]) -> Result<R, OutOfMemory>,
    ) -> Result<R, Interruption> {
        build(self.tree, &self.stack).or_else(|OutOfMemory| {
            self.collect()?;
            Ok(build(self.tree, &self.stack)?)
        })
    }

    #[inline(always)]
    fn note_work(&mut self, squares: usize, done: f32) -> Result<(), Interruption> {
        self.engine.solved += squares;
        if self.engine.solved < self.next_poll { Ok(()) } else { self.poll(done) }
    }

    #[cold]
    fn poll(&mut self, done: f32) -> Result<(), Interruption> {
        self.next_poll = self.engine.solved + SQUARES_BETWEEN_POLLS;
        let frames = self.tree.root.level.max(self.plan.step_bits) as usize * FRAME_BYTES;
        self.stack_bytes.record(self.stack.capacity() * size_of::<Id>() + frames);
        if let Some(pages) = self.tree.store.pages_due() {
            self.engine.pool.when_idle(move || pages.prepare());
        }
        let status = Status { done, bytes: self.store().bytes(), collections: self.collections };
        if (self.poll)(status).is_break() { Err(Interruption::Stopped) } else { Ok(()) }
    }
}

impl Drop for Solver<'_> {
    /// A step that is cut short, also by a panic, withdraws its claims.
    fn drop(&mut self) {
        self.push_claimed();
        for node in self.stack.iter().filter(|id| !id.is_leaf()).map(|&id| self.store().node(id)) {
            node.full.release();
            node.partial.release();
        }
    }
}
