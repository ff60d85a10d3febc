//! The ways of advancing a pattern, and the choice among them.

mod bounded;
mod cells;
mod driver;
mod hashlife;
mod magnified;
pub mod naive;
mod range_base;
mod recurrence;
mod schedule;
pub mod series;
mod stepper;
#[cfg(test)]
mod tests;
mod tiles;

pub use cells::Cells;
pub use driver::Driver;
pub use recurrence::{Sighting, Signature};
