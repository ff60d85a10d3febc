//! The recursion on one layer of cells, or on two.
//!
//! Streams of spaceships that pass each other meet at every relative phase, so their squares never
//! repeat. With the ships of half the directions in a layer of their own, each layer does repeat.
//! Any division of the cells is correct; a good one is merely faster. Two layers of one square are
//! a *pair*, which is kept as a node so that it can remember results like any other.

use super::motion::{self, Motion};
use super::pass::{Shape, Span};
use super::recursion::{Goal, PER_THREAD};
use super::squares::{Worker, centre_of, window_of};
use super::{Interruption, Solver};
use crate::tree::{Id, Leaf, Quad, Room};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Layers {
    One,
    /// Ships bound for the north or east, and everything else.
    Two,
}

pub fn pair(outbound: Id, rest: Id) -> Quad {
    let is_empty = outbound.is_empty() && rest.is_empty();
    [outbound, rest, if is_empty { Id::EMPTY } else { Id::NOT_A_SQUARE }, Id::EMPTY]
}

impl Layers {
    /// The room for making so many nodes and leaves in each layer, and so many outputs of them.
    pub fn room(self, nodes: usize, leaves: usize, outputs: usize) -> Room {
        match self {
            Self::One => Room { nodes, leaves },
            Self::Two => Room { nodes: 2 * nodes + outputs, leaves: 2 * leaves },
        }
    }

    /// Applies a function of squares to each layer.
    #[inline(always)]
    pub fn each<'a>(
        self,
        worker: &mut Worker<'a>,
        input: &[Id],
        output: &mut [Id],
        apply: fn(&mut Worker<'a>, &[Id], &mut [Id]),
    ) {
        if self == Self::One {
            return apply(worker, input, output);
        }
        worker.with_ids(2 * (input.len() + output.len()), |worker, ids| {
            let (inputs, outputs) = ids.split_at_mut(2 * input.len());
            let (outbound, rest) = inputs.split_at_mut(input.len());
            input.iter().for_each(|&id| worker.store.prefetch_node(id));
            for (at, &id) in input.iter().enumerate() {
                [outbound[at], rest[at], ..] = worker.store.node(id).children;
            }
            apply(worker, inputs, outputs);
            let (outbound, rest) = outputs.split_at(output.len());
            worker.make_pairs(outbound.iter().zip(rest).map(|(&a, &b)| pair(a, b)), output);
        });
    }
}

impl Worker<'_> {
    fn make_pairs(&mut self, pairs: impl Iterator<Item = Quad>, ids: &mut [Id]) {
        self.desk.quads.clear();
        self.desk.quads.extend(pairs);
        self.store.join_all(&self.desk.quads, ids);
    }

    /// Steps the layers of each pair together, and divides the result anew.
    pub(super) fn step_base_pairs(&mut self, pairs: &[Id], generations: u32, results: &mut [Id]) {
        for &id in pairs {
            self.prefetch_leaves_of(&self.store.node(id).children[..2]);
        }
        self.with_ids(2 * pairs.len(), |worker, layers| {
            worker.make_leaves(
                layers,
                #[inline(always)]
                |store, stepper, leaves| {
                    for &id in pairs {
                        let [outbound, rest, ..] = store.node(id).children;
                        let mut window = window_of(store.leaves(store.node(outbound).children));
                        let rest = window_of(store.leaves(store.node(rest).children));
                        window.rows.iter_mut().zip(&rest.rows).for_each(|(row, rest)| *row |= rest);
                        let zone = centre_of(&motion::advance_and_follow_outbound(
                            stepper,
                            &mut window,
                            generations,
                        ));
                        let cells = centre_of(&window);
                        leaves.push(Leaf::from_fn(|y| cells.rows[y] & zone.rows[y]));
                        leaves.push(Leaf::from_fn(|y| cells.rows[y] & !zone.rows[y]));
                    }
                },
            );
            worker.make_pairs(layers.as_chunks().0.iter().map(|&[a, b]| pair(a, b)), results);
        });
    }
}

impl Solver<'_> {
    /// Solves the pairs whose layers cannot touch, a layer at a time, and returns the others.
    #[inline(never)]
    pub(super) fn solve_separable(
        &mut self,
        pairs: Span,
        goal: Goal,
    ) -> Result<Span, Interruption> {
        let layers = self.push_children(&pairs, 2);
        self.survey(&layers, goal.level)?;
        self.stack.truncate(pairs.end);
        let mut separable = pairs.start..pairs.start;
        for at in pairs.clone() {
            let [outbound, rest, ..] = self.store.children(self.stack[at]);
            if self.lanes.never_touch(self.store, [outbound, rest], goal.level) {
                self.stack.swap(separable.end, at);
                separable.end += 1;
                self.traffic.held_apart += usize::from(!outbound.is_empty() && !rest.is_empty());
            }
        }

        let layers = self.push_children(&separable, 2);
        let mut worker = Worker { store: self.store.interner(), desk: &mut self.desks[0] };
        worker.claim(&self.stack[layers.clone()], goal.pace);
        self.solve_claimed(Goal { layers: Layers::One, ..goal })?;

        let shape =
            Shape { outputs: 1, room: Room { nodes: 1, leaves: 0 }, per_thread: 4 * PER_THREAD };
        self.pass(separable.len(), shape, |worker, job| {
            let before = job.input(&layers, 2);
            worker.with_results(before, Some(goal.pace), |worker, after| {
                let refile = |(&[a, b], &[outbound, rest]): (&[Id; 2], &[Id; 2])| {
                    let is_outbound =
                        |id| Motion::of(worker.store.node(id)).is_some_and(Motion::is_outbound);
                    let is_misfiled =
                        (a.is_empty() && is_outbound(b)) || (b.is_empty() && !is_outbound(a));
                    if is_misfiled { pair(rest, outbound) } else { pair(outbound, rest) }
                };
                worker.desk.quads.clear();
                worker
                    .desk
                    .quads
                    .extend(before.as_chunks().0.iter().zip(after.as_chunks().0).map(refile));
                worker.store.join_all(&worker.desk.quads, job.output);
            });
            worker.record(job.input(&separable, 1), goal.pace, job.output);
        })?;
        self.stack.truncate(pairs.end);
        Ok(separable.end..pairs.end)
    }

    /// Pushes the first `count` children of each node.
    pub(super) fn push_children(&mut self, nodes: &Span, count: usize) -> Span {
        let start = self.stack.len();
        for at in nodes.clone() {
            let children = self.store.children(self.stack[at]);
            children[..count].iter().for_each(|&id| self.store.prefetch(id));
            self.stack.extend_from_slice(&children[..count]);
        }
        start..self.stack.len()
    }
}
