//! The size of a picture, in pixels or in characters, and the refusal of one that cannot be made.

use std::io::{self, IsTerminal};

use life_explorer::{BigInt, Settings};
use num_traits::ToPrimitive;

use super::Point;
use crate::process::exit::Usage;
use crate::text::{abridged, byte_size};

/// Width and height.
pub type Size = [u32; 2];

const SHORTEST_SIDE: u32 = 8;
/// The most that a GIF can hold, and that most programs will open.
const LONGEST_SIDE: u32 = u16::MAX as u32;
/// A density, and the inks of this frame, of the one before and of their difference.
const BYTES_PER_PIXEL: u64 = 8;

/// `WIDTHxHEIGHT`.
pub fn parse(text: &str) -> Result<Size, String> {
    let side = |text: &str| {
        text.trim().parse().ok().filter(|side| (SHORTEST_SIDE..=LONGEST_SIDE).contains(side))
    };
    let size = text.split_once(['x', 'X']).and_then(|(x, y)| Some([side(x)?, side(y)?]));
    size.ok_or_else(|| format!("write WIDTHxHEIGHT, each from {SHORTEST_SIDE} to {LONGEST_SIDE}"))
}

/// The columns and lines that a drawing may take on standard output, leaving one for the prompt.
pub fn of_terminal() -> Size {
    let size = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    let (columns, lines) = size.filter(|&(columns, _)| columns > 0).unwrap_or((80, 24));
    [columns, lines.saturating_sub(1)].map(|side| u32::from(side).max(SHORTEST_SIDE))
}

/// The size of an image that is to have this many pixels across and down.
pub fn of_image(pixels: &Point) -> Result<Size, Usage> {
    let side = |side: &BigInt| side.to_u32().filter(|&side| side <= LONGEST_SIDE);
    side(&pixels[0]).zip(side(&pixels[1])).map(Size::from).ok_or_else(|| {
        Usage(format!(
            "a picture of {} x {} pixels is too large: the longest side is {}; choose a smaller \
             --cell-size or --crop, or give a --size",
            abridged(&pixels[0]),
            abridged(&pixels[1]),
            abridged(LONGEST_SIDE)
        ))
    })
}

/// The memory that drawing this many pixels takes, which may be up to half of what is allowed.
pub fn memory_for(pixels: Size, allowed: &Settings) -> Result<usize, Usage> {
    let bytes = u64::from(pixels[0]) * u64::from(pixels[1]) * BYTES_PER_PIXEL;
    usize::try_from(bytes).ok().filter(|&bytes| bytes <= allowed.memory / 2).ok_or_else(|| {
        let ([width, height], needed) = (pixels.map(abridged), byte_size(2 * bytes));
        Usage(format!("{width} x {height} pixels need a --memory of {needed}; ask for fewer"))
    })
}
