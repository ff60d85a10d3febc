//! Why a rule string was refused.

/// A rule string that is malformed, or that names a family of rules which is not supported.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("rule '{rule}' {fault}")]
pub struct RuleError {
    rule: String,
    fault: Fault,
}

impl RuleError {
    pub(super) fn new(rule: &str, fault: Fault) -> Self {
        /// Room for the longest rule that can be valid.
        const LONGEST_QUOTE: usize = 130;
        let mut quoted: String = rule.chars().take(LONGEST_QUOTE).collect();
        if quoted.len() < rule.len() {
            quoted.push_str("...");
        }
        Self { rule: quoted, fault }
    }
}

const SUPPORTED: &str = "only two-state rules of the 3 x 3 neighbourhood are supported";

/// The end of a sentence that begins with the rule.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("is not valid: {0}")]
    Invalid(String),
    #[error("has a bad grid: {0}")]
    Grid(&'static str),
    #[error("is a Generations rule with {0} states; {SUPPORTED}")]
    Generations(String),
    #[error("is a Larger than Life rule; {SUPPORTED}")]
    LargerThanLife,
    #[error("is an Investigator rule with 21 states; {SUPPORTED}")]
    Investigator,
    #[error("is a named rule table, or is misspelt; {SUPPORTED}, written like B3/S23")]
    Named,
}

impl Fault {
    pub fn invalid(reason: impl Into<String>) -> Self {
        Self::Invalid(reason.into())
    }
}
