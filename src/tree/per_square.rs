//! One small value for each square of a store, at four bytes a square for a `u32`.

use super::{Id, Store};

/// Values start as the default. Zeroed memory costs nothing until it is written.
pub struct PerSquare<T> {
    nodes: Vec<T>,
    leaves: Vec<T>,
}

impl<T: Copy + Default> PerSquare<T> {
    pub fn new(store: &Store) -> Self {
        let size = store.size();
        Self { nodes: vec![T::default(); size.nodes], leaves: vec![T::default(); size.leaves] }
    }

    pub fn at(&mut self, id: Id) -> &mut T {
        let values = if id.is_leaf() { &mut self.leaves } else { &mut self.nodes };
        &mut values[id.place() as usize]
    }
}
