//! What a listener hears.

use num_bigint::BigUint;

use super::choices::Engine;

/// How long work is going.
#[derive(Clone, Debug, Default)]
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
    /// What is being done, such as `drawing frame 3 of 8`. An advance or an analysis alone has none.
    pub action: Option<String>,
    /// The share of that which is done, if it is known.
    pub share: Option<f64>,
}

impl Progress {
    /// Of cells that stand at a generation, with no step under way.
    pub(crate) fn stand_at(&mut self, generation: &BigUint, engine: Engine, memory_used: usize) {
        self.generation.clone_from(generation);
        self.step_target.clone_from(generation);
        (self.step_done, self.engine, self.memory_used) = (1.0, engine, memory_used);
    }
}
