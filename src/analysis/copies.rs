//! Copies of a pattern to work on, as universes or as lists of cells, within the memory budget.

use ahash::AHashSet;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::base::{Budget, Engine, Error, Monitor, Settings};
use crate::geometry::{LiveCell, sorted};
use crate::tree::{Leaf, Square, Tree, each_state};
use crate::universe::Universe;

/// A few copies and a list can be at work at once. Each may take this part of the spare memory.
const SHARES: usize = 4;
/// What the work on a list takes for each of its cells, generously.
const BYTES_PER_LISTED_CELL: usize = 128;
/// Sums of coordinates stay within machine integers.
const HIGHEST_LISTED_LEVEL: u32 = 61;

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

    pub fn budget(self) -> Budget {
        self.settings(Engine::Auto).budget()
    }

    fn settings(self, engine: Engine) -> Settings {
        Settings { engine, memory: self.share, ..self.start.settings().clone() }
    }

    pub fn empty_tree(self) -> Result<Tree, Error> {
        Ok(Tree::with_states(self.budget(), self.start.rule().states())?)
    }

    pub fn tree_of(self, cells: &[LiveCell]) -> Result<Tree, Error> {
        Tree::from_states(
            cells.iter().map(|&cell| cell.into()),
            self.budget(),
            self.start.rule().states(),
        )
    }

    fn on_engine(
        self,
        source: &Tree,
        generation: BigUint,
        engine: Engine,
    ) -> Result<Universe, Error> {
        let mut tree = self.empty_tree()?;
        tree.root = tree.store.import(&source.store, source.root)?;
        Universe::from_tree(tree, self.start.rule().clone(), generation, &self.settings(engine))
    }

    pub fn of_tree(self, source: &Tree, generation: BigUint) -> Result<Universe, Error> {
        self.on_engine(source, generation, Engine::Auto)
    }

    pub fn copy(self, pattern: &Universe, engine: Engine) -> Result<Universe, Error> {
        self.on_engine(&*pattern.tree()?, pattern.generation().clone(), engine)
    }

    /// The generations since the start.
    pub fn age_of(self, pattern: &Universe) -> u64 {
        (pattern.generation() - self.start.generation()).to_u64().unwrap_or(u64::MAX)
    }

    /// A copy to compare with, or to go back to.
    pub fn snapshot(self, pattern: &Universe) -> Result<Universe, Error> {
        self.copy(pattern, Engine::Auto)
    }

    /// A copy to go back and forth with. Tiles would not remember what it goes through again. But a wide
    /// pattern may hold long streams, which only the chooser notices.
    pub fn for_leaps(self, pattern: &Universe) -> Result<Universe, Error> {
        let is_compact = pattern.rule().is_two_state_3x3() && extent(self.start) < 1 << 14;
        self.copy(pattern, if is_compact { Engine::HashLife } else { Engine::Auto })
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
    pub fn try_list(self, pattern: &Universe) -> Result<Option<Vec<LiveCell>>, Error> {
        if !self.has_room_for(&pattern.population()) {
            return Ok(None);
        }
        Ok(self.list_of(&*pattern.tree()?))
    }

    pub fn list_of(self, tree: &Tree) -> Option<Vec<LiveCell>> {
        let is_listable =
            tree.root.level <= HIGHEST_LISTED_LEVEL && self.has_room_for(&tree.population());
        is_listable.then(|| sorted(each_state::<i64>(tree)))
    }

    fn has_room_for(self, cells: &BigUint) -> bool {
        *cells <= (self.share / BYTES_PER_LISTED_CELL).into()
    }

    /// For where going on without the list could lead to another verdict.
    pub fn list(self, pattern: &Universe) -> Result<Vec<LiveCell>, Error> {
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
