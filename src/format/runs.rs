//! Decoding the run-length bodies of RLE and MCell, in pieces that may end anywhere.
//!
//! A byte at a time handles everything. Dense RLE, though, is nearly all `b`, `o` and counts of one
//! digit, in an order that no processor can predict. Groups of such bytes go through a table
//! without a branch, and reach the builder as one word.

use super::error::Position;
use super::limits;
use super::rules::check_state;
use crate::base::Error;
use crate::tree::Builder;

/// Bytes in a group. At most 9 cells for every two of them fit a word with room to spare.
const GROUP: usize = 12;

/// The cells that a byte adds.
#[derive(Clone, Copy)]
struct ByteCells {
    bits: u16,
    count: u16,
}

/// By the count so far (0 for none) and the byte. A count of 64 stands for "not this way".
static STEPS: [[ByteCells; 256]; 10] = {
    let mut steps = [[ByteCells { bits: 0, count: 64 }; 256]; 10];
    let mut digit = 0;
    while digit < 10 {
        let count = if digit == 0 { 1 } else { digit as u16 };
        steps[digit][b'b' as usize] = ByteCells { bits: 0, count };
        steps[digit][b'o' as usize] = ByteCells { bits: (1 << count) - 1, count };
        let without_cells = if digit == 0 { b'\n' } else { b'0' + digit as u8 };
        steps[0][without_cells as usize] = ByteCells { bits: 0, count: 0 };
        digit += 1;
    }
    steps
};

/// By a byte, the row of [`STEPS`] for the byte after it.
static NEXT_STEPS: [&[ByteCells; 256]; 256] = {
    let mut rows = [&STEPS[0]; 256];
    let mut digit = 1;
    while digit < 10 {
        rows[b'0' as usize + digit] = &STEPS[digit];
        digit += 1;
    }
    rows
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    Rle,
    MCell,
    /// MCell with its own numbers for the states of LifeHistory.
    MCellHistory,
}

pub struct Runs<'a> {
    pub builder: Builder<'a>,
    dialect: Dialect,
    states: usize,
    count: Option<u128>,
    /// The states that a prefix letter adds to the capital after it.
    prefix: Option<u32>,
    column: u128,
    row: u128,
    /// The first `B` or `O` of a two-state body, which stand for `b` and `o` if they are all it has.
    first_capital: Option<(Position, u32)>,
    has_other_cells: bool,
}

impl<'a> Runs<'a> {
    pub fn new(builder: Builder<'a>, dialect: Dialect, states: usize) -> Self {
        Self {
            builder,
            dialect,
            states,
            count: None,
            prefix: None,
            column: 0,
            row: 0,
            first_capital: None,
            has_other_cells: false,
        }
    }

    /// The rows that have been begun.
    pub fn rows(&self) -> u128 {
        self.row + u128::from(self.column > 0)
    }

    /// Decodes `text` up to the first byte that is no part of a run, and returns its offset.
    pub fn feed(&mut self, text: &str, start: Position) -> Result<usize, Error> {
        let bytes = text.as_bytes();
        let mut at = 0;
        while at < bytes.len() {
            at += self.feed_groups(&bytes[at..]);
            for &byte in bytes[at..].iter().take(GROUP) {
                if !self.feed_byte(byte, || start.after(&text[..at]))? {
                    return Ok(at);
                }
                at += 1;
            }
        }
        self.builder.check_memory()?;
        Ok(at)
    }

    /// Decodes as many whole groups as the table can, and returns their bytes.
    #[inline]
    fn feed_groups(&mut self, bytes: &[u8]) -> usize {
        let mut last = match (self.count, self.prefix, self.dialect) {
            (None, None, Dialect::Rle) => b'\n',
            (Some(digit @ 1..=9), None, Dialect::Rle) => b'0' + digit as u8,
            _ => return 0,
        };
        let (mut taken, mut cells) = (0, 0);
        for group in bytes.as_chunks::<GROUP>().0 {
            let (mut bits, mut count, mut previous) = (0, 0, last);
            for &byte in group {
                let step = &NEXT_STEPS[usize::from(previous)][usize::from(byte)];
                bits |= u64::from(step.bits).wrapping_shl(count);
                count += u32::from(step.count);
                previous = byte;
            }
            if count >= 64 {
                break;
            }
            self.builder.put(bits, count);
            (taken, cells, last) = (taken + GROUP, cells + u64::from(count), previous);
        }
        self.count = last.is_ascii_digit().then(|| (last - b'0').into());
        self.column += u128::from(cells);
        self.has_other_cells |= cells > 0;
        taken
    }

    /// False if the byte is no part of a run.
    #[inline]
    fn feed_byte(&mut self, byte: u8, at: impl Fn() -> Position) -> Result<bool, Error> {
        if !matches!(byte, b'A'..=b'X') {
            self.end_prefix(&at)?;
        }
        match (byte, self.dialect) {
            (b'0'..=b'9', _) => {
                let count = self.count.unwrap_or(0) * 10 + u128::from(byte - b'0');
                if count > limits::EXTENT {
                    return Err(at().error("this count is larger than the limit of 10^36"));
                }
                self.count = Some(count);
            }
            (b'b', Dialect::Rle) | (b'.', _) => self.add_plain(0, &at)?,
            (b'o' | b'z', Dialect::Rle) => self.add_plain(1, &at)?,
            (b'p'..=b'y', Dialect::Rle) => self.prefix = Some(24 * u32::from(byte - b'o')),
            (b'a'..=b'j', Dialect::MCell | Dialect::MCellHistory) => {
                self.prefix = Some(24 * u32::from(byte - b'a' + 1))
            }
            (b'A'..=b'X', _) => self.add_state(byte, &at)?,
            (b'$', _) => {
                let rows = self.take_count(&at)?;
                (self.row, self.column) = (self.row + rows, 0);
                if self.row >= limits::EXTENT {
                    return Err(at().error("the pattern is taller than the limit of 10^36 rows"));
                }
                self.builder.down(rows)?;
            }
            (b' ' | b'\t' | b'\n', _) => {}
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Old files mark live cells with letters that are now prefixes.
    #[inline]
    fn end_prefix(&mut self, at: &impl Fn() -> Position) -> Result<(), Error> {
        match (self.prefix.take(), self.dialect) {
            (None, _) => Ok(()),
            (Some(_), Dialect::Rle) => self.add_plain(1, at),
            (Some(_), _) => Err(at().error("a state from A to X should follow here")),
        }
    }

    fn add_state(&mut self, letter: u8, at: &impl Fn() -> Position) -> Result<(), Error> {
        let state = self.prefix.take().unwrap_or(0) + u32::from(letter - b'A' + 1);
        let state = match (self.dialect, state) {
            (Dialect::Rle, 2 | 15) if self.states == 2 => {
                self.first_capital.get_or_insert_with(|| (at(), state));
                return self.add((letter == b'O').into(), at);
            }
            (Dialect::MCellHistory, 3 | 5) => 8 - state,
            (Dialect::MCellHistory, 8) => 4,
            // MCell keeps the age of a live cell as its state.
            (Dialect::MCell | Dialect::MCellHistory, _) if state as usize >= self.states => 1,
            _ => state,
        };
        self.add_plain(check_state(state, self.states).map_err(|why| at().error(why))?, at)
    }

    #[inline]
    fn add_plain(&mut self, state: u8, at: &impl Fn() -> Position) -> Result<(), Error> {
        self.has_other_cells = true;
        self.add(state, at)
    }

    #[inline]
    fn add(&mut self, state: u8, at: &impl Fn() -> Position) -> Result<(), Error> {
        let count = self.take_count(at)?;
        self.column += count;
        if state != 0 && count > limits::LIVE_RUN {
            return Err(at().error("this run is longer than the limit of 10^18 live cells"));
        }
        if self.column > limits::EXTENT {
            return Err(at().error("the pattern is wider than the limit of 10^36 columns"));
        }
        self.builder.run_of(state, count);
        Ok(())
    }

    #[inline]
    fn take_count(&mut self, at: &impl Fn() -> Position) -> Result<u128, Error> {
        match self.count.take() {
            Some(0) => Err(at().error("a count of 0 means 1 to some programs and 0 to others")),
            count => Ok(count.unwrap_or(1)),
        }
    }

    /// Checks that the body may end at a `!`. Some programs put a count before it, as before `$`.
    pub fn close(&mut self, at: Position) -> Result<(), Error> {
        self.end_prefix(&|| at)?;
        self.count = None;
        self.end(at)
    }

    /// Checks that the body may end here.
    pub fn end(&mut self, at: Position) -> Result<(), Error> {
        self.end_prefix(&|| at)?;
        if let Some(count) = self.count {
            return Err(
                at.error(format!("the cells end in the count {count}: is the file cut short?"))
            );
        }
        if let Some((capital, state)) = self.first_capital.filter(|_| self.has_other_cells) {
            check_state(state, self.states).map_err(|why| capital.error(why))?;
        }
        Ok(())
    }
}
