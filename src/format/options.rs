//! What a caller may choose about reading.

use std::path::PathBuf;

use crate::{Rule, Settings};

/// Choices for [`Universe::read`](crate::Universe::read). Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's rule. On its grid, a pattern with no position of its own is centred.
    pub rule: Option<Rule>,
    /// Replaces the file's rule like `rule`, which it overrides: a rule string or the path of a rule
    /// file. A name is also looked for in the pattern's own file and folder.
    pub rule_name: Option<String>,
    /// The settings of the new universe. Reading stays within their memory.
    pub settings: Settings,
    /// The folder that the file is in, where its rule file and its Xlife includes may be.
    pub folder: Option<PathBuf>,
    /// Where to look for `NAME.rule` before the file's own folder.
    pub rule_dirs: Vec<PathBuf>,
    /// Keeps the marks of History and Super rules, and gives a two-state rule its History rule.
    /// Otherwise marks are kept only if the pattern needs them to evolve.
    pub marks: bool,
}

/// How much of a file the caller wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Other patterns get a note.
    First,
    All,
}
