//! Making a universe from cells, and reading and changing them. A state of 0 is a dead cell.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Universe, check_fit};
use crate::base::{Error, Settings};
use crate::engine::Cells;
use crate::geometry::Rect;
use crate::rule::Rule;
use crate::tree::{Combination, Scatter, Tree, each_cell, each_state, planes_for};

fn check_state(state: u8, rule: &Rule) -> Result<(), Error> {
    if usize::from(state) < rule.states() {
        return Ok(());
    }
    let last = rule.states() - 1;
    Err(Error::Invalid(format!(
        "there is no state {state} in {rule}, whose states are 0 to {last}"
    )))
}

/// The width and height of a window that has a byte for each of its cells.
fn size_of_window(window: &Rect, bytes: usize) -> Result<[usize; 2], Error> {
    let (width, height) = (window.width(), window.height());
    let size = width.to_usize().zip(height.to_usize());
    size.filter(|_| &width * &height == bytes.into()).map(Into::into).ok_or_else(|| {
        Error::Invalid(format!("a window of {width} x {height} cells does not match {bytes} bytes"))
    })
}

impl Universe {
    /// A universe with no cells, at generation 0.
    pub fn empty(rule: &Rule, settings: &Settings) -> Result<Self, Error> {
        Self::from_states([], rule, settings)
    }

    /// A universe with no cells, and the rule, generation and settings of this one.
    pub fn cleared(&self) -> Result<Self, Error> {
        let tree = Tree::with_states(self.settings.budget(), self.rule.states())?;
        Self::from_tree(tree, self.rule.clone(), self.generation.clone(), &self.settings)
    }

    /// A universe in which these `(x, y)` have state 1. They may come in any order, and repeat.
    ///
    /// ```
    /// use life_explorer::{Rule, Settings, Universe};
    ///
    /// let row = (-1..=1).map(|x| (x, 0));
    /// let mut universe = Universe::from_cells(row, &Rule::default(), &Settings::default())?;
    /// universe.advance(1u8)?;
    /// assert_eq!([universe.cell(1, 0)?, universe.cell(0, 1)?], [0, 1]);
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn from_cells(
        cells: impl IntoIterator<Item = (i64, i64)>,
        rule: &Rule,
        settings: &Settings,
    ) -> Result<Self, Error> {
        Self::from_states(cells.into_iter().map(|(x, y)| (x, y, 1)), rule, settings)
    }

    /// A universe of these `(x, y, state)`, in any order. Those of state 0 are skipped, and of
    /// two at one place the later counts.
    pub fn from_states(
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
        rule: &Rule,
        settings: &Settings,
    ) -> Result<Self, Error> {
        let mut scatter = Scatter::with_states(settings.budget(), rule.states())?;
        for (x, y, state) in cells {
            check_state(state, rule)?;
            scatter.add_state(x.into(), y.into(), state)?;
        }
        Self::from_tree(scatter.finish()?, rule.clone(), BigUint::ZERO, settings)
    }

    /// The state of one cell.
    pub fn cell(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Result<u8, Error> {
        Ok(self.tree()?.cell(&x.into(), &y.into()))
    }

    /// Sets one cell. It fails if the rule lacks the state, or a live cell would be off its grid.
    pub fn set_cell(
        &mut self,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        state: u8,
    ) -> Result<(), Error> {
        let (x, y) = (x.into(), y.into());
        check_state(state, &self.rule)?;
        check_fit(|| (state != 0).then(|| Rect::of_cell(&[x.clone(), y.clone()])), &self.rule)?;
        self.edit(|tree| tree.set_cell(&x, &y, state))
    }

    /// The `(x, y)` of every live cell, in no particular order. They are found as they are asked for.
    pub fn cells(&self) -> Result<impl Iterator<Item = (BigInt, BigInt)>, Error> {
        Ok(each_cell(self.tree()?))
    }

    /// The `(x, y, state)` of every cell that is not 0, in no particular order. They are found as
    /// they are asked for.
    pub fn states(&self) -> Result<impl Iterator<Item = (BigInt, BigInt, u8)>, Error> {
        Ok(each_state(self.tree()?))
    }

    /// Fills `bytes` with the states of a window, row by row. There must be one for each cell.
    pub fn export_window(&self, window: &Rect, bytes: &mut [u8]) -> Result<(), Error> {
        let size = size_of_window(window, bytes.len())?;
        let tree = self.tree()?;
        bytes.fill(0);
        tree.export(window, size, bytes);
        Ok(())
    }

    /// Replaces the cells of a window by these states, row by row. On failure nothing changes.
    pub fn import_window(&mut self, window: &Rect, bytes: &[u8]) -> Result<(), Error> {
        let size = size_of_window(window, bytes.len())?;
        check_state(bytes.iter().fold(0, |most, &state| most.max(state)), &self.rule)?;
        self.edit_within_grid(|store, root| store.with_window(root, window, size, bytes))
    }

    /// Changes the rule. It fails if the cells do not fit its grid, or have a state that it lacks.
    pub fn set_rule(&mut self, rule: &Rule) -> Result<(), Error> {
        check_fit(|| self.bounding_box(), rule)?;
        self.check_states(rule)?;
        if planes_for(rule.states()) != planes_for(self.rule.states()) {
            let tree = self.tree()?.map_states(rule.states(), |state| state)?;
            self.cells = Cells::new(tree).into();
        }
        self.replace_rule(rule.clone())
    }

    /// Combines the other's cells into these, whatever its rule. It fails, and nothing changes, if
    /// the result would have a state that this rule lacks, or not fit its grid.
    pub fn combine(&mut self, other: &Self, how: Combination) -> Result<(), Error> {
        if matches!(how, Combination::Union | Combination::ExclusiveOr) {
            other.check_states(&self.rule)?;
        }
        let (other, monitor) = (other.tree()?, &mut self.monitor().doing("combining"));
        self.edit_within_grid(|store, root| {
            let theirs = store.import(&other.store, other.root)?;
            store.combine_under(root, theirs, how, monitor)
        })
    }

    fn check_states(&self, rule: &Rule) -> Result<(), Error> {
        if rule.states() >= self.rule.states() {
            return Ok(());
        }
        self.state_counts()?.into_keys().try_for_each(|state| check_state(state, rule))
    }

    /// The number of cells in each state that occurs, but for 0.
    pub fn state_counts(&self) -> Result<BTreeMap<u8, BigUint>, Error> {
        Ok(self.tree()?.state_counts().into_iter().collect())
    }

    /// A hash of the cells, with their states and positions, at a cost that follows the distinct
    /// squares. It is the same on every machine, whatever the rule, generation or history, and is
    /// built on SHA-256: where two are equal, [`same_cells`](Self::same_cells) may be taken to hold.
    pub fn hash_cells(&self) -> Result<u128, Error> {
        self.walk(|tree| Ok(tree.digest()?))
    }
}
