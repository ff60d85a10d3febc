//! What a walk of the tree has already built, so that it visits each distinct square once.

use std::hash::Hash;

use ahash::AHashMap;

use super::{Id, Store};
use crate::error::OutOfMemory;

/// A map to squares of a store, which grows only while both fit in the store's budget.
pub struct Cache<K>(AHashMap<K, Id>);

impl<K: Hash + Eq> Cache<K> {
    pub fn new() -> Self {
        Self(AHashMap::new())
    }

    // Neither method is inlined, to keep the frames of deep recursions small.
    #[inline(never)]
    pub fn get(&self, key: &K) -> Option<Id> {
        self.0.get(key).copied()
    }

    /// Joins the quadrants, and remembers the square that they make.
    #[inline(never)]
    pub fn join(&mut self, store: &mut Store, key: K, quad: [Id; 4]) -> Result<Id, OutOfMemory> {
        if self.0.len() == self.0.capacity() {
            // While the map grows, the old table stands beside one of twice its size.
            let peak = 4 * self.0.capacity() * size_of::<(K, Id)>();
            if store.bytes() + peak > store.budget() {
                return Err(OutOfMemory);
            }
            self.0.try_reserve(1).or(Err(OutOfMemory))?;
        }
        let id = store.join(quad)?;
        self.0.insert(key, id);
        Ok(id)
    }
}
