//! Loading a PATTERN argument, with progress, notes and errors that name it.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use life_explorer::report::Fields;
use life_explorer::{AtomicFile, Error, Format, Loaded, Rect, Rule, Settings, Source, Universe};

use crate::args::Input;
use crate::output::previous;
use crate::process::exit::Usage;
use crate::process::messages;
use crate::text::shell_word;

/// The help of every PATTERN argument.
pub const HELP: &str = "A file, - for standard input, a built-in name, or inline RLE or an apgcode";

/// A pattern, and where it came from.
pub struct Pattern {
    pub universe: Universe,
    /// What reports call it: its own name, or else its origin. It may hold control characters.
    pub name: String,
    pub origin: Source,
    /// Under `--all`, its place in its source, from 1.
    pub index: Option<usize>,
    pub format: Format,
}

/// Reads a pattern, with progress, and prints the reader's notes. Errors name the origin.
pub fn load(argument: &OsStr, input: &Input, settings: &Settings) -> anyhow::Result<Pattern> {
    let origin = resolve(argument)?;
    let loaded = origin.read(&input.options(settings));
    Pattern::new(origin, None, input, loaded)
}

/// Like [`load`], for a pattern that goes into another: under `--rule` a board loses its edges.
pub fn load_part(argument: &OsStr, input: &Input, settings: &Settings) -> anyhow::Result<Pattern> {
    let (origin, mut options) = (resolve(argument)?, input.options(settings));
    options.is_part = options.rule.is_some();
    let loaded = origin.read(&options);
    Pattern::new(origin, None, input, loaded)
}

/// Like [`load`], but in this rule or else the pattern's own, whatever `--rule` says.
pub fn load_in_rule(
    argument: &OsStr,
    input: &Input,
    settings: &Settings,
    rule: Option<&Rule>,
) -> anyhow::Result<Pattern> {
    let (origin, mut options) = (resolve(argument)?, input.options(settings));
    (options.rule, options.is_part) = (rule.cloned().map(Into::into), rule.is_some());
    options.marks = rule.is_some_and(Rule::has_marks);
    let loaded = origin.read(&options);
    Pattern::new(origin, None, input, loaded)
}

/// Refuses arguments of which more than one is standard input.
pub fn check_one_stdin<'a>(arguments: impl IntoIterator<Item = &'a OsString>) -> Result<(), Usage> {
    match arguments.into_iter().filter(|&argument| argument == "-").count() {
        0 | 1 => Ok(()),
        _ => Err(Usage("only one of the patterns can come from standard input".to_owned())),
    }
}

/// Like [`load`], for each pattern of a source that may hold many.
pub fn load_all<'a>(
    argument: &OsStr,
    input: &'a Input,
    settings: &Settings,
) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Pattern>> + Send + use<'a>> {
    let origin = resolve(argument)?;
    let patterns = origin.read_all(&input.options(settings));
    let patterns = patterns.map_err(|error| explain(error, &origin.label()))?;
    Ok((1..)
        .zip(patterns)
        .map(move |(index, it)| Pattern::new(origin.clone(), Some(index), input, it)))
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

/// A reader's error, with the place that it concerns.
pub fn explain(error: Error, label: &str) -> anyhow::Error {
    let place = match &error {
        Error::Parse(error) => match (error.line(), error.column()) {
            (Some(line), Some(column)) => format!("{label}: line {line}, column {column}"),
            (Some(line), None) => format!("{label}: line {line}"),
            _ => label.to_owned(),
        },
        Error::Io(error) if error.raw_os_error().is_some() => format!("cannot read {label}"),
        _ => label.to_owned(),
    };
    anyhow::Error::new(error).context(place)
}

fn label(origin: &Source, index: Option<usize>) -> String {
    index.map_or_else(|| origin.label(), |index| format!("{} #{index}", origin.label()))
}

impl Pattern {
    fn new(
        origin: Source,
        index: Option<usize>,
        input: &Input,
        loaded: Result<Loaded, Error>,
    ) -> anyhow::Result<Self> {
        let label = label(&origin, index);
        let mut loaded = loaded.map_err(|error| match error {
            Error::Rule(error) if input.rule.is_some() => Usage(format!("--rule: {error}")).into(),
            error => explain(error, &label),
        })?;
        for note in &loaded.notes {
            messages::note(format_args!("{label}: {note}"));
        }
        let has_lost_marks = input.no_marks && loaded.universe.drop_marks();
        if let Some(file) = file_of(&origin) {
            let is_whole = loaded.is_whole() && index.is_none() && !has_lost_marks;
            previous::record_input(file, loaded.format, is_whole);
        }
        let own_name = loaded.universe.metadata().name.clone().filter(|it| !it.trim().is_empty());
        let name = own_name.or(loaded.entry).unwrap_or(label);
        Ok(Self { universe: loaded.universe, name, origin, index, format: loaded.format })
    }

    /// Brings in the marks of a History or Super pattern, for a command that saves or draws it.
    /// False if it has none, or has them already.
    pub fn restore_marks(&mut self) -> anyhow::Result<bool> {
        self.universe.restore_marks().with_context(|| self.label())
    }

    /// Drops the cells outside a window.
    pub fn crop(&mut self, window: &Rect) -> Result<(), Error> {
        self.record_crop(window);
        self.universe.crop(window)
    }

    /// Sees to it that its file is kept, should only this window of it be saved there.
    pub fn record_crop(&self, window: &Rect) {
        let is_cut = self.universe.bounding_box().is_some_and(|it| !window.contains(&it));
        if let Some(file) = file_of(&self.origin).filter(|_| is_cut) {
            previous::record_loss(&file);
        }
    }

    /// How messages refer to it.
    pub fn label(&self) -> String {
        label(&self.origin, self.index)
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

    /// Those with which a report says what it is about.
    pub fn fields(&self) -> Fields {
        let names =
            Fields::default().with("pattern", &self.name).with("source", self.origin.label());
        names.with_any("index", self.index).with("rule", self.universe.rule().to_string())
    }
}
