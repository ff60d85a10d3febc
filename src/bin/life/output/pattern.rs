//! Saving a pattern: choosing its format, refusing a size beyond reason, and gzip.

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, bail};
use flate2::Compression;
use flate2::write::GzEncoder;
use life_explorer::{Format, Note, Universe};
use num_traits::ToPrimitive;

use super::{file, previous, template};
use crate::args::units;
use crate::process::exit::Usage;
use crate::process::messages;
use crate::process::progress::Metered;
use crate::text::{abridged, byte_size};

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
        let size = self.size_of(universe).with_context(|| file::cannot_write(path))?;
        write(universe, path, self.format, size, stoppable)
    }

    fn size_of(&self, universe: &Universe) -> anyhow::Result<Option<u64>> {
        if self.format == Format::Macrocell {
            return Ok(None);
        }
        let size = match universe.estimate_size(self.format) {
            Err(life_explorer::Error::Limit(reason)) => bail!(Unfit(reason)),
            size => size?,
        };
        match size.to_u64() {
            Some(size) if size <= self.max_size => Ok(Some(size)),
            bytes => bail!(Unfit(format!(
                "it would take about {}, more than the --max-size of {}; macrocell (.mc) holds a \
                 pattern of any size",
                bytes.map_or_else(|| format!("{} bytes", abridged(&size)), byte_size),
                byte_size(self.max_size)
            ))),
        }
    }
}

/// Saves all there is to a universe, as macrocell, in spite of any request to stop.
pub fn save_state(universe: &Universe, path: &Path) -> anyhow::Result<()> {
    write(universe, path, Format::Macrocell, None, false).map(drop)
}

fn write(
    universe: &Universe,
    path: &Path,
    format: Format,
    size: Option<u64>,
    stoppable: bool,
) -> anyhow::Result<Vec<Note>> {
    const CHUNK: usize = 32 << 10;
    let emit = |sink: &mut dyn Write| {
        let action = format!("writing {}", file::label(path));
        let metered = Metered::new(sink, action, size).stoppable(stoppable);
        let mut writer = BufWriter::with_capacity(CHUNK, metered);
        let notes = universe.write(&mut writer, format)?;
        writer.flush()?;
        anyhow::Ok(notes)
    };
    let fill = |sink: &mut dyn Write| {
        if !template::is_gzip(path) {
            return emit(sink);
        }
        let mut gzip = GzEncoder::new(sink, Compression::new(3));
        let notes = emit(&mut gzip)?;
        gzip.finish()?;
        Ok(notes)
    };
    file::write_with(path, fill, |notes| {
        previous::keep_if_it_held_more(path, Some((format, notes)))
    })
}
