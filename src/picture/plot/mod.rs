//! Population, and the size of the bounding box, against generation.

mod axis;
mod chart;
mod figure;
mod options;
mod samples;
mod terminal;

use num_bigint::BigUint;

pub use chart::Chart;
pub use options::PlotOptions;

use super::image::ImageFormat;
use super::size::{self, Size};
use crate::base::{Error, Settings};
use crate::universe::Universe;

impl PlotOptions {
    /// Sets the size of a text to what suits a terminal of so many columns and lines.
    pub fn fit_terminal(&mut self, room: [u32; 2]) {
        self.size = Some(terminal::size_within(room, self.with_box));
    }

    /// Refuses an image, or without a format a text, that cannot be made with these settings.
    pub fn check(&self, format: Option<ImageFormat>, settings: &Settings) -> Result<(), Error> {
        self.size_of(format, settings).map(drop)
    }

    fn size_of(&self, format: Option<ImageFormat>, settings: &Settings) -> Result<Size, Error> {
        let size = match format {
            Some(ImageFormat::Gif) => Err(Error::Limit("a plot is an SVG or a PNG".to_owned())),
            Some(_) => figure::size(self.size, self.with_box),
            None => terminal::size(self.size, self.with_box),
        }?;
        size::memory_for(if format.is_some() { size } else { self.glyphs.dots(size) }, settings)?;
        Ok(size)
    }
}

impl Universe {
    /// Advances by this many generations, and charts them.
    pub fn plot(
        &mut self,
        generations: impl Into<BigUint>,
        options: &PlotOptions,
    ) -> Result<Chart, Error> {
        let target = self.generation() + generations.into();
        if target == *self.generation() {
            return Err(Error::Limit("a plot needs at least one generation to run".to_owned()));
        }
        let measurements = samples::take(self, &target, options, &mut self.monitor())?;
        Ok(Chart::new(self, measurements, options))
    }
}

impl Chart {
    /// The chart as an SVG or a PNG file.
    pub fn image(&self, format: ImageFormat) -> Result<Vec<u8>, Error> {
        figure::write(self, format, self.options.size_of(Some(format), &self.settings)?)
    }

    /// The chart as lines of text.
    pub fn text(&self) -> Result<String, Error> {
        let size = self.options.size_of(None, &self.settings)?;
        let lines = terminal::draw(self, size, self.options.glyphs);
        Ok(lines.iter().map(|line| line.trim_end().to_owned() + "\n").collect())
    }
}
