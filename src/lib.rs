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

// The parts, in an order in which each uses only those before it, are in `docs/architecture.md`.
pub mod analysis;
mod base;
mod build;
pub mod catalog;
mod engine;
mod format;
mod geometry;
mod kernel;
mod object;
#[cfg(feature = "pictures")]
pub mod picture;
mod raster;
pub mod report;
mod rule;
pub mod search;
mod source;
mod tree;
mod universe;
#[cfg(feature = "pictures")]
pub mod viewer;

pub use num_bigint::{BigInt, BigUint};

// Shared with the `life` program, and no part of the library's interface.
#[doc(hidden)]
pub use base::text;
pub use base::{
    AddressSpace, AtomicFile, Control, Engine, Error, Kernel, ParseError, Progress, RuleError,
    Settings,
};
pub use build::{
    Circuit, Collision, Condition, Contact, FindOptions, Herschel, Lane, Measure, Meeting,
    Occurrence, Occurrences, Outlook, Placement, Signal, Synthesis, ThreeWayCollisions, Watch,
};
pub use format::{Format, Metadata, Note, ReadOptions, RuleChoice};
pub use geometry::{HexRotation, Orientation, Point, Rect, Turn};
pub use raster::Viewport;
pub use rule::{KnownRule, Rule, RuleFinder};
pub use source::{Random, Source};
pub use tree::Combination;
pub use universe::{Loaded, Match, SaveOptions, Series, Universe};
