//! The HashLife recursion, over batches of squares of one level.
//!
//! The result of a square is its centre some generations on. It comes from two stages: the results
//! of its nine overlapping parts, and then those of the four squares that these make.

use super::pass::Span;
use super::variant::{Goal, Variant};
use super::{BASE_LEVEL, Interruption, Solver};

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
}
