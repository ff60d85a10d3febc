//! Saving a pattern where `-o` points: its options, its progress, and its notes.

use std::collections::HashSet;
use std::io::Write;
use std::path::Path;

use life_explorer::{Error, Format, Note, SaveOptions, Universe};

use super::{file, previous};
use crate::args::units;
use crate::process::exit::Usage;
use crate::process::messages;

/// The options that go with `-o` for a pattern.
#[derive(clap::Args)]
pub struct Saving {
    /// The format to save in, whatever the extension: rle, mc, cells, lif, json, csv, digits
    #[arg(long, value_name = "FORMAT", value_parser = writable_format, requires = "output")]
    pub format: Option<Format>,
    /// Refuse to save more than this, before gzip, in any format but macrocell
    #[arg(long, value_name = "SIZE", value_parser = units::size, default_value = "1GiB")]
    pub max_size: u64,
}

fn writable_format(name: &str) -> Result<Format, &'static str> {
    let format = Format::from_name(name).filter(|format| format.is_writable());
    format.ok_or("the formats that can be saved are rle, mc, cells, lif, json, csv and digits")
}

/// The pattern cannot be saved in the format asked for, though macrocell would hold it.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unfit(String);

/// Saves patterns in one format.
pub struct Saver {
    format: Format,
    max_size: u64,
    noted: HashSet<String>,
}

impl Saver {
    /// A saver in the format that `--format` or the extension asks for. A stream gets RLE.
    pub fn new(path: &Path, options: &Saving) -> Result<Self, Usage> {
        let format = options.format.or_else(|| Format::from_path(path));
        let format = format.or_else(|| file::is_stream(path).then_some(Format::Rle));
        let format = format.filter(|format| format.is_writable()).ok_or_else(|| {
            let extension = path.extension().unwrap_or_default();
            let is_picture =
                ["png", "svg", "gif"].iter().any(|it| extension.eq_ignore_ascii_case(it));
            let advice = if is_picture {
                "`life render` makes pictures"
            } else {
                "end it in .rle, .mc, .cells, .lif, .json or .csv, or add --format"
            };
            Usage(format!(
                "the name {} gives no format that can be saved: {advice}",
                path.display()
            ))
        })?;
        Ok(Self { format, max_size: options.max_size, noted: HashSet::new() })
    }

    pub fn format(&self) -> Format {
        self.format
    }

    /// Saves, and prints each note that differs from the earlier ones in more than its numbers.
    pub fn save(
        &mut self,
        universe: &Universe,
        path: &Path,
        stoppable: bool,
    ) -> anyhow::Result<()> {
        for note in self.save_silently(universe, path, stoppable)? {
            if self.noted.insert(note.to_string().replace(|c: char| c.is_numeric() || c == '-', ""))
            {
                messages::note(note);
            }
        }
        Ok(())
    }

    /// Saves, and leaves the notes to the caller.
    pub fn save_silently(
        &self,
        universe: &Universe,
        path: &Path,
        stoppable: bool,
    ) -> anyhow::Result<Vec<Note>> {
        let mut options = SaveOptions::for_path(path, Some(self.format))?;
        options.max_size = Some(self.max_size);
        write(universe, path, &options, stoppable)
    }
}

/// Saves all there is to a universe, as macrocell, in spite of any request to stop.
pub fn save_state(universe: &Universe, path: &Path) -> anyhow::Result<()> {
    write(universe, path, &SaveOptions::for_path(path, Some(Format::Macrocell))?, false).map(drop)
}

fn write(
    universe: &Universe,
    path: &Path,
    options: &SaveOptions,
    stoppable: bool,
) -> anyhow::Result<Vec<Note>> {
    let mut options = *options;
    options.is_stoppable = stoppable;
    let fill = |sink: &mut dyn Write| match universe.write_as(sink, &options) {
        Err(Error::Limit(reason)) if options.format != Format::Macrocell => {
            Err(Unfit(reason).into())
        }
        written => Ok(written?),
    };
    file::write_with(path, fill, |notes| {
        previous::keep_if_it_held_more(path, Some((options.format, notes)))
    })
}
