//! From a file's bytes to text: gzip, a byte-order mark, and naming what is no text.

use std::io::{self, Chain, Cursor, Read};

use encoding_rs_io::DecodeReaderBytes;

use super::gzip::{self, Unpacker};
use crate::base::Error;
use crate::base::text::decoded;
use crate::format::error::refusal;

/// Enough to know a tar archive by.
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
    Packed(B),
}

impl<A: Read, B: Read> Read for Either<A, B> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(input) => input.read(buffer),
            Self::Packed(input) => input.read(buffer),
        }
    }
}

type Unpacked<R> = Sampled<Either<Sampled<R>, Box<Unpacker<Sampled<R>>>>>;
pub type Source<R> = DecodeReaderBytes<Unpacked<R>, Vec<u8>>;

pub fn open<R: Read>(input: R) -> Result<Source<R>, Error> {
    let input = match sampled(input, gzip::MAGIC.len())? {
        input if input.get_ref().0.get_ref() == gzip::MAGIC => {
            Either::Packed(Box::new(Unpacker::new(input)))
        }
        input => Either::Plain(input),
    };
    let input = sampled(input, SAMPLE)?;
    check_is_text(input.get_ref().0.get_ref())?;
    Ok(decoded(input))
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
            Err(error) => return Err(error.into()),
        }
    };
    to.truncate(end);
    Ok(has_ended)
}
