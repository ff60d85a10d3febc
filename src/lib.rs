//! Advance, measure, analyse and save Game of Life patterns.
//!
//! ```
//! use std::ops::ControlFlow;
//! use life_explorer::{BigUint, Universe, analysis::Analysis};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::write("acorn.rle", "bo$3bo$2o2b3o!")?;
//! let mut acorn = Universe::load("acorn.rle")?;
//! if let Analysis::Settles(ending) = acorn.analyze()? {
//!     assert_eq!(ending.lifespan, 5206u32.into());
//! }
//! acorn.advance_with(BigUint::from(10u8).pow(30), |progress| {
//!     eprintln!("generation {}", progress.generation);
//!     ControlFlow::Continue(()) // `Break` would cancel
//! })?;
//! assert_eq!(acorn.population(), 633u32.into());
//! acorn.save("acorn.mc")?;
//! # Ok::<(), life_explorer::Error>(())
//! ```
//!
//! Nothing here prints or exits. Turn the default features off to leave out what only the `life`
//! program needs; the feature `pictures` alone adds the modules `picture` and `viewer`.

mod address_space;
pub mod analysis;
mod atomic_file;
mod bits;
mod budget;
pub mod catalog;
mod engine;
mod error;
mod format;
mod kernel;
mod metadata;
mod orientation;
#[cfg(feature = "pictures")]
pub mod picture;
mod pool;
mod raster;
mod rect;
mod rule;
pub mod search;
mod series;
mod settings;
mod source;
mod sync;
// Shared with the `life` program, and no part of the library's interface.
#[doc(hidden)]
pub mod text;
mod tree;
mod turn;
mod universe;
#[cfg(feature = "pictures")]
pub mod viewer;

pub use num_bigint::{BigInt, BigUint};

pub use address_space::AddressSpace;
pub use atomic_file::AtomicFile;
pub use engine::Progress;
pub use error::Error;
pub use format::{Format, Note, ParseError, ReadOptions, RuleChoice};
pub use kernel::Kernel;
pub use metadata::Metadata;
pub use orientation::Orientation;
pub use raster::Viewport;
pub use rect::Rect;
pub use rule::{Rule, RuleError, RuleFinder};
pub use series::Series;
pub use settings::{Engine, Settings};
pub use source::Source;
pub use tree::Combination;
pub use turn::{HexRotation, Turn};
pub use universe::{
    Contact, FindOptions, Loaded, Match, Occurrence, Occurrences, Placement, SaveOptions, Universe,
};
