//! The type that users of the library hold: cells, rule and generation.

mod advance;
mod background;
mod cells;
mod edit;
mod files;
mod hexagon;
mod marks;
mod recurrence;
mod series;
mod shape;
mod verify;
mod work;

use std::cell::{Ref, RefCell};

use num_bigint::BigUint;

pub use background::{check_in_step, check_same_rule};
pub use edit::Match;
pub use files::{Loaded, SaveOptions, first_pattern, patterns};
pub use series::Series;

use crate::base::{Error, Settings};
use crate::engine::{Cells, Driver};
use crate::format::Metadata;
use crate::geometry::Rect;
use crate::rule::Rule;
use crate::tree::Tree;

/// A pattern under a rule, at some generation.
pub struct Universe {
    /// Measuring and reading can change the form that the cells are in, but never the cells.
    cells: RefCell<Cells>,
    /// Made by the first advance, and dropped when the rule or the settings change.
    driver: Option<Box<Driver>>,
    rule: Rule,
    generation: BigUint,
    /// See [`head_for`](Self::head_for).
    destination: BigUint,
    metadata: Metadata,
    settings: Settings,
    /// What edits have added to the store since they last had it collected.
    edit_bytes: usize,
    aside: marks::Aside,
}

impl Universe {
    /// Takes over a tree, whose cells must lie within the rule's grid.
    pub(crate) fn from_tree(
        tree: Tree,
        rule: Rule,
        generation: BigUint,
        settings: &Settings,
    ) -> Result<Self, Error> {
        check_fit(|| tree.bounding_box(), &rule)?;
        tree.store.budget().become_like(&settings.budget());
        Ok(Self {
            cells: RefCell::new(Cells::new(tree)),
            driver: None,
            rule,
            generation,
            destination: BigUint::ZERO,
            metadata: Metadata::default(),
            settings: settings.clone(),
            edit_bytes: 0,
            aside: marks::Aside::Nothing,
        })
    }

    /// The rule, with its grid.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The number of generations since the pattern's start.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Calls the cells those of the next generation.
    pub(crate) fn skip_a_generation(&mut self) {
        self.generation += 1u8;
    }

    /// Calls the cells those of another generation, which has the same background.
    pub(crate) fn set_generation(&mut self, generation: BigUint) {
        (self.generation, self.destination, self.driver) = (generation, BigUint::ZERO, None);
        self.aside.outdate();
    }

    /// Name, author and comments.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// Name, author and comments, to change before saving.
    pub fn metadata_mut(&mut self) -> &mut Metadata {
        &mut self.metadata
    }

    /// The settings in force.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes the settings from now on.
    pub fn set_settings(&mut self, settings: &Settings) -> Result<(), Error> {
        self.cells.get_mut().set_budget(&settings.budget())?;
        self.driver = None;
        self.settings = settings.clone();
        Ok(())
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        self.tree_if_current()
            .map_or_else(|| self.cells.borrow_mut().population(), |tree| tree.population())
    }

    /// The smallest rectangle around the live cells, or `None` if there are none.
    pub fn bounding_box(&self) -> Option<Rect> {
        self.tree_if_current()
            .map_or_else(|| self.cells.borrow_mut().bounding_box(), |tree| tree.bounding_box())
    }

    /// What the universe leaves of its memory for copies that work beside it. One that was advanced
    /// may have filled all of it with remembered results, and still leaves a quarter.
    pub(crate) fn spare_memory(&self) -> usize {
        self.settings.memory - self.memory_used().min(self.settings.memory / 4 * 3)
    }

    /// Whether there are no cells and never will be. A rule file on a finite grid can fill empty space.
    pub(crate) fn is_extinct(&self) -> bool {
        self.bounding_box().is_none() && !self.rule.fills_empty_space()
    }

    /// The bytes that cells and remembered results take now.
    pub fn memory_used(&self) -> usize {
        self.cells.borrow().bytes()
    }

    /// Frees what the engines have remembered if that takes much of the memory, for the work that
    /// comes after an advance.
    pub fn make_room(&mut self) -> Result<(), Error> {
        if self.memory_used() > self.settings.memory / 4 {
            self.cells.get_mut().tree_mut()?.shrink();
        }
        Ok(())
    }

    /// The cells as a tree, which has to be built first if they are on tiles.
    pub(crate) fn tree(&self) -> Result<Ref<'_, Tree>, Error> {
        self.cells.borrow().tree_is_wanted.set(true);
        if let Some(tree) = self.tree_if_current() {
            return Ok(tree);
        }
        self.cells.borrow_mut().update_tree()?;
        self.tree_if_current().ok_or(Error::OutOfMemory)
    }

    /// While this is `None`, nothing else has the cells borrowed.
    fn tree_if_current(&self) -> Option<Ref<'_, Tree>> {
        Ref::filter_map(self.cells.borrow(), Cells::current_tree).ok()
    }

    /// The tree, to change. The caller keeps the cells within the rule's grid.
    pub(crate) fn tree_mut(&mut self) -> Result<&mut Tree, Error> {
        self.aside.outdate();
        if let Some(driver) = &mut self.driver {
            driver.start_afresh(&self.generation);
        }
        Ok(self.cells.get_mut().tree_mut()?)
    }

    /// Goes on under another rule. The tree must have its planes, and lie within its grid.
    pub(crate) fn replace_rule(&mut self, rule: Rule) -> Result<(), Error> {
        if rule != self.rule {
            self.aside.outdate();
            self.cells.get_mut().tree_mut()?.store.forget_results();
            self.driver = None;
        }
        self.rule = rule;
        Ok(())
    }
}

/// Refuses a pattern with this bounding box if it sticks out of the rule's grid.
pub(crate) fn check_fit(bounds: impl FnOnce() -> Option<Rect>, rule: &Rule) -> Result<(), Error> {
    let Some((grid, bounds)) = rule.grid().and_then(|grid| Some((grid, bounds()?))) else {
        return Ok(());
    };
    let axes = [
        ("x", bounds.left(), bounds.right(), grid.left(), grid.width),
        ("y", bounds.top(), bounds.bottom(), grid.top(), grid.height),
    ];
    for (axis, low, high, first, size) in axes {
        let last = first + size - 1;
        if size != 0 && (*low < first.into() || *high > last.into()) {
            return Err(Error::OutsideGrid(format!(
                "the pattern does not fit the grid of {rule}: its cells have {axis} from {low} to \
                 {high}, and those outside {first} to {last} would be lost"
            )));
        }
    }
    Ok(())
}
