//! The stages of the recursion, each a pass over a whole batch.

use super::pass::{PassCost, Span};
use super::squares::{Paces, Worker};
use super::variant::Variant;
use super::{BASE_LEVEL, Interruption, Solver};
use crate::tree::Pace;

pub const PER_THREAD: usize = 28;
const PER_THREAD_AT_BASE: usize = 4;

impl Solver<'_> {
    #[inline(never)]
    pub(super) fn split_pass<V: Variant>(
        &mut self,
        batch: &Span,
        first: Pace,
    ) -> Result<Span, Interruption> {
        let cost = PassCost { outputs: 9, room: V::room(5, 0, 9), per_thread: PER_THREAD };
        self.pass(batch.len(), cost, |worker, stretch| {
            let paces = Paces { solved: None, to_solve: Some(first) };
            V::apply(worker, stretch.input(batch, 1), stretch.output, paces, Worker::split);
        })
    }

    /// Without a second stage the output is the quadrants of the results already.
    #[inline(never)]
    pub(super) fn regroup_pass<V: Variant>(
        &mut self,
        nines: &Span,
        level: u32,
        first: Pace,
        second: Option<Pace>,
    ) -> Result<Span, Interruption> {
        let makes_leaves = second.is_none() && level == BASE_LEVEL + 1;
        let room = if makes_leaves { V::room(0, 4, 4) } else { V::room(4, 0, 4) };
        let cost = PassCost { outputs: 4, room, per_thread: PER_THREAD };
        self.pass(nines.len() / 9, cost, |worker, stretch| {
            let nines = stretch.input(nines, 9);
            let paces = Paces { solved: Some(first), to_solve: second };
            match second {
                Some(_) => V::apply(worker, nines, stretch.output, paces, Worker::regroup),
                None if makes_leaves => {
                    V::apply(worker, nines, stretch.output, paces, Worker::recentre_leaves)
                }
                None => V::apply(worker, nines, stretch.output, paces, Worker::recentre),
            }
        })
    }

    #[inline(never)]
    pub(super) fn join_pass<V: Variant>(
        &mut self,
        batch: &Span,
        fours: &Span,
        pace: Pace,
        second: Option<Pace>,
    ) -> Result<(), Interruption> {
        let cost = PassCost { outputs: 1, room: V::room(1, 0, 1), per_thread: 3 * PER_THREAD };
        self.pass(batch.len(), cost, |worker, stretch| {
            let paces = Paces { solved: second, to_solve: None };
            V::apply(worker, stretch.input(fours, 4), stretch.output, paces, Worker::join);
            worker.record(stretch.input(batch, 1), pace, stretch.output);
        })?;
        Ok(())
    }

    #[inline(never)]
    pub(super) fn solve_base<V: Variant>(
        &mut self,
        batch: &Span,
        pace: Pace,
    ) -> Result<(), Interruption> {
        let (generations, from_odd) = (self.plan.base_generations(pace), self.plan.starts_odd());
        let cost = PassCost { outputs: 1, room: V::room(0, 1, 1), per_thread: PER_THREAD_AT_BASE };
        self.pass(batch.len(), cost, |worker, stretch| {
            let squares = stretch.input(batch, 1);
            V::step_base(worker, squares, generations, from_odd, stretch.output);
            worker.record(squares, pace, stretch.output);
        })?;
        Ok(())
    }
}
