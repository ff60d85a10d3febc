//! The memory and threads that every call may use.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use life_explorer::{AddressSpace, BigUint, Error, Settings};
use pyo3::prelude::*;

use crate::work;

/// Each is 0 for the library's default.
static MEMORY: AtomicUsize = AtomicUsize::new(0);
static THREADS: AtomicUsize = AtomicUsize::new(0);

#[pyfunction]
pub fn configure(memory: Option<usize>, threads: Option<usize>) {
    MEMORY.store(memory.unwrap_or(0), Relaxed);
    THREADS.store(threads.unwrap_or(0), Relaxed);
}

pub fn current() -> Settings {
    let mut settings = Settings::default();
    settings.control = work::CONTROL.clone();
    settings.memory = NonZeroUsize::new(MEMORY.load(Relaxed)).map_or(settings.memory, Into::into);
    settings.threads = NonZeroUsize::new(THREADS.load(Relaxed));
    if let Some(allowed) = AddressSpace::allowed() {
        settings.threads = Some(settings.thread_count().min(allowed.threads));
        // The interpreter and the answer need addresses too.
        settings.memory = settings.memory.min(allowed.memory / 2);
    }
    settings
}

/// The size of an answer, if the memory allowed has room for it.
pub fn room_for(bytes: BigUint) -> Result<usize, Error> {
    usize::try_from(bytes).ok().filter(|&bytes| bytes <= current().memory).ok_or(Error::OutOfMemory)
}
