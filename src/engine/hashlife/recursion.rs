//! The HashLife recursion, over batches of squares of one level.
//!
//! The result of a square is its centre some generations on. It comes from two stages: the results
//! of its nine overlapping parts, and then those of the four squares that these make.

use super::layers::Layers;
use super::pass::{Shape, Span};
use super::plan::Pace;
use super::squares::Worker;
use super::{BASE_LEVEL, Interruption, Solver};
use crate::tree::Id;

pub const PER_THREAD: usize = 28;
const PER_THREAD_AT_BASE: usize = 10;

/// The part of the whole step that some work stands for, to show progress by.
#[derive(Clone, Copy)]
pub struct Share {
    pub start: f32,
    pub size: f32,
}

impl Share {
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
    pub layers: Layers,
    pub share: Share,
}

impl Solver<'_> {
    /// Gives a result to each square that the last pass claimed.
    pub(super) fn solve_claimed(&mut self, goal: Goal) -> Result<(), Interruption> {
        let mut squares = self.push_claimed();
        let bottom = squares.start;
        if goal.layers == Layers::Two && !squares.is_empty() {
            squares = self.solve_separable(squares, goal)?;
        }
        let batches = squares.len().div_ceil(self.batch_size);
        for (index, first) in squares.clone().step_by(self.batch_size).enumerate() {
            let batch = first..squares.end.min(first + self.batch_size);
            let goal = Goal { share: goal.share.part(index, batches), ..goal };
            self.note_work(batch.len(), goal.share.start)?;
            if goal.level == BASE_LEVEL {
                self.solve_base(&batch, goal)?;
            } else {
                self.solve_batch(&batch, goal)?;
            }
            self.stack.truncate(squares.end);
        }
        self.stack.truncate(bottom);
        Ok(())
    }

    fn solve_batch(&mut self, batch: &Span, goal: Goal) -> Result<(), Interruption> {
        let (first, second) = self.plan.stages(goal.level, goal.pace);
        let stages = 1 + usize::from(second.is_some());
        let stage = |index, pace| Goal {
            level: goal.level - 1,
            pace,
            share: goal.share.part(index, stages),
            ..goal
        };

        let nines = self.split_pass(batch, goal, first)?;
        self.solve_claimed(stage(0, first))?;
        let fours = self.regroup_pass(&nines, goal, first, second)?;
        if let Some(second) = second {
            self.solve_claimed(stage(1, second))?;
        }
        self.join_pass(batch, &fours, goal, second)
    }

    #[inline(never)]
    fn split_pass(&mut self, batch: &Span, goal: Goal, first: Pace) -> Result<Span, Interruption> {
        let shape = Shape { outputs: 9, room: goal.layers.room(5, 0, 9), per_thread: PER_THREAD };
        self.pass(batch.len(), shape, |worker, job| {
            goal.layers.each(worker, job.input(batch, 1), job.output, Worker::split);
            worker.claim(job.output, first);
        })
    }

    /// Without a second stage the output is the quadrants of the results already.
    #[inline(never)]
    fn regroup_pass(
        &mut self,
        nines: &Span,
        goal: Goal,
        first: Pace,
        second: Option<Pace>,
    ) -> Result<Span, Interruption> {
        let layers = goal.layers;
        let makes_leaves = second.is_none() && goal.level == BASE_LEVEL + 1;
        let room = if makes_leaves { layers.room(0, 4, 4) } else { layers.room(4, 0, 4) };
        self.pass(
            nines.len() / 9,
            Shape { outputs: 4, room, per_thread: PER_THREAD },
            |worker, job| {
                worker.with_results(
                    job.input(nines, 9),
                    Some(first),
                    |worker, results| match second {
                        Some(second) => {
                            layers.each(worker, results, job.output, Worker::regroup);
                            worker.claim(job.output, second);
                        }
                        None if makes_leaves => {
                            layers.each(worker, results, job.output, Worker::recentre_leaves)
                        }
                        None => layers.each(worker, results, job.output, Worker::recentre),
                    },
                );
            },
        )
    }

    #[inline(never)]
    fn join_pass(
        &mut self,
        batch: &Span,
        fours: &Span,
        goal: Goal,
        second: Option<Pace>,
    ) -> Result<(), Interruption> {
        let shape =
            Shape { outputs: 1, room: goal.layers.room(1, 0, 1), per_thread: 3 * PER_THREAD };
        self.pass(batch.len(), shape, |worker, job| {
            worker.with_results(job.input(fours, 4), second, |worker, quadrants| {
                goal.layers.each(worker, quadrants, job.output, Worker::join);
            });
            worker.record(job.input(batch, 1), goal.pace, job.output);
        })?;
        Ok(())
    }

    #[inline(never)]
    fn solve_base(&mut self, batch: &Span, goal: Goal) -> Result<(), Interruption> {
        let (generations, from_odd) =
            (self.plan.base_generations(goal.pace), self.plan.starts_odd());
        let shape =
            Shape { outputs: 1, room: goal.layers.room(0, 1, 1), per_thread: PER_THREAD_AT_BASE };
        self.pass(batch.len(), shape, |worker, job| {
            let squares = job.input(batch, 1);
            match goal.layers {
                Layers::One => worker.step_base(squares, generations, from_odd, job.output),
                Layers::Two => worker.step_base_pairs(squares, generations, job.output),
            }
            worker.record(squares, goal.pace, job.output);
        })?;
        Ok(())
    }
}

impl Worker<'_> {
    /// Lists those of the squares that have no result yet, each once.
    pub(super) fn claim(&mut self, squares: &[Id], pace: Pace) {
        // Two filters without branches, since no processor could predict them. The first only
        // reads, so that threads can share the cache lines of settled squares.
        self.with_ids(squares.len(), |worker, open| {
            let mut count = 0;
            for &square in squares {
                open[count] = square;
                count +=
                    usize::from(!square.is_empty() & !pace.is_settled(worker.store.node(square)));
            }
            let mut claimed = 0;
            for at in 0..count {
                open[claimed] = open[at];
                claimed += usize::from(pace.claim(worker.store.node(open[at])));
            }
            worker.desk.claimed.extend_from_slice(&open[..claimed]);
        });
    }

    /// Calls `work` with the results of solved squares, or without a pace with the squares.
    #[inline(always)]
    pub(super) fn with_results(
        &mut self,
        squares: &[Id],
        pace: Option<Pace>,
        work: impl FnOnce(&mut Self, &[Id]),
    ) {
        let Some(pace) = pace else { return work(self, squares) };
        self.with_ids(squares.len(), |worker, results| {
            for (result, &square) in results.iter_mut().zip(squares) {
                *result = pace.memo(worker.store.node(square)).solved();
            }
            work(worker, results);
        });
    }

    pub(super) fn record(&self, squares: &[Id], pace: Pace, results: &[Id]) {
        for (&square, &result) in squares.iter().zip(results) {
            pace.memo(self.store.node(square)).set(result);
        }
    }
}
