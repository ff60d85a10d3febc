//! Building a tree from cells that arrive in any order.

use super::{Builder, Combination, Tree};
use crate::base::{Budget, Error, OutOfMemory};

/// Takes cells within half of [`MAX_EXTENT`](super::MAX_EXTENT) of the origin. Of two at one place,
/// the later counts.
pub struct Scatter {
    tree: Tree,
    /// As `(y, x, state)`, so that they sort into row order.
    batch: Vec<(i128, i128, u8)>,
}

impl Scatter {
    const BATCH: usize = 1 << 16;

    pub fn new(budget: impl Into<Budget>) -> Result<Self, OutOfMemory> {
        Self::with_states(budget, 2)
    }

    pub fn with_states(budget: impl Into<Budget>, states: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { tree: Tree::with_states(budget, states)?, batch: Vec::new() })
    }

    pub fn add(&mut self, x: i128, y: i128) -> Result<(), Error> {
        self.add_state(x, y, 1)
    }

    /// A cell of state 0 is passed over.
    pub fn add_state(&mut self, x: i128, y: i128, state: u8) -> Result<(), Error> {
        self.batch.extend((state != 0).then_some((y, x, state)));
        if self.batch.len() == Self::BATCH { self.add_batch() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Tree, Error> {
        self.add_batch()?;
        Ok(self.tree)
    }

    fn add_batch(&mut self) -> Result<(), Error> {
        self.batch.reverse();
        self.batch.sort_by_key(|&(y, x, _)| (y, x));
        self.batch.dedup_by_key(|&mut (y, x, _)| (y, x));
        let Some(left) = self.batch.iter().map(|&(_, x, _)| x).min() else { return Ok(()) };
        // Each batch leaves behind the squares that it replaces.
        if self.tree.store.bytes() > self.tree.store.budget().spare() {
            self.tree.shrink();
        }
        let store = &mut self.tree.store;
        let (mut row, mut column) = (self.batch[0].0, left);
        let mut builder = Builder::new(store, &left.into(), &row.into());
        for (y, x, state) in self.batch.drain(..) {
            if y != row {
                builder.down(y.abs_diff(row))?;
                (row, column) = (y, left);
            }
            builder.run_of(0, x.abs_diff(column));
            builder.run_of(state, 1);
            column = x + 1;
        }
        let added = builder.finish()?;
        self.tree.root = store.combine(self.tree.root, added, Combination::Union)?;
        Ok(())
    }
}

impl Tree {
    /// The tree of these `(x, y)` cells, which may come in any order.
    #[cfg(test)]
    pub fn from_cells(
        cells: impl IntoIterator<Item = (i64, i64)>,
        budget: impl Into<Budget>,
    ) -> Result<Self, Error> {
        Self::from_states(cells.into_iter().map(|(x, y)| (x, y, 1)), budget, 2)
    }

    /// The tree of these `(x, y, state)` cells, for a rule with so many states.
    pub fn from_states(
        cells: impl IntoIterator<Item = (i64, i64, u8)>,
        budget: impl Into<Budget>,
        states: usize,
    ) -> Result<Self, Error> {
        let mut scatter = Scatter::with_states(budget, states)?;
        cells
            .into_iter()
            .try_for_each(|(x, y, state)| scatter.add_state(x.into(), y.into(), state))?;
        scatter.finish()
    }
}
