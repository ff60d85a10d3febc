//! Image files: which format is meant, and what writing them has in common.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;

use super::size::Size;
use crate::args::one_of;
use crate::output::{file, template};
use crate::process::exit::Usage;
use crate::source::Pattern;
use crate::text::printable;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ImageFormat {
    Png,
    Svg,
    Gif,
}

impl ImageFormat {
    fn name(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Svg => "svg",
            Self::Gif => "gif",
        }
    }

    /// The parser of a `--format` that is one of these.
    pub fn parser(offered: &[Self]) -> impl TypedValueParser<Value = Self> + use<> {
        one_of(offered.iter().map(|&format| (format.name(), format)).collect::<Vec<_>>())
    }

    /// The format that `--format` or else the extension asks for.
    pub fn choose(path: &Path, given: Option<Self>, offered: &[Self]) -> Result<Self, Usage> {
        let extension = path.extension().unwrap_or_default();
        let named = offered.iter().find(|format| extension.eq_ignore_ascii_case(format.name()));
        let format = given.or(named.copied()).ok_or_else(|| {
            let names: Vec<_> = offered.iter().map(|format| format.name()).collect();
            Usage(format!(
                "the name {} gives no format: end it in one of {}, or add --format",
                path.display(),
                names.join(", ")
            ))
        })?;
        if format != Self::Svg && file::is_stdout(path) && io::stdout().is_terminal() {
            return Err(Usage("an image would garble the terminal; send it to a file".to_owned()));
        }
        Ok(format)
    }
}

/// The `-o` file with `{name}` and `{gen}` filled in, if it can be written.
pub fn destination(
    output: &Path,
    pattern: &Pattern,
    generation: &life_explorer::BigUint,
) -> anyhow::Result<PathBuf> {
    let named = template::with_name(output, &pattern.stem());
    let path = template::with_generation(&named, generation, generation);
    template::make_folders(output, &path)?;
    file::check(&path)?;
    Ok(path)
}

/// Writes a PNG of a byte for each pixel if there is a palette, or else of red, green and blue.
pub fn write_png(
    sink: &mut dyn Write,
    size: Size,
    palette: Option<Vec<u8>>,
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

/// Text with none of the characters that XML cannot hold. Its markup is still to be escaped.
pub fn caption(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
