//! Work on a universe's tree that stays within its memory and its grid, and can be stopped.

use std::time::Instant;

use super::{Universe, check_fit};
use crate::engine::{Observer, Reporter};
use crate::tree::{Square, Store, Tree};
use crate::{Engine, Error};

/// Edits may leave this many bytes of unused squares behind, or half of the store if that is more.
const LEAST_GARBAGE: usize = 4 << 20;

impl Universe {
    /// A [`Poll`](crate::tree::Poll) that lets an observer hear now and then, and stop the work.
    pub(super) fn poller<'a>(
        &self,
        observer: Observer<'a>,
    ) -> impl FnMut() -> Result<(), Error> + use<'a> {
        let mut reporter = Reporter::new(observer, Instant::now());
        let (generation, bytes) = (self.generation.clone(), self.memory_used());
        move || {
            let answer =
                reporter.report_if_due(Instant::now(), &generation, None, Engine::HashLife, bytes);
            answer.continue_value().ok_or(Error::Cancelled)
        }
    }

    /// Reads the tree. If that lacks memory, remembered results make room for a second try.
    pub(super) fn walk<T>(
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
    pub(super) fn edit(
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
    pub(super) fn edit_within_grid(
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
            let bounds = rule.grid().and_then(|_| tree.bounding_box());
            check_fit(bounds, &rule).inspect_err(|_| tree.root = old)
        })
    }
}
