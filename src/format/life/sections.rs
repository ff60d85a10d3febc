//! The lines of an Xlife file: directives, and the cells of the sections that they open.

use std::ops::ControlFlow;

use super::parts::{Allowance, Include, Parts};
use crate::base::Error;
use crate::format::attributes::Attributes;
use crate::format::detect::picture::resembles_row;
use crate::format::detect::rle::is_header;
use crate::format::detect::xlife::{is_picture_tag, read_integers};
use crate::format::directive::{rule_after_tag, split_tag, strip_prefix_any_case};
use crate::format::error::{Position, quoted};
use crate::format::limits;
use crate::format::lines::Flow;
use crate::format::text::Line;
use crate::tree::Scatter;

type Point = (i128, i128);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    /// Rows, from the corner. Pairs are absolute here, as in Golly.
    Picture,
    /// `#A` and `#R`: pairs, from the corner.
    Pairs,
    /// `#D`: pairs, each from the one before.
    Steps,
    /// `#M`: RLE, with the count that is being read.
    Runs(u64),
    /// After the `!` of RLE.
    FreeText,
}

pub struct Sections<'a> {
    /// Life 1.05 differs: `#D` is always a comment, and blanks in a picture are no cells.
    is_xlife: bool,
    /// After a `#Life` line there are no blocks and no includes.
    has_life_line: bool,
    /// Takes the cells outside blocks. `None` in a file that is itself included.
    pattern: Option<&'a mut Scatter>,
    allowance: &'a mut Allowance,
    parts: Parts,
    /// The name of the open block, or nothing.
    block: String,
    section: Section,
    corner: Point,
    cursor: Point,
    /// The blanks before the latest directive, which come of pasting.
    indent: usize,
    pub has_cells: bool,
    pub has_position: bool,
}

impl<'a> Sections<'a> {
    pub fn new(
        is_xlife: bool,
        pattern: Option<&'a mut Scatter>,
        allowance: &'a mut Allowance,
    ) -> Self {
        Self {
            is_xlife,
            has_life_line: false,
            pattern,
            allowance,
            parts: Parts::default(),
            block: String::new(),
            section: Section::Picture,
            corner: (0, 0),
            cursor: (0, 0),
            indent: 0,
            has_cells: false,
            has_position: false,
        }
    }

    pub fn read(&mut self, line: &Line, attributes: &mut Attributes) -> Flow {
        let content = line.text.trim();
        match content.strip_prefix('#') {
            Some(_) if strip_prefix_any_case(content, "#Life").is_some() => {
                if self.has_cells {
                    return Ok(ControlFlow::Break(()));
                }
                (self.is_xlife, self.has_life_line) = (false, true);
            }
            Some(after_hash) => {
                self.indent = line.text.len() - line.text.trim_start().len();
                self.read_directive(line, after_hash, attributes)?;
            }
            None if self.section == Section::FreeText => {}
            None if self.is_xlife && is_header(content) => {
                self.section = Section::Runs(0);
                if let Some((_, name)) = content.split_once("rule") {
                    let name = name.trim_start_matches([' ', '=']);
                    attributes.set_rule(name, line.position_of(name));
                }
            }
            None if matches!(self.section, Section::Runs(_)) => self.read_runs(line, content)?,
            None if starts_with_number(content) => self.read_cell(line, content)?,
            None if self.is_xlife && self.section == Section::Picture => {
                self.read_row(line, line.text.get(self.indent..).unwrap_or(content).trim_end())?
            }
            None if content.is_empty() => {}
            None => self.read_row(line, content)?,
        }
        Ok(ControlFlow::Continue(()))
    }

    pub fn finish(self, end: Position) -> Result<Parts, Error> {
        if !self.block.is_empty() {
            return Err(end.error(format!("the block {} lacks its #E", quoted(&self.block))));
        }
        Ok(self.parts)
    }

    fn read_directive(
        &mut self,
        line: &Line,
        after_hash: &str,
        attributes: &mut Attributes,
    ) -> Result<(), Error> {
        let (tag, rest) = after_hash.split_at(after_hash.ceil_char_boundary(1));
        let is_offset = read_integers(rest).is_some_and(|count| count == 0 || count == 2);
        let section = match (tag, split_tag(after_hash)) {
            ("P", _) if is_picture_tag(after_hash) => Section::Picture,
            ("A" | "R", _) if is_offset => Section::Pairs,
            ("D", _) if is_offset && self.is_xlife => Section::Steps,
            ("M", _) if is_offset => Section::Runs(0),
            (_, ("B" | "I", _)) if self.has_life_line => {
                attributes.add_tagged(after_hash);
                return Ok(());
            }
            (_, ("B", name)) if self.block.is_empty() && !name.trim().is_empty() => {
                self.block = name.split_whitespace().next().unwrap_or(name).to_owned();
                if self.parts.insert(self.block.clone(), Default::default()).is_some() {
                    return Err(line.error(name, format!("{} is defined twice", quoted(name))));
                }
                self.allowance.hold(name.len() + 100)?;
                return self.open(Section::Picture, (0, 0));
            }
            (_, ("B", _)) => {
                return Err(line.start.error("a block needs a name, and holds no other"));
            }
            (_, ("E", _)) if !self.block.is_empty() => {
                self.block.clear();
                return self.open(Section::Picture, (0, 0));
            }
            ("I", (word, _)) if word == "I" || rest.starts_with(':') => {
                self.has_position = true;
                self.allowance.hold(size_of::<Include>() + rest.len())?;
                let part = self.parts.entry(self.block.clone()).or_default();
                part.includes.push(Include::read(line, rest)?);
                return Ok(());
            }
            (_, (word, value)) => {
                let name = if word == "U" { Some(value) } else { rule_after_tag(after_hash) };
                match name {
                    Some(name) => attributes.set_rule(name, line.position_of(name)),
                    None if self.pattern.is_none() => attributes.note_if_directive(after_hash),
                    None if word == "L" => attributes.add_comment(after_hash),
                    None => attributes.add_tagged(after_hash.trim_start_matches('#')),
                }
                return Ok(());
            }
        };
        if rest.trim().is_empty() {
            return self.open(section, (0, 0));
        }
        self.has_position = true;
        self.open(section, read_pair(line, rest)?)
    }

    fn open(&mut self, section: Section, corner: Point) -> Result<(), Error> {
        (self.section, self.corner, self.cursor) = (section, corner, corner);
        Ok(())
    }

    fn read_cell(&mut self, line: &Line, content: &str) -> Result<(), Error> {
        let (x, y) = read_pair(line, content)?;
        let (from_x, from_y) = match self.section {
            Section::Pairs => self.corner,
            Section::Steps => self.cursor,
            _ => (0, 0),
        };
        let cell = (from_x + x, from_y + y);
        if self.section == Section::Steps {
            self.cursor = cell;
        }
        self.has_position = true;
        self.add(line, cell)
    }

    fn read_row(&mut self, line: &Line, row: &str) -> Result<(), Error> {
        let marks = if self.is_xlife { ".*Oo " } else { ".*Oo" };
        if let Some(stray) = row.matches(|c| !marks.contains(c)).next() {
            let message = format!("unexpected {} in a row of '.' and '*'", quoted(stray));
            return Err(line.error(stray, message));
        }
        let y = self.cursor.1;
        self.cursor.1 += 1;
        let mut alive =
            (self.corner.0..).zip(row.bytes()).filter(|(_, mark)| !b". ".contains(mark));
        alive.try_for_each(|(x, _)| self.add(line, (x, y)))
    }

    fn read_runs(&mut self, line: &Line, content: &str) -> Result<(), Error> {
        for (at, c) in content.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let Section::Runs(digits) = std::mem::replace(&mut self.section, Section::Runs(0))
            else {
                break;
            };
            let ((x, y), count) = (self.cursor, i128::from(digits.max(1)));
            match c {
                '0'..='9' if digits < u32::MAX.into() => {
                    self.section = Section::Runs(10 * digits + u64::from(c as u8 - b'0'))
                }
                'b' | '.' => self.cursor.0 += count,
                'o' | 'A' => {
                    self.allowance.spend(count as usize, line.start)?;
                    (x..x + count).try_for_each(|x| self.add(line, (x, y)))?;
                    self.cursor.0 += count;
                }
                '$' => self.cursor = (self.corner.0, y + count),
                '!' => return self.open(Section::FreeText, (0, 0)),
                _ => {
                    let message = format!("unexpected {} in RLE", quoted(&c.to_string()));
                    return Err(line.error(&content[at..], message));
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, line: &Line, (x, y): Point) -> Result<(), Error> {
        let too_far = |limit| line.start.error(format!("a cell is past the limit of {limit}"));
        if let Some(pattern) = self.pattern.as_mut().filter(|_| self.block.is_empty()) {
            if x.unsigned_abs().max(y.unsigned_abs()) > limits::COORDINATE {
                return Err(too_far("10^35"));
            }
            self.has_cells = true;
            return pattern.add(x, y);
        }
        let cell = x.try_into().ok().zip(y.try_into().ok());
        let cell = cell.ok_or_else(|| too_far("2^31 for what is included"))?;
        self.parts.entry(self.block.clone()).or_default().cells.push(cell);
        self.allowance.hold(size_of_val(&cell))
    }
}

fn starts_with_number(line: &str) -> bool {
    line.trim_start_matches(['-', '+', '(']).starts_with(|c: char| c.is_ascii_digit())
}

pub fn resembles_cells(line: &str) -> bool {
    starts_with_number(line) || resembles_row(line)
}

fn read_pair(line: &Line, text: &str) -> Result<Point, Error> {
    let coordinate = |field: &str| {
        let number = field.parse::<i128>().ok();
        number.filter(|number| number.unsigned_abs() <= limits::COORDINATE).ok_or_else(|| {
            let wanted = "a coordinate should be a whole number within the limit of 10^35";
            line.error(field, format!("{wanted}, not {}", quoted(field)))
        })
    };
    let is_separator = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '(' | ')');
    let mut fields = text.split(is_separator).filter(|field| !field.is_empty());
    match [fields.next(), fields.next(), fields.next()] {
        [Some(x), Some(y), None] => Ok((coordinate(x)?, coordinate(y)?)),
        [.., third] => Err(line.error(third.unwrap_or(text), "a position is two numbers, x and y")),
    }
}
