//! Work on a universe's tree that stays within its memory and its grid, and can be stopped.

use super::{Universe, check_fit};
use crate::base::{Error, Monitor, Progress};
use crate::tree::{Square, Store, Tree};

/// Edits may leave this many bytes of unused squares behind, or half of the store if that is more.
const LEAST_GARBAGE: usize = 4 << 20;

impl Universe {
    /// For one call, under the control of the settings.
    pub(crate) fn monitor<'a>(&self) -> Monitor<'a> {
        let mut progress = Progress::default();
        progress.stand_at(&self.generation, self.settings.engine, self.memory_used());
        Monitor::new(self.settings.control.clone(), progress)
    }

    /// Reads the tree. If that lacks memory, remembered results make room for a second try.
    pub(crate) fn walk<T>(
        &self,
        mut read: impl FnMut(&Tree) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outcome = read(&*self.tree()?);
        // The caller may be in the middle of listing the cells.
        match (outcome, self.cells.try_borrow_mut()) {
            (Err(Error::OutOfMemory), Ok(mut cells)) => cells.tree_mut()?.shrink(),
            (outcome, _) => return outcome,
        }
        read(&*self.tree()?)
    }

    /// Changes the tree, and frees what edits have left behind once that is worth the time.
    pub(crate) fn edit(
        &mut self,
        change: impl FnOnce(&mut Tree) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let earlier = self.edit_bytes;
        let tree = self.tree_mut()?;
        let before = tree.store.bytes();
        change(tree)?;
        let mut added = earlier + tree.store.bytes().saturating_sub(before);
        if earlier > LEAST_GARBAGE.max(before / 2) {
            tree.shrink();
            added = 0;
        }
        self.edit_bytes = added;
        Ok(())
    }

    /// Replaces the root by what `make` builds from it, if that fits the rule's grid.
    pub(crate) fn edit_within_grid(
        &mut self,
        mut make: impl FnMut(&mut Store, Square) -> Result<Square, Error>,
    ) -> Result<(), Error> {
        let rule = self.rule.clone();
        self.edit(|tree| {
            let mut old = tree.root;
            tree.try_rebuild(|store, root| {
                // A second try has other ids.
                old = root;
                make(store, root)
            })?;
            check_fit(|| tree.bounding_box(), &rule).inspect_err(|_| tree.root = old)
        })
    }
}
