//! Periodic objects: a group of cells that repeats when left alone, and what it is called.
//!
//! A [`ListStepper`] steps lists of cells in any rule. A [`Survey`] finds the groups that come back,
//! each of which has an [`Orbit`]. A [`Classifier`] splits those into objects (`split`), takes them
//! off their grid (`unfold`) and gives them their apgcodes, which makes an [`Inventory`].

mod classifier;
mod clusters;
mod ground;
mod inventory;
mod kind;
mod meetings;
pub mod names;
mod orbit;
mod patience;
mod phases;
mod placed;
mod rotor;
mod scan;
mod sheet;
mod split;
mod stepper;
mod survey;
mod trial;
mod unfold;

pub use classifier::{Classifier, LARGEST_AREA, MOST_CODED_CELLS};
pub use clusters::{DisjointSets, clusters, clusters_within, islands};
pub use inventory::{Counts, Inventory, Specimen, Tally};
pub use kind::Kind;
pub use meetings::{Clash, for_each_meeting, nearest_clash};
pub use orbit::{Instances, Orbit, OrbitFinder, PhasePopulations};
pub use patience::Patience;
pub use phases::Phases;
pub use placed::{Course, Object};
pub use rotor::Activity;
pub use stepper::ListStepper;
pub use survey::Survey;
