//! The header of RLE: `key = value` fields in any order, case and spacing.

use crate::base::Error;
use crate::format::attributes::Attributes;
use crate::format::detect::rle::{has_field, is_body, is_separator, number_length, split_field};
use crate::format::error::{Position, quoted};
use crate::format::note::Remark;
use crate::format::text::Text;

/// Fields of old programs that only concern the display.
const COSMETIC: [&str; 6] = ["skip", "fps", "color", "colour", "h", "v"];

#[derive(Default)]
pub struct Header {
    /// 0 if not given.
    pub width: u128,
    pub height: u128,
    pub rule: Option<(String, Position)>,
}

impl Header {
    /// Consumes the fields, which may go on over lines and may have cells after them.
    pub fn read(text: &mut Text, attributes: &mut Attributes) -> Result<Self, Error> {
        let mut header = Self::default();
        let mut awaits_rule = false;
        while let Some(line) = text.peek_line()? {
            let rest = line.text.trim_start_matches(is_separator);
            if rest.is_empty() {
                text.skip_line()?;
                continue;
            }
            if let Some((key, value)) = split_any_field(rest).filter(|_| !has_field(rest)) {
                let length = rest.len() - value.len() + other_length(value);
                if !COSMETIC.iter().any(|known| known.eq_ignore_ascii_case(key)) {
                    let what = quoted(rest[..length].trim_end_matches(is_separator));
                    attributes.note_once(Remark::NotUnderstood { what });
                }
                let consumed = line.text.len() - rest.len() + length;
                text.consume(consumed);
                continue;
            }
            let is_wrapped_rule = awaits_rule && !is_body(rest.split(' ').next().unwrap_or(rest));
            let Some((key, value)) =
                split_field(rest).or(is_wrapped_rule.then_some(("rule", rest)))
            else {
                let separators = line.text.len() - rest.len();
                text.consume(separators);
                break;
            };
            awaits_rule = key == "rule" && value.is_empty();
            let length = if key == "rule" {
                let name = &value[..rule_length(value)];
                let name_alone = name.trim_matches(|c| is_separator(c) || c == '"' || c == '\'');
                if !name_alone.is_empty() {
                    header.rule = Some((name_alone.to_owned(), line.position_of(name)));
                }
                name.len()
            } else {
                let number = &value[..number_length(value)];
                if number.is_empty() {
                    let found = quoted(value);
                    return Err(line.error(value, format!("{key} should be a number, not {found}")));
                }
                // Sizes are only a hint, and are often wrong.
                let size = if key == "x" { &mut header.width } else { &mut header.height };
                *size = number.replace(',', "").parse().unwrap_or(0);
                number.len()
            };
            let consumed = line.text.len() - value.len() + length;
            text.consume(consumed);
        }
        Ok(header)
    }
}

/// Like [`split_field`], for a key of any name.
fn split_any_field(text: &str) -> Option<(&str, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
    let key = &text[..text.len() - rest.len()];
    Some((key, rest.trim_start().strip_prefix('=')?.trim_start())).filter(|_| !key.is_empty())
}

/// The length of `text` up to its next field.
fn length_to_field(text: &str) -> usize {
    let mut after_separators = text.match_indices(is_separator).map(|(at, _)| at + 1);
    after_separators.find(|&at| split_any_field(&text[at..]).is_some()).unwrap_or(text.len())
}

/// The length of the leading value of a field that we do not use.
fn other_length(text: &str) -> usize {
    let value = &text[..length_to_field(text)];
    if value.contains(['$', '!']) { value.find([' ', '\t']).unwrap_or(0) } else { value.len() }
}

/// The length of a leading rule: its words up to the cells, another field or a remark.
fn rule_length(text: &str) -> usize {
    let (mut length, mut before) = (0, "");
    for word in text[..length_to_field(text)].split_inclusive([' ', '\t']) {
        let bare = word.trim_end();
        let is_cells = bare.contains(['$', '!'])
            || (!before.ends_with(['/', ':', ',', '+', '-'])
                && bare.starts_with(|c: char| c.is_ascii_digit() || matches!(c, 'b' | 'o' | '.')));
        if length > 0 && (is_cells || bare.starts_with('#')) {
            break;
        }
        length += word.len();
        before = if bare.is_empty() { before } else { bare };
    }
    length
}
