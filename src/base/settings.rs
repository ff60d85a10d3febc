//! The resources that a universe may use, and the way it steps.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use super::budget::Budget;
use super::{Control, Engine, Kernel, Pool};

/// Resources and choices for a [`Universe`](crate::universe::Universe). Start from the default and set fields.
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
    /// Limits that it shares with other universes, and a listener. The default has none.
    pub control: Control,
}

impl Settings {
    /// The most threads to step with, as a number.
    pub fn thread_count(&self) -> NonZeroUsize {
        // Asking the system costs as much as a small advance.
        static CORES: LazyLock<Option<NonZeroUsize>> =
            LazyLock::new(|| std::thread::available_parallelism().ok());
        self.threads.or_else(|| *CORES).unwrap_or(NonZeroUsize::MIN)
    }

    /// For one pattern.
    pub(crate) fn budget(&self) -> Budget {
        Budget::within(self.control.budget(), self.memory)
    }

    pub(crate) fn pool(&self) -> Pool {
        Pool::new(self.thread_count().get())
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            memory: 2 << 30,
            threads: None,
            engine: Engine::Auto,
            kernel: None,
            control: Control::default(),
        }
    }
}
