//! Reading macrocell, in its two-state and its multi-state form.

use std::io::Read;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::squares::Squares;
use super::{Block, OPENING, RULE_LINE, RULE_PIECE};
use crate::base::Error;
use crate::format::attributes::Attributes;
use crate::format::directive::{integer, rule_after_tag, split_tag};
use crate::format::error::{Position, quoted};
use crate::format::limits;
use crate::format::lines::read_lines;
use crate::format::numbering::Numbering;
use crate::format::rules::check_state;
use crate::format::text::{Buffered, Line, Text};
use crate::tree::{MAX_LEVEL, Tree};

pub fn read(text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    let opening = text.next_line()?.map_or("", |line| line.text.trim());
    let promised_level =
        opening.strip_prefix(OPENING).and_then(|rest| rest.strip_suffix(')')?.parse::<u32>().ok());
    let mut header = Header { has_frames: false, is_lifelibs: opening.contains("(lifelib") };
    header.read(text, attributes)?;
    let states = attributes.settle_rule()?;
    let numbering =
        if header.is_lifelibs { Numbering::of_lifelib(&attributes.rule) } else { Numbering::Golly };
    let state_of = |code| check_state(numbering.state(code)?, states);
    let mut squares = Squares::new(Tree::with_states(attributes.budget(), states)?.store);
    let mut last_number = 0;
    read_lines(text, attributes, resembles_square, |line, attributes| {
        let content = line.text.trim_ascii();
        match content.bytes().next() {
            None => {}
            Some(b'0'..=b'9') => last_number = read_node(line, content, state_of, &mut squares)?,
            Some(b'.' | b'*' | b'$') => squares.add_block(read_block(line, content)?)?,
            Some(b'#') if content.starts_with("#FRAME") => header.has_frames = true,
            Some(b'#') => read_directive(line, &content[1..], attributes)?,
            Some(_) if content.starts_with("[M2]") => return Ok(ControlFlow::Break(())),
            Some(_) => {
                return Err(line.error(content, format!("{} is no leaf or node", quoted(content))));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    if let Some(level) = promised_level {
        check_whole(&squares, level, last_number, text.position())?;
    }
    let mut levels = squares.levels().skip(1);
    if levels
        .next_back()
        .is_some_and(|root| !header.has_frames && levels.any(|level| level >= root))
    {
        let message = "the file is cut short: its last node should hold all the earlier ones";
        return Err(text.position().error(message));
    }
    drop(levels);
    squares.into_tree()
}

/// What the lines before the first square say about the squares.
struct Header {
    has_frames: bool,
    is_lifelibs: bool,
}

impl Header {
    fn read(&mut self, text: &mut Text, attributes: &mut Attributes) -> Result<(), Error> {
        let mut rule_file = String::new();
        while let Some(line) = text.next_line()? {
            let content = line.text.trim();
            let (tag, piece) = split_tag(line.text.trim_start());
            if tag == RULE_LINE && rule_file.is_empty() && piece.starts_with("@RULE ") {
                rule_file.push_str(piece);
            } else if [RULE_LINE, RULE_PIECE].contains(&tag) && !rule_file.is_empty() {
                rule_file.extend([if tag == RULE_LINE { "\n" } else { "" }, piece]);
                limits::check_rule_file(&rule_file, line.start)?;
            } else if content.starts_with("#FRAME") {
                self.has_frames = true;
            } else if let Some(program) = content.strip_prefix("#CLL state-numbering") {
                self.is_lifelibs = program.trim() == "lifelib";
            } else if let Some(after_hash) = content.strip_prefix('#') {
                read_directive(&line, after_hash, attributes)?;
            } else if !content.is_empty() {
                let (length, start) = (line.text.len(), line.start);
                text.put_back(length, start);
                break;
            }
        }
        if !rule_file.is_empty() {
            attributes.add_rule_file(rule_file + "\n");
        }
        Ok(())
    }
}

/// Reads no further than the first square.
pub fn peek_generation(input: &mut dyn Read) -> Option<BigUint> {
    let text: &mut Text = &mut Buffered::open(input).ok()?;
    text.next_line().ok()?.filter(|line| line.text.starts_with("[M2]"))?;
    while let Some(line) = text.next_line().ok()?.filter(|line| line.text.starts_with('#')) {
        if let Some(digits) = generation_after_tag(&line.text[1..]) {
            return integer(&line, digits, "generation").ok()?.to_biguint();
        }
    }
    Some(BigUint::ZERO)
}

/// Refuses a file of our own that lacks its root, or that may end within the root's last number.
fn check_whole(
    squares: &Squares,
    level: u32,
    last_number: u32,
    end: Position,
) -> Result<(), Error> {
    let count = squares.levels().len() as u64 - 1;
    let could_go_on = last_number > 0 && 10 * u64::from(last_number) < count;
    if squares.levels().next_back() < Some(level) || (end.column > 1 && could_go_on) {
        return Err(end.error(format!(
            "the file is cut short: it should end with a whole line for a node of level {level}"
        )));
    }
    Ok(())
}

fn resembles_square(line: &str) -> bool {
    2 * line.bytes().filter(|byte| b".*$0123456789".contains(byte)).count() > line.len() / 2 + 1
}

fn generation_after_tag(after_hash: &str) -> Option<&str> {
    after_hash.strip_prefix('G').filter(|rest| !rest.starts_with(char::is_alphabetic))
}

fn read_directive(line: &Line, after_hash: &str, attributes: &mut Attributes) -> Result<(), Error> {
    if let Some(digits) = generation_after_tag(after_hash) {
        attributes.set_generation(line, digits.trim())?;
    } else if let Some(name) = rule_after_tag(after_hash) {
        attributes.set_rule(name, line.position_of(name));
    } else if after_hash != "R" {
        attributes.add_tagged(after_hash);
    }
    Ok(())
}

fn read_block(line: &Line, content: &str) -> Result<Block, Error> {
    let (mut block, mut x, mut y) = (0, 0, 0);
    for (at, byte) in content.bytes().enumerate() {
        let (is_alive, ends_row) = (byte == b'*', byte == b'$');
        if !(ends_row | ((is_alive | (byte == b'.')) & ((x | y) < 8))) {
            let message =
                "a leaf has at most 8 rows of 8 cells, as '.' and '*' with '$' after each";
            return Err(line.error(&content[at..], message));
        }
        block |= Block::from(is_alive).wrapping_shl(8 * y + x);
        (x, y) = (if ends_row { 0 } else { x + 1 }, y + u32::from(ends_row));
    }
    Ok(block)
}

/// The five numbers of a node, or the offset of what is wrong. Those too large become the largest.
fn numbers(content: &str) -> Result<[u32; 5], usize> {
    let (bytes, mut at) = (content.as_bytes(), 0);
    let mut numbers = [0; 5];
    for number in &mut numbers {
        while matches!(bytes.get(at), Some(b' ' | b'\t')) {
            at += 1;
        }
        let (start, mut value) = (at, 0);
        while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
            value = (10 * value + u64::from(digit - b'0')).min(u32::MAX.into());
            at += 1;
        }
        if at == start {
            return Err(at);
        }
        *number = value as u32;
    }
    if at == bytes.len() { Ok(numbers) } else { Err(at) }
}

/// [`numbers`] without a branch for each digit, if they have up to 8 and single spaces between.
#[inline]
fn tidy_numbers(bytes: &[u8]) -> Option<[u32; 5]> {
    const EACH: u64 = u64::MAX / 0xff;
    let (last_word, mut at) = (bytes.len().checked_sub(8)?, 0);
    let mut numbers = [0; 5];
    for number in &mut numbers {
        let start = at.min(last_word);
        let word = u64::from_le_bytes(*bytes[start..].first_chunk()?);
        let digits = word.checked_shr(8 * (at - start) as u32)? ^ (u64::from(b'0') * EACH);
        let above_nine = (digits.wrapping_add(0x76 * EACH) | digits) & (0x80 * EACH);
        let count = above_nine.trailing_zeros() / 8;
        // The first digit is the lowest byte. Neighbours merge into pairs, fours and an eight.
        let digits = digits.checked_shl(64 - 8 * count)?;
        let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
        *number = (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32;
        at += count as usize + 1;
        if bytes.get(at - 1).is_some_and(|&after| after != b' ') {
            return None;
        }
    }
    (at > bytes.len()).then_some(numbers)
}

/// Returns the last number on the line.
#[inline]
fn read_node(
    line: &Line,
    content: &str,
    state_of: impl Fn(u32) -> Result<u8, String>,
    squares: &mut Squares,
) -> Result<u32, Error> {
    let numbers = tidy_numbers(content.as_bytes()).map_or_else(|| numbers(content), Ok);
    let [level, quadrants @ ..] = numbers.map_err(|at| {
        line.error(&content[at..], "a node is five numbers: its level and its four quadrants")
    })?;
    let fault = |field: usize, message: String| {
        line.error(content.split_ascii_whitespace().nth(field).unwrap_or(content), message)
    };
    match level {
        1 => {
            let mut cells = [0; 4];
            for (at, state) in quadrants.into_iter().enumerate() {
                cells[at] = state_of(state).map_err(|why| fault(at + 1, why))?;
            }
            squares.add_states(cells)?;
        }
        2..=MAX_LEVEL => {
            for (at, &number) in quadrants.iter().enumerate() {
                check_quadrant(squares, number, level - 1).map_err(|why| fault(at + 1, why))?;
            }
            squares.add_node(level, quadrants)?;
        }
        _ => {
            return Err(fault(
                0,
                format!("a node's level must be from 1 to the limit of {MAX_LEVEL}"),
            ));
        }
    }
    Ok(quadrants[3])
}

#[inline]
fn check_quadrant(squares: &Squares, number: u32, level: u32) -> Result<(), String> {
    match squares.level(number) {
        // One test, since a branch on empty quadrants cannot be predicted.
        Some(found) if (found ^ level).min(number) == 0 => Ok(()),
        Some(found) => Err(format!(
            "node {number} has level {found}, but a quadrant of this node needs level {level}"
        )),
        None => Err(format!(
            "this is node {}, and a node can only be made of earlier ones",
            squares.levels().len()
        )),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_of_every_length_are_read_alike_both_ways() {
        for digits in 1..=8 {
            for place in 0..5 {
                let mut wanted = [4, 0, 7, 0, 1];
                wanted[place] = 98_765_432 / 10u32.pow(8 - digits);
                let line = wanted.map(|number| number.to_string()).join(" ");
                assert_eq!(tidy_numbers(line.as_bytes()), Some(wanted));
                assert_eq!(numbers(&line), Ok(wanted));
            }
        }
    }

    #[test]
    fn untidy_lines_are_left_to_the_plain_reader() {
        let lines = ["4 123456789 0 0 0", "4  1 0 0 0", "4 1000 0 0", "4 1 0 0 0 0", "4 1 0 0 1:"];
        assert_eq!(lines.map(|line| tidy_numbers(line.as_bytes())), [None; 5]);
    }
}
