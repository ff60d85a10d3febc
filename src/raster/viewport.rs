//! A grid of pixels laid over the plane.

use num_bigint::BigInt;

use crate::geometry::Rect;
use crate::tree::MAX_LEVEL;

/// A grid of pixels, each a square of 2^scale by 2^scale cells.
///
/// At each scale the pixels lie on one fixed lattice, so a picture does not shimmer as it pans.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Viewport {
    pub(super) left: BigInt,
    pub(super) top: BigInt,
    scale: u32,
    width: u32,
    height: u32,
}

impl Viewport {
    /// At this scale any pattern lies within two pixels by two.
    pub const MAX_SCALE: u32 = MAX_LEVEL;

    /// The viewport whose top-left pixel holds the cell `(x, y)`. It has at least one pixel, and
    /// a scale of at most [`MAX_SCALE`](Self::MAX_SCALE).
    pub fn new(
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        scale: u32,
        width: u32,
        height: u32,
    ) -> Self {
        let scale = scale.min(Self::MAX_SCALE);
        // The tree's squares begin at column 0 and row 1.
        let left = x.into() >> scale << scale;
        let top = ((y.into() - 1) >> scale << scale) + 1;
        Self { left, top, scale, width: width.max(1), height: height.max(1) }
    }

    /// The smallest viewport of this scale that covers `area`, if a `u32` can count its pixels.
    pub fn covering(area: &Rect, scale: u32) -> Option<Self> {
        let corner = Self::new(area.left().clone(), area.top().clone(), scale, 1, 1);
        let span =
            |from: &BigInt, to: &BigInt| u32::try_from(((to - from) >> corner.scale) + 1).ok();
        let (width, height) =
            (span(&corner.left, area.right())?, span(&corner.top, area.bottom())?);
        Some(Self { width, height, ..corner })
    }

    /// The finest viewport that covers `area` with at most this many pixels. If there is none, as
    /// can happen with a side of one pixel, it covers the top left of `area`.
    pub fn fit(area: &Rect, max_width: u32, max_height: u32) -> Self {
        let bits = area.longer_side().bits().min(Self::MAX_SCALE.into()) as u32;
        (bits.saturating_sub(u32::BITS + 1)..=bits)
            .filter_map(|scale| Self::covering(area, scale))
            .find(|viewport| viewport.width <= max_width && viewport.height <= max_height)
            .unwrap_or_else(|| {
                Self::new(area.left().clone(), area.top().clone(), bits, max_width, max_height)
            })
    }

    /// The base-2 logarithm of the cells along a pixel's side.
    pub fn scale(&self) -> u32 {
        self.scale
    }

    /// The number of pixels in a row.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The cells that the pixels cover.
    pub fn area(&self) -> Rect {
        self.cells_of([0, 0], [self.width - 1, self.height - 1])
    }

    /// The cells under a block of pixels, given by its top-left and bottom-right pixel.
    pub(super) fn cells_of(&self, first: [u32; 2], last: [u32; 2]) -> Rect {
        let cells = |pixels: u32| BigInt::from(pixels) << self.scale;
        let (width, height) = (cells(last[0] - first[0] + 1), cells(last[1] - first[1] + 1));
        Rect::new(&self.left + cells(first[0]), &self.top + cells(first[1]), width, height)
            .expect("a pixel holds a cell")
    }
}
