//! What the rows of a board look like.

use crate::format::Format;

pub const OPENERS: [char; 2] = ['[', '{'];

/// Longer than any way to write 0 or 1.
pub const LONGEST_VALUE: usize = 64;
/// A comma comes last because it may be a decimal mark.
pub const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

/// The offset of a matrix that opens on the first line of `text`, perhaps after `board = ` or a key.
pub fn find_json(text: &str) -> Option<usize> {
    let line = text.lines().next()?;
    let text = &text[..text.floor_char_boundary(line.len() + 4 * LONGEST_VALUE)];
    line.match_indices(OPENERS).take(LONGEST_VALUE).map(|(at, _)| at).find(|&at| {
        let inside = text[at + 1..].trim_start();
        let is_nested = inside.starts_with(&text[at..=at]);
        let first = inside.trim_start_matches(|c: char| c.is_whitespace() || "[{\"'".contains(c));
        let value = first.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let is_missing = ["null", "None", "NaN", "nan", "Infinity"].contains(&value);
        let is_value = value.parse::<u64>().is_ok() || cell_of(value).is_some() || is_missing;
        let opens_line = line[..at].trim_start().is_empty() && line[at..].starts_with('[');
        (is_nested || opens_line) && (is_value || first.starts_with('-'))
            || (opens_line && (first.is_empty() || first.starts_with(']')))
    })
}

/// The kind of board that a line could be a row of: most of its fields are numbers.
pub fn format_of_row(line: &str) -> Option<Format> {
    let row = line.trim_matches(is_padding);
    let (mut fields, mut numbers) = (0, 0);
    for field in row.split(is_padding).filter(|field| !field.is_empty()) {
        let digits = field.bytes().filter(u8::is_ascii_digit).count();
        let binary = field.bytes().filter(|byte| matches!(byte, b'0' | b'1')).count();
        let is_integer = digits + usize::from(field.starts_with('-')) == field.len() && digits > 0;
        let has_a_slip = binary >= 2 && binary + 1 == field.len() && !field.contains('.');
        fields += 1;
        numbers += usize::from(is_integer || has_a_slip || cell_of(field).is_some());
    }
    let format = if Cut::of(row) == Cut::Digits { Format::DigitBoard } else { Format::CsvBoard };
    (2 * numbers > fields).then_some(format)
}

/// How a row is cut into fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cut {
    Digits,
    Spaces,
    At(char),
}

impl Cut {
    pub fn of(row: &str) -> Self {
        let row = row.trim_matches(is_padding);
        match SEPARATORS.into_iter().find(|&separator| row.contains(separator)) {
            Some(separator) => Self::At(separator),
            None if row.bytes().all(|byte| byte.is_ascii_digit()) => Self::Digits,
            None => Self::Spaces,
        }
    }

    /// Calls `take` with each field of a row that has no empty fields at its ends.
    #[inline]
    pub fn split<'a, E>(
        self,
        row: &'a str,
        mut take: impl FnMut(&'a str) -> Result<(), E>,
    ) -> Result<(), E> {
        let take_bare = |field: &'a str| match field.len() {
            1 if field != " " => take(field),
            _ => take(field.trim_matches(is_padding)),
        };
        match self {
            Self::Digits => row.split_inclusive(|_| true).try_for_each(take_bare),
            Self::Spaces => row.split_ascii_whitespace().try_for_each(take_bare),
            Self::At(separator) => row.split([separator]).try_for_each(take_bare),
        }
    }
}

pub fn is_padding(c: char) -> bool {
    matches!(c, ' ' | '"' | '\'' | '=') || SEPARATORS.contains(&c)
}

/// A cell as programs and spreadsheets write it: `1`, `1.0`, `1,0`, `1E+00` or `TRUE`.
#[inline]
pub fn cell_of(value: &str) -> Option<bool> {
    match value {
        "0" => Some(false),
        "1" => Some(true),
        _ if value.eq_ignore_ascii_case("false") => Some(false),
        _ if value.eq_ignore_ascii_case("true") => Some(true),
        _ if value.contains(['.', ',', 'e', 'E']) => {
            let number: f64 = value.replace(',', ".").parse().ok()?;
            (number == 0.0 || number == 1.0).then_some(number == 1.0)
        }
        _ => None,
    }
}
