//! Plaintext (`!` comments, then rows of `.` and `O`) and other pictures made of text.

mod legend;

use std::ops::ControlFlow;

use num_bigint::BigInt;

use super::attributes::{Anchoring, Attributes};
use super::detect::picture::{is_comment, is_name_line, is_view_line, resembles_row};
use super::directive::{stated_rule, strip_prefix_any_case};
use super::error::{Position, quoted};
use super::lines::{is_ruler, read_lines};
use super::output::Field;
use super::text::{Line, Text};
use crate::base::Error;
use crate::geometry::Rect;
use crate::tree::{Builder, Tree};
use legend::Legend;

/// Bytes from which the legend is worked out.
const SAMPLE: usize = 32 << 10;

pub fn read(text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    let mut tree = Tree::empty(attributes.budget())?;
    let mut picture = Picture {
        legend: Legend::of(text.peek(SAMPLE)?),
        builder: Builder::new(&mut tree.store, &BigInt::ZERO, &BigInt::ZERO),
        runs: Vec::new(),
        row: 0,
        size: (0, 0),
        live_mark: None,
        second_live_mark: None,
        has_dead: false,
    };
    read_lines(text, attributes, resembles_row, |line, attributes| {
        if picture.size.0 > 0
            && attributes.metadata.name.is_some()
            && is_name_line(line.text.trim())
        {
            return Ok(ControlFlow::Break(()));
        }
        picture.read_line(line, attributes).map(ControlFlow::Continue)
    })?;
    if let Some(at) = picture.second_live_mark.filter(|_| !picture.has_dead) {
        return Err(at.error("it is not clear which mark is a dead cell: use '.' for those"));
    }
    attributes.anchoring = Anchoring::Drawn(Rect::new(0, 0, picture.size.0, picture.size.1));
    tree.root = picture.builder.finish()?;
    Ok(tree)
}

struct Picture<'a> {
    legend: Legend,
    builder: Builder<'a>,
    /// Those of the row being read, which is added only once it has turned out to be a row.
    runs: Vec<(bool, u32)>,
    row: u64,
    size: (u64, u64),
    live_mark: Option<char>,
    second_live_mark: Option<Position>,
    has_dead: bool,
}

impl Picture<'_> {
    fn read_line(&mut self, line: &Line, attributes: &mut Attributes) -> Result<(), Error> {
        let content = line.text.trim();
        if self.row == 0 && is_view_line(content) {
            self.legend.is_headed = true;
            return Ok(());
        }
        if is_comment(content) {
            read_comment(content, attributes);
            return Ok(());
        }
        let is_decoration = is_ruler(content) && content.chars().next() != self.legend.dead;
        if self.row == 0 && (is_decoration || (content.is_empty() && !self.legend.is_headed)) {
            return Ok(());
        }
        self.runs.clear();
        match self.legend.separator {
            Some(separator) => self.read_fields(line, separator)?,
            None => self.read_marks(line)?,
        }
        let mut width = 0;
        for &(alive, count) in &self.runs {
            self.builder.run(alive, count.into());
            self.has_dead |= !alive;
            width += u64::from(count);
        }
        self.row += 1;
        if width > 0 {
            self.size = (self.size.0.max(width), self.row);
        }
        Ok(self.builder.down(1)?)
    }

    fn read_fields(&mut self, line: &Line, separator: char) -> Result<(), Error> {
        let row = if separator == ' ' { line.text.trim() } else { line.text };
        for field in row.split(separator).map(str::trim) {
            if field.chars().nth(1).is_some() {
                return Err(line.error(field, format!("{} is more than one cell", quoted(field))));
            }
            self.add(line, field, 1)?;
        }
        Ok(())
    }

    fn read_marks(&mut self, line: &Line) -> Result<(), Error> {
        let Legend { is_headed, dead, indent, .. } = self.legend;
        let blanks = line.text.len() - line.text.trim_start_matches([' ', '\t']).len();
        let mut rest = line.text[indent.min(blanks)..].trim_end();
        while let Some(first) = rest.chars().next() {
            let (mut count, mut mark) = (1, rest);
            if is_headed && first.is_ascii_digit() && self.legend.cell(first).is_none() {
                mark = rest.trim_start_matches(|c: char| c.is_ascii_digit());
                let number = rest[..rest.len() - mark.len()].parse().ok();
                count = number.filter(|&count| count > 0 && !mark.is_empty()).ok_or_else(|| {
                    line.error(
                        rest,
                        "a count should be from 1 to 2^32 - 1, and have a cell after it",
                    )
                })?;
            }
            match first {
                ' ' | '\t' if is_headed && dead.is_some() => {}
                '$' if !is_headed => self.runs.push((false, 10)),
                _ => self.add(line, mark, count)?,
            }
            rest = &mark[mark.ceil_char_boundary(1)..];
        }
        Ok(())
    }

    /// Adds cells for the mark that `text` begins with.
    #[inline]
    fn add(&mut self, line: &Line, text: &str, count: u32) -> Result<(), Error> {
        let mark = text.chars().next().unwrap_or('.');
        let alive =
            mark != '.' && (Some(mark) == self.live_mark || self.learn(line, text, mark)?);
        match self.runs.last_mut() {
            Some((last, length)) if *last == alive && count == 1 && *length < u32::MAX => {
                *length += 1
            }
            _ => self.runs.push((alive, count)),
        }
        Ok(())
    }

    fn learn(&mut self, line: &Line, text: &str, mark: char) -> Result<bool, Error> {
        let alive = self.legend.cell(mark).ok_or_else(|| {
            let mark = quoted(&mark.to_string());
            line.error(
                text,
                format!("unexpected {mark} in a picture: use . for dead and O for alive"),
            )
        })?;
        if alive && *self.live_mark.get_or_insert(mark) != mark {
            self.second_live_mark.get_or_insert_with(|| line.position_of(text));
        }
        Ok(alive)
    }
}

fn read_comment(line: &str, attributes: &mut Attributes) {
    let Some(comment) = line.strip_prefix('!') else { return attributes.add_tagged(&line[1..]) };
    match field_of(comment) {
        (Field::Name, name) => attributes.add_name(name),
        (Field::Author, author) => attributes.add_author(author),
        (Field::Rule, _) => match stated_rule(comment) {
            Some(name) => attributes.offer_rule(name),
            None => attributes.add_comment(comment),
        },
        (Field::Comment, "") if attributes.metadata.comments.is_empty() => {}
        (Field::Comment, text) => attributes.add_comment(text.strip_prefix(' ').unwrap_or(text)),
    }
}

fn field_of(comment: &str) -> (Field, &str) {
    let name = strip_prefix_any_case(comment, "Name:").map(|name| (Field::Name, name));
    let author = strip_prefix_any_case(comment, "Author:").map(|author| (Field::Author, author));
    let rule = strip_prefix_any_case(comment, "Rule:").map(|rule| (Field::Rule, rule));
    name.or(author).or(rule).unwrap_or((Field::Comment, comment))
}

/// What goes before a field of a plaintext file so that it is read as that field again.
pub fn opening(field: Field, text: &str) -> &'static str {
    match (field, field_of(text).0) {
        (Field::Name, _) => "!Name: ",
        (Field::Author, _) => "!Author: ",
        (Field::Rule, _) => "!Rule: ",
        (Field::Comment, Field::Comment) if !text.starts_with(' ') => "!",
        (Field::Comment, _) => "! ",
    }
}
