//! Advance, measure, analyse and save Game of Life patterns.

pub mod analysis;
mod bits;
pub mod catalog;
mod engine;
mod error;
mod format;
mod kernel;
mod orientation;
mod raster;
mod rect;
mod rule;
mod settings;
mod tree;
mod universe;

pub use num_bigint::{BigInt, BigUint};

pub use engine::Progress;
pub use error::Error;
pub use format::{Format, Note, ParseError};
pub use kernel::Kernel;
pub use orientation::Orientation;
pub use raster::Viewport;
pub use rect::Rect;
pub use rule::{Rule, RuleError};
pub use settings::{Engine, Settings};
pub use universe::{Loaded, Match, Metadata, ReadOptions, Universe};
