//! A line of text at the foot of an image.

use ab_glyph::{Font, FontRef, ScaleFont, point};
use num_bigint::BigUint;

use crate::base::text::abridged;
use crate::picture::bitmap::{Bitmap, DEAD};
use crate::picture::palette;
use crate::picture::size::Size;
use crate::picture::title::plain;
use crate::universe::Universe;

const SMALLEST_TYPE: u32 = 16;
/// A longer line could not be read even in the widest picture.
const MOST_CHARACTERS: usize = 400;

pub struct Caption {
    template: String,
    name: String,
    font: FontRef<'static>,
    /// The height of the letters in pixels, which is twice the space to their left.
    type_size: u32,
}

impl Caption {
    /// In type to suit an image of this size.
    pub fn new(template: &str, name: &str, [width, height]: Size) -> Self {
        let font = FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT);
        Self {
            template: plain(template),
            name: name.to_owned(),
            font: font.expect("the built-in font is whole"),
            type_size: (width / 50).min(height / 8).max(SMALLEST_TYPE),
        }
    }

    pub fn text(&self, universe: &Universe, generation: &BigUint) -> String {
        let text = self.template.replace("{gen}", &abridged(generation));
        let text = text.replace("{pop}", &abridged(universe.population()));
        let text = text.replace("{rule}", &plain(&universe.rule().to_string()));
        text.replace("{name}", &self.name).chars().take(MOST_CHARACTERS).collect()
    }

    pub fn height(&self) -> u32 {
        self.type_size * 3 / 2
    }

    /// The pixels that a text takes, with the space on both sides.
    pub fn width(&self, text: &str) -> u32 {
        let font = self.font.as_scaled(self.type_size as f32);
        let letters: f32 = text.chars().map(|it| font.h_advance(font.glyph_id(it))).sum();
        letters.ceil() as u32 + self.type_size
    }

    /// The start of a text's baseline in an image, and the size of type in which it fits.
    pub fn place(&self, text: &str, [width, height]: Size) -> ([f32; 2], f32) {
        let size = self.type_size as f32 * (width as f32 / self.width(text) as f32).min(1.0);
        ([size / 2.0, (height - self.type_size / 2) as f32], size)
    }

    pub fn draw(&self, page: &mut Bitmap, text: &str) {
        let ([mut x, y], size) = self.place(text, page.size);
        let font = self.font.as_scaled(size);
        for id in text.chars().map(|character| font.glyph_id(character)) {
            if let Some(outline) = font.outline_glyph(id.with_scale_and_position(size, point(x, y)))
            {
                let corner = outline.px_bounds().min;
                outline.draw(|dx, dy, coverage| {
                    // The root gives the font's thin strokes some weight.
                    let ink = palette::grey(coverage.sqrt());
                    if ink != DEAD {
                        page.set(corner.x as u32 + dx, corner.y as u32 + dy, ink);
                    }
                });
            }
            x += font.h_advance(id);
        }
    }
}
