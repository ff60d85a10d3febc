//! Text for a terminal or a shell, where nothing from a file may act as a command.

use std::borrow::Cow;

use life_explorer::Rect;

pub use life_explorer::text::*;

/// One word of a command that the user can paste into a shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let plain = |c: char| c.is_alphanumeric() || "_-+.,/:=".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{word}\"").into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// A line of a report, with its value in a column.
pub fn field(heading: &str, value: &str) -> String {
    format!("{heading:<14}{value}").trim_end().to_owned()
}

/// A bounding box in words.
pub fn bounding_box(bounds: Option<&Rect>) -> String {
    bounds.map_or_else(|| "none".to_owned(), Rect::to_string)
}
