//! Sizes, and the refusal of a picture that cannot be made.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::base::text::{abridged, byte_size};
use crate::base::{Error, Settings};
use crate::geometry::Point;

/// Width and height.
pub type Size = [u32; 2];

/// The most that a GIF can hold, and that most programs will open.
const LONGEST_SIDE: u32 = u16::MAX as u32;
/// A density, a state, and the inks of this frame, of the one before and of their difference.
const BYTES_PER_PIXEL: u64 = 8;

/// The size of an image that is to have this many pixels across and down.
pub fn of_image(pixels: &Point) -> Result<Size, Error> {
    let side = |side: &BigInt| side.to_u32().filter(|&side| side <= LONGEST_SIDE);
    side(&pixels[0]).zip(side(&pixels[1])).map(Size::from).ok_or_else(|| {
        Error::Limit(format!(
            "a picture of {} x {} pixels is too large: the longest side is {}; choose smaller \
             cells or a smaller window, or give a size",
            abridged(&pixels[0]),
            abridged(&pixels[1]),
            abridged(LONGEST_SIDE)
        ))
    })
}

/// Refuses a size that is less than `least` or too large for any picture.
pub fn at_least(size: Size, least: Size, what: &str) -> Result<Size, Error> {
    let [width, height] = least;
    if size[0] < width || size[1] < height {
        return Err(Error::Limit(format!("this {what} needs a size of {width}x{height} or more")));
    }
    of_image(&size.map(BigInt::from))
}

/// The memory that drawing this many pixels takes, which may be up to half of what is allowed.
pub fn memory_for(pixels: Size, allowed: &Settings) -> Result<usize, Error> {
    let bytes = u64::from(pixels[0]) * u64::from(pixels[1]) * BYTES_PER_PIXEL;
    usize::try_from(bytes).ok().filter(|&bytes| bytes <= allowed.memory / 2).ok_or_else(|| {
        let ([width, height], needed) = (pixels.map(abridged), byte_size(2 * bytes));
        Error::Limit(format!(
            "{width} x {height} pixels need a memory budget of {needed}; ask for fewer"
        ))
    })
}
