//! Faults in a file, and where they are.

use crate::base::{Error, ParseError};

/// A fault of the whole file.
pub fn refusal(message: impl Into<String>) -> Error {
    Error::Parse(ParseError { message: message.into(), place: None })
}

/// Says that a fault lies in a file that the one being read holds or includes.
pub fn in_file(name: &str, error: Error) -> Error {
    let name = quoted(name);
    match error {
        Error::Parse(ParseError { message, place: Some((line, column)) }) => {
            refusal(format!("in {name}, line {line}, column {column}: {message}"))
        }
        Error::Parse(_) | Error::Io(_) => refusal(format!("in {name}: {error}")),
        error => error,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where `text` ends if it begins here.
    pub fn after(self, text: &str) -> Self {
        match memchr::memrchr(b'\n', text.as_bytes()) {
            None => Self { column: self.column + text.chars().count(), ..self },
            Some(last) => Self {
                line: self.line + memchr::memchr_iter(b'\n', text.as_bytes()).count(),
                column: text[last..].chars().count(),
            },
        }
    }

    #[cold]
    pub fn error(self, message: impl Into<String>) -> Error {
        Error::Parse(ParseError { message: message.into(), place: Some((self.line, self.column)) })
    }
}

/// Text from a file, made short and printable for a message.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let shown: String = text.chars().take(SHOWN).collect();
    let more = if shown.len() < text.len() { "..." } else { "" };
    format!("'{}{more}'", shown.escape_debug())
}
