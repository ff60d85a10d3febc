//! From a file's bytes to eight-bit text: gzip, UTF-16 and UTF-32, and naming what is no text.

use std::io::{self, Chain, Cursor, Read};

use super::gzip::{self, Unpacker};
use crate::Error;
use crate::format::error::refusal;

/// Enough to tell the encoding by.
const SAMPLE: usize = 512;

const NOT_TEXT: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive inside another archive: unpack it first"),
    (b"\xd0\xcf\x11\xe0", "an Office document: save it as CSV or plain text"),
    (b"{\\rtf", "rich text (RTF): save it as plain text"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a PNG image"),
    (b"GIF8", "a GIF image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (gzip::MAGIC, "gzip data inside gzip data: unpack it first"),
    (b"BZh", "bzip2 data: unpack it first"),
    (b"\xfd7zXZ", "xz data: unpack it first"),
    (b"\x28\xb5\x2f\xfd", "Zstandard data: unpack it first"),
    (b"7z\xbc\xaf", "a 7-Zip archive: unpack it first"),
    (b"version https://git-lfs", "a Git LFS pointer: run 'git lfs pull' to get the file"),
];

/// An input whose first bytes can be looked at before they are read.
pub type Sampled<R> = Chain<Cursor<Vec<u8>>, R>;

pub fn sampled<R: Read>(mut input: R, bytes: usize) -> Result<Sampled<R>, Error> {
    let mut sample = Vec::new();
    read_more(&mut input, bytes, &mut sample, |_| false)?;
    Ok(Cursor::new(sample).chain(input))
}

/// One of two inputs. Unlike a boxed one, it can be sent to another thread if they can.
pub enum Either<A, B> {
    Plain(A),
    Decoded(B),
}

impl<A: Read, B: Read> Read for Either<A, B> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(input) => input.read(buffer),
            Self::Decoded(input) => input.read(buffer),
        }
    }
}

type Unpacked<R> = Sampled<Either<Sampled<R>, Box<Unpacker<Sampled<R>>>>>;
pub type Source<R> = Either<Unpacked<R>, Transcoder<Unpacked<R>>>;

pub fn open<R: Read>(input: R) -> Result<Source<R>, Error> {
    let input = match sampled(input, gzip::MAGIC.len())? {
        input if input.get_ref().0.get_ref() == gzip::MAGIC => {
            Either::Decoded(Box::new(Unpacker::new(input)))
        }
        input => Either::Plain(input),
    };
    let input = sampled(input, SAMPLE)?;
    let sample = input.get_ref().0.get_ref();
    check_is_text(sample)?;
    Ok(match Units::of(sample) {
        Some(units) => {
            Either::Decoded(Transcoder { input, units, raw: Vec::new(), text: Cursor::default() })
        }
        None => Either::Plain(input),
    })
}

fn check_is_text(sample: &[u8]) -> Result<(), Error> {
    if let Some((_, kind)) = NOT_TEXT.iter().find(|(magic, _)| sample.starts_with(magic)) {
        return Err(refusal(format!("this is not a pattern but {kind}")));
    }
    if sample.get(257..263) == Some(b"ustar\0") || sample.get(257..265) == Some(b"ustar  \0") {
        return Err(refusal("this is not a pattern but a tar archive: unpack it first"));
    }
    Ok(())
}

/// Appends `wanted` bytes, or fewer once a piece of them `is_enough`. Says whether the input ended.
pub fn read_more(
    input: &mut dyn Read,
    wanted: usize,
    to: &mut Vec<u8>,
    is_enough: fn(&[u8]) -> bool,
) -> Result<bool, Error> {
    let mut end = to.len();
    to.resize(end + wanted, 0);
    let has_ended = loop {
        match input.read(&mut to[end..]) {
            Ok(0) => break true,
            Ok(bytes) => {
                end += bytes;
                if end == to.len() || is_enough(&to[end - bytes..end]) {
                    break false;
                }
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.downcast().unwrap_or_else(Error::Io)),
        }
    };
    to.truncate(end);
    Ok(has_ended)
}

/// The code units of UTF-16 or UTF-32.
#[derive(Clone, Copy)]
struct Units {
    bytes: usize,
    big_endian: bool,
}

impl Units {
    /// Those under which the sample opens with a byte-order mark or is mostly ASCII.
    fn of(sample: &[u8]) -> Option<Self> {
        let all = [(4, false), (4, true), (2, false), (2, true)];
        all.map(|(bytes, big_endian)| Self { bytes, big_endian }).into_iter().find(|units| {
            let ascii = units.values(sample).filter(|value| (1..0x80).contains(value)).count();
            units.values(sample).next() == Some(0xfeff)
                || ascii * units.bytes * 3 > sample.len() * 2
        })
    }

    fn values(self, bytes: &[u8]) -> impl DoubleEndedIterator<Item = u32> {
        let append = |value: u32, &byte: &u8| value << 8 | u32::from(byte);
        bytes.chunks_exact(self.bytes).map(move |unit| match self.big_endian {
            true => unit.iter().fold(0, append),
            false => unit.iter().rev().fold(0, append),
        })
    }
}

pub struct Transcoder<R> {
    input: R,
    units: Units,
    raw: Vec<u8>,
    text: Cursor<String>,
}

impl<R: Read> Read for Transcoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            let has_ended = read_more(&mut self.input, super::CHUNK, &mut self.raw, |_| false);
            let more_follows = !has_ended.map_err(io::Error::other)?;
            let last = self.units.values(&self.raw).next_back().unwrap_or(0);
            let half_a_pair = more_follows && (0xd800..0xdc00).contains(&last);
            let whole = self.raw.len() - if half_a_pair { self.units.bytes } else { 0 };
            let values = self.units.values(&self.raw[..whole]);
            let or_mark = |decoded: Option<char>| decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
            self.text = Cursor::new(if self.units.bytes == 2 {
                char::decode_utf16(values.map(|unit| unit as u16))
                    .map(|c| or_mark(c.ok()))
                    .collect()
            } else {
                values.map(char::from_u32).map(or_mark).collect()
            });
            self.raw.drain(..whole);
        }
        self.text.read(buffer)
    }
}
