//! What the progress bar says.

use std::ops::ControlFlow;

use life_explorer::{BigUint, Control, Error, Progress, Universe};
use num_traits::{CheckedSub, ToPrimitive};

pub use super::stdio::bar::clear;

use super::stdio::bar;
use super::{messages, stop};
use crate::text::{abridged, byte_size};

/// Shows the share done, if that is known, and a message. `status` is called only when due.
pub fn show(status: impl FnOnce() -> (Option<f64>, String)) {
    if !messages::is_quiet() {
        bar::show(status);
    }
}

/// The control of every universe: it obeys a request to stop, and shows what is being done.
pub fn control() -> Control {
    stop::control().reporting_to(|progress| {
        if let Some(action) = &progress.action {
            show(|| (progress.share, action.clone()));
        }
    })
}

/// Advances to a generation, with progress, until asked to stop.
pub fn advance_to(universe: &mut Universe, target: &BigUint) -> Result<(), Error> {
    let start = universe.generation().clone();
    let generations = target.checked_sub(&start).unwrap_or_default();
    universe.advance_with(generations, |progress| observe(progress, &start, target))
}

/// An observer for a run from `start` to `target`: it shows the share that is done.
pub fn observe(progress: &Progress, start: &BigUint, target: &BigUint) -> ControlFlow<()> {
    show(|| {
        let share = |generation| share_of(generation, start, target);
        let (from, to) = (share(&progress.generation), share(&progress.step_target));
        let mut message =
            describe(&progress.generation, progress.population.as_ref(), progress.memory_used);
        if !progress.between_steps {
            message += &format!("  step {:.0}%", progress.step_done * 100.0);
        }
        (Some(from + (to - from) * progress.step_done), message)
    });
    ControlFlow::Continue(())
}

/// Shows a run that is made of advances too short to be observed.
pub fn show_between_advances(universe: &Universe, start: &BigUint, target: &BigUint) {
    show(|| {
        let generation = universe.generation();
        let message = describe(generation, Some(&universe.population()), universe.memory_used());
        (Some(share_of(generation, start, target)), message)
    });
}

/// Short enough for 80 columns.
fn describe(generation: &BigUint, population: Option<&BigUint>, memory: usize) -> String {
    let population = population.map(|count| format!("  pop {}", abridged(count)));
    let (generation, memory) = (abridged(generation), byte_size(memory as u64));
    format!("gen {generation}{}  {memory}", population.unwrap_or_default())
}

fn share_of(generation: &BigUint, start: &BigUint, target: &BigUint) -> f64 {
    const PARTS: u32 = 1 << 20;
    let since_start = |end: &BigUint| end.checked_sub(start).unwrap_or_default();
    let parts = since_start(generation) * PARTS / since_start(target).max(1u8.into());
    parts.to_f64().map_or(1.0, |parts| parts / f64::from(PARTS))
}
