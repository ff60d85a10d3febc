//! The clock and the caller's observer, which all long work answers to.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::Limit;
use crate::engine::Observer;
use crate::{Engine, Error, Progress, Universe};

const REPORT_INTERVAL: Duration = Duration::from_millis(5);
/// Cells handled between looks at the clock.
const QUANTUM: usize = 20_000;

/// Work that has to stop fails with [`Error::Cancelled`], and [`Watch::limit_behind`] says why.
pub struct Watch<'a> {
    observer: Observer<'a>,
    began: Instant,
    pub timeout: Option<Duration>,
    next_report: Duration,
    progress: Progress,
    unchecked_work: usize,
    reached: Option<Limit>,
}

impl<'a> Watch<'a> {
    pub fn new(start: &Universe, timeout: Option<Duration>, observer: Observer<'a>) -> Self {
        let progress = Progress {
            generation: start.generation().clone(),
            step_target: start.generation().clone(),
            step_done: 1.0,
            population: None,
            memory_used: start.memory_used(),
            engine: Engine::Tiles,
            between_steps: true,
        };
        let (began, next_report) = (Instant::now(), Duration::ZERO);
        Self { observer, began, timeout, next_report, progress, unchecked_work: 0, reached: None }
    }

    pub fn elapsed(&self) -> Duration {
        self.began.elapsed()
    }

    /// Accounts for work on lists of cells.
    pub fn spend(&mut self, cells: usize) -> Result<(), Error> {
        self.unchecked_work += cells + 1;
        if self.unchecked_work < QUANTUM {
            return Ok(());
        }
        self.unchecked_work = 0;
        self.check(|_| {})
    }

    pub fn advance(
        &mut self,
        universe: &mut Universe,
        generations: impl Into<BigUint>,
    ) -> Result<(), Error> {
        self.advance_until(universe, generations, Duration::MAX).map(drop)
    }

    /// Gives up, with `false`, when the analysis has taken as long as `until`.
    pub fn advance_until(
        &mut self,
        universe: &mut Universe,
        generations: impl Into<BigUint>,
        until: Duration,
    ) -> Result<bool, Error> {
        let outcome = universe.advance_with(generations, |during| {
            match self.check(|progress| progress.clone_from(during)) {
                Ok(()) if self.elapsed() < until => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        });
        match outcome {
            Err(Error::Cancelled) if self.reached.is_none() => return Ok(false),
            outcome => outcome?,
        }
        self.check(|progress| {
            progress.generation.clone_from(universe.generation());
            progress.step_target.clone_from(universe.generation());
            (progress.step_done, progress.between_steps) = (1.0, true);
            progress.population = Some(universe.population());
            progress.memory_used = universe.memory_used();
        })?;
        Ok(true)
    }

    fn check(&mut self, update: impl FnOnce(&mut Progress)) -> Result<(), Error> {
        let now = self.elapsed();
        if self.reached.is_none() && now >= self.next_report {
            update(&mut self.progress);
            self.next_report = self.elapsed() + REPORT_INTERVAL;
            if (self.observer)(&self.progress).is_break() {
                self.reached = Some(Limit::Cancelled);
            } else if self.timeout.is_some_and(|timeout| now >= timeout) {
                self.reached = Some(Limit::Time);
            }
        }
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
