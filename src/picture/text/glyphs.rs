//! Pixels as characters.

use crate::picture::bitmap::{Bitmap, DEAD, FAINTEST, Ink, LIVE, OUTSIDE};
use crate::picture::palette::Palette;

/// The characters to draw in.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Glyphs {
    /// Half blocks: 1 x 2 dots to a character.
    Blocks,
    /// 2 x 4 dots to a character.
    Braille,
    /// A dot to a character: `O` or the letter of a state, `.`, or `#` outside the grid.
    Ascii,
}

/// One character of a drawing.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Character {
    /// What to print.
    pub glyph: char,
    /// Red, green and blue of the glyph and of its background, in a rule with more than two states.
    pub colours: Option<[[u8; 3]; 2]>,
}

impl Glyphs {
    /// The dots across and down in this many columns and lines.
    pub fn dots(self, [columns, lines]: [u32; 2]) -> [u32; 2] {
        match self {
            Self::Blocks => [columns, lines.saturating_mul(2)],
            Self::Braille => [columns.saturating_mul(2), lines.saturating_mul(4)],
            Self::Ascii => [columns, lines],
        }
    }

    /// Line by line. They have colours if a palette is given.
    pub(in crate::picture) fn characters(
        self,
        bitmap: &Bitmap,
        palette: Option<&Palette>,
    ) -> Vec<Vec<Character>> {
        let [across, down] = self.dots([1, 1]);
        let character = |left: u32, top: u32| {
            let mut inks = [None; 8];
            for (at, ink) in (0..across * down).zip(&mut inks) {
                *ink = bitmap.get(left + at / down, top + at % down);
            }
            self.character(inks, palette)
        };
        let starts = |pixels: u32, step: u32| (0..pixels).step_by(step as usize);
        let line = |top| starts(bitmap.size[0], across).map(|left| character(left, top)).collect();
        starts(bitmap.size[1], down).map(line).collect()
    }

    /// The inks run down each column in turn, and are missing beyond the picture's edge.
    fn character(self, inks: [Option<Ink>; 8], palette: Option<&Palette>) -> Character {
        let is_live = |ink: &Option<Ink>| *ink >= Some(FAINTEST);
        let dots = inks.iter().rev().fold(0, |dots, ink| dots << 1 | u8::from(is_live(ink)));
        let is_outside = inks.iter().flatten().all(|&ink| ink == OUTSIDE);
        let glyph = self.glyph(dots, is_outside);
        let Some(palette) = palette else { return Character { glyph, colours: None } };
        let count = |ink: &Option<Ink>| inks.iter().filter(|other| *other == ink).count();
        let commonest = inks.into_iter().filter(is_live).max_by_key(count).flatten();
        let (glyph, pair) = match (self, commonest, inks) {
            (_, None, _) => (glyph, [if is_outside { LIVE } else { FAINTEST }, DEAD]),
            (Self::Ascii, Some(ink), _) => (letter(palette.state(ink)), [ink, DEAD]),
            (Self::Blocks, _, [Some(top), Some(bottom), ..]) if dots == 3 && top != bottom => {
                ('▀', [top, bottom])
            }
            (_, Some(ink), _) => (glyph, [ink, DEAD]),
        };
        Character { glyph, colours: Some(pair.map(|ink| palette.colour(ink))) }
    }

    fn glyph(self, dots: u8, is_outside: bool) -> char {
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

/// `A` to `X` as in RLE, then `a` to `x`, and `*` for all the states after those.
fn letter(state: Option<usize>) -> char {
    let mut letters = ('A'..='X').chain('a'..='x');
    state.and_then(|state| letters.nth(state - 1)).unwrap_or('*')
}
