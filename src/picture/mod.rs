//! Pictures of a pattern: images, animations, drawings in characters, and plots.
//!
//! ```
//! use life_explorer::Universe;
//! use life_explorer::picture::{ImageFormat, ImageOptions, TextOptions};
//!
//! let glider: Universe = "bo$2bo$3o!".parse()?;
//! let png = glider.render(ImageFormat::Png, &ImageOptions::default())?;
//! assert!(png.starts_with(b"\x89PNG"));
//! assert!(glider.show(&TextOptions::default())?.contains("▀▀▀"));
//! # Ok::<(), life_explorer::Error>(())
//! ```
//!
//! A picture that is too large or too small to make is refused with [`Error::Limit`](crate::base::Error::Limit).

// A `Shot` is a grid of pixels at some `Zoom`. It turns the rasteriser's densities into a `Bitmap`
// of inks, which a `Palette` turns into colours, or `Glyphs` into characters.
mod bitmap;
mod film;
mod frame;
mod hint;
mod image;
mod palette;
mod part;
mod periods;
mod plot;
mod shot;
mod size;
mod text;
mod title;
mod zoom;

pub use frame::Frame;
pub use hint::Hint;
pub use image::{ImageFormat, ImageOptions};
pub use palette::Theme;
pub use part::Part;
pub use plot::{Chart, PlotOptions};

pub use text::{Character, Glyphs, Screen, TextOptions};
pub use zoom::Zoom;
