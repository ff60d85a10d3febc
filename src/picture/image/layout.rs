//! The size of an image and of its cells, from whichever of them was given, and its caption's place.

use num_bigint::{BigInt, BigUint};

use super::caption::Caption;
use super::options::{ImageFormat, ImageOptions};
use crate::base::Error;
use crate::geometry::{Orientation, Rect};
use crate::picture::bitmap::{Bitmap, turned_size};
use crate::picture::film::Film;
use crate::picture::part;
use crate::picture::shot::Shot;
use crate::picture::size::{self, Size};
use crate::picture::title::title;
use crate::picture::zoom::Zoom;
use crate::raster::Viewport;
use crate::universe::Universe;

const USUAL_STILL: Size = [1600, 1200];
const USUAL_ANIMATION: Size = [800, 800];
const USUAL_CELL: u32 = 16;
/// In smaller cells the lines would hide the pattern.
const LEAST_CELL_WITH_LINES: u32 = 6;
/// Cells this large are all drawn alike, as a fraction of a pixel would gain little.
const LEAST_WHOLE_CELL: u32 = 4;
/// A picture of only this many dots would look empty if each were a single pixel.
const FEW_DOTS: usize = 40;
const BOLD_DOT: u32 = 4;

pub struct Layout {
    /// Of the whole image.
    pub size: Size,
    /// Of the first frame, before it is turned. It goes at the top, midway between the sides.
    pub shot: Shot,
    pub orientation: Orientation,
    pub grid_lines: bool,
    pub title: String,
    pub caption: Option<Caption>,
}

impl Layout {
    pub fn new(
        universe: &Universe,
        film: &Film,
        format: ImageFormat,
        options: &ImageOptions,
    ) -> Result<Self, Error> {
        let (orientation, title) = (options.orientation, title(options.name.as_deref(), universe));
        let area = with_margin(film.area.as_ref().unwrap_or(&part::origin()), options);
        let usual = if format == ImageFormat::Gif { USUAL_ANIMATION } else { USUAL_STILL };
        let [width, height] = options.size.unwrap_or(usual);
        let caption_for = |size| Some(Caption::new(options.caption.as_deref()?, &title, size));
        let mut caption = caption_for([width, height]);
        let foot = |caption: &Option<Caption>| caption.as_ref().map_or(0, Caption::height);
        let room = turned_size([width, height - foot(&caption)], orientation);
        let zoom =
            options.cell_size.map_or_else(|| fit(universe, film, &area, room, options), Ok)?;

        let (size, pixels) = if let Some(size) = options.size {
            (size, room)
        } else {
            let pixels = size::of_image(&zoom.extent(&area).1)?;
            let [width, height] = turned_size(pixels, orientation);
            caption = caption_for([width, u32::MAX]);
            let last = universe.generation() + film.times.last().unwrap_or(&BigUint::ZERO);
            let line = caption.as_ref().map_or(0, |it| it.width(&it.text(universe, &last)));
            let size = [width.max(line.min(usual[0])), height + foot(&caption)];
            (size::of_image(&size.map(BigInt::from))?, pixels)
        };
        let grid_lines = options.grid_lines && zoom.dot() >= LEAST_CELL_WITH_LINES;
        let shot = Shot::around(&area, zoom, pixels);
        Ok(Self { size, shot, orientation, grid_lines, title, caption })
    }

    /// The pixels of the whole image, with these dots of a frame.
    pub fn page(&self, universe: &Universe, shot: &Shot, dots: Bitmap) -> Bitmap {
        let cells = shot.enlarge(dots, self.grid_lines);
        let mut page = cells.turned(self.orientation).padded(self.size);
        if let Some(caption) = &self.caption {
            caption.draw(&mut page, &caption.text(universe, universe.generation()));
        }
        page
    }
}

/// The size, if it does not depend on the pattern.
pub fn size_from_options(options: &ImageOptions) -> Result<Option<Size>, Error> {
    match (options.size, options.cell_size, options.part.window()) {
        (Some(size), ..) if options.caption.is_some() => size::at_least(size, [64, 32], "caption"),
        (Some(size), ..) => size::at_least(size, [2, 2], "picture"),
        (None, Some(zoom), Some(window)) => {
            size::of_image(&zoom.extent(&with_margin(window, options)).1)
        }
        _ => return Ok(None),
    }
    .map(Some)
}

fn with_margin(area: &Rect, options: &ImageOptions) -> Rect {
    let usual = || match options.part.window() {
        Some(_) => BigUint::ZERO,
        None => (area.longer_side() / 50u8).max(2u8.into()),
    };
    area.widened(options.margin.clone().unwrap_or_else(usual))
}

/// A zoom that keeps to the tree's squares, unless that would leave much of the room empty.
fn fit(
    universe: &Universe,
    film: &Film,
    area: &Rect,
    room: Size,
    options: &ImageOptions,
) -> Result<Zoom, Error> {
    let whole = Zoom::fit(area, room, if options.size.is_some() { u32::MAX } else { USUAL_CELL });
    // At a closer zoom, bold dots would blur shapes that can still be made out.
    if whole.scale() >= 3 {
        let dots = room.map(|side| side / BOLD_DOT);
        let densities = universe.rasterize(&Viewport::fit(area, dots[0], dots[1]))?;
        if densities.iter().filter(|&&density| density > 0.0).count() <= FEW_DOTS {
            return Ok(Zoom::fit(area, dots, 1).enlarged(BOLD_DOT));
        }
    }
    let taken = whole.extent(area).1;
    let is_nearly_full = (0..2).any(|axis| &taken[axis] * 10 >= BigInt::from(room[axis]) * 9);
    // Cells of unequal sizes would shimmer before a moving camera.
    let has_even_cells = !whole.is_reduced()
        && (whole.dot() >= LEAST_WHOLE_CELL || options.size.is_none() || film.motion.is_some());
    Ok(if is_nearly_full || has_even_cells { whole } else { Zoom::fill(area, room) })
}
