//! Pattern files: one module per format, and telling them apart.
//!
//! Reading flows one way: [`text`] turns bytes into tidy text, [`detect`] finds the format and where
//! it starts, and its reader streams the cells into a tree and the rest into a [`Draft`].

pub(crate) mod apgcode;
mod board;
mod detect;
mod draft;
mod error;
mod kind;
mod life;
mod limits;
mod macrocell;
mod matrix;
mod mcell;
mod note;
mod options;
mod output;
mod picture;
mod prose;
mod rle;
mod runs;
mod size;
mod text;

use std::io::{Read, Write};

pub use error::ParseError;
pub use kind::Format;
pub(crate) use macrocell::peek_generation;
pub use note::Note;
pub use options::ReadOptions;
pub(crate) use output::Pattern;
pub(crate) use size::estimate;

use crate::tree::Tree;
use crate::{Error, Rule};
use draft::Draft;
use output::Output;
use text::Text;

/// `rule` replaces the file's.
pub(crate) fn read<'a>(
    input: Box<dyn Read + '_>,
    rule: Option<&'a Rule>,
    budget: usize,
) -> Result<(Tree, Format, Draft<'a>), Error> {
    let (text, mut draft) = (&mut Text::open(input)?, Draft::new(rule, budget));
    let (format, preamble) = detect::skip_to_pattern(text, &mut draft)?;
    if format != Format::Rle {
        let comments = preamble.lines().filter_map(|line| line.trim_start().strip_prefix('#'));
        comments.for_each(|comment| draft.add_tagged(comment));
    }
    let mut tree = match format {
        Format::Rle => rle::read(&preamble, text, &mut draft),
        Format::Macrocell => macrocell::read(text, &mut draft),
        Format::Plaintext => picture::read(text, &mut draft),
        Format::Life105 | Format::Life106 => life::read(text, &mut draft),
        Format::MCell => mcell::read(text, &mut draft),
        Format::Apgcode => apgcode::read(text, &mut draft),
        Format::JsonBoard => board::read_json(&preamble, text, &mut draft),
        Format::CsvBoard | Format::DigitBoard => board::read_table(&preamble, text, &mut draft),
    }?;
    text.finish()?;
    draft.note_rule_in_text(&preamble);
    draft.place(&mut tree)?;
    Ok((tree, format, draft))
}

pub(crate) fn write(
    pattern: &Pattern,
    format: Format,
    writer: &mut dyn Write,
) -> Result<Vec<Note>, Error> {
    size::check(pattern, format)?;
    let mut out = Output::new(writer);
    match format {
        Format::Rle => rle::write(pattern, &mut out),
        Format::Macrocell => macrocell::write(pattern, &mut out),
        Format::Life106 => life::write(pattern, &mut out),
        _ => matrix::write(pattern, format, &mut out),
    }?;
    let lost = size::losses(pattern, format);
    if !lost.is_empty() {
        out.note(note::Remark::NotHeld { format, lost });
    }
    Ok(out.finish()?)
}
