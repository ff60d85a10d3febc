//! Two layers of one square are a *pair*, which is kept as a node so that it can remember results
//! like any other.

use super::Streams;
use super::motion::{self, Headings};
use crate::engine::hashlife::base::{centre_of, window_of};
use crate::engine::hashlife::pass::{PassCost, Span};
use crate::engine::hashlife::squares::{Paces, Worker};
use crate::engine::hashlife::stages::PER_THREAD;
use crate::engine::hashlife::variant::{Goal, Plain, Variant};
use crate::engine::hashlife::{Interruption, Solver};
use crate::tree::{Id, Joins, Leaf, Pace, Quad, Room};

pub fn pair(outbound: Id, rest: Id) -> Quad {
    let is_empty = outbound.is_empty() && rest.is_empty();
    [outbound, rest, if is_empty { Id::EMPTY } else { Id::NOT_A_SQUARE }, Id::EMPTY]
}

impl Variant for Streams {
    fn room(nodes: usize, leaves: usize, outputs: usize) -> Room {
        Room { nodes: 2 * nodes + outputs, leaves: 2 * leaves }
    }

    /// Applies the function to each layer.
    #[inline(always)]
    fn apply<'a>(
        worker: &mut Worker<'a>,
        input: &[Id],
        output: &mut [Id],
        paces: Paces,
        function: impl Fn(&mut Worker<'a>, &[Id], &mut [Id], Paces),
    ) {
        worker.with_ids(2 * (input.len() + output.len()), |worker, ids| {
            let (inputs, outputs) = ids.split_at_mut(2 * input.len());
            let (outbound, rest) = inputs.split_at_mut(input.len());
            for (at, &id) in input.iter().enumerate() {
                let [id] = paces.inputs([id], |id| worker.store.node(id));
                [outbound[at], rest[at], ..] = worker.store.node(id).children;
            }
            function(worker, inputs, outputs, Paces::default());
            let (outbound, rest) = outputs.split_at(output.len());
            worker.make_pairs(output, paces.to_solve, |_, at| [outbound[at], rest[at]]);
        });
    }

    /// Steps the layers of each pair together, and divides the result anew.
    fn step_base(worker: &mut Worker, pairs: &[Id], generations: u32, _: bool, results: &mut [Id]) {
        let layers_of = |id| worker.store.node(id).children.into_iter().take(2);
        pairs
            .iter()
            .flat_map(|&id| layers_of(id))
            .for_each(|id| worker.store.prefetch_leaves_of(id));
        worker.with_ids(2 * pairs.len(), |worker, layers| {
            worker.make_leaves(layers, |store, base, leaves| {
                let stepper = base.stepper().expect("only two-state rules have streams");
                stepper.instructions().vectorised(
                    #[inline(always)]
                    || {
                        for &id in pairs {
                            let [outbound, rest, ..] = store.node(id).children;
                            let mut window = window_of(store.leaves(store.node(outbound).children));
                            let rest = window_of(store.leaves(store.node(rest).children));
                            window
                                .rows
                                .iter_mut()
                                .zip(&rest.rows)
                                .for_each(|(row, rest)| *row |= rest);
                            let zone = motion::advance_and_follow_outbound(
                                stepper,
                                &mut window,
                                generations,
                            );
                            let (cells, zone) = (centre_of(&window), centre_of(&zone));
                            leaves.push(Leaf::from_fn(|y| cells.rows[y] & zone.rows[y]));
                            leaves.push(Leaf::from_fn(|y| cells.rows[y] & !zone.rows[y]));
                        }
                    },
                );
            });
            worker.make_pairs(results, None, |_, at| layers.as_chunks().0[at]);
        });
    }

    /// Solves the pairs whose layers cannot touch, a layer at a time.
    #[inline(never)]
    fn shortcut(
        &mut self,
        solver: &mut Solver,
        pairs: Span,
        goal: Goal,
    ) -> Result<Span, Interruption> {
        let layers = solver.push_children(&pairs, 2);
        solver.survey(&layers, goal.level)?;
        solver.stack.truncate(pairs.end);
        let mut separable = pairs.start..pairs.start;
        for at in pairs.clone() {
            let [outbound, rest, ..] = solver.store().children(solver.stack[at]);
            if self.lanes.never_touch(solver.store(), [outbound, rest], goal.level) {
                solver.stack.swap(separable.end, at);
                separable.end += 1;
                self.traffic.held_apart += usize::from(!outbound.is_empty() && !rest.is_empty());
            }
        }
        if !separable.is_empty() {
            solver.solve_apart(&separable, goal)?;
            solver.stack.truncate(pairs.end);
        }
        Ok(separable.end..pairs.end)
    }
}

impl Worker<'_> {
    /// Sets each output to the pair of the layers that are given for its position.
    #[inline(always)]
    fn make_pairs(
        &mut self,
        output: &mut [Id],
        to_solve: Option<Pace>,
        layers: impl Fn(&Joins, usize) -> [Id; 2],
    ) {
        self.join_with(
            output,
            Paces { solved: None, to_solve },
            #[inline(always)]
            |joins, output| {
                for (at, id) in output.iter_mut().enumerate() {
                    *id = Id::EMPTY;
                    let [outbound, rest] = layers(joins, at);
                    joins.ask(pair(outbound, rest), at);
                }
            },
        );
    }
}

impl Solver<'_> {
    fn solve_apart(&mut self, pairs: &Span, goal: Goal) -> Result<(), Interruption> {
        let layers = self.push_children(pairs, 2);
        self.claim(layers.clone(), goal.pace);
        self.solve_claimed(&mut Plain, goal)?;

        let cost =
            PassCost { outputs: 1, room: Room { nodes: 1, leaves: 0 }, per_thread: 4 * PER_THREAD };
        self.pass(pairs.len(), cost, |worker, stretch| {
            let before = stretch.input(&layers, 2);
            worker.make_pairs(stretch.output, None, |joins, at| {
                let [a, b] = before.as_chunks().0[at];
                let [outbound, rest] = [a, b].map(|id| goal.pace.memo(joins.node(id)).solved());
                // A lone layer moves to the side that its heading belongs to.
                let is_outbound =
                    |id| Headings::of(joins.node(id)).is_some_and(Headings::is_outbound);
                let is_misfiled =
                    (a.is_empty() && is_outbound(b)) || (b.is_empty() && !is_outbound(a));
                if is_misfiled { [rest, outbound] } else { [outbound, rest] }
            });
            worker.record(stretch.input(pairs, 1), goal.pace, stretch.output);
        })?;
        Ok(())
    }

    /// Pushes the first `count` children of each node.
    pub(super) fn push_children(&mut self, nodes: &Span, count: usize) -> Span {
        let start = self.stack.len();
        for at in nodes.clone() {
            let children = self.store().children(self.stack[at]);
            children[..count].iter().for_each(|&id| self.store().prefetch(id));
            self.stack.extend_from_slice(&children[..count]);
        }
        start..self.stack.len()
    }
}
