//! A grid of characters laid over the plane, for a display that pans and zooms.

use std::array::from_fn;
use std::ops::Range;

use num_integer::Integer;

use super::glyphs::{Character, Glyphs};
use crate::base::Error;
use crate::geometry::Rect;
use crate::picture::palette::Palette;
use crate::picture::shot::Shot;
use crate::picture::zoom::Zoom;
use crate::universe::Universe;

/// A grid of characters laid over the plane. Places on it are `[column, line]` from the top left.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Screen {
    pub(in crate::picture) shot: Shot,
    pub(super) glyphs: Glyphs,
}

impl Screen {
    /// So many columns and lines, with `middle` in their middle. The zoom counts dots.
    pub fn around(middle: &Rect, zoom: Zoom, glyphs: Glyphs, size: [u16; 2]) -> Self {
        let mut shot = Shot::around(middle, zoom, glyphs.dots(size.map(u32::from)));
        for (corner, dots) in shot.corner.iter_mut().zip(glyphs.dots([1, 1])) {
            // Large cells look sharper in whole characters.
            *corner -= corner.mod_floor(&zoom.dot().min(dots).into());
        }
        Self { shot, glyphs }
    }

    /// Moved right and down by so many dots.
    pub(crate) fn nudged(mut self, dots: [i32; 2]) -> Self {
        self.shot.corner.iter_mut().zip(dots).for_each(|(corner, dots)| *corner += dots);
        self
    }

    pub(super) fn size(&self) -> [u32; 2] {
        let dots = self.glyphs.dots([1, 1]);
        from_fn(|axis| self.shot.size[axis].div_ceil(dots[axis]))
    }

    /// The cells that it touches.
    pub fn window(&self) -> Rect {
        self.shot.window()
    }

    /// The cells that one character touches.
    pub fn cells_under(&self, place: [u16; 2]) -> Rect {
        let size = self.glyphs.dots([1, 1]);
        let corner = from_fn(|axis| &self.shot.corner[axis] + u32::from(place[axis]) * size[axis]);
        Shot { zoom: self.shot.zoom, corner, size }.window()
    }

    /// The columns and lines of the characters that touch an area.
    pub fn characters_over(&self, area: &Rect) -> [Range<u16>; 2] {
        let (pixels, dots) = (self.shot.pixels_over(area), self.glyphs.dots([1, 1]));
        from_fn(|axis| match &pixels[axis] {
            pixels if pixels.is_empty() => 0..0,
            Range { start, end } => {
                (start / dots[axis]) as u16..u32::div_ceil(*end, dots[axis]) as u16
            }
        })
    }

    /// Its lines. A dot is drawn wherever any cell lives, so a lone glider shows at every zoom.
    pub fn draw(&self, universe: &Universe) -> Result<Vec<Vec<Character>>, Error> {
        let palette = Palette::new(None, universe.rule());
        // Characters have no shades.
        let mut densest = f32::from_bits(1);
        let pixels = self.shot.enlarge(self.shot.dots(universe, &palette, &mut densest)?, false);
        Ok(self.glyphs.characters(&pixels, (universe.rule().states() > 2).then_some(&palette)))
    }
}
