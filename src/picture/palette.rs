//! The colours of images.

use std::array::from_fn;

use super::bitmap::{DEAD, FAINTEST, GRID_LINE, Ink, LIVE, OUTSIDE};
use crate::rule::Rule;

/// Red, green and blue.
pub type Rgb = [u8; 3];

/// Even a single cell in a vast pixel gets this share of the ink, so that it can be seen.
const LEAST_INK: f32 = 0.5;
const GREYS: usize = (LIVE - FAINTEST + 1) as usize;
/// What is left for the states of a GIF's 256 colours, one of which is transparent.
const STATE_INKS: usize = 255 - (LIVE as usize + 1);
/// A colour that is nearer than this to a theme's background in every channel would not be seen.
const LEAST_CONTRAST: u8 = 64;

/// The background of an image, and the colours that go with it.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Theme {
    /// Dark on white.
    #[default]
    Light,
    /// Light on black.
    Dark,
}

impl Theme {
    /// The background, and the colour of live cells and of text.
    fn ends(self) -> [Rgb; 2] {
        match self {
            Self::Light => [[255, 255, 255], [20, 24, 33]],
            Self::Dark => [[13, 17, 23], [240, 246, 252]],
        }
    }

    /// For inks up to [`LIVE`].
    pub(super) fn colour(self, ink: Ink) -> Rgb {
        mix(self.ends(), strength(ink))
    }

    /// For the lines of a plot: blue and orange, which colour-blind eyes tell apart too.
    pub(super) fn accents(self) -> [Rgb; 2] {
        match self {
            Self::Light => [[9, 105, 218], [207, 96, 0]],
            Self::Dark => [[88, 166, 255], [255, 166, 87]],
        }
    }
}

/// The inks of a rule's states, and the colour of each ink.
pub struct Palette {
    pub colours: Vec<Rgb>,
    /// The faintest ink of each state from 1 on. Its other shades follow it.
    faintest: Vec<Ink>,
    shades: usize,
}

impl Palette {
    /// Without a theme, a rule with more than two states gives the background too.
    pub fn new(theme: Option<Theme>, rule: &Rule) -> Self {
        let live_states = rule.states() - 1;
        let [paper, full] = match theme {
            None if live_states > 1 => {
                let paper = rule.colour(0);
                let is_dark = paper.into_iter().map(u32::from).sum::<u32>() < 3 * 128;
                [paper, if is_dark { Theme::Dark } else { Theme::Light }.ends()[1]]
            }
            _ => theme.unwrap_or_default().ends(),
        };
        let colours = (DEAD..=LIVE).map(|ink| mix([paper, full], strength(ink))).collect();
        if live_states == 1 {
            return Self { colours, faintest: vec![FAINTEST], shades: GREYS };
        }
        let shades = (STATE_INKS / live_states).clamp(1, GREYS);
        let mut palette = Self { colours, faintest: Vec::new(), shades };
        for state in 1..=live_states {
            let colour = rule.colour(state as u8);
            let is_hidden = theme.is_some() && distance(colour, paper) < LEAST_CONTRAST;
            palette.add_state(if is_hidden { mix([colour, full], 0.5) } else { colour });
        }
        palette
    }

    /// Once the inks have run out, a state shares the nearest colour.
    fn add_state(&mut self, colour: Rgb) {
        if self.faintest.len() >= STATE_INKS {
            let inks = self.faintest.iter().copied();
            let nearest = inks.min_by_key(|&ink| distance(self.colour(ink), colour));
            return self.faintest.extend(nearest);
        }
        self.faintest.push(self.colours.len() as Ink);
        for paler in (0..self.shades).rev() {
            let share = 1.0 - (1.0 - LEAST_INK) * paler as f32 / (self.shades - 1).max(1) as f32;
            self.colours.push(mix([self.colour(DEAD), colour], share));
        }
    }

    /// The ink of a pixel, which gets all of its state's colour from a density of 1 on.
    pub fn ink(&self, state: u8, density: f32) -> Ink {
        let Some(live) = state.checked_sub(1) else { return DEAD };
        let full = (self.shades - 1) as Ink;
        let shade =
            if density >= 1.0 { full } else { (density.sqrt() * f32::from(full) + 0.5) as Ink };
        self.faintest[usize::from(live)] + shade
    }

    /// The state that an ink stands for, if it is one of a rule's own colours.
    pub fn state(&self, ink: Ink) -> Option<usize> {
        usize::from(ink).checked_sub(usize::from(LIVE) + 1).map(|place| place / self.shades + 1)
    }

    pub fn colour(&self, ink: Ink) -> Rgb {
        self.colours[usize::from(ink)]
    }
}

/// The grey that comes nearest to this share of the way from the background to the text's colour.
pub fn grey(share: f32) -> Ink {
    let miss = |ink: &Ink| (strength(*ink) - share).abs();
    (DEAD..=LIVE).min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(LIVE)
}

fn strength(grey: Ink) -> f32 {
    match grey {
        DEAD => 0.0,
        GRID_LINE => 0.11,
        OUTSIDE => 0.22,
        _ => LEAST_INK + (1.0 - LEAST_INK) * (f32::from(grey - FAINTEST) / (GREYS - 1) as f32),
    }
}

fn mix([from, to]: [Rgb; 2], share: f32) -> Rgb {
    from_fn(|at| (f32::from(from[at]) * (1.0 - share) + f32::from(to[at]) * share).round() as u8)
}

fn distance(a: Rgb, b: Rgb) -> u8 {
    (0..3).map(|at| a[at].abs_diff(b[at])).fold(0, u8::max)
}
