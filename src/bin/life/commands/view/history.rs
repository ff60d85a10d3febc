//! Copies of earlier generations. Any other is reached by running forward from the one before it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use life_explorer::{BigUint, Error, Rect, Rule, Universe};

const MOST_SNAPSHOTS: usize = 256;
/// The pages that even an empty universe touches.
const OVERHEAD_BYTES: usize = 32 << 10;

/// One generation, measured in advance so that showing it costs little.
pub struct Snapshot {
    pub generation: BigUint,
    pub population: BigUint,
    pub bounds: Option<Rect>,
    pub rule: Rule,
    /// The worker holds the lock only while it copies them to go back in time.
    pub cells: Mutex<Universe>,
    bytes: usize,
}

impl Snapshot {
    fn new(cells: Universe) -> Arc<Self> {
        Arc::new(Self {
            generation: cells.generation().clone(),
            population: cells.population(),
            bounds: cells.bounding_box(),
            rule: cells.rule().clone(),
            bytes: cells.memory_used() + OVERHEAD_BYTES,
            cells: Mutex::new(cells),
        })
    }

    pub fn copy(&self) -> Result<Universe, Error> {
        self.read(Universe::try_clone)
    }

    /// Waits for the cells if the worker has them.
    pub fn read<T>(&self, work: impl FnOnce(&Universe) -> Result<T, Error>) -> Result<T, Error> {
        work(&*self.cells.lock().map_err(|_| Error::Cancelled)?)
    }
}

/// The pattern as it was read or as an edit left it, and a generation that it has been run to.
#[derive(Clone)]
pub struct Version {
    pub origin: Arc<Snapshot>,
    pub shown: Arc<Snapshot>,
}

impl Version {
    pub fn new(cells: Universe) -> Self {
        let origin = Snapshot::new(cells);
        Self { shown: Arc::clone(&origin), origin }
    }

    pub fn bytes(&self) -> usize {
        self.origin.bytes
            + if Arc::ptr_eq(&self.origin, &self.shown) { 0 } else { self.shown.bytes }
    }
}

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
