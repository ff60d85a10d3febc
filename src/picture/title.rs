//! Text from a file, made fit for a picture.

use crate::base::text::printable;
use crate::universe::Universe;

/// What to call a pattern, with none of the characters that a terminal obeys or XML cannot hold.
pub fn title(given: Option<&str>, universe: &Universe) -> String {
    plain(given.or(universe.metadata().name.as_deref()).unwrap_or("pattern"))
}

pub fn plain(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
