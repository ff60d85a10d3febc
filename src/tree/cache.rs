//! What a walk of the tree has already built, so that it visits each distinct square once.

use std::hash::Hash;

use ahash::AHashMap;

use super::{Id, Store};
use crate::base::{Budget, OutOfMemory, Reservation};

/// A map, by default to squares of a store, which grows only while the budget has room.
pub struct Cache<K, V = Id> {
    known: AHashMap<K, V>,
    reservation: Option<Reservation>,
}

// No method is inlined, to keep the frames of deep recursions small.
impl<K: Hash + Eq, V: Copy> Cache<K, V> {
    pub fn new() -> Self {
        Self { known: AHashMap::new(), reservation: None }
    }

    #[inline(never)]
    pub fn get(&self, key: &K) -> Option<V> {
        self.known.get(key).copied()
    }

    /// Remembers a value, and passes it on.
    #[inline(never)]
    pub fn insert(&mut self, budget: &Budget, key: K, value: V) -> Result<V, OutOfMemory> {
        if self.known.len() == self.known.capacity() {
            // While the map grows, the old table stands beside one of twice its size.
            let bytes = |capacity: usize| capacity * (size_of::<(K, V)>() + 1) * 8 / 7;
            let larger = budget.reserve(bytes(2 * self.known.capacity()))?;
            self.known.try_reserve(1).or(Err(OutOfMemory))?;
            self.reservation = Some(larger);
        }
        self.known.insert(key, value);
        Ok(value)
    }
}

impl<K: Hash + Eq> Cache<K> {
    /// Joins the quadrants, and remembers the square that they make.
    #[inline(never)]
    pub fn join(&mut self, store: &mut Store, key: K, quad: [Id; 4]) -> Result<Id, OutOfMemory> {
        let id = store.join(quad)?;
        self.insert(store.budget(), key, id)
    }
}
