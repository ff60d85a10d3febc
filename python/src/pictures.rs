//! Images, plots and drawings in characters.

use std::io::Write;
use std::path::PathBuf;

use life_explorer::picture::{
    ImageFormat, ImageOptions, Part, PlotOptions, TextOptions, Theme, Zoom,
};
use life_explorer::{AtomicFile, Error};
use pyo3::prelude::*;

use crate::convert::{self, Int, Window, choose};
use crate::pattern::Pattern;
use crate::work;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Image {
    window: Option<Window>,
    core: bool,
    size: Option<[u32; 2]>,
    /// Pixels to cells.
    cell_size: Option<(Int, Int)>,
    grid_lines: bool,
    theme: Option<String>,
    caption: Option<String>,
    frames: Option<u32>,
    every: Int,
    fps: u16,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Plot {
    with_box: bool,
    log_x: bool,
    log_y: bool,
    size: Option<[u32; 2]>,
    theme: String,
}

fn image_format(name: &str) -> Result<ImageFormat, Error> {
    let formats = [ImageFormat::Png, ImageFormat::Svg, ImageFormat::Gif];
    choose("image format", name, &formats.map(|format| (format.name(), format)))
}

fn theme(name: &str) -> Result<Theme, Error> {
    choose("theme", name, &[("light", Theme::Light), ("dark", Theme::Dark)])
}

fn zoom((pixels, cells): (Int, Int)) -> Result<Zoom, Error> {
    let ratio = pixels.0.to_biguint().zip(cells.0.to_biguint());
    ratio.and_then(|(pixels, cells)| Zoom::new(pixels, cells)).ok_or_else(|| {
        Error::Invalid("a cell's size must be above 0, and at most 1,000 pixels".into())
    })
}

#[pyfunction]
pub fn render(py: Python, pattern: &Pattern, format: &str, image: Image) -> PyResult<Vec<u8>> {
    pattern.with_copy(py, |it, signals| {
        let mut options = ImageOptions::default();
        options.part = match image.window {
            Some(window) => Part::Window(convert::rect(window)?),
            None if image.core => Part::Core,
            None => Part::All,
        };
        options.cell_size = image.cell_size.map(zoom).transpose()?;
        options.theme = image.theme.as_deref().map(theme).transpose()?;
        (options.size, options.grid_lines) = (image.size, image.grid_lines);
        (options.caption, options.frames, options.fps) = (image.caption, image.frames, image.fps);
        options.every = image.every.generations()?;
        let mut bytes = Vec::new();
        it.render_with(&mut bytes, image_format(format)?, &options, |_| signals.poll())?;
        Ok(bytes)
    })
}

#[pyfunction]
pub fn plot(
    py: Python,
    pattern: &Pattern,
    generations: Int,
    format: &str,
    plot: Plot,
) -> PyResult<Vec<u8>> {
    pattern.with_copy(py, |it, signals| {
        let (mut options, format) = (PlotOptions::default(), image_format(format)?);
        (options.with_box, options.log_x, options.log_y) = (plot.with_box, plot.log_x, plot.log_y);
        (options.size, options.theme) = (plot.size, theme(&plot.theme)?);
        options.check(Some(format), it.settings())?;
        it.plot_with(generations.generations()?, &options, |_| signals.poll())?.image(format)
    })
}

#[pyfunction]
pub fn show(py: Python, pattern: &Pattern, size: [u32; 2]) -> PyResult<String> {
    let mut options = TextOptions::default();
    options.size = size;
    pattern.with_copy(py, |it, _| it.show(&options))
}

/// An old file is replaced only when the new one is whole.
#[pyfunction]
pub fn write_file(py: Python, path: PathBuf, bytes: &[u8]) -> PyResult<()> {
    work::run(py, |_| {
        let mut file = AtomicFile::create(&path)?;
        file.write_all(bytes)?;
        Ok(file.commit()?)
    })
}
