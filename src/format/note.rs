//! What a user should know about a read or a write that succeeded.

use std::fmt;

use super::Format;

/// A remark on a file that was read or written. It displays as a sentence without a full stop.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Note(pub(super) Remark);

#[derive(Clone, PartialEq, Eq, Debug)]
pub(super) enum Remark {
    TextBefore { line: usize },
    TextAfter { line: usize },
    SecondPattern { line: usize },
    EmptyRow { line: usize },
    CommentsDropped,
    NotHeld { format: Format, lost: Vec<String> },
    FarForGolly,
    MacrocellNotForGolly,
    NotUnderstood { what: String },
    RuleOverridden { old: String, new: String },
    RuleFileUnused { name: String },
    MarksDropped { rule: String },
    MarksOutdated,
    MarksKept { why: &'static str },
    BlockUnused { block: String },
    Delayed { generations: u64 },
    OtherEntries { read: String, others: usize },
    ScriptNotRun { script: String },
}

impl Note {
    /// Whether it tells of something that was left out, such as marks or a second pattern.
    pub fn is_loss(&self) -> bool {
        use Remark::*;
        matches!(
            self.0,
            TextBefore { .. }
                | TextAfter { .. }
                | SecondPattern { .. }
                | CommentsDropped
                | NotHeld { .. }
                | NotUnderstood { .. }
                | RuleFileUnused { .. }
                | MarksDropped { .. }
                | MarksOutdated
                | BlockUnused { .. }
                | Delayed { .. }
                | OtherEntries { .. }
                | ScriptNotRun { .. }
        )
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Remark::TextBefore { line } => {
                write!(f, "skipped the text before the pattern, which begins on line {line}")
            }
            Remark::TextAfter { line } => {
                write!(f, "skipped the text after the pattern, from line {line} on")
            }
            Remark::SecondPattern { line } => {
                write!(f, "a second pattern begins on line {line}; only the first was read")
            }
            Remark::EmptyRow { line } => {
                write!(
                    f,
                    "empty lines within the board, as on line {line}, are not counted as rows"
                )
            }
            Remark::CommentsDropped => {
                write!(
                    f,
                    "only the first {} MiB of comments is kept",
                    super::limits::COMMENTS >> 20
                )
            }
            Remark::NotHeld { format, lost } => {
                let list = match lost.as_slice() {
                    [others @ .., last] if !others.is_empty() => {
                        format!("{} or {last}", others.join(", "))
                    }
                    _ => lost.concat(),
                };
                write!(f, "{} cannot hold {list}; RLE and macrocell can", format.title())
            }
            Remark::FarForGolly => f.write_str(
                "Golly misplaces RLE cells more than 10^9 from the origin; macrocell (.mc) is safe",
            ),
            Remark::MacrocellNotForGolly => {
                f.write_str("Golly opens no macrocell file under this rule; it does open RLE")
            }
            Remark::NotUnderstood { what } => {
                write!(f, "{what} looks like a directive, but is not understood and has no effect")
            }
            Remark::RuleOverridden { old, new } => {
                write!(f, "the file names two rules, {old} and {new}; the later one is used")
            }
            Remark::RuleFileUnused { name } => {
                write!(f, "skipped the rule file {name}, which is not the pattern's rule")
            }
            Remark::MarksDropped { rule } => {
                write!(f, "{rule} cannot have marks, so only the odd states were read, as alive")
            }
            Remark::MarksOutdated => f.write_str(
                "the marks are left out, since the cells were edited without them; read the \
                 pattern with its marks to edit both",
            ),
            Remark::MarksKept { why } => {
                write!(f, "kept the pattern's marks, as --marks would, since {why}")
            }
            Remark::BlockUnused { block } => {
                write!(f, "skipped the blocks that nothing includes, such as {block}")
            }
            Remark::Delayed { generations } => {
                write!(f, "ran to generation {generations}, when the last include is due")
            }
            Remark::OtherEntries { read, others } => write!(
                f,
                "read only {read}, and not the {others} more in the zip archive; --all reads each"
            ),
            Remark::ScriptNotRun { script } => {
                write!(f, "the zip archive has the script {script}; scripts are never run")
            }
        }
    }
}
