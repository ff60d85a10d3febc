//! Running Catagolue's random soups, and counting what they leave.
//!
//! Each soup gets the census that [`analyze`](crate::Universe::analyze) would give it, so a [`Haul`] depends on its
//! soups alone.
//!
//! ```
//! use std::ops::ControlFlow;
//! use life_explorer::search::{Haul, Options};
//!
//! let mut options = Options::default();
//! (options.root, options.soups) = ("k_abc".to_owned(), Some(100));
//! let mut haul = Haul::new(&options);
//! haul.search(&options, |_| ControlFlow::Continue(()))?;
//! assert_eq!(haul.soups(), 100);
//! assert!(haul.census().iter().any(|find| find.name.as_deref() == Some("glider")));
//! # Ok::<(), life_explorer::Error>(())
//! ```

// In a `run`, each of the `threads` has a `counter`, which takes soups from the `supply`. It tries the
// `quick` path, falls back on the `exact` one, and sends back small hauls to be added up.
mod counter;
mod coverage;
mod exact;
mod format;
mod haul;
mod json;
mod lock;
mod objects;
mod options;
mod quick;
mod rule_survey;
mod run;
mod runaway;
mod scoreboard;
mod soup;
mod status;
mod supply;
#[cfg(test)]
mod tests;
mod threads;

pub use coverage::SoupRange;
pub use haul::{Find, Haul, SoupId};
pub use lock::HaulLock;
pub use options::{Options, shard_of};
pub use rule_survey::RuleSurvey;
pub use soup::Symmetry;
pub use status::{Outcome, Status};
