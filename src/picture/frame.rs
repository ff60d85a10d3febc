//! What a screen of pixels shows, with one dot for each cell however large that is drawn.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

use super::bitmap::{Bitmap, FAINTEST, Ink, nonzero_bytes};

use super::palette::{Palette, Rgb, Theme};
use super::text::Screen;
use crate::base::Error;
use crate::base::bits::ones;
use crate::universe::Universe;

/// A picture to be enlarged by its receiver. It costs its dots, and never the pattern.
#[non_exhaustive]
pub struct Frame {
    /// The pixels along the side of a dot.
    pub dot: u32,
    /// The pixels of the first column and row of dots that lie outside the screen.
    pub overhang: [u32; 2],
    bitmap: Bitmap,
    /// The last is for highlights.
    colours: Vec<Rgb>,
}

impl Screen {
    /// A rule with more than two states has its own colours, whatever the theme.
    pub fn frame(&self, universe: &Universe, theme: Theme) -> Result<Frame, Error> {
        let palette =
            Palette::new(Some(theme).filter(|_| universe.rule().states() == 2), universe.rule());
        let bitmap = self.shot.dots(universe, &palette, &mut 0.0)?;
        let colours = [&palette.colours[..], &theme.accents()[1..]].concat();
        Ok(Frame { dot: self.shot.zoom.dot(), overhang: self.shot.overhang(), bitmap, colours })
    }
}

impl Frame {
    /// The dots across and down.
    pub fn size(&self) -> [u32; 2] {
        self.bitmap.size
    }

    /// The dots as zlib data, which holds a bit for each, row by row and padded to 64, that says whether
    /// it is other than empty; and then for each such its place among the [`colours`](Self::colours).
    pub fn packed(&self) -> Result<Vec<u8>, Error> {
        let (mut flags, mut inks) = (Vec::new(), Vec::new());
        for dots in self.bitmap.inks.chunks(64) {
            let bits = nonzero_bytes(dots);
            flags.extend(bits.to_le_bytes());
            inks.extend(ones(bits).map(|at| dots[at as usize]));
        }
        let mut packed = ZlibEncoder::new(Vec::new(), Compression::fast());
        packed.write_all(&flags).and_then(|()| packed.write_all(&inks))?;
        Ok(packed.finish()?)
    }

    /// Red, green and blue. The first is that of empty space.
    pub fn colours(&self) -> &[[u8; 3]] {
        &self.colours
    }

    /// Marks each dot at which another frame of the same size has cells.
    pub(crate) fn highlight(&mut self, other: &Self) {
        let highlight = (self.colours.len() - 1) as Ink;
        let marked = self
            .bitmap
            .inks
            .iter_mut()
            .zip(&other.bitmap.inks)
            .filter(|(_, theirs)| **theirs >= FAINTEST);
        marked.for_each(|(ours, _)| *ours = highlight);
    }
}
