//! The resources that a universe may use, and the way it steps.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use crate::kernel::Kernel;
use crate::pool::Pool;

/// A way of advancing a pattern. All give the same cells.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Engine {
    /// Times the others during the run and switches to whichever is fastest.
    #[default]
    Auto,
    /// Remembers the future of every square it meets. Best for patterns that repeat themselves.
    HashLife,
    /// Steps every region that is changing. Best for chaos.
    Tiles,
    /// HashLife with opposed streams of spaceships held apart.
    Streams,
    /// One cell at a time, sharing no code with the others. For checking small runs.
    Naive,
}

/// Resources and choices for a [`Universe`](crate::Universe). Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The most bytes that cells and remembered results may take. The default is 2 GiB.
    pub memory: usize,
    /// The most threads to step with. The default, `None`, is one for each core.
    pub threads: Option<NonZeroUsize>,
    /// The default is [`Engine::Auto`].
    pub engine: Engine,
    /// The default, `None`, is the fastest; so is one that the processor cannot run.
    pub kernel: Option<Kernel>,
}

impl Settings {
    /// The most threads to step with, as a number.
    pub fn thread_count(&self) -> NonZeroUsize {
        // Asking the system costs as much as a small advance.
        static CORES: LazyLock<Option<NonZeroUsize>> =
            LazyLock::new(|| std::thread::available_parallelism().ok());
        self.threads.or_else(|| *CORES).unwrap_or(NonZeroUsize::MIN)
    }

    pub(crate) fn pool(&self) -> Pool {
        Pool::new(self.thread_count().get())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self { memory: 2 << 30, threads: None, engine: Engine::Auto, kernel: None }
    }
}
