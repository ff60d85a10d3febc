//! A pattern as a PNG, an SVG or an animated GIF.

mod caption;
mod gif;
mod layout;
mod options;
pub(super) mod png;
mod svg;

use std::io::Write;

use num_bigint::BigUint;

pub use options::{ImageFormat, ImageOptions};

use super::film::{Film, MOST_FRAMES};
use super::hint::Hint;
use super::palette::Palette;
use super::shot::Shot;
use super::size;
use crate::base::{Error, Monitor, Settings};
use crate::universe::Universe;
use layout::Layout;

const MOST_FPS: u16 = 50;

impl ImageOptions {
    /// Refuses what cannot be made of any pattern with these settings, before one is read or run.
    pub fn check(&self, settings: &Settings) -> Result<(), Error> {
        let frames_fit = self.frames.is_none_or(|frames| (1..=MOST_FRAMES).contains(&frames));
        if !frames_fit || !(1..=MOST_FPS).contains(&self.fps) || self.every == BigUint::ZERO {
            return Err(Error::Limit(format!(
                "an animation has 1 to {MOST_FRAMES} frames, a generation or more apart, and \
                 shows 1 to {MOST_FPS} in a second"
            )));
        }
        layout::size_from_options(self)?.map_or(Ok(0), |it| size::memory_for(it, settings))?;
        Ok(())
    }
}

impl Universe {
    /// An image file of the pattern. A GIF runs a copy of it, within the same memory budget.
    pub fn render(&self, format: ImageFormat, options: &ImageOptions) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        self.render_to(&mut bytes, format, options)?;
        Ok(bytes)
    }

    /// Like [`render`](Self::render), but writes to `output`, and gives hints for a better picture.
    pub fn render_to(
        &self,
        mut output: impl Write,
        format: ImageFormat,
        options: &ImageOptions,
    ) -> Result<Vec<Hint>, Error> {
        render(self, &mut output, format, options, &mut self.monitor())
    }
}

fn render(
    universe: &Universe,
    output: &mut dyn Write,
    format: ImageFormat,
    options: &ImageOptions,
    monitor: &mut Monitor,
) -> Result<Vec<Hint>, Error> {
    options.check(universe.settings())?;
    if options.periods {
        if format == ImageFormat::Gif {
            return Err(Error::Invalid(
                "a map of periods does not move; make it a PNG or an SVG".into(),
            ));
        }
        let plain = ImageOptions {
            periods: false,
            theme: Some(options.theme.unwrap_or_default()),
            ..options.clone()
        };
        return render(&super::periods::map_of(universe)?, output, format, &plain, monitor);
    }
    let ImageOptions { part, frames, every, .. } = options;
    let film = match format {
        ImageFormat::Gif => Film::animation(universe, part, *frames, every, monitor)?,
        _ => Film::still(universe, part)?,
    };
    let layout = Layout::new(universe, &film, format, options)?;
    let pixel_bytes = size::memory_for(layout.size, universe.settings())?;
    let palette = Palette::new(options.theme, universe.rule());
    // One measure of density for all frames, or the shading would flicker.
    let mut densest = 0.0;
    let mut dots = |universe: &Universe, shot: &Shot| {
        part.with_cells(universe, |cells| shot.dots(cells, &palette, &mut densest))
    };
    match format {
        ImageFormat::Svg => {
            svg::write(output, universe, &layout, &dots(universe, &layout.shot)?, &palette)?;
        }
        ImageFormat::Png => {
            let page = layout.page(universe, &layout.shot, dots(universe, &layout.shot)?);
            png::write(output, page.size, Some(palette.colours.as_flattened()), &page.inks)?;
        }
        ImageFormat::Gif => {
            let mut writer = gif::Writer::new(output, layout.size, &palette, options.fps)?;
            let mut running = universe.working_copy(pixel_bytes)?;
            for frame in 0..film.times.len() {
                film.advance(&mut running, frame, "drawing", monitor)?;
                let shot = film.shot_at(frame, &layout.shot);
                writer.add(layout.page(&running, &shot, dots(&running, &shot)?))?;
            }
            writer.finish()?;
        }
    }
    Ok(film.hint.into_iter().chain(part.hint(universe, layout.shot.zoom)?).collect())
}
