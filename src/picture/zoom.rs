//! How large a cell is drawn. Each zoom numbers the pixels of the whole plane.
//!
//! The rasteriser measures squares of 2^scale cells a side. A zoom gives so many pixels to so many
//! squares: pixel p begins in square floor(p * squares / pixels), and holds those before the next's.

use std::array::from_fn;
use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use super::size::Size;
use crate::geometry::{Point, Rect};
use crate::raster::Viewport;

/// The cell at which the rasteriser's squares begin, at every scale.
const ORIGIN: [u8; 2] = [0, 1];
const MOST_PIXELS: u32 = 1000;
/// A ratio is kept to this many bits.
const PRECISION: u32 = 20;
/// The most squares across a pixel that are measured for the sake of an exact ratio like 1/5.
const MOST_SQUARES: u32 = 5;

/// The size of a cell in a picture.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Zoom {
    pixels: u32,
    squares: u32,
    scale: u32,
}

impl Zoom {
    /// So many pixels to so many cells. `None` if either is 0, or beyond 1,000 pixels to a cell.
    pub fn new(pixels: impl Into<BigUint>, cells: impl Into<BigUint>) -> Option<Self> {
        let (pixels, cells) = (pixels.into(), cells.into());
        if pixels.is_zero() || pixels > &cells * MOST_PIXELS {
            return None;
        }
        let common = pixels.gcd(&cells);
        let (pixels, cells) = (pixels / &common, cells / common);
        let coarsest = (&cells / &pixels).bits().saturating_sub(1);
        let scale = cells.trailing_zeros()?.min(coarsest);
        let is_exact =
            pixels.bits() <= PRECISION.into() && &cells >> scale <= &pixels * MOST_SQUARES;
        let (pixels, squares, scale) = match is_exact {
            true => (pixels, cells >> scale, scale),
            false => {
                let squares = (cells << PRECISION).div_ceil(&(pixels << coarsest));
                (BigUint::from(1u8) << PRECISION, squares, coarsest)
            }
        };
        let scale = scale.to_u32().filter(|&scale| scale <= Viewport::MAX_SCALE)?;
        Some(Self::reduced(pixels.to_u32()?, squares.to_u32()?, scale))
    }

    fn reduced(pixels: u32, squares: u32, scale: u32) -> Self {
        let common = pixels.gcd(&squares);
        Self { pixels: pixels / common, squares: squares / common, scale }
    }

    /// The zoom at which a cell is 2^`level` pixels wide, up to 512.
    pub fn at_level(level: i32) -> Self {
        let scale = level.min(0).unsigned_abs().min(Viewport::MAX_SCALE);
        Self { pixels: 1 << level.clamp(0, MOST_PIXELS.ilog2() as i32), squares: 1, scale }
    }

    /// The inverse of [`Self::at_level`], rounded down.
    pub fn level(self) -> i32 {
        let ratio = (u64::from(self.pixels) << u32::BITS) / u64::from(self.squares);
        ratio.ilog2() as i32 - (u32::BITS + self.scale) as i32
    }

    /// The closest zoom that shows all of `area` in so many pixels across and down, where a cell is
    /// a whole number of pixels, up to `most_pixels`, or a pixel is a power of two of cells.
    pub fn fit(area: &Rect, room: [u32; 2], most_pixels: u32) -> Self {
        let viewport = Viewport::fit(area, room[0], room[1]);
        let pixels = (room[0] / viewport.width()).min(room[1] / viewport.height());
        let pixels = if viewport.scale() == 0 { pixels.min(most_pixels).max(1) } else { 1 };
        Self { pixels, squares: 1, scale: viewport.scale() }
    }

    /// The zoom, of any ratio, at which `area` just fits in `room`.
    pub(super) fn fill(area: &Rect, room: Size) -> Self {
        // The area need not begin where a pixel does.
        let [width, height] = room.map(|side| side.saturating_sub(1).max(1));
        let squares = Viewport::fit(area, 2 * width, 2 * height);
        let is_wide = u64::from(squares.width()) * u64::from(height)
            >= u64::from(squares.height()) * u64::from(width);
        match is_wide {
            true => Self::reduced(width, squares.width(), squares.scale()),
            false => Self::reduced(height, squares.height(), squares.scale()),
        }
    }

    /// The same squares of cells, this many times as large.
    pub(super) fn enlarged(self, times: u32) -> Self {
        Self::reduced(self.pixels * times, self.squares, self.scale)
    }

    /// The side of the blocks of equal pixels that a picture is made of, which are called dots.
    pub(super) fn dot(self) -> u32 {
        if self.squares == 1 { self.pixels } else { 1 }
    }

    /// The zoom that has a pixel for each dot of this one.
    pub(super) fn of_dots(self) -> Self {
        Self { pixels: self.pixels / self.dot(), ..self }
    }

    /// Whether a pixel can hold several cells.
    pub(super) fn is_reduced(self) -> bool {
        self.scale > 0 || self.squares > self.pixels
    }

    /// Whether each pixel is one of the rasteriser's squares.
    pub(super) fn is_square_for_pixel(self) -> bool {
        self.pixels == self.squares
    }

    pub(super) fn scale(self) -> u32 {
        self.scale
    }

    /// The first square in a pixel.
    pub(super) fn square_at(self, pixel: &BigInt) -> BigInt {
        (pixel * self.squares).div_floor(&self.pixels.into())
    }

    /// The first cell of a square along an axis.
    pub(super) fn cell_of(self, square: BigInt, axis: usize) -> BigInt {
        (square << self.scale) + ORIGIN[axis]
    }

    /// The pixels in `cells / parts` cells, rounded down.
    pub(super) fn in_pixels(self, cells: BigInt, parts: &BigUint) -> BigInt {
        (cells * self.pixels).div_floor(&((parts * self.squares) << self.scale).into())
    }

    /// The first pixel of an area, and how many it takes across and down.
    pub(super) fn extent(self, area: &Rect) -> (Point, Point) {
        let square = |cell: &BigInt, axis: usize| (cell - ORIGIN[axis]) >> self.scale;
        let start = |square: BigInt| (square * self.pixels).div_ceil(&self.squares.into());
        let (firsts, lasts) = ([area.left(), area.top()], [area.right(), area.bottom()]);
        let first: Point = from_fn(|axis| {
            let square = square(firsts[axis], axis);
            start(square.clone()).min(start(square + 1) - 1)
        });
        let size = from_fn(|axis| start(square(lasts[axis], axis) + 1) - &first[axis]);
        (first, size)
    }
}

/// Pixels to cells: `4:1`, `1:16`, `1:2^40`.
impl fmt::Display for Zoom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { pixels, squares, scale } = *self;
        match (scale, squares) {
            (0..=13, _) => write!(formatter, "{pixels}:{}", u64::from(squares) << scale),
            (_, 1) => write!(formatter, "{pixels}:2^{scale}"),
            _ => write!(formatter, "{pixels}:{squares}*2^{scale}"),
        }
    }
}
