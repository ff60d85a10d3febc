//! Running a pattern for a picture of several generations.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::error::Error;
use crate::universe::Universe;

/// How a picture of several generations is coming on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The work under way, such as `drawing frame 3 of 8`.
    pub action: String,
    /// The share of that work that is done, if it is known.
    pub share: Option<f64>,
}

pub type Observer<'a> = &'a mut dyn FnMut(&Status) -> ControlFlow<()>;

/// Advances, and tells the observer at least once, however short the step.
pub fn advance(
    universe: &mut Universe,
    generations: BigUint,
    status: &Status,
    observer: Observer,
) -> Result<(), Error> {
    universe.advance_with(generations, |_| observer(status))?;
    if observer(status).is_break() { Err(Error::Cancelled) } else { Ok(()) }
}

/// A copy to run, within what the pattern and so many bytes of pixels leave of its memory budget.
pub fn working_copy(universe: &Universe, pixel_bytes: usize) -> Result<Universe, Error> {
    let (mut copy, mut settings) = (universe.try_clone()?, universe.settings().clone());
    settings.memory = settings.memory.saturating_sub(universe.memory_used() + pixel_bytes);
    copy.set_settings(&settings)?;
    Ok(copy)
}
