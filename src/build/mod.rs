//! Building with patterns: placing parts, finding and replacing objects, collisions and metapixels.

mod collide;
mod compose;
mod find;
mod metafy;
mod seam;

pub use compose::{Contact, Placement};
pub use find::{FindOptions, Occurrence, Occurrences};
