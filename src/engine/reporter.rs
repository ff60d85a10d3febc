//! Telling the caller's observer how an advance is going, no more often than is of use.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::Engine;

const INTERVAL: Duration = Duration::from_millis(5);
/// Counting can cost as much as a short step.
const COUNTING_INTERVAL: Duration = Duration::from_millis(400);

/// How an advance is going.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The generation that the universe would be left at if stopped now.
    pub generation: BigUint,
    /// The generation that the step under way will reach.
    pub step_target: BigUint,
    /// A rough share of that step that is done, from 0 to 1.
    pub step_done: f64,
    /// The population at a recent generation, once one has been counted.
    pub population: Option<BigUint>,
    /// Bytes taken by cells and remembered results.
    pub memory_used: usize,
    /// The engine at work.
    pub engine: Engine,
    /// True if no step is under way, so that stopping now loses no work.
    pub between_steps: bool,
}

impl Progress {
    /// The naive stepper can stop at any generation, and has no store to measure.
    pub(crate) fn naive(generation: &BigUint) -> Self {
        Self {
            generation: generation.clone(),
            step_target: generation.clone(),
            step_done: 1.0,
            population: None,
            memory_used: 0,
            engine: Engine::Naive,
            between_steps: true,
        }
    }
}

pub type Observer<'a> = &'a mut dyn FnMut(&Progress) -> ControlFlow<()>;

pub struct Reporter<'a> {
    observer: Observer<'a>,
    /// When the observer last heard, during a step and between steps.
    reported: [Instant; 2],
    counted: Instant,
    population: Option<BigUint>,
}

impl<'a> Reporter<'a> {
    pub fn new(observer: Observer<'a>, now: Instant) -> Self {
        Self { observer, reported: [now; 2], counted: now, population: None }
    }

    pub fn count_if_due(&mut self, now: Instant, count: impl FnOnce() -> BigUint) {
        if now - self.counted >= COUNTING_INTERVAL {
            (self.population, self.counted) = (Some(count()), now);
        }
    }

    /// `step` is the size of the step under way, if any, and how much of it is done.
    pub fn report_if_due(
        &mut self,
        now: Instant,
        generation: &BigUint,
        step: Option<(&BigUint, f32)>,
        engine: Engine,
        memory_used: usize,
    ) -> ControlFlow<()> {
        let reported = &mut self.reported[usize::from(step.is_none())];
        if now - *reported < INTERVAL {
            return ControlFlow::Continue(());
        }
        *reported = now;
        (self.observer)(&Progress {
            generation: generation.clone(),
            step_target: step.map_or_else(|| generation.clone(), |(size, _)| generation + size),
            step_done: step.map_or(1.0, |(_, done)| done.clamp(0.0, 1.0).into()),
            population: self.population.clone(),
            memory_used,
            engine,
            between_steps: step.is_none(),
        })
    }
}
