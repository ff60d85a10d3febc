//! The colours of images.

use super::bitmap::{DEAD, FAINTEST, GRID_LINE, Ink, LIVE, OUTSIDE};

pub type Rgb = [u8; 3];

/// Even a single cell in a vast pixel gets this share of the ink, so that it can be seen.
const LEAST_INK: f32 = 0.5;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Theme {
    Light,
    Dark,
}

impl Theme {
    pub fn colour(self, ink: Ink) -> Rgb {
        let (paper, full): (Rgb, Rgb) = match self {
            Self::Light => ([255, 255, 255], [20, 24, 33]),
            Self::Dark => ([13, 17, 23], [240, 246, 252]),
        };
        let share = match ink {
            DEAD => 0.0,
            GRID_LINE => 0.11,
            OUTSIDE => 0.22,
            _ => {
                let level = f32::from(ink - FAINTEST) / f32::from(LIVE - FAINTEST);
                LEAST_INK + (1.0 - LEAST_INK) * level
            }
        };
        std::array::from_fn(|at| {
            (f32::from(paper[at]) * (1.0 - share) + f32::from(full[at]) * share).round() as u8
        })
    }

    /// Red, green and blue of each ink in turn.
    pub fn palette(self) -> Vec<u8> {
        (DEAD..=LIVE).flat_map(|ink| self.colour(ink)).collect()
    }

    /// For the lines of a plot: blue and orange, which colour-blind eyes tell apart too.
    pub fn accents(self) -> [Rgb; 2] {
        match self {
            Self::Light => [[9, 105, 218], [207, 96, 0]],
            Self::Dark => [[88, 166, 255], [255, 166, 87]],
        }
    }
}
