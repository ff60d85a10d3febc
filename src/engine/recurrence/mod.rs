//! Noticing that a pattern has come back, in place or moved.
//!
//! Two [`Sighting`]s say whether it can be back, and with what motion; comparing the trees proves it.
//! The driver does so between turns, on [`Landmarks`], and then jumps whole periods.

mod jump;
mod landmarks;
mod sighting;

pub use jump::jump;
pub use landmarks::Landmarks;
pub use sighting::{Sighting, Signature};
