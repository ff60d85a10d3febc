//! What a caller may choose about reading.

use std::path::PathBuf;

use crate::base::Settings;
use crate::rule::Rule;

/// Choices for [`Universe::read`](crate::universe::Universe::read). Start from the default and set fields.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's rule and its grid. On the new grid, a pattern with no position of its
    /// own is centred. A board keeps its dead edges unless the rule names a grid.
    pub rule: Option<RuleChoice>,
    /// The pattern is to go into another under `rule`, so a board does not keep its edges.
    pub is_part: bool,
    /// The settings of the new universe. Reading stays within their memory.
    pub settings: Settings,
    /// The folder that the file is in, where its rule file and its Xlife includes may be.
    pub folder: Option<PathBuf>,
    /// Where to look for `NAME.rule` before the file's own folder.
    pub rule_dirs: Vec<PathBuf>,
    /// Runs a History or Super pattern with its marks, and a two-state rule as its History rule.
    /// Otherwise marks that the pattern does not need to evolve are
    /// [set aside](crate::universe::Universe::restore_marks) until it is saved.
    pub marks: bool,
}

/// A rule to replace that of a file.
#[derive(Clone, Debug)]
pub enum RuleChoice {
    /// A rule string, or the path of a rule file. A name is also looked for in the pattern's own
    /// file and folder.
    Name(String),
    /// A rule that has been found already.
    Rule(Rule),
}

impl From<&str> for RuleChoice {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<Rule> for RuleChoice {
    fn from(rule: Rule) -> Self {
        Self::Rule(rule)
    }
}

/// How much of a file the caller wants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    /// Other patterns get a note.
    First,
    All,
}
