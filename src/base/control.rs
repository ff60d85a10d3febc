//! The caller's hold on long work: a deadline, a memory budget, a way to cancel, and a listener.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::budget::Budget;
use super::error::Error;
use super::progress::Progress;

/// The limits on long work, what else can stop it, and who hears of its progress.
///
/// It is part of the [`Settings`](crate::Settings), so it holds for all that a universe and its copies
/// do, from being read to being drawn. Work that is stopped fails with [`Error::Cancelled`] and leaves
/// the universe whole; an analysis is undecided instead, and a search keeps its haul.
///
/// ```
/// use std::time::Duration;
/// use life_explorer::{Control, Error, Settings, Universe};
///
/// let mut settings = Settings::default();
/// settings.control = Control::default()
///     .timeout(Duration::from_millis(10))
///     .reporting_to(|progress| eprintln!("generation {}", progress.generation));
/// let mut explosion: Universe = "x = 2, y = 2, rule = B2/S\n2o$bo!".parse()?;
/// explosion.set_settings(&settings)?;
/// assert!(matches!(explosion.advance(u64::MAX), Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Control {
    deadline: Option<Instant>,
    budget: Option<Budget>,
    is_cancelled: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    listener: Option<Arc<Listener>>,
}

type Listener = dyn Fn(&Progress) + Send + Sync;

/// Why work has to end.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Stop {
    Cancelled,
    Time,
    /// See [`Monitor::allowing`](super::Monitor::allowing).
    Work,
}

impl Control {
    /// Stops work this long from now, or at an earlier deadline that it has already.
    #[must_use]
    pub fn timeout(self, time: Duration) -> Self {
        let deadline = Instant::now().checked_add(time).into_iter().chain(self.deadline).min();
        Self { deadline, ..self }
    }

    /// Gives all universes under this control and its clones so many bytes together. Each also keeps
    /// within the [`memory`](crate::Settings::memory) of its settings.
    #[must_use]
    pub fn memory(self, bytes: usize) -> Self {
        Self { budget: Some(Budget::within(self.budget, bytes)), ..self }
    }

    /// Stops work once `is_cancelled`, which is asked very often, returns true.
    #[must_use]
    pub fn cancelled_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let earlier = self.is_cancelled;
        let either = move || is_cancelled() || earlier.as_ref().is_some_and(|earlier| earlier());
        Self { is_cancelled: Some(Arc::new(either)), ..self }
    }

    /// Calls `listener` many times a second during long work, in place of any earlier one.
    #[must_use]
    pub fn reporting_to(self, listener: impl Fn(&Progress) + Send + Sync + 'static) -> Self {
        Self { listener: Some(Arc::new(listener)), ..self }
    }

    /// [`Error::Cancelled`] if work has to stop, for a loop of the caller's own.
    pub fn check(&self) -> Result<(), Error> {
        self.stop(Instant::now()).map_or(Ok(()), |_| Err(Error::Cancelled))
    }

    /// The same listener, for work that has to be finished.
    pub(crate) fn unstoppable(&self) -> Self {
        Self { listener: self.listener.clone(), ..Self::default() }
    }

    pub(super) fn budget(&self) -> Option<Budget> {
        self.budget.clone()
    }

    pub(super) fn stop(&self, now: Instant) -> Option<Stop> {
        if self.is_cancelled.as_ref().is_some_and(|is_cancelled| is_cancelled()) {
            return Some(Stop::Cancelled);
        }
        self.deadline.filter(|&deadline| now >= deadline).map(|_| Stop::Time)
    }

    pub(crate) fn listener(&self) -> Option<&Listener> {
        self.listener.as_deref()
    }

    fn identity(&self) -> (Option<Instant>, [Option<usize>; 3]) {
        let is_cancelled = self.is_cancelled.as_ref().map(|it| Arc::as_ptr(it).addr());
        let listener = self.listener.as_ref().map(|it| Arc::as_ptr(it).addr());
        (self.deadline, [self.budget.as_ref().map(Budget::address), is_cancelled, listener])
    }
}

impl PartialEq for Control {
    /// A control is equal to its clones.
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Control {}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}
