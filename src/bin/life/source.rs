//! Loading a PATTERN argument, with progress, notes and errors that name it.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::anyhow;
use life_explorer::{AtomicFile, Error, Format, Loaded, Settings, Source, Universe};

use crate::args::Input;
use crate::output::previous;
use crate::process::{messages, progress, stop};
use crate::text::shell_word;

/// The help of every PATTERN argument.
pub const HELP: &str = "A file, - for standard input, a built-in name, or inline RLE or an apgcode";

/// A pattern, and where it came from.
pub struct Pattern {
    pub universe: Universe,
    /// What reports call it: its own name, or else its origin. It may hold control characters.
    pub name: String,
    pub origin: Source,
    pub format: Format,
}

/// Reads a pattern, with progress, and prints the reader's notes. Errors name the origin.
pub fn load(argument: &OsStr, input: &Input, settings: &Settings) -> anyhow::Result<Pattern> {
    let origin = resolve(argument)?;
    let action = format!("reading {}", origin.label());
    let loaded = origin.read_with(&input.options(&origin, settings)?, |done, total| {
        progress::show_bytes(&action, done, total);
        stop::flow()
    });
    Pattern::new(origin, loaded)
}

/// Lets go of a universe just before the program ends, without the time it takes to free it.
pub fn leave(pattern: Pattern) {
    std::mem::forget(pattern);
}

/// The file behind a source, by the one path that all its names lead to.
pub fn file_of(origin: &Source) -> Option<PathBuf> {
    match origin {
        Source::File(path) => Some(AtomicFile::destination(path)),
        // On Linux this leads to the file of `< FILE`.
        Source::Stdin => Path::new("/dev/stdin").canonicalize().ok(),
        _ => None,
    }
}

/// What an argument means, with a note where that may come as a surprise.
fn resolve(argument: &OsStr) -> anyhow::Result<Source> {
    let text = argument.to_string_lossy();
    let origin = Source::resolve(argument).map_err(|error| match error {
        Error::Io(error) if error.kind() == io::ErrorKind::Unsupported => {
            anyhow!("{error}; try `curl -sL {} | life info -`", shell_word(&text))
        }
        error => error.into(),
    })?;
    match origin {
        Source::BuiltIn(entry) if text.to_lowercase().ends_with(".rle") => {
            let name = entry.name();
            messages::note(format_args!("no file {text} here; using the built-in {name}"));
        }
        Source::Stdin if io::stdin().is_terminal() => {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            messages::note(format_args!("paste the pattern, then press {end}"));
        }
        _ => {}
    }
    Ok(origin)
}

fn place_of(error: &Error, label: &str) -> String {
    match error {
        Error::Parse(error) => match (error.line(), error.column()) {
            (Some(line), Some(column)) => format!("{label}: line {line}, column {column}"),
            (Some(line), None) => format!("{label}: line {line}"),
            _ => label.to_owned(),
        },
        Error::Io(error) if error.raw_os_error().is_some() => format!("cannot read {label}"),
        _ => label.to_owned(),
    }
}

impl Pattern {
    fn new(origin: Source, loaded: Result<Loaded, Error>) -> anyhow::Result<Self> {
        let label = origin.label();
        let loaded = loaded.map_err(|error| {
            let place = place_of(&error, &label);
            anyhow::Error::new(error).context(place)
        })?;
        for note in &loaded.notes {
            messages::note(format_args!("{label}: {note}"));
        }
        if let Some(file) = file_of(&origin) {
            previous::record_input(file, loaded.format, loaded.is_whole());
        }
        let own_name = loaded.universe.metadata().name.clone();
        let name = own_name.filter(|name| !name.trim().is_empty()).unwrap_or(label);
        Ok(Self { universe: loaded.universe, name, origin, format: loaded.format })
    }

    /// What `{name}` stands for.
    pub fn stem(&self) -> OsString {
        let own_name = || self.universe.metadata().name.as_deref().unwrap_or("pattern").as_ref();
        self.origin.stem().unwrap_or_else(own_name).to_owned()
    }

    /// Whether it was read from the file that this path leads to.
    pub fn is_from(&self, path: &Path) -> bool {
        file_of(&self.origin) == Some(AtomicFile::destination(path))
    }
}
