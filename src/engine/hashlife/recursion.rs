//! The HashLife recursion, over batches of squares of one level.
//!
//! The result of a square is its centre some generations on. It comes from two stages: the results
//! of its nine overlapping parts, and then those of the four squares that these make.

use super::pass::{Shape, Span};
use super::squares::{Paces, Worker};
use super::{BASE_LEVEL, Interruption, Solver};
use crate::tree::{Id, Pace, Room};

pub const PER_THREAD: usize = 28;
const PER_THREAD_AT_BASE: usize = 4;

/// The part of the whole step that some work stands for, to show progress by.
#[derive(Clone, Copy)]
pub struct Share {
    start: f32,
    size: f32,
}

impl Share {
    pub const WHOLE: Self = Self { start: 0.0, size: 1.0 };

    fn part(self, index: usize, count: usize) -> Self {
        let size = self.size / count as f32;
        Self { start: self.start + size * index as f32, size }
    }
}

/// What the squares of a call have in common.
#[derive(Clone, Copy)]
pub struct Goal {
    pub level: u32,
    pub pace: Pace,
    pub share: Share,
}

/// What the ids of a recursion stand for. The methods are written for plain squares.
pub(super) trait Variant {
    /// The room for making so many nodes and leaves, of which so many are outputs.
    #[inline(always)]
    fn room(nodes: usize, leaves: usize, _outputs: usize) -> Room {
        Room { nodes, leaves }
    }

    /// Applies a function of squares.
    #[inline(always)]
    fn apply<'a>(
        worker: &mut Worker<'a>,
        input: &[Id],
        output: &mut [Id],
        paces: Paces,
        function: impl Fn(&mut Worker<'a>, &[Id], &mut [Id], Paces),
    ) {
        function(worker, input, output, paces);
    }

    #[inline(always)]
    fn step_base(
        worker: &mut Worker,
        squares: &[Id],
        generations: u32,
        from_odd: bool,
        results: &mut [Id],
    ) {
        worker.make_leaves(results, |store, base, leaves| {
            base.step(store, squares, generations, from_odd, leaves);
        });
    }

    /// Solves any of the claimed squares that have a shorter way, and returns the others.
    #[inline(always)]
    fn shortcut(&mut self, _: &mut Solver, squares: Span, _: Goal) -> Result<Span, Interruption> {
        Ok(squares)
    }
}

pub struct Plain;

impl Variant for Plain {}

impl Solver<'_> {
    /// Gives a result to each square that the last pass claimed.
    pub(super) fn solve_claimed<V: Variant>(
        &mut self,
        variant: &mut V,
        goal: Goal,
    ) -> Result<(), Interruption> {
        let claimed = self.push_claimed();
        if claimed.is_empty() {
            return Ok(());
        }
        let squares = variant.shortcut(self, claimed.clone(), goal)?;
        let batches = squares.len().div_ceil(self.batch_size);
        for index in 0..batches {
            let first = squares.start + index * self.batch_size;
            let batch = first..squares.end.min(first + self.batch_size);
            let goal = Goal { share: goal.share.part(index, batches), ..goal };
            self.note_work(batch.len(), goal.share.start)?;
            if goal.level == BASE_LEVEL {
                self.solve_base::<V>(&batch, goal.pace)?;
            } else {
                self.solve_batch(variant, &batch, goal)?;
            }
            self.stack.truncate(squares.end);
        }
        self.stack.truncate(claimed.start);
        Ok(())
    }

    fn solve_batch<V: Variant>(
        &mut self,
        variant: &mut V,
        batch: &Span,
        goal: Goal,
    ) -> Result<(), Interruption> {
        let (first, second) = self.plan.stages(goal.level, goal.pace);
        let stages = 1 + usize::from(second.is_some());
        let stage = |index, pace| Goal {
            level: goal.level - 1,
            pace,
            share: goal.share.part(index, stages),
        };

        let nines = self.split_pass::<V>(batch, first)?;
        self.solve_claimed(variant, stage(0, first))?;
        let fours = self.regroup_pass::<V>(&nines, goal.level, first, second)?;
        if let Some(second) = second {
            self.solve_claimed(variant, stage(1, second))?;
        }
        self.join_pass::<V>(batch, &fours, goal.pace, second)
    }

    #[inline(never)]
    fn split_pass<V: Variant>(&mut self, batch: &Span, first: Pace) -> Result<Span, Interruption> {
        let shape = Shape { outputs: 9, room: V::room(5, 0, 9), per_thread: PER_THREAD };
        self.pass(batch.len(), shape, |worker, job| {
            let paces = Paces { solved: None, to_solve: Some(first) };
            V::apply(worker, job.input(batch, 1), job.output, paces, Worker::split);
        })
    }

    /// Without a second stage the output is the quadrants of the results already.
    #[inline(never)]
    fn regroup_pass<V: Variant>(
        &mut self,
        nines: &Span,
        level: u32,
        first: Pace,
        second: Option<Pace>,
    ) -> Result<Span, Interruption> {
        let makes_leaves = second.is_none() && level == BASE_LEVEL + 1;
        let room = if makes_leaves { V::room(0, 4, 4) } else { V::room(4, 0, 4) };
        let shape = Shape { outputs: 4, room, per_thread: PER_THREAD };
        self.pass(nines.len() / 9, shape, |worker, job| {
            let nines = job.input(nines, 9);
            let paces = Paces { solved: Some(first), to_solve: second };
            match second {
                Some(_) => V::apply(worker, nines, job.output, paces, Worker::regroup),
                None if makes_leaves => {
                    V::apply(worker, nines, job.output, paces, Worker::recentre_leaves)
                }
                None => V::apply(worker, nines, job.output, paces, Worker::recentre),
            }
        })
    }

    #[inline(never)]
    fn join_pass<V: Variant>(
        &mut self,
        batch: &Span,
        fours: &Span,
        pace: Pace,
        second: Option<Pace>,
    ) -> Result<(), Interruption> {
        let shape = Shape { outputs: 1, room: V::room(1, 0, 1), per_thread: 3 * PER_THREAD };
        self.pass(batch.len(), shape, |worker, job| {
            let paces = Paces { solved: second, to_solve: None };
            V::apply(worker, job.input(fours, 4), job.output, paces, Worker::join);
            worker.record(job.input(batch, 1), pace, job.output);
        })?;
        Ok(())
    }

    #[inline(never)]
    fn solve_base<V: Variant>(&mut self, batch: &Span, pace: Pace) -> Result<(), Interruption> {
        let (generations, from_odd) = (self.plan.base_generations(pace), self.plan.starts_odd());
        let shape = Shape { outputs: 1, room: V::room(0, 1, 1), per_thread: PER_THREAD_AT_BASE };
        self.pass(batch.len(), shape, |worker, job| {
            let squares = job.input(batch, 1);
            V::step_base(worker, squares, generations, from_odd, job.output);
            worker.record(squares, pace, job.output);
        })?;
        Ok(())
    }
}
