//! The options that the commands which draw have in common, and their words for the library's.

pub mod file;
pub mod options;
pub mod subject;

use life_explorer::Error;
use life_explorer::picture::Hint;

use crate::process::exit::Usage;
use crate::process::messages;
use options::Aim;

/// A picture that cannot be made is a fault of the command line.
pub fn refusal(error: Error) -> anyhow::Error {
    match error {
        Error::Limit(reason) => Usage(reason).into(),
        other => other.into(),
    }
}

/// A user who has chosen a part is not told of another.
pub fn tell(hints: &[Hint], aim: &Aim) {
    for hint in hints {
        match hint {
            Hint::SmallCore if aim.is_given() => {}
            Hint::SmallCore => messages::note(format_args!("{hint}; --fit core shows that")),
            Hint::NoPeriod { .. } => {
                messages::note(format_args!("{hint}; --frames and --every choose others"));
            }
            _ => messages::note(hint),
        }
    }
}
