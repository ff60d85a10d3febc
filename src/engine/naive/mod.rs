//! A stepper so plain that it can be checked by reading it: a map of cells, one generation at a
//! time. It shares nothing with the other engines but the rule's definition, and spells out the
//! edges of grids and the background of B0 rules on its own, so that it is a check on them too.

mod edges;
pub mod fate;
mod map;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub use map::CellMap;

use crate::base::{Engine, Error, Monitor};
use crate::rule::Rule;
use crate::tree::{Tree, each_state};

type Cell = (i64, i64);

/// The most cells, summed over the generations of one run. See [`CellMap::work`].
const MOST_WORK: u64 = 100_000_000;
/// Work done before a run is judged, so that the judgement knows how the population goes.
const TRIAL_WORK: u64 = 1_000_000;
const MOST_CELLS: usize = 1_000_000;
const BYTES_PER_CELL: usize = 512;
/// The cells around each live one for which there is room.
const NEIGHBOURS_PER_CELL: usize = 8;

impl<'a> CellMap<'a> {
    /// The pattern of a tree, unless it is too large for this stepper.
    pub fn of_tree(tree: &Tree, rule: &'a Rule, generation: &BigUint) -> Result<Self, Error> {
        let (population, most) = (tree.population(), most_cells(tree.store.budget().limit()));
        if population > most.into() {
            return Err(Error::Limit(format!(
                "the naive stepper takes at most {most} live cells, and the pattern has \
                 {population}; a cropped part of it would fit"
            )));
        }
        let cells = states_of(tree).ok_or_else(|| {
            Error::Limit("the naive stepper takes only cells within 10^18 of the origin".into())
        })?;
        Ok(Self::new(cells, rule, generation.bit(0)))
    }

    /// Steps until the end, or until `may_go_on` says no on being told the generations done, and
    /// returns how many were done. Refuses as soon as the run looks too long or too large.
    pub fn run(
        &mut self,
        generations: &BigUint,
        budget: usize,
        may_go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Result<BigUint, Error> {
        let (wanted, mut work) = (generations.to_u64().unwrap_or(u64::MAX), 0u64);
        let most = most_cells(budget);
        for done in 0..wanted {
            let too_large = || {
                Error::Limit(format!(
                    "the naive stepper takes at most {most} live cells, and {NEIGHBOURS_PER_CELL} \
                     times as many neighbours; {done} generations of this pattern would fit"
                ))
            };
            if self.is_over() {
                break;
            }
            if self.population() > most {
                return Err(too_large());
            }
            let cost = self.work();
            let foreseen = cost.saturating_mul(wanted - done).saturating_add(work);
            if work + cost > TRIAL_WORK && foreseen > MOST_WORK {
                // A quarter, because the population may yet grow.
                let fits = done + (MOST_WORK / 4).saturating_sub(work) / cost;
                return Err(Error::Limit(format!(
                    "the naive stepper takes at most {MOST_WORK} cells times generations, and fewer \
                     at a greater range; about {fits} generations of this pattern would fit"
                )));
            }
            if !may_go_on(done) {
                return Ok(done.into());
            }
            self.step(most * NEIGHBOURS_PER_CELL).ok_or_else(too_large)?;
            work += cost;
        }
        Ok(generations.clone())
    }
}

fn most_cells(budget: usize) -> usize {
    MOST_CELLS.min(budget / BYTES_PER_CELL)
}

/// Every `(x, y, state)` in reading order, or `None` if some lie 2^61 or more from the origin.
pub fn states_of(tree: &Tree) -> Option<Vec<(i64, i64, u8)>> {
    let mut cells: Vec<_> = (tree.root.level <= 62).then(|| each_state(tree))?.collect();
    cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
    Some(cells)
}

/// Advances a tree and its generation. A run that is stopped keeps its progress; one that is refused
/// changes nothing.
pub fn advance(
    tree: &mut Tree,
    rule: &Rule,
    generation: &mut BigUint,
    generations: &BigUint,
    monitor: &mut Monitor,
) -> Result<(), Error> {
    let mut map = CellMap::of_tree(tree, rule, generation)?;
    let budget = tree.store.budget().limit();
    let done = map.run(generations, budget, &mut |done| {
        monitor.report(true, |it| it.stand_at(&(&*generation + done), Engine::Naive, 0)).is_ok()
    })?;
    let stepped = Tree::from_states(map.cells(), tree.store.budget().sibling(), rule.states())?;
    if tree.store.planes() < stepped.store.planes() {
        *tree = tree.map_states(rule.states(), |state| state)?;
    }
    tree.rebuild(|store, _| store.import(&stepped.store, stepped.root))?;
    *generation += &done;
    if done == *generations { Ok(()) } else { Err(Error::Cancelled) }
}

/// Each `(x, y, state)` after some generations, in reading order, with no limit on the work.
#[cfg(test)]
pub fn step_states(
    cells: &[(i64, i64, u8)],
    rule: &Rule,
    odd_generation: bool,
    generations: u64,
) -> Vec<(i64, i64, u8)> {
    let mut map = CellMap::new(cells.iter().copied(), rule, odd_generation);
    (0..generations).for_each(|_| map.step(usize::MAX).unwrap());
    map.cells()
}

/// [`step_states`] for two states.
#[cfg(test)]
pub fn step_cells(
    cells: &[Cell],
    rule: &Rule,
    odd_generation: bool,
    generations: u64,
) -> Vec<Cell> {
    let cells: Vec<_> = cells.iter().map(|&(x, y)| (x, y, 1)).collect();
    let stepped = step_states(&cells, rule, odd_generation, generations);
    stepped.into_iter().map(|(x, y, _)| (x, y)).collect()
}
