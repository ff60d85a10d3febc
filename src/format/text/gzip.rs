//! Unpacking gzip: any number of members, within a limit, and the padding that tapes and old
//! transfers leave after them.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use crate::format::error::refusal;
use crate::format::limits::{UNPACKED, UNPACKED_RATIO};

pub const MAGIC: &[u8] = b"\x1f\x8b";
const PADDING: &[u8] = b"\0\x1a\r\n ";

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

pub struct Unpacker<R> {
    /// `None` only while one member gives way to the next.
    member: Option<GzDecoder<BufReader<Packed<R>>>>,
    bytes: u64,
}

impl<R: Read> Unpacker<R> {
    pub fn new(packed: R) -> Self {
        let packed = Packed { packed, bytes: 0, failed: false };
        let member = GzDecoder::new(BufReader::with_capacity(super::CHUNK, packed));
        Self { member: Some(member), bytes: 0 }
    }

    fn unpack(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let bytes = member.read(buffer)?;
            if bytes > 0 || !skip_padding(member.get_mut())? {
                return Ok(bytes);
            }
            self.member = self.member.take().map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Returns whether anything follows the padding.
fn skip_padding(packed: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let rest = packed.fill_buf()?;
        let padding = rest.iter().take_while(|byte| PADDING.contains(byte)).count();
        if padding == 0 {
            return Ok(!rest.is_empty());
        }
        packed.consume(padding);
    }
}

impl<R: Read> Read for Unpacker<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let result = self.unpack(buffer);
        let Some(packed) = self.member.as_ref().map(|member| member.get_ref().get_ref()) else {
            return result;
        };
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
