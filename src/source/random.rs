//! Random rectangles as patterns: `random:WIDTHxHEIGHT[:PERCENT[:SEED]]`.

use std::fmt;
use std::io::{self, Read};

use sha2::{Digest, Sha256};

use crate::base::Error;

const MOST_CELLS: u64 = 1 << 32;

/// The cells follow from the seed, and are the same on every machine and in every version.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Random {
    size: [u64; 2],
    /// In hundredths of a percent.
    share: u16,
    seed: u64,
}

impl Random {
    /// `None` unless the text is meant as one. Without a seed it gets a new one.
    pub(super) fn resolve(text: &str) -> Option<Result<Self, Error>> {
        let fields = text.strip_prefix("random:")?;
        let advice =
            "write one like random:64x64, random:64x64:37.5 or, with a seed, random:64x64:50:7";
        Some(match Self::parse(fields) {
            None => Err(Error::Invalid(format!("{text} is no random pattern; {advice}"))),
            Some(it) if it.size[0].saturating_mul(it.size[1]) > MOST_CELLS => {
                Err(Error::Limit(format!("{text} is too large: the limit is 2^32 cells")))
            }
            Some(it) => Ok(it),
        })
    }

    fn parse(fields: &str) -> Option<Self> {
        let mut fields = fields.splitn(3, ':');
        let (width, height) = fields.next()?.split_once(['x', 'X'])?;
        let side = |text: &str| text.parse().ok().filter(|&cells| cells > 0);
        let percent = fields.next().map_or(Some(50.0), |it| it.trim_end_matches('%').parse().ok());
        let percent: f64 = percent.filter(|it| (0.0..=100.0).contains(it))?;
        let seed =
            fields.next().map_or_else(|| Some(fastrand::u32(..).into()), |it| it.parse().ok())?;
        Some(Self {
            size: [side(width)?, side(height)?],
            share: (percent * 100.0).round() as u16,
            seed,
        })
    }

    /// Cell n, in reading order, takes 16 bits of the SHA-256 of the seed and n / 16.
    fn cells(self) -> impl Iterator<Item = bool> {
        let threshold = (u32::from(self.share) << 16) / 10_000;
        (0u64..).flat_map(move |block| {
            let hash = Sha256::digest([self.seed, block].map(u64::to_le_bytes).as_flattened());
            (0..16).map(move |at| {
                u32::from(u16::from_le_bytes([hash[2 * at], hash[2 * at + 1]])) < threshold
            })
        })
    }

    /// As RLE, made as it is read.
    pub(super) fn file(self) -> impl Read + Send {
        let ([width, height], mut cells) = (self.size, self.cells());
        let symbol = move |x: u64| match x {
            _ if x == width => b'$',
            _ if cells.next() == Some(true) => b'o',
            _ => b'b',
        };
        let body = (0..height).flat_map(move |_| 0..=width).map(symbol).chain(*b"!\n");
        io::Cursor::new(format!("#N {self}\nx = {width}, y = {height}\n")).chain(Bytes(body))
    }
}

impl fmt::Display for Random {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { size: [width, height], share, seed } = self;
        write!(f, "random:{width}x{height}:{}:{seed}", f64::from(*share) / 100.0)
    }
}

struct Bytes<I>(I);

impl<I: Iterator<Item = u8>> Read for Bytes<I> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(buffer.iter_mut().zip(&mut self.0).map(|(place, byte)| *place = byte).count())
    }
}
