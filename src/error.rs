//! What can go wrong.

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// A file is not a pattern that can be read.
    #[error(transparent)]
    Parse(#[from] crate::ParseError),
    /// A rule string is malformed or not supported.
    #[error(transparent)]
    Rule(#[from] crate::RuleError),
    /// The fast engine and the naive stepper disagree.
    #[error(
        "the engine and the naive stepper first differ at generation {generation}, cell ({x}, {y})"
    )]
    Mismatch {
        /// The first generation that differs.
        generation: num_bigint::BigUint,
        /// The column of the first cell that differs, in reading order.
        x: num_bigint::BigInt,
        /// That cell's row.
        y: num_bigint::BigInt,
    },
    /// A search and its cross-check disagree on what the soup with this id leaves.
    #[error("the search and its cross-check differ on the soup {0}")]
    Miscount(String),
    /// Live cells lie outside the rule's bounded grid.
    #[error("{0}")]
    OutsideGrid(String),
    /// An argument makes no sense, such as a state that the rule does not have.
    #[error("{0}")]
    Invalid(String),
    /// The request is beyond one of the documented limits.
    #[error("{0}")]
    Limit(String),
    /// The pattern does not fit in the memory budget, or the system has no more to give.
    #[error("the pattern does not fit in the memory allowed")]
    OutOfMemory,
    /// The caller's observer asked to stop.
    #[error("stopped before the end")]
    Cancelled,
}

/// [`Error::OutOfMemory`] for hot paths, where a result should fit in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}
