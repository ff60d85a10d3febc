//! What a call of the recursion is for, and what its ids stand for: plain squares, or two layers.

use super::pass::Span;
use super::squares::{Paces, Worker};
use super::{Interruption, Solver};
use crate::tree::{Id, Pace, Room};

/// The part of the whole step that some work stands for, to show progress by.
#[derive(Clone, Copy)]
pub struct Share {
    pub start: f32,
    size: f32,
}

impl Share {
    pub const WHOLE: Self = Self { start: 0.0, size: 1.0 };

    pub fn part(self, index: usize, count: usize) -> Self {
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
