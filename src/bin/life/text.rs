//! Text for a terminal, a spreadsheet or a shell, where nothing from a file may act as a command.

use std::borrow::Cow;

pub use life_explorer::text::*;

/// Printable text that a spreadsheet will not take for a formula.
pub fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text() {
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"] {
            assert!(spreadsheet_safe(formula).starts_with('\''), "{formula:?}");
        }
        assert_eq!(spreadsheet_safe("R-pentomino"), "R-pentomino");
    }
}
