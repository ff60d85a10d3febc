//! The patterns of a text, one after another: detect, read, and go on to the next.

use std::io::Read;

use super::attributes::{Attributes, Found};
use super::detect::{self, Start};
use super::directive::stated_rule;
use super::error::refusal;
use super::note::Remark;
use super::options::Wanted;
use super::rules::Rules;
use super::text::{Buffered, Line, Text};
use super::{Format, afterword, apgcode, board, life, macrocell, mcell, picture, rle, ship_list};
use crate::base::Error;

/// Where a text stands between two patterns.
pub enum Next {
    First,
    At(Start),
    /// Within a bad pattern that began on this line.
    AfterFault(Format, usize),
    End,
}

/// The first pattern of a text. Beside an error is the format of the pattern that had begun.
pub fn read_first(
    input: impl Read,
    rules: &mut Rules,
) -> Result<Option<Found>, (Error, Option<Format>)> {
    let mut text = Buffered::open(input).map_err(|error| (error, None))?;
    let mut next = Next::First;
    read_next(&mut text, &mut next, rules, Wanted::First).map_err(|error| match next {
        Next::AfterFault(format, _) => (error, Some(format)),
        _ => (error, None),
    })
}

pub fn read_next(
    text: &mut Text,
    next: &mut Next,
    rules: &mut Rules,
    wanted: Wanted,
) -> Result<Option<Found>, Error> {
    let mut attributes = Attributes::new(rules);
    let start = match std::mem::replace(next, Next::End) {
        _ if text.has_failed() => None,
        Next::First => Some(detect::skip_to_pattern(text, &mut attributes, wanted)?),
        Next::At(start) => Some(start),
        Next::AfterFault(format, line) => afterword::skip_bad_pattern(text, format, line)?,
        Next::End => None,
    };
    let Some(start) = start else { return Ok(None) };
    let (format, preamble) = (start.format, &start.preamble);
    *next = Next::AfterFault(format, text.position().line);
    start.stated_rule.iter().for_each(|name| attributes.offer_rule(name));
    for line in Line::all(preamble, start.first_line) {
        if let Some(name) = stated_rule(line.text).filter(|_| !line.text.trim().starts_with('#')) {
            attributes.set_rule(name, line.position_of(name));
        }
    }
    if format != Format::Rle {
        let comments = preamble.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        comments.for_each(|comment| attributes.add_tagged(comment));
    }
    let tree = match format {
        Format::Rle => rle::read(&start, text, &mut attributes),
        Format::Macrocell => macrocell::read(text, &mut attributes),
        Format::Plaintext => picture::read(text, &mut attributes),
        Format::Life105 | Format::Life106 | Format::Xlife => {
            life::read(format, text, &mut attributes)
        }
        Format::MCell => mcell::read(text, &mut attributes),
        Format::ShipList => ship_list::read(text, &mut attributes),
        Format::Apgcode => apgcode::read(text, &mut attributes),
        Format::JsonBoard => board::read_json(text, &mut attributes),
        Format::CsvBoard | Format::DigitBoard => board::read_table(preamble, text, &mut attributes),
    }?;
    let second = afterword::read_afterword(text, format, &mut attributes)?;
    if second.is_some() && wanted == Wanted::First {
        attributes.note(Remark::SecondPattern { line: text.position().line });
        text.finish()?;
    }
    *next = second.map_or(Next::End, Next::At);
    // Cells in a notation that we do not know must not pass for words after an empty pattern.
    let is_unread = |note: &super::Note| matches!(note.0, Remark::TextAfter { .. });
    if tree.root.id.is_empty() && !format.is_board() && attributes.notes.iter().any(is_unread) {
        return Err(refusal("no pattern found: this is an unknown format, or it has no cells"));
    }
    attributes.finish(tree, format).map(Some)
}
