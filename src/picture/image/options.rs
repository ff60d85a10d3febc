//! The choices for an image.

use num_bigint::BigUint;

use crate::geometry::Orientation;
use crate::picture::palette::Theme;
use crate::picture::part::Part;
use crate::picture::zoom::Zoom;

/// A kind of image file.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ImageFormat {
    /// Pixels.
    Png,
    /// Shapes.
    Svg,
    /// An animation.
    Gif,
}

impl ImageFormat {
    /// Its name in lower case, which is also its extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Gif => "gif",
        }
    }
}

/// Choices for [`Universe::render`](crate::universe::Universe::render). Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct ImageOptions {
    /// What to draw.
    pub part: Part,
    /// Pixels across and down. The default suits the pattern.
    pub size: Option<[u32; 2]>,
    /// The default is the largest that fits.
    pub cell_size: Option<Zoom>,
    /// Cells to add on every side. The default is a few, or none around a window.
    pub margin: Option<BigUint>,
    /// Whether cells of 6 whole pixels or more are parted by lines, as they are by default.
    pub grid_lines: bool,
    /// Colour each cell of a still life or an oscillator by its period, with a key below. Not for a GIF.
    pub periods: bool,
    /// The default is light, or the rule's own background if it has more than two states.
    pub theme: Option<Theme>,
    /// How to turn the picture. The pattern runs as it lies.
    pub orientation: Orientation,
    /// A line below the picture, with `{name}`, `{gen}`, `{pop}` and `{rule}` filled in.
    pub caption: Option<String>,
    /// What to call the pattern. The default is the name in its metadata.
    pub name: Option<String>,
    /// The frames of a GIF, up to 100,000. The default is one period, or else 100.
    pub frames: Option<u32>,
    /// Generations from one frame to the next. The default is 1.
    pub every: BigUint,
    /// Frames a second, up to 50. The default is 10.
    pub fps: u16,
}

impl Default for ImageOptions {
    fn default() -> Self {
        Self {
            part: Part::All,
            size: None,
            cell_size: None,
            margin: None,
            grid_lines: true,
            periods: false,
            theme: None,
            orientation: Orientation::Identity,
            caption: None,
            name: None,
            frames: None,
            every: 1u8.into(),
            fps: 10,
        }
    }
}
