//! The clock, the allowance of work and the caller's observer, which all long work answers to.
//!
//! Nothing else in an analysis reads the time. It can end an analysis, but never steers one.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::Limit;
use crate::engine::Observer;
use crate::{Engine, Error, Progress, Universe};

const REPORT_INTERVAL: Duration = Duration::from_millis(5);
/// Cells handled between looks at the clock.
const QUANTUM: usize = 20_000;

/// Work that has to stop fails with [`Error::Cancelled`], and [`Limits::limit_behind`] says why.
pub struct Limits<'a> {
    monitor: Option<Monitor<'a>>,
    /// In cells, summed over the generations that they are stepped for.
    work_left: u64,
    unchecked_work: usize,
    reached: Option<Limit>,
}

struct Monitor<'a> {
    observer: Observer<'a>,
    /// The time since the start.
    clock: Box<dyn FnMut() -> Duration + 'a>,
    timeout: Option<Duration>,
    next_report: Duration,
    progress: Progress,
}

impl<'a> Limits<'a> {
    /// For work that nothing can stop.
    pub fn none() -> Self {
        Self { monitor: None, work_left: u64::MAX, unchecked_work: 0, reached: None }
    }

    pub fn new(start: &Universe, timeout: Option<Duration>, observer: Observer<'a>) -> Self {
        let began = Instant::now();
        Self::with_clock(start, timeout, observer, move || began.elapsed())
    }

    pub fn with_clock(
        start: &Universe,
        timeout: Option<Duration>,
        observer: Observer<'a>,
        clock: impl FnMut() -> Duration + 'a,
    ) -> Self {
        let progress = Progress { engine: Engine::Tiles, ..Progress::naive(start.generation()) };
        let (clock, next_report) = (Box::new(clock), Duration::ZERO);
        let monitor = Monitor { observer, clock, timeout, next_report, progress };
        Self { monitor: Some(monitor), ..Self::none() }
    }

    pub fn with_work(self, work_left: u64) -> Self {
        Self { work_left, ..self }
    }

    /// Accounts for work on lists of cells.
    pub fn spend(&mut self, cells: usize) -> Result<(), Error> {
        self.charge(cells as u64)?;
        self.unchecked_work += cells + 1;
        if self.unchecked_work < QUANTUM {
            return Ok(());
        }
        self.unchecked_work = 0;
        self.poll()
    }

    /// Accounts for work of the engines, in a measure that depends on the cells alone.
    pub fn charge(&mut self, work: u64) -> Result<(), Error> {
        if self.work_left != u64::MAX {
            self.work_left = self.work_left.saturating_sub(work);
        }
        if self.work_left == 0 {
            self.reached.get_or_insert(Limit::Generations);
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    /// For before a walk of a whole tree, which cannot be stopped.
    pub fn poll(&mut self) -> Result<(), Error> {
        self.check(|_| {})
    }

    pub fn advance_to(
        &mut self,
        universe: &mut Universe,
        generation: &BigUint,
    ) -> Result<(), Error> {
        let remaining = generation - universe.generation();
        self.advance(universe, remaining)
    }

    pub fn advance(
        &mut self,
        universe: &mut Universe,
        generations: impl Into<BigUint>,
    ) -> Result<(), Error> {
        universe.advance_with(generations, |during| {
            match self.check(|progress| progress.clone_from(during)) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        })?;
        self.check(|progress| {
            progress.generation.clone_from(universe.generation());
            progress.step_target.clone_from(universe.generation());
            (progress.step_done, progress.between_steps) = (1.0, true);
            progress.population = Some(universe.population());
            progress.memory_used = universe.memory_used();
        })
    }

    fn check(&mut self, update: impl FnOnce(&mut Progress)) -> Result<(), Error> {
        self.reached = self.reached.or_else(|| self.monitor.as_mut()?.check(update));
        self.reached.map_or(Ok(()), |_| Err(Error::Cancelled))
    }

    /// The limit that an error stands for. Any other error is passed on.
    pub fn limit_behind(&self, error: Error) -> Result<Limit, Error> {
        match (error, self.reached) {
            (Error::Cancelled, Some(limit)) => Ok(limit),
            (Error::OutOfMemory, _) => Ok(Limit::Memory),
            (error, _) => Err(error),
        }
    }
}

impl Monitor<'_> {
    fn check(&mut self, update: impl FnOnce(&mut Progress)) -> Option<Limit> {
        let now = (self.clock)();
        if now < self.next_report {
            return None;
        }
        update(&mut self.progress);
        self.next_report = (self.clock)() + REPORT_INTERVAL;
        if (self.observer)(&self.progress).is_break() {
            return Some(Limit::Cancelled);
        }
        self.timeout.is_some_and(|timeout| now >= timeout).then_some(Limit::Time)
    }
}
