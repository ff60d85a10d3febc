//! HashLife: every square remembers its future, so nothing is worked out twice.
//!
//! The textbook recursion is one long chain of cache misses. This one takes all the squares that a
//! stage needs at once, so that their misses overlap and threads can share them.

mod lanes;
mod layers;
mod motion;
mod pass;
mod plan;
mod recursion;
mod squares;
mod traffic;

use std::ops::ControlFlow;

use num_bigint::BigUint;

pub use layers::Layers;

use super::pool::Pool;
use crate::error::OutOfMemory;
use crate::kernel::Stepper;
use crate::tree::{Id, Leaf, MAX_LEVEL, Square, Store, Tree};
use lanes::Lanes;
use plan::Plan;
use recursion::{Goal, Share};
use squares::Desk;
use traffic::Traffic;

/// Squares of four leaves are stepped by the kernel.
const BASE_LEVEL: u32 = Leaf::LEVEL + 1;
const LARGEST_BATCH: usize = 4096;
/// A batch of one square can add about 1 KB to the store, and many batches are open at once.
const BUDGET_PER_BATCH_SQUARE: usize = 32 << 10;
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
    /// For rules that alternate; then the step is one generation, in one layer.
    pub from_odd: bool,
    pub layers: Layers,
}

pub struct HashLife {
    desks: Vec<Desk>,
    plan: Plan,
    lanes: Lanes,
    stack: Vec<Id>,
    division: Option<Division>,
    traffic: Traffic,
}

/// The layers that a root was left in.
#[derive(Clone, Copy)]
struct Division {
    root: Square,
    layers: [Square; 2],
    epoch: u64,
}

/// One step under way.
struct Solver<'a> {
    store: &'a mut Store,
    pool: &'a mut Pool,
    desks: &'a mut [Desk],
    plan: &'a Plan,
    lanes: &'a mut Lanes,
    stack: &'a mut Vec<Id>,
    traffic: &'a mut Traffic,
    /// For the store and the lists here together.
    budget: usize,
    batch_size: usize,
    collections: usize,
    squares_since_poll: usize,
    poll: &'a mut dyn FnMut(Status) -> ControlFlow<()>,
}

impl HashLife {
    pub fn new(stepper: &Stepper, threads: usize) -> Self {
        Self {
            desks: vec![Desk::new(stepper.clone()); threads],
            plan: Plan::default(),
            lanes: Lanes::default(),
            stack: Vec::new(),
            division: None,
            traffic: Traffic::default(),
        }
    }

    /// Advances the tree as on the unbounded plane.
    pub fn step(
        &mut self,
        tree: &mut Tree,
        pool: &mut Pool,
        step: Step,
        poll: &mut dyn FnMut(Status) -> ControlFlow<()>,
    ) -> Result<(), Interruption> {
        tree.store.set_threads(pool.size());
        self.plan.set(step.generations, step.from_odd, &mut tree.store);
        let division = self
            .division
            .filter(|known| known.root == tree.root && known.epoch == tree.store.epoch());
        let mut layers = match (step.layers, division) {
            (Layers::Two, Some(division)) => division.layers,
            _ => [Square::EMPTY, tree.root],
        };
        self.stack.clear();
        self.stack.extend([layers[0].id, layers[1].id, tree.root.id]);
        let budget = tree.store.budget();
        let mut solver = Solver {
            budget,
            batch_size: (budget / BUDGET_PER_BATCH_SQUARE).clamp(1, LARGEST_BATCH),
            store: &mut tree.store,
            pool,
            desks: &mut self.desks,
            plan: &self.plan,
            lanes: &mut self.lanes,
            stack: &mut self.stack,
            traffic: &mut self.traffic,
            collections: 0,
            squares_since_poll: 0,
            poll,
        };
        // Cells start within the central quarter and move no faster than light, so they end
        // within the central half, which is what a result holds.
        let level =
            (layers[0].level.max(layers[1].level) + 2).max(step.generations.bits() as u32 + 3);
        let outcome = solver.advance_root(&mut layers, level, step.layers);
        tree.store.set_budget(budget);
        tree.root.id = self.stack[2];
        let root = outcome.inspect_err(|_| release_claims(&tree.store, &self.stack))?;
        if root.level > MAX_LEVEL {
            return Err(Interruption::TooFarOut);
        }
        tree.root = root;
        if step.layers == Layers::Two {
            self.division = Some(Division { root: tree.root, layers, epoch: tree.store.epoch() });
        }
        Ok(())
    }
}

fn release_claims(store: &Store, stack: &[Id]) {
    for node in stack.iter().filter(|id| !id.is_leaf()).map(|&id| store.node(id)) {
        [&node.full, &node.partial]
            .into_iter()
            .filter(|memo| memo.is_claimed())
            .for_each(|memo| memo.forget());
    }
}

impl Solver<'_> {
    /// Replaces the layers, whose ids are also the first two on the stack, and returns their union.
    fn advance_root(
        &mut self,
        layers: &mut [Square; 2],
        level: u32,
        count: Layers,
    ) -> Result<Square, Interruption> {
        let pace = self.plan.partial(level).expect("a step is at least one generation");
        let root = self.building(|store, stack| {
            let mut padded = [0, 1].map(|at| Square { id: stack[at], level: layers[at].level });
            for layer in padded.iter_mut().filter(|layer| !layer.id.is_empty()) {
                while layer.level < level {
                    *layer = store.pad(*layer)?;
                }
            }
            match count {
                Layers::One => Ok(padded[1].id),
                Layers::Two => store.join(layers::pair(padded[0].id, padded[1].id)),
            }
        })?;
        let at = self.stack.len();
        self.stack.push(root);
        if !root.is_empty() && pace.claim(self.store.node(root)) {
            self.desks[0].claimed.push(root);
            self.solve_claimed(Goal {
                level,
                pace,
                layers: count,
                share: Share { start: 0.0, size: 1.0 },
            })?;
        }
        self.building(|store, stack| {
            let result = pace.memo(store.node(stack[at])).solved();
            let trimmed = |store: &mut Store, id| store.trim(Square { id, level: level - 1 });
            if count == Layers::One {
                return trimmed(store, result);
            }
            let [outbound, rest, ..] = store.children(result);
            *layers = [trimmed(store, outbound)?, trimmed(store, rest)?];
            // No cell is in both layers.
            store.exclusive_or(layers[0], layers[1])
        })
    }

    /// Runs `build`, and again after a collection if it runs out of memory.
    fn building<R>(
        &mut self,
        mut build: impl FnMut(&mut Store, &[Id]) -> Result<R, OutOfMemory>,
    ) -> Result<R, Interruption> {
        build(self.store, self.stack).or_else(|OutOfMemory| {
            self.collect()?;
            Ok(build(self.store, self.stack)?)
        })
    }

    fn note_work(&mut self, squares: usize, done: f32) -> Result<(), Interruption> {
        self.squares_since_poll += squares;
        self.traffic.solved += squares;
        if self.squares_since_poll >= SQUARES_BETWEEN_POLLS {
            self.squares_since_poll = 0;
            let lists = self.stack.capacity() * size_of::<Id>() + self.lanes.bytes();
            self.store.set_budget(self.budget.saturating_sub(lists));
            if let Some(pages) = self.store.pages_due() {
                self.pool.when_idle(move || pages.prepare());
            }
            let status = Status { done, bytes: self.store.bytes(), collections: self.collections };
            if (self.poll)(status).is_break() {
                return Err(Interruption::Stopped);
            }
        }
        Ok(())
    }
}
