//! The ways of advancing a pattern, and the choice among them.

mod bounded;
mod cells;
mod chooser;
mod driver;
mod fine;
mod hashlife;
pub mod naive;
mod pacer;
mod probe;
mod ranged;
mod recurrence;
mod reporter;
mod stepper;
#[cfg(test)]
mod tests;
mod tiles;

pub use cells::Cells;
pub use driver::Driver;
pub use reporter::{Observer, Progress, Reporter};
