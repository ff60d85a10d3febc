//! Why a rule was refused.

use std::path::PathBuf;

use crate::base::RuleError;
use crate::base::text::printable;

impl RuleError {
    pub(super) fn new(rule: &str, fault: Fault) -> Self {
        Self(printable(&format!("rule '{}' {fault}", shortened(rule))).into())
    }
}

/// As much of a user's text as a message should quote.
pub(super) fn shortened(text: &str) -> String {
    /// Room for a MAP rule with its grid.
    const LONGEST_QUOTE: usize = 130;
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// The end of a sentence that begins with the rule.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("is not valid: {0}")]
    Invalid(String),
    #[error("has a bad grid: {0}")]
    Grid(&'static str),
    #[error("is misspelt, or needs a rule file; built-in rules are written like B3/S23")]
    Unknown,
    #[error("is misspelt, or its file is missing: {file} was looked for in {folders}")]
    Missing { file: String, folders: String },
    #[error("cannot be loaded: {place}: {cause}")]
    File { place: String, cause: String },
    #[error("is {0} rule, and that family is not supported")]
    Foreign(&'static str),
    #[error(
        "makes empty space change, so it needs a finite grid after its name, such as :T100,100"
    )]
    EmptySpaceChanges,
    #[error(
        "cannot have marks, since B0 without the top survival count makes the background alternate"
    )]
    AlternatingMarks,
}

impl Fault {
    pub fn invalid(reason: impl Into<String>) -> Self {
        Self::Invalid(reason.into())
    }

    pub fn missing(file: &str, folders: &[PathBuf]) -> Self {
        if folders.is_empty() {
            return Self::Unknown;
        }
        let folders: Vec<String> = folders.iter().map(|it| it.display().to_string()).collect();
        Self::Missing { file: shortened(file), folders: folders.join(", ") }
    }
}
