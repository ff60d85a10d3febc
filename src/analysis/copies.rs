//! Copies of a pattern to work on, as universes or as lists of cells, within the memory budget.

use ahash::AHashSet;
use num_traits::ToPrimitive;

use crate::base::{Engine, Error, Monitor};
use crate::geometry::Cell;
use crate::tree::{Leaf, Square};
use crate::universe::Universe;

/// A few copies and a list can be at work at once. Each may take this part of the spare memory.
const SHARES: usize = 4;
/// What the work on a list takes for each of its cells, generously.
const BYTES_PER_LISTED_CELL: usize = 128;

/// Makes the copies for the analysis of one pattern.
#[derive(Clone, Copy)]
pub struct Copier<'a> {
    pub start: &'a Universe,
    share: usize,
}

impl<'a> Copier<'a> {
    pub fn new(start: &'a Universe) -> Self {
        Self { start, share: start.spare_memory() / SHARES }
    }

    pub fn copy(self, pattern: &Universe, engine: Engine) -> Result<Universe, Error> {
        let mut settings = self.start.settings().clone();
        (settings.engine, settings.memory) = (engine, self.share);
        let source = pattern.tree()?;
        let mut tree = source.empty_like()?;
        tree.store.budget().become_like(&settings.budget());
        tree.root = tree.store.import(&source.store, source.root)?;
        Universe::from_tree(tree, pattern.rule().clone(), pattern.generation().clone(), &settings)
    }

    /// A copy to compare with, or to go back to.
    pub fn snapshot(self, pattern: &Universe) -> Result<Universe, Error> {
        self.copy(pattern, Engine::Auto)
    }

    /// A copy to advance one generation at a time. That suits tiles, unless the pattern is so
    /// repetitive that its tree is far smaller.
    pub fn for_single_steps(self, pattern: &Universe) -> Result<Universe, Error> {
        let squares = capped_population(pattern) / (Leaf::SIDE * Leaf::SIDE) as u64;
        let engine = match pattern.rule().is_two_state_3x3() {
            true if squares > 64 && squares > distinct_squares(pattern)? => Engine::HashLife,
            true => Engine::Tiles,
            false => Engine::Auto,
        };
        self.copy(pattern, engine)
    }

    /// Advances such a copy, on HashLife from then on if tiles cannot hold it.
    pub fn step(self, copy: &mut Universe, monitor: &mut Monitor) -> Result<(), Error> {
        match copy.advance_under(1u8, monitor) {
            Err(Error::OutOfMemory | Error::Limit(_))
                if copy.settings().engine == Engine::Tiles =>
            {
                *copy = self.copy(copy, Engine::HashLife)?;
                copy.advance_under(1u8, monitor)
            }
            outcome => outcome,
        }
    }

    /// The cells in reading order, unless there are too many or they are too far out.
    pub fn try_list(self, pattern: &Universe) -> Result<Option<Vec<Cell>>, Error> {
        if pattern.population() > (self.share / BYTES_PER_LISTED_CELL).into() {
            return Ok(None);
        }
        Ok(pattern.tree()?.cells().map(|cells| cells.into_iter().map(Cell::from).collect()))
    }

    /// For where going on without the list could lead to another verdict.
    pub fn list(self, pattern: &Universe) -> Result<Vec<Cell>, Error> {
        self.try_list(pattern)?.ok_or(Error::OutOfMemory)
    }
}

/// Gives a universe the cells and the generation of another, and keeps its remembered results.
pub fn rewind(universe: &mut Universe, to: &Universe) -> Result<(), Error> {
    let source = to.tree()?;
    let mut tree = std::mem::replace(universe.tree_mut()?, source.empty_like()?);
    tree.root = Square::EMPTY;
    tree.rebuild(|store, _| store.import(&source.store, source.root))?;
    *universe =
        Universe::from_tree(tree, to.rule().clone(), to.generation().clone(), universe.settings())?;
    Ok(())
}

pub fn capped_population(pattern: &Universe) -> u64 {
    pattern.population().to_u64().unwrap_or(u64::MAX)
}

/// The longer side of the bounding box.
pub fn extent(pattern: &Universe) -> u64 {
    let side = pattern.bounding_box().map(|bounds| bounds.longer_side());
    side.unwrap_or_default().to_u64().unwrap_or(u64::MAX)
}

/// The distinct squares of the pattern's tree, which the cost of most work on it follows.
pub fn distinct_squares(pattern: &Universe) -> Result<u64, Error> {
    let tree = pattern.tree()?;
    let (mut seen, mut open) = (AHashSet::new(), vec![tree.root.id]);
    while let Some(id) = open.pop() {
        if !id.is_empty() && seen.insert(id) && !id.is_leaf() {
            open.extend(tree.store.children(id));
        }
    }
    Ok(seen.len() as u64)
}
