//! Writing every cell of a rectangle, dead or alive: plaintext and boards.

use std::io::{self, Write};

use num_traits::ToPrimitive;

use super::output::{Output, Pattern};
use super::{Format, Metadata, picture, size};
use crate::base::Error;

/// The text of a matrix.
struct Punctuation {
    dead: u8,
    alive: u8,
    between_cells: Option<u8>,
    opening: &'static str,
    between_rows: &'static str,
    closing: &'static str,
}

const DIGITS: Punctuation = Punctuation {
    dead: b'0',
    alive: b'1',
    between_cells: None,
    opening: "",
    between_rows: "\n",
    closing: "\n",
};
const PLAINTEXT: Punctuation = Punctuation { dead: b'.', alive: b'O', ..DIGITS };
const CSV: Punctuation = Punctuation { between_cells: Some(b','), ..DIGITS };
const JSON: Punctuation =
    Punctuation { opening: "[[", between_rows: "],[", closing: "]]\n", ..CSV };

pub fn write(pattern: &Pattern, format: Format, out: &mut Output) -> Result<(), Error> {
    let mut style = match format {
        Format::Plaintext => PLAINTEXT,
        Format::JsonBoard => JSON,
        Format::CsvBoard => CSV,
        _ => DIGITS,
    };
    let rule = size::rule_to_state(pattern, format);
    match (format, &rule) {
        // A `!` line is what marks the format.
        (Format::Plaintext, None) if *pattern.metadata == Metadata::default() => {
            writeln!(out, "!")?
        }
        (Format::Plaintext, _) => {
            out.write_metadata(pattern.metadata, rule.as_deref(), picture::opening)?
        }
        (_, None) => {}
        (Format::JsonBoard, Some(rule)) => {
            write!(out, "{{\"rule\":{},\"board\":", serde_json::Value::from(rule.as_str()))?;
            style.closing = "]]}\n";
        }
        (_, Some(rule)) => writeln!(out, "#Rule: {rule}")?,
    }
    let Some(frame) = size::frame(pattern, format) else { return Ok(()) };
    let size = frame.width().to_usize().zip(frame.height().to_u128());
    let (width, height) = size.ok_or_else(Error::too_far_out)?;
    let stride = 1 + usize::from(style.between_cells.is_some());
    let cell = |at: usize| style.between_cells.filter(|_| at % 2 == 1).unwrap_or(style.dead);
    let blank: Vec<u8> = (0..stride * (width - 1) + 1).map(cell).collect();

    let mut rows = Rows { style: &style, row: blank.clone(), blank, written: 0 };
    pattern.tree.for_each_run(&frame, |run| {
        rows.write_until(run.y, out)?;
        let cells = rows.row[stride * run.x as usize..].iter_mut().step_by(stride);
        cells.take(run.length as usize).for_each(|cell| *cell = style.alive);
        Ok(())
    })?;
    rows.write_until(height, out)?;
    Ok(out.write_all(style.closing.as_bytes())?)
}

struct Rows<'a> {
    style: &'a Punctuation,
    /// The next row to be written.
    row: Vec<u8>,
    blank: Vec<u8>,
    written: u128,
}

impl Rows<'_> {
    fn write_until(&mut self, y: u128, out: &mut Output) -> io::Result<()> {
        while self.written < y {
            let before =
                if self.written == 0 { self.style.opening } else { self.style.between_rows };
            out.write_all(before.as_bytes())?;
            out.write_all(&self.row)?;
            self.row.copy_from_slice(&self.blank);
            self.written += 1;
        }
        Ok(())
    }
}
