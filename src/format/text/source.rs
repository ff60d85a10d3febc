//! From a file's bytes to eight-bit text: gzip, UTF-16 and UTF-32, and naming what is no text.

use std::io::{self, BufReader, Cursor, Read};

use flate2::bufread::MultiGzDecoder;

use crate::Error;
use crate::format::error::refusal;
use crate::format::limits::{UNPACKED, UNPACKED_RATIO};

const GZIP: &[u8] = b"\x1f\x8b";
/// Enough to tell the encoding by.
const SAMPLE: usize = 512;

const NOT_TEXT: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive or a spreadsheet: unpack it, or save the sheet as CSV"),
    (b"\xd0\xcf\x11\xe0", "an Office document: save it as CSV or plain text"),
    (b"{\\rtf", "rich text (RTF): save it as plain text"),
    (b"%PDF-", "a PDF document"),
    (b"\x89PNG", "a PNG image"),
    (b"GIF8", "a GIF image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (GZIP, "gzip data inside gzip data: unpack it first"),
    (b"BZh", "bzip2 data: unpack it first"),
    (b"\xfd7zXZ", "xz data: unpack it first"),
    (b"\x28\xb5\x2f\xfd", "Zstandard data: unpack it first"),
    (b"7z\xbc\xaf", "a 7-Zip archive: unpack it first"),
    (b"version https://git-lfs", "a Git LFS pointer: run 'git lfs pull' to get the file"),
];

pub fn open<'a>(mut input: Box<dyn Read + 'a>) -> Result<Box<dyn Read + 'a>, Error> {
    let mut sample = Vec::new();
    read_more(&mut input, SAMPLE, &mut sample)?;
    if sample.starts_with(GZIP) {
        let packed = Cursor::new(std::mem::take(&mut sample)).chain(input);
        let packed =
            BufReader::with_capacity(super::CHUNK, Packed { packed, bytes: 0, failed: false });
        input = Box::new(Unpacker { decoder: MultiGzDecoder::new(packed), bytes: 0 });
        read_more(&mut input, SAMPLE, &mut sample)?;
    }
    if let Some((_, kind)) = NOT_TEXT.iter().find(|(magic, _)| sample.starts_with(magic)) {
        return Err(refusal(format!("this is not a pattern but {kind}")));
    }
    if sample.get(257..263) == Some(b"ustar\0") || sample.get(257..265) == Some(b"ustar  \0") {
        return Err(refusal("this is not a pattern but a tar archive: unpack it first"));
    }
    let units = Units::of(&sample);
    let input = Cursor::new(sample).chain(input);
    Ok(match units {
        Some(units) => {
            Box::new(Transcoder { input, units, raw: Vec::new(), text: Cursor::default() })
        }
        None => Box::new(input),
    })
}

/// Appends `wanted` bytes, or fewer if the input ends, and says how many.
pub fn read_more(input: &mut dyn Read, wanted: usize, to: &mut Vec<u8>) -> Result<usize, Error> {
    let start = to.len();
    to.resize(start + wanted, 0);
    let mut end = start;
    while end < to.len() {
        match input.read(&mut to[end..]) {
            Ok(0) => break,
            Ok(bytes) => end += bytes,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.downcast().unwrap_or_else(Error::Io)),
        }
    }
    to.truncate(end);
    Ok(end - start)
}

/// Counts the packed bytes, and tells a failure to read them from damage in them.
struct Packed<R> {
    packed: R,
    bytes: u64,
    failed: bool,
}

impl<R: Read> Read for Packed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.packed.read(buffer);
        self.failed = result.is_err();
        result.inspect(|&bytes| self.bytes += bytes as u64)
    }
}

struct Unpacker<R> {
    decoder: MultiGzDecoder<BufReader<Packed<R>>>,
    bytes: u64,
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.decoder.read(buffer);
        let packed = self.decoder.get_ref().get_ref();
        let refuse = |message: String| Err(io::Error::other(refusal(message)));
        match result {
            Err(error) if packed.failed => Err(error),
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                refuse("the gzip data is cut short".to_owned())
            }
            Err(error) => refuse(format!("the gzip data is damaged: {error}")),
            Ok(_) if self.bytes > UNPACKED + UNPACKED_RATIO * packed.bytes => refuse(format!(
                "the gzip data unpacks to more than the limit of {} MiB plus {UNPACKED_RATIO} \
                 times its size; unpack it first",
                UNPACKED >> 20
            )),
            Ok(bytes) => {
                self.bytes += bytes as u64;
                Ok(bytes)
            }
        }
    }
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

struct Transcoder<R> {
    input: R,
    units: Units,
    raw: Vec<u8>,
    text: Cursor<String>,
}

impl<R: Read> Read for Transcoder<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 {
            let added = read_more(&mut self.input, super::CHUNK, &mut self.raw);
            let more_follows = added.map_err(io::Error::other)? == super::CHUNK;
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
