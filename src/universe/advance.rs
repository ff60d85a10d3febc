//! Advancing a universe, under the eye of an observer who can stop it.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::Universe;
use crate::engine::{Driver, naive};
use crate::{Engine, Error, Progress};

impl Universe {
    /// Advances by exactly this many generations.
    ///
    /// After an error the universe is whole, at some generation on the way.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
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
        self.rule.check_grid()?;
        if self.settings.engine == Engine::Naive {
            let tree = self.cells.get_mut().tree_mut()?;
            let mut report = |generation: &BigUint| observer(&Progress::naive(generation));
            let generations = generations.into();
            return naive::advance(
                tree,
                &self.rule,
                &mut self.generation,
                &generations,
                &mut report,
            );
        }
        let new_driver = || Box::new(Driver::new(&self.rule, &self.settings, &self.generation));
        let driver = self.driver.get_or_insert_with(new_driver);
        driver.advance(
            self.cells.get_mut(),
            &mut self.generation,
            generations.into(),
            &self.destination,
            &mut observer,
        )
    }
}
