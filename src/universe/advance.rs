//! Advancing a universe.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::Universe;
use crate::base::{Engine, Error, Monitor, Progress};
use crate::engine::{Driver, naive};

impl Universe {
    /// Advances by exactly this many generations.
    ///
    /// After an error the universe is whole, at some generation on the way.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        self.drive(generations.into(), &mut self.monitor())
    }

    /// Says that a series of advances will go on to this generation, so that the engines are chosen
    /// for the whole way. That can save much time, and never changes a result.
    pub fn head_for(&mut self, generation: impl Into<BigUint>) {
        self.destination = generation.into();
    }

    /// Like [`advance`](Self::advance), but calls `observer` many times a second. If it breaks,
    /// the result is [`Error::Cancelled`]; advancing again goes on with what has been learnt.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        self.drive(generations.into(), &mut self.monitor().observed_by(&mut observer))
    }

    /// An advance as a part of longer work. However short it is, the monitor is polled.
    pub(crate) fn advance_under(
        &mut self,
        generations: impl Into<BigUint>,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        monitor.report(true, |progress| {
            progress.stand_at(&self.generation, self.settings.engine, self.memory_used());
            progress.population = Some(self.population());
        })?;
        self.drive(generations.into(), monitor)
    }

    pub(crate) fn advance_to(
        &mut self,
        generation: &BigUint,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        self.advance_under(generation - &self.generation, monitor)
    }

    pub(super) fn drive(
        &mut self,
        generations: BigUint,
        monitor: &mut Monitor,
    ) -> Result<(), Error> {
        self.rule.check_grid()?;
        if self.settings.engine == Engine::Naive {
            let tree = self.cells.get_mut().tree_mut()?;
            return naive::advance(tree, &self.rule, &mut self.generation, &generations, monitor);
        }
        let new_driver = || Box::new(Driver::new(&self.rule, &self.settings, &self.generation));
        let driver = self.driver.get_or_insert_with(new_driver);
        driver.advance(
            self.cells.get_mut(),
            &mut self.generation,
            generations,
            &self.destination,
            monitor,
        )
    }
}
