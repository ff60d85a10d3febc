//! Where an image goes, and in which format.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use life_explorer::BigUint;
use life_explorer::picture::ImageFormat;

use crate::args::one_of;
use crate::output::{file, template};
use crate::process::exit::Usage;
use crate::source::Pattern;

/// The parser of a `--format` that is one of these.
pub fn format_parser(
    offered: &[ImageFormat],
) -> impl TypedValueParser<Value = ImageFormat> + use<> {
    one_of(offered.iter().map(|&format| (format.name(), format)).collect::<Vec<_>>())
}

/// The format that `--format` or else the extension asks for.
pub fn format(
    path: &Path,
    given: Option<ImageFormat>,
    offered: &[ImageFormat],
) -> Result<ImageFormat, Usage> {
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
    if format != ImageFormat::Svg && file::is_stdout(path) && io::stdout().is_terminal() {
        return Err(Usage("an image would garble the terminal; send it to a file".to_owned()));
    }
    Ok(format)
}

/// The `-o` file with `{name}` and `{gen}` filled in, if it can be written.
pub fn destination(
    output: &Path,
    pattern: &Pattern,
    generation: &BigUint,
) -> anyhow::Result<PathBuf> {
    template::check_for_one_result(output)?;
    let named = template::with_name(output, &pattern.stem());
    let path = template::with_generation(&named, generation, generation);
    file::prepare(output, &path)?;
    Ok(path)
}
