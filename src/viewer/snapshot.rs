//! A generation that stands still, to be shared between the engine's thread and a face.

use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use crate::base::Error;
use crate::format::Metadata;
use crate::geometry::Rect;
use crate::rule::Rule;
use crate::universe::Universe;

/// The pages that even an empty universe touches.
const OVERHEAD_BYTES: usize = 32 << 10;

/// One generation, measured in advance so that showing it costs little.
pub struct Snapshot {
    /// Which it is.
    pub generation: BigUint,
    /// The number of live cells.
    pub population: BigUint,
    /// The smallest rectangle around them.
    pub bounds: Option<Rect>,
    /// The rule, with its grid.
    pub rule: Rule,
    /// Name, author and comments.
    pub metadata: Metadata,
    pub(super) bytes: usize,
    /// The engine's thread holds the lock only while it copies them to go back in time.
    cells: Mutex<Universe>,
}

impl Snapshot {
    pub(super) fn new(cells: Universe) -> Arc<Self> {
        Arc::new(Self {
            generation: cells.generation().clone(),
            population: cells.population(),
            bounds: cells.bounding_box(),
            rule: cells.rule().clone(),
            metadata: cells.metadata().clone(),
            bytes: cells.memory_used() + OVERHEAD_BYTES,
            cells: Mutex::new(cells),
        })
    }

    /// The cells as a universe of one's own.
    pub fn copy(&self) -> Result<Universe, Error> {
        self.read(Universe::try_clone)
    }

    /// Works with the cells, after waiting for them if the engine is copying them.
    pub fn read<T>(&self, work: impl FnOnce(&Universe) -> Result<T, Error>) -> Result<T, Error> {
        work(&*self.cells.lock().map_err(|_| Error::Cancelled)?)
    }

    /// Like [`read`](Self::read), but gives `None` rather than wait.
    pub fn try_read<T>(&self, work: impl FnOnce(&Universe) -> T) -> Option<T> {
        Some(work(&*self.cells.try_lock().ok()?))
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
