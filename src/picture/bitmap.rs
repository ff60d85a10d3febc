//! Pixels as inks, which a palette turns into colours and a terminal into characters.

use super::size::Size;
use crate::geometry::Orientation;

/// What a pixel shows. From [`FAINTEST`] to [`LIVE`] it holds more and more live cells. The inks
/// after that are the colours of a rule with more than two states.
pub type Ink = u8;

pub const DEAD: Ink = 0;
pub const GRID_LINE: Ink = 1;
/// Beyond the edge of a bounded grid.
pub const OUTSIDE: Ink = 2;
pub const FAINTEST: Ink = 3;
pub const LIVE: Ink = 14;

#[derive(Clone)]
pub struct Bitmap {
    pub size: Size,
    /// Row by row from the top.
    pub inks: Vec<Ink>,
}

impl Bitmap {
    pub fn blank(size: Size) -> Self {
        Self { size, inks: vec![DEAD; size[0] as usize * size[1] as usize] }
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Ink]> {
        self.inks.chunks(self.size[0] as usize)
    }

    pub fn get(&self, x: u32, y: u32) -> Option<Ink> {
        self.place(x, y).map(|at| self.inks[at])
    }

    /// A pixel beyond the edge is left out.
    pub fn set(&mut self, x: u32, y: u32, ink: Ink) {
        if let Some(at) = self.place(x, y) {
            self.inks[at] = ink;
        }
    }

    pub fn turned(self, orientation: Orientation) -> Self {
        if orientation == Orientation::Identity {
            return self;
        }
        let turn = orientation.reflections();
        let mut turned = Self::blank(turned_size(self.size, orientation));
        let [width, height] = turned.size;
        for (y, row) in (0..).zip(self.rows()) {
            for (x, &ink) in (0..).zip(row) {
                let (x, y) = if turn.transpose { (y, x) } else { (x, y) };
                let x = if turn.negate_x { width - 1 - x } else { x };
                turned.set(x, if turn.negate_y { height - 1 - y } else { y }, ink);
            }
        }
        turned
    }

    /// The same at the top of a picture that is no smaller, midway between its sides.
    pub fn padded(self, size: Size) -> Self {
        if size == self.size {
            return self;
        }
        let (mut padded, left) = (Self::blank(size), (size[0] - self.size[0]) as usize / 2);
        for (wide, row) in padded.inks.chunks_mut(size[0] as usize).zip(self.rows()) {
            wide[left..left + row.len()].copy_from_slice(row);
        }
        padded
    }

    fn place(&self, x: u32, y: u32) -> Option<usize> {
        let [width, height] = self.size;
        (x < width && y < height).then(|| y as usize * width as usize + x as usize)
    }
}

pub fn turned_size([width, height]: Size, orientation: Orientation) -> Size {
    if orientation.reflections().transpose { [height, width] } else { [width, height] }
}

/// A bit for each of up to 64 bytes that is not 0, the first lowest.
pub fn nonzero_bytes(bytes: &[u8]) -> u64 {
    const LOW_BITS: u64 = u64::MAX / 255;
    let (words, rest) = bytes.as_chunks();
    let of_word = |word: u64| {
        let flags = (((word & (LOW_BITS * 127)) + LOW_BITS * 127) | word) >> 7 & LOW_BITS;
        // The product has the flag of each byte in its top byte.
        flags.wrapping_mul(0x0102_0408_1020_4080) >> 56
    };
    let last = rest.iter().rev().fold(0, |bits, &byte| bits << 1 | u64::from(byte != 0));
    words.iter().rev().fold(last, |bits, &word| bits << 8 | of_word(u64::from_le_bytes(word)))
}
