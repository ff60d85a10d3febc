//! Building with patterns: placing parts, finding objects, collisions, circuits and syntheses.

mod bench;
mod circuit;
mod collide;
mod compose;
mod find;
mod metafy;
mod rewind;
mod seam;
mod synthesis;
mod three_ships;
mod until;

pub use circuit::{Circuit, Herschel, Lane, Signal};
pub use compose::{Contact, Placement};
pub use find::{FindOptions, Occurrence, Occurrences};
pub use rewind::Meeting;
pub use synthesis::Synthesis;
pub use three_ships::{Collision, ThreeWayCollisions};
pub use until::{Condition, Measure, Outlook, Watch};
