//! A universe that never changes. A call that edits it, or takes long, works on a copy.

mod collisions;
mod methods;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};

use life_explorer::{BigUint, Error, Universe};
use pyo3::prelude::*;

pub use collisions::Collisions;

use crate::{settings, work};

/// The universe of the latest advance with all that it has learnt, and the serial number of the
/// pattern that has the same cells. Advancing that pattern goes on from here, so a loop stays quick,
/// while the patterns that it keeps hold only their cells. Nobody waits for this lock.
static LATEST: Mutex<Option<(u64, Box<Universe>)>> = Mutex::new(None);

#[pyclass(frozen, module = "life_explorer._native")]
pub struct Pattern {
    serial: u64,
    /// In a box, since it needs a wider alignment than Python gives its objects.
    universe: Box<Mutex<Universe>>,
}

impl From<Universe> for Pattern {
    fn from(universe: Universe) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { serial: NEXT.fetch_add(1, Relaxed), universe: Box::new(universe.into()) }
    }
}

impl Pattern {
    /// Only within [`work::run`], and never while polling for signals, whose handlers may want it.
    fn lock(&self) -> MutexGuard<'_, Universe> {
        self.universe.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A universe of one's own, under the settings now in force.
    fn copy(&self) -> Result<Universe, Error> {
        let (mut copy, settings) = (self.lock().try_clone()?, settings::current());
        if *copy.settings() != settings {
            copy.set_settings(&settings)?;
        }
        Ok(copy)
    }

    fn read<T: Send>(
        &self,
        py: Python,
        read: impl FnOnce(&Universe) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        work::run(py, || read(&self.lock()))
    }

    pub fn with_copy<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut Universe) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        work::run(py, || work(&mut self.copy()?))
    }

    fn edited(
        &self,
        py: Python,
        edit: impl FnOnce(&mut Universe) -> Result<(), Error> + Send,
    ) -> PyResult<Self> {
        work::run(py, || {
            let mut copy = self.copy()?;
            edit(&mut copy)?;
            Ok(copy.into())
        })
    }

    fn advanced(&self, generations: BigUint) -> Result<Self, Error> {
        let latest = self.take_latest().filter(|it| *it.settings() == settings::current());
        let mut running = latest.map_or_else(|| self.copy().map(Box::new), Ok)?;
        running.advance(generations)?;
        let result = Self::from(running.try_clone()?);
        let _earlier =
            LATEST.try_lock().ok().and_then(|mut it| it.replace((result.serial, running)));
        Ok(result)
    }

    fn take_latest(&self) -> Option<Box<Universe>> {
        Some(LATEST.try_lock().ok()?.take_if(|latest| latest.0 == self.serial)?.1)
    }

    fn is_same(&self, other: &Self) -> Result<bool, Error> {
        if self.serial == other.serial {
            return Ok(true);
        }
        // Two threads must take the locks in the same order.
        let (first, second) =
            if self.serial < other.serial { (self, other) } else { (other, self) };
        let (first, second) = (first.lock(), second.lock());
        let is_alike = first.rule() == second.rule() && first.is_inverted() == second.is_inverted();
        Ok(is_alike && first.same_cells(&second)?)
    }
}

impl Drop for Pattern {
    fn drop(&mut self) {
        self.take_latest();
    }
}
