//! The size of the picture and of its cells, from whichever of them the user gave.

use life_explorer::{BigUint, Error, Rect, Universe, Viewport};

use crate::args::number;
use crate::picture::Point;
use crate::picture::aim::{self, Aim};
use crate::picture::image::ImageFormat;
use crate::picture::shot::Shot;
use crate::picture::size::{self, Size};
use crate::picture::zoom::Zoom;
use crate::process::exit::Usage;

const USUAL_STILL: Size = [1600, 1200];
const USUAL_ANIMATION: Size = [800, 800];
const USUAL_CELL: u32 = 16;
/// In smaller cells the lines would crowd out the pattern.
const LEAST_CELL_WITH_LINES: u32 = 6;
/// A picture of only this many dots would look empty if each were a single pixel.
const FEW_DOTS: usize = 40;
const BOLD_DOT: u32 = 4;

#[derive(clap::Args)]
pub struct Layout {
    /// The size of the picture in pixels [default: to suit the pattern]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size::parse)]
    size: Option<Size>,
    /// The size of a cell in pixels: 8, 1, 1/16, 1/2^40 [default: the largest that fits]
    #[arg(long, value_name = "PIXELS")]
    cell_size: Option<Zoom>,
    /// Cells to add on every side [default: a few, or none with --crop]
    #[arg(long, value_name = "CELLS", value_parser = number::count)]
    margin: Option<BigUint>,
    /// Leave out the grid lines that cells of 6 pixels or more have
    #[arg(long)]
    no_grid: bool,
}

impl Layout {
    /// The size, if it does not depend on the pattern.
    pub fn size_from_options(&self, aim: &Aim) -> Result<Option<Size>, Usage> {
        match (self.size, self.cell_size, &aim.crop) {
            (None, Some(zoom), Some(window)) => {
                size::of_image(&zoom.extent(&self.with_margin(window, aim)).1).map(Some)
            }
            _ => Ok(self.size),
        }
    }

    pub fn shot(
        &self,
        universe: &Universe,
        area: Option<&Rect>,
        aim: &Aim,
        format: ImageFormat,
    ) -> anyhow::Result<Shot> {
        let area = self.with_margin(area.unwrap_or(&aim::single_cell(&Point::default())), aim);
        let (room, largest_cell) = match (self.size, format) {
            (Some(size), _) => (size, u32::MAX),
            (None, ImageFormat::Gif) => (USUAL_ANIMATION, USUAL_CELL),
            (None, _) => (USUAL_STILL, USUAL_CELL),
        };
        let zoom = self.cell_size.map_or_else(|| fit(universe, &area, room, largest_cell), Ok)?;
        let size = self.size.map_or_else(|| size::of_image(&zoom.extent(&area).1), Ok)?;
        Ok(Shot::around(&area, zoom, size))
    }

    pub fn has_grid_lines(&self, shot: &Shot) -> bool {
        !self.no_grid && shot.zoom.pixels() >= LEAST_CELL_WITH_LINES
    }

    fn with_margin(&self, area: &Rect, aim: &Aim) -> Rect {
        let usual = || match aim.crop {
            Some(_) => BigUint::ZERO,
            None => (area.width().max(area.height()) / 50u8).max(2u8.into()),
        };
        aim::widened(area, self.margin.clone().unwrap_or_else(usual))
    }
}

fn fit(universe: &Universe, area: &Rect, room: Size, largest_cell: u32) -> Result<Zoom, Error> {
    let (zoom, dots) = (Zoom::fit(area, room, largest_cell), room.map(|side| side / BOLD_DOT));
    // At a closer zoom, bold dots would blur shapes that can still be made out.
    if zoom.scale() >= 3 {
        let densities = universe.rasterize(&Viewport::fit(area, dots[0], dots[1]))?;
        if densities.iter().filter(|&&density| density > 0.0).count() <= FEW_DOTS {
            return Ok(Zoom::fit(area, dots, 1).enlarged(BOLD_DOT));
        }
    }
    Ok(zoom)
}
