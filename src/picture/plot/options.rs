//! The choices for a plot.

use crate::picture::palette::Theme;
use crate::picture::text::Glyphs;

/// Choices for [`Universe::plot`](crate::universe::Universe::plot). Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct PlotOptions {
    /// Whether to add a panel with the width and height of the bounding box.
    pub with_box: bool,
    /// Whether generations are on a logarithmic axis.
    pub log_x: bool,
    /// Whether cells are on a logarithmic axis.
    pub log_y: bool,
    /// The most samples, roughly: from 2 to 100,000. The default is 2,000. The peaks between them
    /// are drawn too, unless the chart says otherwise.
    pub samples: u32,
    /// Pixels across and down, or columns and lines. The default is 800 pixels or 80 columns wide.
    pub size: Option<[u32; 2]>,
    /// The colours of an image.
    pub theme: Theme,
    /// The characters of a text. The default is braille.
    pub glyphs: Glyphs,
    /// What to call the pattern. The default is the name in its metadata.
    pub name: Option<String>,
}

impl Default for PlotOptions {
    fn default() -> Self {
        Self {
            with_box: false,
            log_x: false,
            log_y: false,
            samples: 2000,
            size: None,
            theme: Theme::Light,
            glyphs: Glyphs::Braille,
            name: None,
        }
    }
}
