//! Options for the part to draw and the way to draw it, and the parsers of their values.

use std::io::{self, IsTerminal};

use clap::builder::TypedValueParser;
use life_explorer::picture::{Glyphs, Part, Theme, Zoom};
use life_explorer::{BigUint, Rect};

use crate::args::{number, one_of};

const SHORTEST_SIDE: u16 = 8;

/// The options that choose the part, to `#[command(flatten)]`.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Aim {
    /// Fit all the cells [default], or the core where most are, without escaped spaceships
    #[arg(long, value_name = "PART", value_parser = one_of([("all", &Part::All), ("core", &Part::Core)]))]
    fit: Option<&'static Part>,
    /// Show this window
    #[arg(long, value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = number::rectangle, allow_hyphen_values = true)]
    crop: Option<Rect>,
}

impl Aim {
    pub fn is_given(&self) -> bool {
        self.fit.is_some() || self.crop.is_some()
    }

    pub fn part(&self) -> Part {
        self.crop.clone().map(Part::Window).or(self.fit.cloned()).unwrap_or_default()
    }
}

/// The options that choose the characters, to `#[command(flatten)]`.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct GlyphChoice {
    /// Draw in half blocks, 2 dots to a character [default: when cells fit one to a dot]
    #[arg(long)]
    blocks: bool,
    /// Draw in braille, 8 dots to a character [default: otherwise]
    #[arg(long)]
    braille: bool,
    /// Draw in plain ASCII, 1 dot to a character
    #[arg(long)]
    ascii: bool,
}

impl GlyphChoice {
    pub fn chosen(&self) -> Option<Glyphs> {
        let (blocks, braille) = (self.blocks, self.braille);
        let choices =
            [(blocks, Glyphs::Blocks), (braille, Glyphs::Braille), (self.ascii, Glyphs::Ascii)];
        choices.into_iter().find_map(|(is_chosen, glyphs)| is_chosen.then_some(glyphs))
    }
}

pub fn theme() -> impl TypedValueParser<Value = Theme> {
    one_of([("light", Theme::Light), ("dark", Theme::Dark)])
}

/// `WIDTHxHEIGHT`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side: &u16| side >= SHORTEST_SIDE);
    let size = text.split_once(['x', 'X']).and_then(|(x, y)| Some([side(x)?, side(y)?]));
    size.map(|size| size.map(u32::from))
        .ok_or_else(|| format!("write WIDTHxHEIGHT, each from {SHORTEST_SIDE} to {}", u16::MAX))
}

/// The columns and lines that a drawing may take on standard output, leaving one for the prompt.
pub fn terminal_size() -> [u32; 2] {
    let size = io::stdout().is_terminal().then(crossterm::terminal::size).and_then(Result::ok);
    let (columns, lines) = size.filter(|&(columns, _)| columns > 0).unwrap_or((80, 24));
    [columns, lines.saturating_sub(1)].map(|side| side.max(SHORTEST_SIDE).into())
}

/// Pixels to a cell: `8`, `2.5`, `1/16`, `1/2^40`, or `1:16` as a scale is displayed.
pub fn cell_size(text: &str) -> Result<Zoom, &'static str> {
    let fraction = || {
        let (pixels, cells) = text.split_once(['/', ':']).unwrap_or((text, "1"));
        Zoom::new(number::count(pixels).ok()?, number::count(cells).ok()?)
    };
    let decimal = || {
        let (whole, decimals) = text.split_once('.')?;
        let pixels: BigUint = format!("{whole}{decimals}").parse().ok()?;
        Zoom::new(pixels, BigUint::from(10u8).pow(decimals.len().try_into().ok()?))
    };
    fraction().or_else(decimal).ok_or("write up to 1000 pixels, like 8, 2.5, 1/10 or 1/2^40")
}
