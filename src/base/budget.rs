//! Limits on memory. A pattern has one for its store, tiles, lists and caches, which may lie within
//! one for all the patterns of a [`Control`](crate::Control).

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock};

use super::OutOfMemory;

/// Clones share the limit and what is reserved of it.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Ledger>);

#[derive(Debug)]
struct Ledger {
    limit: AtomicUsize,
    reserved: AtomicUsize,
    /// What is reserved here is reserved there too.
    outer: RwLock<Option<Budget>>,
}

impl From<usize> for Budget {
    fn from(limit: usize) -> Self {
        Self::within(None, limit)
    }
}

impl Budget {
    pub fn within(outer: Option<Self>, limit: usize) -> Self {
        Self(Arc::new(Ledger { limit: limit.into(), reserved: 0.into(), outer: outer.into() }))
    }

    /// For another pattern: one of the same size, within the same outer one.
    pub fn sibling(&self) -> Self {
        Self::within(self.outer(), self.limit())
    }

    fn outer(&self) -> Option<Self> {
        self.0.outer.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn limit(&self) -> usize {
        self.0.limit.load(Relaxed)
    }

    /// Takes the limit and the outer budget of another. What is reserved already stays, even above those.
    pub fn become_like(&self, other: &Self) {
        let (reserved, outer) = (self.0.reserved.load(Relaxed), other.outer());
        self.add(reserved.wrapping_neg());
        *self.0.outer.write().unwrap_or_else(PoisonError::into_inner) = outer;
        self.0.limit.store(other.limit(), Relaxed);
        self.add(reserved);
    }

    /// It wraps round to subtract.
    fn add(&self, bytes: usize) {
        self.0.reserved.fetch_add(bytes, Relaxed);
        self.outer().inspect(|outer| outer.add(bytes));
    }

    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn spare(&self) -> usize {
        let own = self.limit().saturating_sub(self.0.reserved.load(Relaxed));
        self.outer().map_or(own, |outer| own.min(outer.spare()))
    }

    /// A reservation of nothing yet.
    pub fn reservation(&self) -> Reservation {
        Reservation { budget: self.clone(), bytes: 0 }
    }

    pub fn reserve(&self, bytes: usize) -> Result<Reservation, OutOfMemory> {
        let mut reservation = self.reservation();
        reservation.resize(bytes)?;
        Ok(reservation)
    }
}

/// Bytes of a budget, which go back to it when this is dropped.
#[derive(Debug)]
pub struct Reservation {
    budget: Budget,
    bytes: usize,
}

impl Reservation {
    pub fn budget(&self) -> &Budget {
        &self.budget
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Shrinking never fails. On failure the reservation is unchanged.
    pub fn resize(&mut self, bytes: usize) -> Result<(), OutOfMemory> {
        if bytes.saturating_sub(self.bytes) > self.budget.spare() {
            return Err(OutOfMemory);
        }
        self.record(bytes);
        Ok(())
    }

    /// Resizes even beyond the limit, for memory that is in use already.
    pub fn record(&mut self, bytes: usize) {
        self.budget.add(bytes.wrapping_sub(self.bytes));
        self.bytes = bytes;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.record(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reservations_share_the_limit_and_release_themselves() {
        let budget = Budget::from(100);
        let mut first = budget.reserve(60).unwrap();
        assert!(budget.reserve(41).is_err());
        let second = budget.reserve(40).unwrap();
        assert_eq!((first.resize(61), first.bytes()), (Err(OutOfMemory), 60));
        drop(second);
        first.record(130);
        assert_eq!((first.resize(120), budget.spare()), (Ok(()), 0));
        drop(first);
        assert_eq!(budget.spare(), 100);
    }

    #[test]
    fn siblings_share_the_outer_limit() {
        let outer = Budget::from(100);
        let first = Budget::within(Some(outer.clone()), 80);
        let held = first.reserve(70).unwrap();
        assert_eq!((first.spare(), first.sibling().spare()), (10, 30));
        first.become_like(&Budget::from(75));
        assert_eq!((first.spare(), outer.spare()), (5, 100));
        drop(held);
        assert_eq!((first.spare(), outer.spare()), (75, 100));
    }
}
