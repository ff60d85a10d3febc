//! How large a cell is drawn. Each zoom numbers the pixels of the whole plane.

use std::array::from_fn;
use std::fmt;
use std::str::FromStr;

use life_explorer::{BigInt, Rect, Viewport};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::Point;
use super::size::Size;
use crate::args::number;

/// The cell at which the library's pixels begin, at every scale.
const ORIGIN: [u8; 2] = [0, 1];
const MOST_PIXELS: u32 = 1000;

/// A square of 2^`scale` cells a side is `pixels` wide.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Zoom {
    pixels: u32,
    scale: u32,
}

impl Zoom {
    pub fn magnified(pixels: u32) -> Self {
        Self { pixels: pixels.max(1), scale: 0 }
    }

    /// The closest zoom that shows all of `area` in `room`, with at most `most_pixels` to a cell.
    pub fn fit(area: &Rect, room: Size, most_pixels: u32) -> Self {
        let viewport = Viewport::fit(area, room[0], room[1]);
        match viewport.scale() {
            0 => {
                let pixels = (room[0] / viewport.width()).min(room[1] / viewport.height());
                Self::magnified(pixels.min(most_pixels))
            }
            scale => Self { pixels: 1, scale },
        }
    }

    /// The zoom at which a cell is 2^`level` pixels wide.
    pub fn at_level(level: i32) -> Self {
        Self { pixels: 1 << level.max(0), scale: level.min(0).unsigned_abs() }
    }

    /// The inverse of [`Self::at_level`], rounded down.
    pub fn level(self) -> i32 {
        self.pixels.ilog2() as i32 - self.scale as i32
    }

    /// The same squares of cells, this many times as large.
    pub fn enlarged(self, times: u32) -> Self {
        Self { pixels: self.pixels * times, ..self }
    }

    pub fn pixels(self) -> u32 {
        self.pixels
    }

    pub fn scale(self) -> u32 {
        self.scale
    }

    /// The top-left pixel of a cell.
    pub fn pixel_of(self, cell: &Point) -> Point {
        from_fn(|axis| self.in_pixels(&cell[axis] - ORIGIN[axis]))
    }

    /// The top-left cell of a pixel.
    pub fn cell_at(self, pixel: &Point) -> Point {
        from_fn(|axis| self.in_cells(&pixel[axis]) + ORIGIN[axis])
    }

    /// A distance in cells as pixels, rounded down.
    pub fn in_pixels(self, cells: BigInt) -> BigInt {
        (cells >> self.scale) * self.pixels
    }

    /// A distance in pixels as cells, rounded down.
    pub fn in_cells(self, pixels: &BigInt) -> BigInt {
        pixels.div_floor(&self.pixels.into()) << self.scale
    }

    /// The first pixel of an area, and how many it takes across and down.
    pub fn extent(self, area: &Rect) -> (Point, Point) {
        let first = self.pixel_of(&[area.left().clone(), area.top().clone()]);
        let last = self.pixel_of(&[area.right().clone(), area.bottom().clone()]);
        let size = from_fn(|axis| &last[axis] - &first[axis] + self.pixels);
        (first, size)
    }
}

/// Pixels to cells: `4:1`, `1:16`, `1:2^40`.
impl fmt::Display for Zoom {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.scale {
            0..=13 => write!(formatter, "{}:{}", self.pixels, 1 << self.scale),
            scale => write!(formatter, "1:2^{scale}"),
        }
    }
}

/// Pixels to a cell: `8`, `1/16`, `1/2^40`, or as displayed.
impl FromStr for Zoom {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (pixels, cells) = text.split_once(['/', ':']).unwrap_or((text, "1"));
        let zoom = || {
            let (pixels, cells) = (number::positive(pixels).ok()?, number::positive(cells).ok()?);
            let zoom = Self { pixels: pixels.to_u32()?, scale: cells.bits() as u32 - 1 };
            let most_pixels = if zoom.scale == 0 { MOST_PIXELS } else { 1 };
            (cells.count_ones() == 1 && zoom.pixels <= most_pixels).then_some(zoom)
        };
        zoom().ok_or_else(|| {
            format!("write 1 to {MOST_PIXELS} pixels, or 1 over a power of two like 1/16 or 1/2^40")
        })
    }
}
