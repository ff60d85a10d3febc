//! Boards as nested arrays: JSON, and what Python, NumPy and C print or take. One row to a line,
//! without the outer array, is read too.
//!
//! The text is streamed, since a whole board is usually one line.

use super::{BoardBuilder, build, not_a_cell};
use crate::base::Error;
use crate::format::attributes::Attributes;
use crate::format::detect::board::{LONGEST_VALUE, OPENERS, cell_of};
use crate::format::detect::format_begun_by;
use crate::format::directive::stated_rule;
use crate::format::error::Position;
use crate::format::note::Remark;
use crate::format::text::Text;
use crate::tree::Tree;

pub fn read(text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    build(attributes, |board, attributes| {
        let is_nested = text.peek(LONGEST_VALUE)?[1..].trim_start().starts_with(OPENERS);
        let row_depth = if is_nested { 2 } else { 1 };
        let mut arrays =
            Arrays { board, row_depth, depth: 0, value: String::new(), has_value: false };
        loop {
            let start = text.position();
            let chunk = text.peek(1)?;
            let (taken, length) = (arrays.feed(chunk, start)?, chunk.len());
            text.consume(taken);
            arrays.board.builder.check_memory()?;
            if length == 0 && arrays.depth > 0 {
                return Err(start.error("the board is cut short: a ']' is missing"));
            } else if length == 0 || taken < length {
                break;
            }
        }
        read_afterword(text, attributes)
    })
}

struct Arrays<'a, 'b> {
    board: &'a mut BoardBuilder<'b>,
    row_depth: usize,
    depth: usize,
    /// The value being read, which may span two chunks.
    value: String,
    /// Whether a value has come since the last comma or bracket.
    has_value: bool,
}

impl Arrays<'_, '_> {
    /// Returns the bytes taken, which are fewer than all if the board has ended.
    fn feed(&mut self, chunk: &str, start: Position) -> Result<usize, Error> {
        for (offset, c) in chunk.char_indices() {
            let at = || start.after(&chunk[..offset]);
            let is_blank = matches!(c, ' ' | '\t' | '\n' | '"' | '\'');
            let is_over = self.depth == 0 && self.board.height > 0;
            if is_over && (self.row_depth == 2 || !(is_blank || c == ',' || c == '[')) {
                return Ok(offset);
            }
            if !is_blank
                && !matches!(c, ',' | '[' | ']' | '{' | '}')
                && self.value.len() < LONGEST_VALUE
            {
                self.value.push(c);
                continue;
            }
            self.end_value(at)?;
            match c {
                ',' if self.depth == self.row_depth && !self.has_value => {
                    return Err(at().error(not_a_cell("")));
                }
                '[' | '{' if self.depth == self.row_depth => {
                    return Err(
                        at().error("a board is an array of rows, with no arrays in the rows")
                    );
                }
                '[' | '{' => self.depth += 1,
                ']' | '}' if self.depth == self.row_depth => {
                    self.board.end_row(at)?;
                    self.depth -= 1;
                }
                ']' | '}' => self.depth -= 1,
                _ => {}
            }
            self.has_value &= is_blank;
        }
        Ok(chunk.len())
    }

    #[inline]
    fn end_value(&mut self, end: impl Fn() -> Position) -> Result<(), Error> {
        if self.value.is_empty() {
            return Ok(());
        }
        let fault = match cell_of(&self.value) {
            Some(alive) if self.depth == self.row_depth => {
                self.board.add(alive);
                self.value.clear();
                self.has_value = true;
                return Ok(());
            }
            Some(_) => "this cell is outside the rows of the board".to_owned(),
            None => not_a_cell(&self.value),
        };
        let Position { line, column } = end();
        Err(Position { line, column: column - self.value.chars().count() }.error(fault))
    }
}

/// Looks at what follows the matrix for its rule, and for signs that it is not the whole story.
fn read_afterword(text: &mut Text, attributes: &mut Attributes) -> Result<(), Error> {
    let mut remark = None;
    while let Some(line) = text.peek_line()? {
        let rest = line.text.trim_start_matches([' ', '\t', ',', ';', ')', '}', '"', '\'']);
        if remark.is_none() && format_begun_by(line.text.trim()).is_some() {
            break;
        }
        let number = line.start.line;
        if rest.is_empty() || matches!(remark, Some(Remark::SecondPattern { .. })) {
        } else if rest == "[" || rest.replace(' ', "").contains("[[") {
            remark = Some(Remark::SecondPattern { line: number });
        } else if remark.is_none() && rest.starts_with(['[', ']', '0', '1']) {
            return Err(line.error(rest, "the board has already ended here: check its brackets"));
        } else {
            match stated_rule(line.text) {
                Some(name) => attributes.offer_rule(name),
                None => remark = remark.or(Some(Remark::TextAfter { line: number })),
            }
        }
        text.skip_line()?;
    }
    remark.into_iter().for_each(|remark| attributes.note(remark));
    Ok(())
}
