//! Advancing a universe, under the eye of an observer who can stop it.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::Universe;
use crate::{Engine, Error};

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

impl Universe {
    /// Advances by exactly this many generations.
    ///
    /// After an error the universe is whole, at some generation on the way.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<(), Error> {
        self.advance_with(generations, |_| ControlFlow::Continue(()))
    }

    /// Like [`advance`](Self::advance), but calls `observer` many times a second. If it breaks,
    /// the result is [`Error::Cancelled`]; advancing again goes on with what has been learnt.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        mut observer: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let _ = (generations.into(), &mut observer);
        Err(Error::Limit("no engine yet".to_owned()))
    }
}
