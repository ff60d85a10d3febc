//! One memory limit for all that belongs to a pattern: its store, tiles, lists and caches.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::error::OutOfMemory;

/// Clones share the limit and what is reserved of it.
#[derive(Clone, Debug)]
pub struct Budget(Arc<Ledger>);

#[derive(Debug)]
struct Ledger {
    limit: AtomicUsize,
    reserved: AtomicUsize,
}

impl From<usize> for Budget {
    fn from(limit: usize) -> Self {
        Self(Arc::new(Ledger { limit: limit.into(), reserved: 0.into() }))
    }
}

impl Budget {
    pub fn limit(&self) -> usize {
        self.0.limit.load(Relaxed)
    }

    /// What is reserved already stays, even above the new limit.
    pub fn set_limit(&self, bytes: usize) {
        self.0.limit.store(bytes, Relaxed);
    }

    pub fn spare(&self) -> usize {
        self.limit().saturating_sub(self.0.reserved.load(Relaxed))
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
        self.budget.0.reserved.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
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
}
