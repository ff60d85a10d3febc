//! The memory and threads that every call may use.

use std::num::NonZeroUsize;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::available_parallelism;

use life_explorer::{AddressSpace, BigUint, Error, Settings};
use pyo3::prelude::*;

/// Each is 0 for the library's default.
static MEMORY: AtomicUsize = AtomicUsize::new(0);
static THREADS: AtomicUsize = AtomicUsize::new(0);

#[pyfunction]
pub fn configure(memory: usize, threads: usize) {
    MEMORY.store(memory, Relaxed);
    THREADS.store(threads, Relaxed);
}

pub fn current() -> Settings {
    let mut settings = Settings::default();
    settings.memory = NonZeroUsize::new(MEMORY.load(Relaxed)).map_or(settings.memory, Into::into);
    settings.threads = NonZeroUsize::new(THREADS.load(Relaxed));
    if let Some(allowed) = AddressSpace::allowed() {
        let wanted = settings.threads.or_else(|| available_parallelism().ok());
        settings.threads = wanted.map(|wanted| wanted.min(allowed.threads));
        // The interpreter and the answer need addresses too.
        settings.memory = settings.memory.min(allowed.memory / 2);
    }
    settings
}

/// The size of an answer, if the memory allowed has room for it.
pub fn room_for(bytes: BigUint) -> Result<usize, Error> {
    usize::try_from(bytes).ok().filter(|&bytes| bytes <= current().memory).ok_or(Error::OutOfMemory)
}
