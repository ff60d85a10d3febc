//! What can go wrong.

/// Why a call failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing failed.
    #[error(transparent)]
    Io(std::io::Error),
    /// A file is not a pattern that can be read.
    #[error(transparent)]
    Parse(#[from] ParseError),
    /// A rule string is malformed or not supported.
    #[error(transparent)]
    Rule(#[from] RuleError),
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
    /// The [`Control`](crate::Control), or an observer, asked to stop.
    #[error("stopped before the end")]
    Cancelled,
}

impl From<std::io::Error> for Error {
    /// A reader or a writer of ours can fail only by wrapping its error, which this unwraps.
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(Self::Io)
    }
}

/// A file is not a pattern that can be read. It displays as the cause alone, without the place.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    pub(crate) message: String,
    /// The line and the column.
    pub(crate) place: Option<(usize, usize)>,
}

impl ParseError {
    /// The line of the fault, from 1, unless it concerns the whole file.
    pub fn line(&self) -> Option<usize> {
        self.place.map(|(line, _)| line)
    }

    /// The column of the fault, in characters from 1, unless it concerns the whole file.
    pub fn column(&self) -> Option<usize> {
        self.place.map(|(_, column)| column)
    }
}

/// A rule string that is malformed, or a rule file that is missing or broken.
#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
#[error("{0}")]
pub struct RuleError(pub(crate) String);

/// [`Error::OutOfMemory`] for hot paths, where a result should fit in a register.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfMemory;

impl From<OutOfMemory> for Error {
    fn from(_: OutOfMemory) -> Self {
        Self::OutOfMemory
    }
}
