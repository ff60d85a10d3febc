//! PNG.

use std::io::{self, Write};

use crate::picture::size::Size;

/// Writes a byte for each pixel if there is a palette, or else its red, green and blue.
pub fn write(
    sink: &mut dyn Write,
    size: Size,
    palette: Option<&[u8]>,
    pixels: &[u8],
) -> io::Result<()> {
    let mut encoder = png::Encoder::new(sink, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    if let Some(palette) = palette {
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette);
        // Filters predict shades, which places in a palette are not.
        encoder.set_filter(png::Filter::NoFilter);
    }
    let written = encoder.write_header().and_then(|mut writer| {
        writer.write_image_data(pixels)?;
        writer.finish()
    });
    written.map_err(|error| match error {
        png::EncodingError::IoError(error) => error,
        other => io::Error::other(other),
    })
}
