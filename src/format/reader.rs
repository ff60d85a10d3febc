//! The patterns of a file, one after another.

use std::io::Read;

use super::between::{self, Start};
use super::bundle::Bundle;
use super::directive::stated_rule;
use super::draft::{Draft, Found};
use super::error::refusal;
use super::note::Remark;
use super::options::Wanted;
use super::rules::Rules;
use super::text::{Buffered, Line, Sampled, Source, Text, sampled};
use super::{Format, ReadOptions, apgcode, board, detect, life, macrocell, mcell, picture, rle};
use crate::Error;

pub struct Reader<R> {
    input: Input<R>,
    rules: Rules,
    wanted: Wanted,
}

enum Input<R> {
    Unopened(R),
    Text(Box<Buffered<Source<Sampled<R>>>>, Next),
    Zip(Bundle),
    Over,
}

/// Where a text stands between two patterns.
enum Next {
    First,
    At(Start),
    /// Within a bad pattern that began on this line.
    AfterFault(Format, usize),
    End,
}

impl<R: Read> Reader<R> {
    pub fn new(input: R, options: &ReadOptions, wanted: Wanted) -> Self {
        Self { input: Input::Unopened(input), rules: Rules::new(options), wanted }
    }

    /// The first call gives a pattern or an error. After a bad pattern, the next one can be read.
    pub fn next(&mut self) -> Result<Option<Found>, Error> {
        let Self { input, rules, wanted } = self;
        *input = match std::mem::replace(input, Input::Over) {
            Input::Unopened(bytes) => match sampled(bytes, Bundle::MAGIC.len())? {
                bytes if bytes.get_ref().0.get_ref() == Bundle::MAGIC => {
                    Input::Zip(Bundle::open(bytes, rules)?)
                }
                bytes => Input::Text(Box::new(Buffered::open(bytes)?), Next::First),
            },
            opened => opened,
        };
        match input {
            Input::Text(text, next) => read_next(&mut **text, next, rules, *wanted),
            Input::Zip(bundle) => bundle.next(rules, *wanted),
            Input::Unopened(_) | Input::Over => Ok(None),
        }
    }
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

fn read_next(
    text: &mut Text,
    next: &mut Next,
    rules: &mut Rules,
    wanted: Wanted,
) -> Result<Option<Found>, Error> {
    let mut draft = Draft::new(rules);
    let start = match std::mem::replace(next, Next::End) {
        _ if text.has_failed() => None,
        Next::First => Some(detect::skip_to_pattern(text, &mut draft, wanted)?),
        Next::At(start) => Some(start),
        Next::AfterFault(format, line) => between::skip_bad_pattern(text, format, line)?,
        Next::End => None,
    };
    let Some(start) = start else { return Ok(None) };
    let (format, preamble) = (start.format, &start.preamble);
    *next = Next::AfterFault(format, text.position().line);
    start.stated_rule.iter().for_each(|name| draft.offer_rule(name));
    for line in Line::all(preamble, start.first_line) {
        if let Some(name) = stated_rule(line.text).filter(|_| !line.text.trim().starts_with('#')) {
            draft.set_rule(name, line.position_of(name));
        }
    }
    if format != Format::Rle {
        let comments = preamble.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        comments.for_each(|comment| draft.add_tagged(comment));
    }
    let tree = match format {
        Format::Rle => rle::read(&start, text, &mut draft),
        Format::Macrocell => macrocell::read(text, &mut draft),
        Format::Plaintext => picture::read(text, &mut draft),
        Format::Life105 | Format::Life106 | Format::Xlife => life::read(format, text, &mut draft),
        Format::MCell => mcell::read(text, &mut draft),
        Format::Apgcode => apgcode::read(text, &mut draft),
        Format::JsonBoard => board::read_json(text, &mut draft),
        Format::CsvBoard | Format::DigitBoard => board::read_table(preamble, text, &mut draft),
    }?;
    let second = between::read_afterword(text, format, &mut draft)?;
    if second.is_some() && wanted == Wanted::First {
        draft.note(Remark::SecondPattern { line: text.position().line });
        text.finish()?;
    }
    *next = second.map_or(Next::End, Next::At);
    // Cells in a notation that we do not know must not pass for words after an empty pattern.
    let is_unread = |note: &super::Note| matches!(note.0, Remark::TextAfter { .. });
    if tree.root.id.is_empty() && !format.is_board() && draft.notes.iter().any(is_unread) {
        return Err(refusal("no pattern found: this is an unknown format, or it has no cells"));
    }
    draft.finish(tree, format).map(Some)
}
