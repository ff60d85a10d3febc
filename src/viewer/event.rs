//! The news that a viewer has for its face.

use std::path::PathBuf;

use num_bigint::BigUint;

use crate::analysis::{Analysis, Census};
use crate::format::Note;
use crate::geometry::Rect;
use crate::rule::Rule;

/// Something that a face should draw, or tell its user.
#[derive(Debug)]
pub enum Event {
    /// The timeline shows what it was asked for.
    Arrived,
    /// A file is written.
    Saved {
        /// The generation that it holds.
        generation: BigUint,
        /// Where it is.
        path: PathBuf,
        /// What its format could not hold.
        notes: Vec<Note>,
    },
    /// The camera follows the spaceship that was looked for.
    Following,
    /// None was found.
    NoSpaceship,
    /// An analysis, made with the default options, has ended.
    Analyzed {
        /// What was found.
        analysis: Box<Analysis>,
        /// Whether it is of a window, and not of the whole pattern.
        is_of_window: bool,
    },
    /// A census has been taken.
    Counted(Box<Census>),
    /// An object that was looked for has this box, if there is one.
    Sought(Option<Rect>),
    /// A file has been made.
    Exported {
        /// The generation that it holds, or begins with.
        generation: BigUint,
        /// The usual one for its kind.
        extension: &'static str,
        /// Its content.
        bytes: Vec<u8>,
        /// What its format could not hold.
        notes: Vec<Note>,
    },
    /// The memory allowed has no room for the version that the last edit replaced.
    CannotUndo,
    /// An empty plane has taken this rule from what was put on it.
    RuleTaken(Rule),
    /// What was put down is a pattern of this rule, which is not the one in force.
    RuleIgnored(Rule),
}
