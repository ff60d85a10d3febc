//! Boards with a row on each line: CSV with any usual separator, and spaced or plain digits.

use std::cell::Cell;
use std::ops::ControlFlow;

use super::{BoardBuilder, build, not_a_cell};
use crate::base::Error;
use crate::format::attributes::Attributes;
use crate::format::detect::board::{Cut, SEPARATORS, cell_of, format_of_row, is_padding};
use crate::format::error::Position;
use crate::format::lines::read_lines;
use crate::format::note::Remark;
use crate::format::text::{Line, Text};
use crate::tree::Tree;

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

pub fn read(preamble: &str, text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    build(attributes, |board, attributes| {
        let mut table = RowReader::default();
        let width = Cell::new(0);
        let resembles_row =
            |line: &str| format_of_row(line).is_some() || is_spoilt_row(line, width.get());
        read_lines(text, attributes, resembles_row, |line, attributes| {
            table.read_line(line, board, attributes)?;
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
            attributes.note(Remark::EmptyRow { line });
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
        attributes: &mut Attributes,
    ) -> Result<(), Error> {
        let row = line.text.trim_matches(is_padding);
        if row.is_empty() {
            self.first_gap.get_or_insert(line.start.line);
            return Ok(());
        }
        if let Some(comment) =
            row.strip_prefix('#').filter(|_| !is_spoilt_row(row, board.width as usize))
        {
            attributes.add_tagged(comment);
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
