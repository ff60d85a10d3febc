//! Copies of earlier generations. Any other is reached by running forward from the one before it.

use std::collections::BTreeMap;
use std::sync::Arc;

use num_bigint::BigUint;

use super::snapshot::{Snapshot, Version};
use crate::base::Error;
use crate::universe::Universe;

const MOST_SNAPSHOTS: usize = 256;

pub struct History {
    origin: Arc<Snapshot>,
    later: BTreeMap<BigUint, Arc<Snapshot>>,
    pub budget: usize,
}

impl History {
    pub fn new(Version { origin, shown }: Version, budget: usize) -> Self {
        let later = (!Arc::ptr_eq(&origin, &shown)).then(|| (shown.generation.clone(), shown));
        Self { origin, later: later.into_iter().collect(), budget }
    }

    pub fn is_of(&self, version: &Version) -> bool {
        Arc::ptr_eq(&self.origin, &version.origin)
    }

    /// The last snapshot that is not after this generation.
    pub fn latest(&self, generation: &BigUint) -> &Arc<Snapshot> {
        self.later.range(..=generation).next_back().map_or(&self.origin, |(_, snapshot)| snapshot)
    }

    /// Fails if the copy does not fit beside the origin and the snapshot that is on the screen.
    pub fn record(&mut self, universe: &Universe) -> Result<Arc<Snapshot>, Error> {
        // Half is left for the copy, whose size is known only once it is made.
        self.thin_to(self.budget / 2);
        let snapshot = Snapshot::new(universe.try_clone()?);
        let room = self.budget.checked_sub(snapshot.bytes).ok_or(Error::OutOfMemory)?;
        self.thin_to(room);
        if self.bytes() > room {
            return Err(Error::OutOfMemory);
        }
        self.later.insert(snapshot.generation.clone(), Arc::clone(&snapshot));
        Ok(snapshot)
    }

    fn bytes(&self) -> usize {
        self.later.values().chain([&self.origin]).map(|snapshot| snapshot.bytes).sum()
    }

    /// Drops every other snapshot that is not in use, so that the older they are, the sparser.
    fn thin_to(&mut self, bytes: usize) {
        while self.bytes() > bytes || self.later.len() >= MOST_SNAPSHOTS {
            let (count, mut keeps) = (self.later.len(), [false, true].into_iter().cycle());
            self.later.retain(|_, it| Arc::strong_count(it) > 1 || keeps.next() == Some(true));
            if self.later.len() == count {
                break;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_stays_within_its_budget_and_keeps_what_is_in_use() {
        const BUDGET: usize = 2 << 20;
        let mut universe: Universe = "b2o$2o$bo!".parse().unwrap();
        let mut history = History::new(Version::new(universe.try_clone().unwrap()), BUDGET);
        let mut record_next = |history: &mut History| {
            universe.advance(1u8).unwrap();
            history.record(&universe).unwrap()
        };
        let in_use = record_next(&mut history);
        for _ in 2..=300 {
            record_next(&mut history);
            assert!(history.bytes() <= BUDGET);
        }
        for generation in [0u32.into(), in_use.generation.clone(), 300u32.into()] {
            assert_eq!(history.latest(&generation).generation, generation);
        }
    }
}
