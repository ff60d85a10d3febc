//! Boards with a row on each line: CSV with any usual separator, and spaced or plain digits.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::{BoardBuilder, build, cell_of, not_a_cell};
use crate::format::draft::Draft;
use crate::format::error::Position;
use crate::format::note::Remark;
use crate::format::prose::read_lines;
use crate::format::text::{Line, Text};
use crate::tree::Tree;
use crate::{Error, Format};

/// A comma comes last because it may be a decimal mark.
const SEPARATORS: [char; 4] = [';', '\t', '|', ','];

/// How a row is cut into fields.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cut {
    Digits,
    Spaces,
    At(char),
}

fn is_padding(c: char) -> bool {
    matches!(c, ' ' | '"' | '\'' | '=') || SEPARATORS.contains(&c)
}

impl Cut {
    fn of(row: &str) -> Self {
        let row = row.trim_matches(is_padding);
        match SEPARATORS.into_iter().find(|&separator| row.contains(separator)) {
            Some(separator) => Self::At(separator),
            None if row.bytes().all(|byte| byte.is_ascii_digit()) => Self::Digits,
            None => Self::Spaces,
        }
    }

    /// Calls `take` with each field of a row that has no empty fields at its ends.
    #[inline]
    fn split<'a, E>(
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

/// Whether a line has the `width` of the board and some cells, so that it is a row with bad values
/// and no title or comment.
fn is_spoilt_row(line: &str, width: usize) -> bool {
    let is_comment =
        fields(line).next().is_some_and(|first| first.starts_with('#') && first.contains(' '));
    !is_comment
        && fields(line).count() == width
        && fields(line).any(|field| cell_of(field).is_some())
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.trim_matches(is_padding).split(SEPARATORS).map(|field| field.trim_matches(is_padding))
}

pub fn read(preamble: &str, text: &mut Text, draft: &mut Draft) -> Result<Tree, Error> {
    build(draft, |board, draft| {
        let mut table = RowReader::default();
        let width = Cell::new(0);
        let resembles_row =
            |line: &str| format_of_row(line).is_some() || is_spoilt_row(line, width.get());
        read_lines(text, draft, resembles_row, |line, draft| {
            table.read_line(line, board, draft)?;
            width.set(board.width as usize);
            Ok(ControlFlow::Continue(()))
        })?;
        if let Some(line) =
            Line::all(preamble, 1).last().filter(|line| is_spoilt_row(line.text, width.get()))
        {
            let bad = fields(line.text).find(|field| cell_of(field).is_none()).unwrap_or(line.text);
            return Err(line.error(bad, not_a_cell(bad)));
        }
        if let Some(line) = table.first_gap.filter(|&line| line < table.last_row) {
            draft.note(Remark::EmptyRow { line });
        }
        match table.first_blank_end {
            Some(at) if !table.has_zero => Err(at.error(not_a_cell(""))),
            _ => Ok(()),
        }
    })
}

#[derive(Default)]
struct RowReader {
    /// That of the first row, with the empty fields before its cells.
    layout: Option<(Cut, usize)>,
    cells: Vec<bool>,
    last_row: usize,
    first_gap: Option<usize>,
    /// In a board without any 0, empty fields may be meant as dead cells instead of as margin.
    first_blank_end: Option<Position>,
    has_zero: bool,
}

impl RowReader {
    fn read_line(
        &mut self,
        line: &Line,
        board: &mut BoardBuilder,
        draft: &mut Draft,
    ) -> Result<(), Error> {
        let row = line.text.trim_matches(is_padding);
        if row.is_empty() {
            self.first_gap.get_or_insert(line.start.line);
            return Ok(());
        }
        if let Some(comment) =
            row.strip_prefix('#').filter(|_| !is_spoilt_row(row, board.width as usize))
        {
            draft.add_tagged(comment);
            return Ok(());
        }
        let before = &line.text[..line.text.len() - line.text.trim_start_matches(is_padding).len()];
        let margin = before.matches(SEPARATORS).count();
        let (cut, first_margin) = *self.layout.get_or_insert_with(|| (Cut::of(row), margin));
        self.cells.clear();
        cut.split(row, |field| {
            let cell = cell_of(field).ok_or_else(|| line.error(field, explain(field)));
            cell.map(|alive| self.cells.push(alive))
        })?;
        if margin != first_margin {
            return Err(line.start.error(not_a_cell("")));
        }
        if line.text.trim_matches([' ', '|']).trim_matches(SEPARATORS)
            != line.text.trim_matches([' ', '|'])
        {
            self.first_blank_end.get_or_insert(line.start);
        }
        self.has_zero |= self.cells.contains(&false);
        self.last_row = line.start.line;
        self.cells.iter().for_each(|&alive| board.add(alive));
        board.end_row(|| line.position_of(row))
    }
}

fn explain(field: &str) -> String {
    let hint = match field.parse::<i64>() {
        Ok(_) => "; remove row and column numbers, or put '#Life 1.06' above a list of coordinates",
        Err(_) => "",
    };
    not_a_cell(field) + hint
}
