//! What a walk of the tree has already built, so that it visits each distinct square once.

use std::hash::Hash;

use ahash::AHashMap;

use super::{Id, Store};
use crate::budget::Reservation;
use crate::error::OutOfMemory;

/// A map to squares of a store, which grows only while both fit in the store's budget.
pub struct Cache<K> {
    built: AHashMap<K, Id>,
    reservation: Option<Reservation>,
}

impl<K: Hash + Eq> Cache<K> {
    pub fn new() -> Self {
        Self { built: AHashMap::new(), reservation: None }
    }

    // Neither method is inlined, to keep the frames of deep recursions small.
    #[inline(never)]
    pub fn get(&self, key: &K) -> Option<Id> {
        self.built.get(key).copied()
    }

    /// Joins the quadrants, and remembers the square that they make.
    #[inline(never)]
    pub fn join(&mut self, store: &mut Store, key: K, quad: [Id; 4]) -> Result<Id, OutOfMemory> {
        if self.built.len() == self.built.capacity() {
            // While the map grows, the old table stands beside one of twice its size.
            let bytes = |capacity: usize| capacity * (size_of::<(K, Id)>() + 1) * 8 / 7;
            let larger = store.budget().reserve(bytes(2 * self.built.capacity()))?;
            self.built.try_reserve(1).or(Err(OutOfMemory))?;
            self.reservation = Some(larger);
        }
        let id = store.join(quad)?;
        self.built.insert(key, id);
        Ok(id)
    }
}
