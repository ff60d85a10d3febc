//! Brute force over the tiles that are changing. For chaos this beats hashing several times over.
//!
//! The map holds two layers, and a round writes over the one from two rounds ago. If nothing near a
//! cell differs from two rounds ago, its next state is there already, and a tile of such cells sleeps.
//! So still lifes and most small oscillators cost nothing. An absent tile is empty and asleep.
//!
//! There is one engine. A [`TileKind`] says how a tile holds its cells and steps
//! them: [`Bits`] for two states and the 3 x 3 block, and [`Bytes`] for all other rules.

mod bits;
mod bytes;
mod convert;
mod cycle;
mod engine;
mod kind;
mod layout;
mod map;
mod measure;
mod round;
mod set;
mod site;
#[cfg(test)]
mod tests;

pub use bits::Bits;
pub use bytes::Bytes;
pub use convert::{HIGHEST_LEVEL, leaf_count};
pub use engine::{TileEngine, Tiles};
pub use kind::TileKind;
