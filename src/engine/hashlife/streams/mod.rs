//! Streams: the same recursion on two layers of cells.
//!
//! Streams of spaceships that pass each other meet at every relative phase, so their squares never
//! repeat. With the ships bound for the north or east in a layer of their own, each layer does
//! repeat. Any division of the cells is correct; a good one is merely faster.

mod lanes;
mod motion;
mod pairs;
mod traffic;

use super::{HashLife, Interruption, Step};
use crate::tree::{Combination, Square, Tree};
use lanes::LaneSets;
use pairs::pair;
use traffic::Traffic;

#[derive(Default)]
pub struct Streams {
    lanes: LaneSets,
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

impl Streams {
    /// Like [`HashLife::step`], which it falls back on where layers cannot be told apart.
    pub fn step(
        &mut self,
        hashlife: &mut HashLife,
        tree: &mut Tree,
        step: Step,
    ) -> Result<(), Interruption> {
        if step.from_odd || hashlife.scratch[0].base.stepper().is_none() {
            return hashlife.step(tree, step);
        }
        let known = self
            .division
            .filter(|known| (known.root, known.epoch) == (tree.root, tree.store.epoch()));
        let before = known.map_or([Square::EMPTY, tree.root], |known| known.layers);
        let mut solver = hashlife.solver(tree, step);
        let level = solver.plan.root_level(before[0].level.max(before[1].level));
        solver.stack.extend(before.map(|layer| layer.id));
        let root = solver.building(|Tree { store, .. }, stack| {
            let mut padded =
                |at: usize| store.padded(Square { id: stack[at], ..before[at] }, level);
            let layers = pair(padded(0)?.id, padded(1)?.id);
            store.join(layers)
        })?;
        let at = solver.solve_root(self, root, level)?;
        let division = solver.building(|Tree { store, .. }, stack| {
            let [outbound, rest, ..] = store.children(stack[at]);
            let mut trimmed = |id| store.trim(Square { id, level: level - 1 });
            let layers = [trimmed(outbound)?, trimmed(rest)?];
            let root = store.combine(layers[0], layers[1], Combination::Union)?;
            Ok(Division { root, layers, epoch: store.epoch() })
        })?;
        self.division = Some(division);
        solver.finish(division.root)
    }
}
