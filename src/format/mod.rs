//! Pattern files: one module per format, and telling them apart.
//!
//! Reading flows one way: [`text`] turns bytes into tidy text, [`detect`] finds the format and where
//! it starts, and its reader streams the cells into a tree and the rest into its
//! [`Attributes`](attributes::Attributes). [`sequence`] does that for each pattern of a file.

mod afterword;
pub(crate) mod apgcode;
mod attributes;
mod board;
mod bundle;
pub(crate) mod detect;
mod directive;
mod error;
mod kind;
mod life;
mod limits;
mod lines;
mod macrocell;
mod matrix;
mod mcell;
mod metadata;
mod note;
mod numbering;
mod options;
mod output;
mod picture;
mod reader;
mod rle;
mod rules;
mod runs;
mod sequence;
mod ship_list;
mod size;
mod text;

use std::io::Write;

pub(crate) use attributes::Found;
pub use kind::Format;
pub(crate) use macrocell::peek_generation;
pub use metadata::Metadata;
pub use note::Note;
pub(crate) use options::Wanted;
pub use options::{ReadOptions, RuleChoice};
pub(crate) use output::Pattern;
pub(crate) use reader::Reader;
pub(crate) use rules::WALL;
pub(crate) use size::estimate;

use crate::base::Error;
use output::Output;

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
    if pattern.lacks_marks && format.holds_states() {
        out.note(note::Remark::MarksOutdated);
    }
    Ok(out.finish()?)
}
