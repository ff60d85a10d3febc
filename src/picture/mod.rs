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
//! A picture that is too large or too small to make is refused with [`Error::Limit`].

// A `Shot` is a grid of pixels at some `Zoom`. It turns the rasteriser's densities into a `Bitmap`
// of inks, which a `Palette` turns into colours, or `Glyphs` into characters.
mod bitmap;
mod film;
mod image;
mod palette;
mod part;
mod plot;
mod shot;
mod size;
mod text;
mod zoom;

use std::fmt;
use std::ops::ControlFlow;

pub use image::{ImageFormat, ImageOptions};
pub use palette::Theme;
pub use part::Part;
pub use plot::{Chart, PlotOptions};
pub use text::{Character, Glyphs, Screen, TextOptions};
pub use zoom::Zoom;

use crate::text::{grouped, printable};
use crate::{BigInt, BigUint, Error, Universe};

/// `x` and `y`, of a cell or of a pixel.
type Point = [BigInt; 2];
/// Width and height.
type Size = [u32; 2];
/// Red, green and blue.
type Rgb = [u8; 3];

/// How a picture of several generations is coming on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Status {
    /// The work under way, such as `drawing frame 3 of 8`.
    pub action: String,
    /// The share of that work that is done, if it is known.
    pub share: Option<f64>,
}

/// Something that would make a picture better.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Hint {
    /// Most of the cells are only a speck in it, which [`Part::Core`] would show.
    SmallCore,
    /// The animation does not loop, as no period was found.
    #[non_exhaustive]
    NoPeriod {
        /// The longest period that was looked for.
        generations: BigUint,
        /// The frames that it got instead.
        frames: u32,
    },
}

impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SmallCore => formatter
                .write_str("most of the cells are in one small part; --fit core shows that"),
            Self::NoPeriod { generations, frames } => write!(
                formatter,
                "the picture does not repeat within {} generations, so it gets {frames} frames; \
                 --frames and --every choose others",
                grouped(generations)
            ),
        }
    }
}

type Observer<'a> = &'a mut dyn FnMut(&Status) -> ControlFlow<()>;

/// Advances, and tells the observer at least once, however short the step.
fn advance(
    universe: &mut Universe,
    generations: BigUint,
    status: &Status,
    observer: Observer,
) -> Result<(), Error> {
    universe.advance_with(generations, |_| observer(status))?;
    if observer(status).is_break() { Err(Error::Cancelled) } else { Ok(()) }
}

/// A copy to run, within what the pattern and so many bytes of pixels leave of its memory budget.
fn working_copy(universe: &Universe, pixel_bytes: usize) -> Result<Universe, Error> {
    let (mut copy, mut settings) = (universe.try_clone()?, universe.settings().clone());
    settings.memory = settings.memory.saturating_sub(universe.memory_used() + pixel_bytes);
    copy.set_settings(&settings)?;
    Ok(copy)
}

/// What to call a pattern, with none of the characters that a terminal obeys or XML cannot hold.
fn title(given: Option<&str>, universe: &Universe) -> String {
    plain(given.or(universe.metadata().name.as_deref()).unwrap_or("pattern"))
}

fn plain(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
