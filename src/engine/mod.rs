//! The ways of advancing a pattern, and the choice among them.

mod bounded;
mod byte_tiles;
mod cells;
mod chooser;
mod driver;
mod fine;
mod frame;
mod hashlife;
pub mod naive;
mod pacer;
mod probe;
mod ranged;
mod recurrence;
mod reporter;
#[cfg(test)]
mod tests;
mod tiles;
mod width;

pub use cells::Cells;
pub use driver::Driver;
pub use reporter::{Observer, Progress, Reporter};
