//! Which engine has the next turn, and how long HashLife's next step is. Both go by the clock, which
//! decides only who works, never the cells.

mod chooser;
mod pacer;
mod probe;

pub use chooser::{Chooser, roughly};
pub use pacer::Pacer;
pub use probe::LiveProbe;
