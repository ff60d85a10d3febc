//! Images, plots and drawings in characters.

use std::io::Write;
use std::path::PathBuf;

use life_explorer::picture::{
    ImageFormat, ImageOptions, Part, PlotOptions, TextOptions, Theme, Zoom,
};
use life_explorer::{AtomicFile, Error};
use pyo3::prelude::*;

use crate::convert::{self, Int, choose, option};
use crate::error::exception;
use crate::pattern::Pattern;
use crate::work;

fn image_format(name: &str) -> Result<ImageFormat, Error> {
    let formats = [ImageFormat::Png, ImageFormat::Svg, ImageFormat::Gif];
    choose("image format", name, &formats.map(|format| (format.name(), format)))
}

fn theme(options: &Bound<PyAny>) -> PyResult<Option<Theme>> {
    let themes = [("light", Theme::Light), ("dark", Theme::Dark)];
    let name: Option<String> = option(options, "theme")?;
    name.map(|name| choose("theme", &name, &themes)).transpose().map_err(exception)
}

fn zoom([pixels, cells]: [Int; 2]) -> Result<Zoom, Error> {
    let ratio = pixels.0.to_biguint().zip(cells.0.to_biguint());
    ratio.and_then(|(pixels, cells)| Zoom::new(pixels, cells)).ok_or_else(|| {
        Error::Invalid("a cell's size must be above 0, and at most 1,000 pixels".into())
    })
}

#[pyfunction]
pub fn render(
    py: Python,
    pattern: &Pattern,
    format: &str,
    image: &Bound<PyAny>,
) -> PyResult<Vec<u8>> {
    let mut options = ImageOptions::default();
    options.part = match option(image, "window")? {
        Some(window) => Part::Window(convert::rect(window).map_err(exception)?),
        None if option(image, "core")? => Part::Core,
        None => Part::All,
    };
    let cell_size = option::<Option<_>>(image, "cell_size")?;
    options.cell_size = cell_size.map(zoom).transpose().map_err(exception)?;
    options.periods = option(image, "periods")?;
    (options.size, options.grid_lines) = (option(image, "size")?, option(image, "grid_lines")?);
    (options.theme, options.caption) = (theme(image)?, option(image, "caption")?);
    (options.frames, options.fps) = (option(image, "frames")?, option(image, "fps")?);
    options.every = option::<Int>(image, "every")?.generations().map_err(exception)?;
    pattern.with_copy(py, |it| {
        let mut bytes = Vec::new();
        it.restore_marks()?;
        it.render_to(&mut bytes, image_format(format)?, &options)?;
        Ok(bytes)
    })
}

#[pyfunction]
pub fn plot(
    py: Python,
    pattern: &Pattern,
    generations: Int,
    format: &str,
    plot: &Bound<PyAny>,
) -> PyResult<Vec<u8>> {
    let mut options = PlotOptions::default();
    (options.with_box, options.size) = (option(plot, "box")?, option(plot, "size")?);
    (options.log_x, options.log_y) = (option(plot, "log_x")?, option(plot, "log_y")?);
    options.theme = theme(plot)?.unwrap_or(options.theme);
    pattern.with_copy(py, |it| {
        let format = image_format(format)?;
        options.check(Some(format), it.settings())?;
        it.plot(generations.generations()?, &options)?.image(format)
    })
}

#[pyfunction]
pub fn show(py: Python, pattern: &Pattern, size: [u32; 2]) -> PyResult<String> {
    let mut options = TextOptions::default();
    options.size = size;
    pattern.with_copy(py, |it| {
        it.restore_marks()?;
        it.show(&options)
    })
}

/// An old file is replaced only when the new one is whole.
#[pyfunction]
pub fn write_file(py: Python, path: PathBuf, bytes: &[u8]) -> PyResult<()> {
    work::run(py, || {
        let mut file = AtomicFile::create(&path)?;
        file.write_all(bytes)?;
        Ok(file.commit()?)
    })
}
