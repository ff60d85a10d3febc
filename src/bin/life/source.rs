//! What a PATTERN argument means: `-`, a file, a built-in name or the pattern itself, in that order.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use life_explorer::catalog::{self, Entry};
use life_explorer::{Error, Format, ReadOptions, Settings, Universe};

use crate::args::Input;
use crate::output::{file, template};
use crate::process::progress::Metered;
use crate::process::{messages, stop};
use crate::text::shell_word;

/// The help of every PATTERN argument.
pub const HELP: &str = "A file, - for standard input, a built-in name, or inline RLE or an apgcode";

/// A pattern, and where it came from.
pub struct Pattern {
    pub universe: Universe,
    /// What reports call it: its own name, or else its origin. It may hold control characters.
    pub name: String,
    pub origin: Origin,
    pub format: Format,
}

pub enum Origin {
    Stdin,
    File(PathBuf),
    BuiltIn(&'static Entry),
    Inline(String),
}

/// Reads a pattern, with progress, and prints the reader's notes. Errors name the origin.
pub fn load(argument: &OsStr, input: &Input, settings: &Settings) -> anyhow::Result<Pattern> {
    let origin = Origin::of(argument)?;
    let label = origin.label();
    let mut options = ReadOptions::default();
    (options.rule, options.settings) = (input.rule.clone(), settings.clone());
    let (reader, size) = origin.open().with_context(|| format!("cannot read {label}"))?;
    let loaded = Universe::read(Metered::new(reader, format!("reading {label}"), size), &options)
        .or_else(|error| {
        // A reader may take a read that was stopped for a damaged file.
        stop::check()?;
        let place = place_of(&error, &label);
        Err(anyhow::Error::new(error).context(place))
    })?;
    for note in &loaded.notes {
        messages::note(format_args!("{label}: {note}"));
    }
    let own_name = loaded.universe.metadata().name.clone().filter(|name| !name.trim().is_empty());
    let name = own_name.unwrap_or(label);
    Ok(Pattern { universe: loaded.universe, name, origin, format: loaded.format })
}

/// Whether a word is a file, a built-in name or an inline pattern.
pub fn is_pattern(word: &str) -> bool {
    Path::new(word).is_file() || catalog::find(word).is_some() || is_inline(word)
}

/// Lets go of a universe just before the program ends, without the time it takes to free it.
pub fn leave(pattern: Pattern) {
    std::mem::forget(pattern);
}

fn place_of(error: &Error, label: &str) -> String {
    let Error::Parse(error) = error else {
        return label.to_owned();
    };
    match (error.line(), error.column()) {
        (Some(line), Some(column)) => format!("{label}: line {line}, column {column}"),
        (Some(line), None) => format!("{label}: line {line}"),
        _ => label.to_owned(),
    }
}

impl Origin {
    fn of(argument: &OsStr) -> anyhow::Result<Self> {
        let (path, text) = (Path::new(argument), argument.to_string_lossy());
        if argument == "-" {
            return Ok(Self::Stdin);
        }
        let found = fs::metadata(path);
        if found.as_ref().is_ok_and(|found| !found.is_dir()) {
            return Ok(Self::File(path.into()));
        }
        let is_bare = !text.contains(std::path::is_separator);
        if is_bare && let Some(entry) = catalog::find(&text) {
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rle")) {
                let name = entry.name();
                messages::note(format_args!("no file {text} here; using the built-in {name}"));
            }
            return Ok(Self::BuiltIn(entry));
        }
        if is_inline(&text) {
            return Ok(Self::Inline(text.into_owned()));
        }
        if text.starts_with("http://") || text.starts_with("https://") {
            bail!("life does not download; try `curl -sL {} | life info -`", shell_word(&text));
        }
        match found {
            Ok(_) => bail!("{text} is a folder; name the files in it"),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                let what = if is_bare { "file or built-in pattern" } else { "file" };
                let hint = suggestion(path, is_bare);
                bail!("there is no {what} named '{text}'{hint}")
            }
            Err(error) => Err(error).context(format!("cannot read {text}")),
        }
    }

    /// Whether it is the file that this path leads to.
    pub fn is_file(&self, path: &Path) -> bool {
        matches!(self, Self::File(own) if file::same(own, path))
    }

    /// How messages refer to it.
    pub fn label(&self) -> String {
        const LONGEST_INLINE: usize = 40;
        match self {
            Self::Stdin => "standard input".to_owned(),
            Self::File(path) => path.display().to_string(),
            Self::BuiltIn(entry) => entry.key().to_owned(),
            Self::Inline(text) if text.len() <= LONGEST_INLINE && !text.contains('\n') => {
                text.clone()
            }
            Self::Inline(_) => "inline pattern".to_owned(),
        }
    }

    fn open(&self) -> io::Result<(Box<dyn Read + '_>, Option<u64>)> {
        Ok(match self {
            Self::Stdin => {
                if io::stdin().is_terminal() {
                    let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                    messages::note(format_args!("paste the pattern, then press {end}"));
                }
                (Box::new(io::stdin()), None)
            }
            Self::File(path) => {
                let file = File::open(path)?;
                let size = Some(file.metadata()?.len()).filter(|&size| size > 0);
                (Box::new(file), size)
            }
            Self::BuiltIn(entry) => (Box::new(entry.rle().as_bytes()), None),
            Self::Inline(text) => (Box::new(text.as_bytes()), None),
        })
    }
}

impl Pattern {
    /// What `{name}` stands for: the file's name without its extensions, or the built-in's key.
    pub fn stem(&self) -> OsString {
        match &self.origin {
            Origin::File(path) => template::bare_name(path).to_owned(),
            Origin::BuiltIn(entry) => entry.key().into(),
            Origin::Inline(text) if is_apgcode(text) => text.into(),
            _ => self.universe.metadata().name.as_deref().unwrap_or("pattern").into(),
        }
    }
}

/// Whether text that names no file is meant as a pattern, so that a mistake in it is reported as
/// one, and not as a missing file.
fn is_inline(text: &str) -> bool {
    let text = text.trim();
    let only_runs = text.contains('o') && text.chars().all(|c| "bo$0123456789".contains(c));
    let has_header = text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim().starts_with('='));
    let has_rows = text.contains('$') && Path::new(text).extension().is_none();
    let is_text = text.ends_with('!') || text.contains('\n') || text.starts_with("[[");
    only_runs || has_header || has_rows || is_text || is_apgcode(text)
}

/// Also those that hold no cells, which the reader then explains.
fn is_apgcode(text: &str) -> bool {
    text.split_once('_').is_some_and(|(prefix, rest)| {
        let number = ["xs", "xp", "xq", "yl"].iter().find_map(|kind| prefix.strip_prefix(kind));
        (number.is_some_and(|number| number.parse::<u64>().is_ok())
            || ["ov", "zz"].contains(&prefix))
            && rest.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}

/// The nearest names among the files beside a missing one and, for a bare name, the built-ins.
fn suggestion(path: &Path, is_bare: bool) -> String {
    const FILES_SEARCHED: usize = 10_000;
    let folder = if is_bare { Path::new(".") } else { path.parent().unwrap_or(path) };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(FILES_SEARCHED);
    let files = entries
        .map(|entry| path.with_file_name(entry.file_name()))
        .filter(|file| Format::from_path(file).is_some());
    let built_ins = catalog::all().iter().filter(|_| is_bare).map(|entry| entry.key().into());
    let otherwise = if is_bare { "; `life patterns` lists the built-in ones" } else { "" };
    did_you_mean(path, files.chain(built_ins)).unwrap_or_else(|| otherwise.to_owned())
}

/// The end of a message, naming up to three candidates that are like the wanted name.
pub fn did_you_mean(wanted: &Path, candidates: impl Iterator<Item = PathBuf>) -> Option<String> {
    const ALIKE: f64 = 0.82;
    let letters = |path: &Path| {
        let name = template::bare_name(path).to_string_lossy().to_lowercase();
        name.replace(|c: char| !c.is_alphanumeric(), "")
    };
    let wanted = letters(wanted);
    let likeness = |name: String| {
        let floor = if wanted.len() >= 3 && name.contains(&wanted) { ALIKE } else { 0.0 };
        strsim::jaro_winkler(&wanted, &name).max(floor)
    };
    let mut scored: Vec<_> = candidates.map(|path| (likeness(letters(&path)), path)).collect();
    scored.retain(|&(score, _)| score >= ALIKE);
    scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    let names: Vec<_> = scored.iter().take(3).map(|(_, path)| path.to_string_lossy()).collect();
    (!names.is_empty()).then(|| format!("; did you mean {}?", names.join(" or ")))
}
