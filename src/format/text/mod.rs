//! The one text layer under every reader.
//!
//! Bytes are unpacked and transcoded ([`source`]), then tidied ([`tidy`]), a chunk at a time. So
//! readers see UTF-8 with `\n` line ends and no paste wrapping, at the lines and columns of the file.

mod gzip;
mod source;
mod tidy;

use std::io::Read;

pub use source::{Sampled, Source, sampled};

use super::error::{Position, refusal};
use super::limits;
use crate::base::Error;

const CHUNK: usize = 64 << 10;

/// What readers take, whatever the source is.
pub type Text<'a> = Buffered<dyn Read + 'a>;

pub struct Buffered<S: ?Sized> {
    exhausted: bool,
    has_failed: bool,
    /// The size of the latest chunks that had only blanks.
    blank_bytes: usize,
    /// Bytes that are not tidied yet, because their line is not whole.
    raw: Vec<u8>,
    tidier: tidy::Tidier,
    buffer: String,
    /// The first byte of `buffer` that is not consumed, and its place in the file.
    start: usize,
    position: Position,
    source: S,
}

/// A line without its end.
#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a str,
    pub start: Position,
}

impl<'a> Line<'a> {
    /// The lines of a text that begins on line `first`.
    pub fn all(text: &'a str, first: usize) -> impl Iterator<Item = Self> {
        text.lines()
            .zip(first..)
            .map(|(text, line)| Self { text, start: Position { line, column: 1 } })
    }

    /// Where `part`, a slice of this line, begins.
    pub fn position_of(&self, part: &str) -> Position {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        self.start.after(self.text.get(..offset).unwrap_or_default())
    }

    /// A fault in `part`, a slice of this line.
    #[cold]
    pub fn error(&self, part: &str, message: impl Into<String>) -> Error {
        self.position_of(part).error(message)
    }
}

impl<R: Read> Buffered<Source<R>> {
    pub fn open(input: R) -> Result<Self, Error> {
        Ok(Self {
            source: source::open(input)?,
            exhausted: false,
            has_failed: false,
            blank_bytes: 0,
            raw: Vec::new(),
            tidier: tidy::Tidier::default(),
            buffer: String::new(),
            start: 0,
            position: Position::START,
        })
    }
}

impl Text<'_> {
    /// Whether the source has given an error, after which nothing more can be read.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    pub fn position(&self) -> Position {
        self.position
    }

    /// What comes next: at least `bytes` of it, unless the file ends first.
    pub fn peek(&mut self, bytes: usize) -> Result<&str, Error> {
        while self.buffer.len() - self.start < bytes && self.fill()? {}
        Ok(&self.buffer[self.start..])
    }

    /// Moves past `bytes` of what has been peeked at.
    pub fn consume(&mut self, bytes: usize) {
        self.position = self.position.after(&self.buffer[self.start..][..bytes]);
        self.start += bytes;
    }

    /// The rest of this line, which is not consumed, or the start of it if it is very long.
    pub fn peek_line(&mut self) -> Result<Option<Line<'_>>, Error> {
        let length = self.line_length(CHUNK)?.unwrap_or(self.buffer.len() - self.start);
        let line = Line { text: &self.buffer[self.start..][..length], start: self.position };
        Ok((self.start < self.buffer.len()).then_some(line))
    }

    /// Moves past the end of this line, however long it is.
    pub fn skip_line(&mut self) -> Result<(), Error> {
        loop {
            let rest = self.peek(1)?.as_bytes();
            let (end, length) = (memchr::memchr(b'\n', rest), rest.len());
            self.consume(end.map_or(length, |end| end + 1));
            if end.is_some() || length == 0 {
                return Ok(());
            }
        }
    }

    /// Consumes the rest of this line.
    #[inline]
    pub fn next_line(&mut self) -> Result<Option<Line<'_>>, Error> {
        let (first, rest) = (self.position, self.line_length(limits::LINE)?);
        let length = rest.unwrap_or(self.buffer.len() - self.start);
        if length > limits::LINE {
            let limit = limits::LINE >> 20;
            return Err(first.error(format!("this line is longer than the limit of {limit} MiB")));
        }
        let text = &self.buffer[self.start..][..length];
        self.start += length + usize::from(rest.is_some());
        self.position = match rest {
            Some(_) => Position { line: first.line + 1, column: 1 },
            None => first.after(text),
        };
        Ok((rest.is_some() || length > 0).then_some(Line { text, start: first }))
    }

    /// Undoes [`Self::next_line`], given the length and the start of the line.
    pub fn put_back(&mut self, length: usize, start: Position) {
        self.start -= length + (self.position.line - start.line);
        self.position = start;
    }

    /// Reads to the end, where gzip has its checksum.
    pub fn finish(&mut self) -> Result<(), Error> {
        while self.fill()? {
            self.start = self.buffer.len();
        }
        Ok(())
    }

    /// The bytes before the next line end, unless the file ends or `enough` go by without one.
    #[inline]
    fn line_length(&mut self, enough: usize) -> Result<Option<usize>, Error> {
        let mut searched = 0;
        loop {
            let rest = &self.buffer.as_bytes()[self.start..];
            if let Some(end) = memchr::memchr(b'\n', &rest[searched..]) {
                return Ok(Some(searched + end));
            }
            searched = rest.len();
            if searched > enough || !self.fill()? {
                return Ok(None);
            }
        }
    }

    /// Adds a chunk to the buffer. False at the end of the file.
    #[inline(never)]
    fn fill(&mut self) -> Result<bool, Error> {
        if self.exhausted {
            return Ok(false);
        }
        self.buffer.drain(..self.start);
        self.start = 0;
        self.has_failed = true;
        // A pipe may have no more for a long time, so a whole line is enough.
        let has_line = |bytes: &[u8]| memchr::memrchr(b'\n', bytes).is_some();
        self.exhausted = source::read_more(&mut self.source, CHUNK, &mut self.raw, has_line)?;
        let whole = if self.exhausted { self.raw.len() } else { whole_part(&self.raw) };
        let is_blank = self.raw.iter().all(u8::is_ascii_whitespace);
        self.blank_bytes = if is_blank { self.blank_bytes + whole } else { 0 };
        if self.blank_bytes > limits::BLANK {
            let limit = limits::BLANK >> 20;
            return Err(refusal(format!(
                "the file has a blank stretch past the limit of {limit} MiB"
            )));
        }
        self.has_failed = false;
        self.tidier.append(&self.raw[..whole], &mut self.buffer);
        self.raw.drain(..whole);
        Ok(true)
    }
}

/// The length of the whole lines in a chunk, or else of its whole characters.
fn whole_part(chunk: &[u8]) -> usize {
    // The last two bytes stay behind, since they may be part of a longer line end.
    let sure = chunk.len().saturating_sub(2);
    let end = memchr::memrchr(b'\n', chunk).or_else(|| memchr::memrchr(b'\r', &chunk[..sure]));
    let is_first_byte = |&at: &usize| chunk[at] & 0xc0 != 0x80;
    end.map(|end| end + 1).or_else(|| (sure - 3..=sure).rev().find(is_first_byte)).unwrap_or(sure)
}
