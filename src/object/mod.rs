//! Periodic objects: a group of cells that repeats when left alone, and what it is called.
//!
//! A [`ListStepper`] steps lists of cells, and tells which caused which (`clusters`). A group that
//! comes back has an [`Orbit`], and a [`Classifier`] splits that into objects (`split`), takes them off
//! their grid (`unfold`) and gives them their apgcodes and names.

mod census;
mod clusters;
pub mod names;
mod orbit;
mod phases;
mod placed;
pub mod split;
mod stepper;
pub mod unfold;

pub use census::{Census, Classifier, Kind, LARGEST_AREA, MOST_CODED_CELLS, Tally};
pub use clusters::groups_after;
pub use orbit::{Instances, Orbit, OrbitFinder, PhasePopulations};
pub use phases::Phases;
pub use placed::{Course, Object};
pub use stepper::ListStepper;
