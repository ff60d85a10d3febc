//! Pixels as characters.

use super::bitmap::{Bitmap, FAINTEST, OUTSIDE};
use super::size::Size;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Glyphs {
    Blocks,
    Braille,
    Ascii,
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

impl Glyphs {
    /// The pixels across and down in this many columns and lines.
    pub fn pixels(self, [columns, lines]: Size) -> Size {
        match self {
            Self::Blocks => [columns, 2 * lines],
            Self::Braille => [2 * columns, 4 * lines],
            Self::Ascii => [columns, lines],
        }
    }

    /// A dot is drawn wherever any cell lives, so that a lone glider shows at every scale.
    pub fn lines(self, bitmap: &Bitmap) -> Vec<String> {
        let [across, down] = self.pixels([1, 1]);
        let character = |left: u32, top: u32| {
            let (mut dots, mut is_outside) = (0, true);
            for at in 0..across * down {
                if let Some(ink) = bitmap.get(left + at / down, top + at % down) {
                    dots |= u8::from(ink >= FAINTEST) << at;
                    is_outside &= ink == OUTSIDE;
                }
            }
            self.character(dots, is_outside)
        };
        let starts = |pixels: u32, step: u32| (0..pixels).step_by(step as usize);
        let line = |top| starts(bitmap.size[0], across).map(|left| character(left, top)).collect();
        starts(bitmap.size[1], down).map(line).collect()
    }

    /// The bits of `dots` run down each column in turn.
    fn character(self, dots: u8, is_outside: bool) -> char {
        match (self, dots) {
            (Self::Ascii, _) if is_outside => '#',
            _ if is_outside => '░',
            (Self::Ascii, 0) => '.',
            (Self::Ascii, _) => 'O',
            (_, 0) => ' ',
            (Self::Blocks, _) => ['▀', '▄', '█'][usize::from(dots) - 1],
            (Self::Braille, _) => {
                // Unicode numbers the bottom row last.
                let code = dots & 0x87 | (dots & 0x70) >> 1 | (dots & 0x08) << 3;
                char::from_u32(0x2800 + u32::from(code)).unwrap_or(' ')
            }
        }
    }
}
