//! Whether a pattern is separate objects as it is: one guess, and its proof.

use super::copies::Copier;
use super::guess::objects::propose;
use super::prover::objects::{Apart, prove};
use crate::base::{Error, Monitor};
use crate::object::{ListStepper, Patience};

pub fn objects_of(
    copier: Copier,
    patience: Patience,
    monitor: &mut Monitor,
) -> Result<Option<Apart>, Error> {
    let start = copier.start;
    let stepper = ListStepper::of(start.rule())
        .ok()
        .filter(|_| !start.rule().is_odd_time(start.generation()));
    let Some((stepper, cells)) = stepper.zip(copier.try_list(start)?) else { return Ok(None) };
    let claims = propose(&stepper, &cells, (patience, false), &copier.budget(), monitor)?;
    claims.map_or(Ok(None), |claims| prove(&stepper, &cells, &claims, monitor))
}
