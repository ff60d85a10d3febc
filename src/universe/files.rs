//! Reading and writing a universe.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::str::FromStr;

use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Universe;
use super::marks::Aside;
use crate::base::text::{abridged, byte_size};
use crate::base::{AtomicFile, Controlled, Error, Settings};
use crate::format::{self, Format, Found, Note, Pattern, ReadOptions, Reader, Wanted};
use crate::tree::Combination;

/// What [`Universe::read`] found.
#[non_exhaustive]
pub struct Loaded {
    /// The pattern.
    pub universe: Universe,
    /// The format that the content turned out to have.
    pub format: Format,
    /// What the user should hear, such as that a second pattern was left unread.
    pub notes: Vec<Note>,
    /// The name of its entry, if it came from a zip archive. It may hold control characters.
    pub entry: Option<String>,
}

impl Loaded {
    fn new(found: Found, settings: &Settings) -> Result<Self, Error> {
        let Found {
            tree,
            format,
            rule,
            generation,
            metadata,
            notes,
            late_cells,
            entry,
            has_optional_marks,
            ..
        } = found;
        let mut universe = Universe::from_tree(tree, rule, generation, settings)?;
        *universe.metadata_mut() = metadata;
        let mut delay = 0;
        for due in late_cells.chunk_by(|a, b| a.delay == b.delay) {
            universe.advance(due[0].delay - std::mem::replace(&mut delay, due[0].delay))?;
            let cells = due.iter().map(|cell| (cell.x, cell.y));
            let cells = Universe::from_cells(cells, universe.rule(), settings)?;
            universe.combine(&cells, Combination::Union)?;
        }
        if has_optional_marks {
            universe = universe.with_marks_aside()?;
        }
        Ok(Self { universe, format, notes, entry })
    }

    /// Whether the universe has all that the file held, so that saving it over the file loses
    /// nothing. If not, it is a zip archive, or a note says what was left behind.
    pub fn is_whole(&self) -> bool {
        self.entry.is_none() && !self.notes.iter().any(Note::is_loss)
    }
}

/// How a pattern becomes a file.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct SaveOptions {
    /// A format that [can be written](Format::is_writable).
    pub format: Format,
    /// Whether to pack the file with gzip.
    pub is_gzip: bool,
    /// A file that would take more bytes, before gzip, is refused with [`Error::Limit`]. Macrocell
    /// never is, since its size follows the pattern's in memory.
    pub max_size: Option<u64>,
    /// False for work that has to be saved even though the [`Control`](crate::Control) has asked to stop.
    pub is_stoppable: bool,
}

impl SaveOptions {
    /// This format, not packed, and of any size.
    pub fn new(format: Format) -> Self {
        Self { format, is_gzip: false, max_size: None, is_stoppable: true }
    }

    /// The `format`, or else that of the path's extension, and gzip if the path ends in `.gz`.
    pub fn for_path(path: &Path, format: Option<Format>) -> Result<Self, Error> {
        let format = format.or_else(|| Format::from_path(path)).ok_or_else(|| {
            let message = "the file's extension names no format: try .rle or .mc";
            io::Error::new(io::ErrorKind::InvalidInput, message)
        })?;
        let is_gzip = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("gz"));
        Ok(Self { is_gzip, ..Self::new(format) })
    }

    /// About how large the file will be, if that has a limit.
    fn checked_size(&self, pattern: &Pattern) -> Result<Option<u64>, Error> {
        let Some(most) = self.max_size.filter(|_| self.format != Format::Macrocell) else {
            return Ok(None);
        };
        let size = format::estimate(pattern, self.format)?;
        match size.to_u64() {
            Some(bytes) if bytes <= most => Ok(Some(bytes)),
            bytes => Err(Error::Limit(format!(
                "it would take about {}, more than the --max-size of {}; macrocell (.mc) holds a \
                 pattern of any size",
                bytes.map_or_else(|| format!("{} bytes", abridged(&size)), byte_size),
                byte_size(most)
            ))),
        }
    }
}

/// `label` names the input in reports of progress, and `size` is its number of bytes.
pub fn patterns<R: Read>(
    input: R,
    (label, size): (&str, Option<u64>),
    options: &ReadOptions,
    wanted: Wanted,
) -> impl Iterator<Item = Result<Loaded, Error>> + use<R> {
    let settings = options.settings.clone();
    let input = Controlled::new(input, &settings.control, format!("reading {label}"), size);
    let mut reader = Reader::new(input, options, wanted);
    std::iter::from_fn(move || {
        Some(reader.next().transpose()?.and_then(|found| Loaded::new(found, &settings)))
    })
}

pub fn first_pattern(
    input: &mut dyn Read,
    origin: (&str, Option<u64>),
    options: &ReadOptions,
) -> Result<Loaded, Error> {
    let first = patterns(input, origin, options, Wanted::First).next();
    first.unwrap_or_else(|| Err(io::Error::from(io::ErrorKind::UnexpectedEof).into()))
}

impl Universe {
    /// Reads a pattern in any [`Format`], which is told by its content: plain, gzipped or in a zip
    /// bundle. The input is streamed, and needs no buffering.
    pub fn read(mut input: impl Read, options: &ReadOptions) -> Result<Loaded, Error> {
        first_pattern(&mut input, ("a pattern", None), options)
    }

    /// [Reads](Self::read) each pattern of a file or pipe that may hold many: files one after
    /// another, an apgcode or an RLE body on each line, or the entries of a zip archive.
    ///
    /// There is at least one item. A bad pattern gives an error, and those after it are still read.
    /// A pattern is given once the next has begun, since its comments or its rule may follow it.
    ///
    /// ```
    /// use life_explorer::{ReadOptions, Universe};
    ///
    /// let file = "xs4_33\nxq4_153\nx = 3, y = 1\n3o!\n";
    /// let mut populations = Vec::new();
    /// for loaded in Universe::read_all(file.as_bytes(), &ReadOptions::default()) {
    ///     populations.push(loaded?.universe.population().to_string());
    /// }
    /// assert_eq!(populations, ["4", "5", "3"]);
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn read_all<R: Read>(
        input: R,
        options: &ReadOptions,
    ) -> impl Iterator<Item = Result<Loaded, Error>> + use<R> {
        patterns(input, ("patterns", None), options, Wanted::All)
    }

    /// [Reads](Self::read) a file, with the default options but for its folder, and drops the notes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = path.as_ref().parent().map(Path::to_owned);
        Ok(Self::read(File::open(path)?, &ReadOptions { folder, ..Default::default() })?.universe)
    }

    /// The generation in the header of a macrocell file, whose cells may be too many to read. `None`
    /// if the input is no such file.
    pub fn peek_generation(mut input: impl Read) -> Option<BigUint> {
        format::peek_generation(&mut input)
    }

    /// Writes the pattern, not gzipped, and flushes. The notes say what the format could not hold.
    ///
    /// Only macrocell is sure to be small: see [`estimate_size`](Self::estimate_size).
    pub fn write(&self, mut output: impl Write, format: Format) -> Result<Vec<Note>, Error> {
        self.write_as(&mut output, &SaveOptions::new(format))
    }

    /// Writes a file in the format of its extension, gzipped if that is followed by `.gz`. An old
    /// file is replaced only when the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Note>, Error> {
        self.save_as(&path, &SaveOptions::for_path(path.as_ref(), None)?)
    }

    /// Like [`save`](Self::save), with options.
    pub fn save_as(
        &self,
        path: impl AsRef<Path>,
        options: &SaveOptions,
    ) -> Result<Vec<Note>, Error> {
        let mut file = AtomicFile::create(path)?;
        let notes = self.write_as(&mut file, options)?;
        file.commit()?;
        Ok(notes)
    }

    /// About how many bytes [`write`](Self::write) would produce, at a cost that follows the tree
    /// and not the file. Marks that are set aside do not count. [`Error::Limit`] if the format cannot
    /// hold the pattern.
    pub fn estimate_size(&self, format: Format) -> Result<BigUint, Error> {
        let live = if format.holds_states() { None } else { self.without_marks()? };
        live.as_ref().unwrap_or(self).as_pattern(false, |it| format::estimate(it, format))
    }

    /// Like [`write`](Self::write), with options.
    pub fn write_as(
        &self,
        output: &mut dyn Write,
        options: &SaveOptions,
    ) -> Result<Vec<Note>, Error> {
        let control = &self.settings.control;
        let control = if options.is_stoppable { control } else { &control.unstoppable() };
        let (format, has_aside) = (options.format, !matches!(self.aside, Aside::Nothing));
        let (stand_in, lacks_marks) = if format.holds_states() {
            let marked = self.marked_under(control)?;
            let is_outdated = has_aside && marked.is_none();
            (marked, is_outdated)
        } else {
            let live = self.without_marks()?;
            let has_marks = has_aside || live.is_some();
            (live, has_marks)
        };
        stand_in.as_ref().unwrap_or(self).as_pattern(lacks_marks, |pattern| {
            let total = options.checked_size(pattern)?;
            let write = |output: &mut dyn Write| {
                format::write(
                    pattern,
                    format,
                    &mut Controlled::new(output, control, "writing".into(), total),
                )
            };
            if !options.is_gzip {
                return write(output);
            }
            let mut packer = GzEncoder::new(output, Compression::new(3));
            let notes = write(&mut packer)?;
            packer.finish()?.flush()?;
            Ok(notes)
        })
    }

    fn as_pattern<T>(
        &self,
        lacks_marks: bool,
        with: impl FnOnce(&Pattern) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let tree = self.tree()?;
        let (rule, generation, metadata) = (self.rule(), self.generation(), self.metadata());
        let bounds = tree.bounding_box();
        with(&Pattern { tree: &tree, bounds, rule, generation, metadata, lacks_marks })
    }
}

impl FromStr for Universe {
    type Err = Error;

    /// [Reads](Self::read) text such as `bo$2bo$3o!` or `xq4_153`, and drops the notes.
    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self::read(text.as_bytes(), &ReadOptions::default())?.universe)
    }
}
