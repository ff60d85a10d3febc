//! Copies of a pattern to work on: as a universe, or as a list of cells.

use ahash::AHashSet;
use num_traits::ToPrimitive;

use super::cell::Cell;
use crate::{Engine, Error, Universe};

/// What the work on a list takes for each of its cells, generously.
const BYTES_PER_LISTED_CELL: usize = 256;

/// A copy to advance. Two of them may be at work at once, so each has half of the memory.
pub fn working_copy(
    universe: &Universe,
    start: &Universe,
    engine: Engine,
) -> Result<Universe, Error> {
    let mut settings = start.settings().clone();
    (settings.engine, settings.memory) = (engine, settings.memory / 2);
    let tree = universe.tree()?.try_clone()?;
    Universe::from_tree(tree, universe.rule().clone(), universe.generation().clone(), &settings)
}

pub fn capped_population(universe: &Universe) -> u64 {
    universe.population().to_u64().unwrap_or(u64::MAX)
}

/// The distinct squares of the pattern's tree, which the cost of most work on it follows.
pub fn distinct_squares(universe: &Universe) -> Result<u64, Error> {
    let tree = universe.tree()?;
    let (mut seen, mut open) = (AHashSet::new(), vec![tree.root.id]);
    while let Some(id) = open.pop() {
        if !id.is_empty() && seen.insert(id) && !id.is_leaf() {
            open.extend(tree.store.children(id));
        }
    }
    Ok(seen.len() as u64)
}

/// The cells in reading order, unless there are too many or they are too far out.
pub fn list(universe: &Universe) -> Result<Option<Vec<Cell>>, Error> {
    if universe.population() > (universe.settings().memory / BYTES_PER_LISTED_CELL).into() {
        return Ok(None);
    }
    Ok(universe.tree()?.cells().map(|cells| cells.into_iter().map(Cell::from).collect()))
}
