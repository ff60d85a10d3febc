//! Reading and writing a universe.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;
use std::str::FromStr;

use flate2::Compression;
use flate2::write::GzEncoder;
use num_bigint::{BigInt, BigUint};

use super::Universe;
use crate::format::{self, Pattern};
use crate::tree::each_cell;
use crate::{AtomicFile, Error, Format, Note, ReadOptions};

/// What [`Universe::read`] found.
#[non_exhaustive]
pub struct Loaded {
    /// The pattern.
    pub universe: Universe,
    /// The format that the content turned out to have.
    pub format: Format,
    /// What the user should hear, such as that a second pattern was left unread.
    pub notes: Vec<Note>,
}

impl Loaded {
    /// Whether the universe has all that the file held, so that saving it over the file loses
    /// nothing. If not, a note says what was left behind.
    pub fn is_whole(&self) -> bool {
        !self.notes.iter().any(Note::is_loss)
    }
}

impl Universe {
    /// Reads a pattern in any [`Format`], plain or gzipped, which is told by its content. The input
    /// is streamed, and needs no buffering.
    pub fn read(input: impl Read, options: &ReadOptions) -> Result<Loaded, Error> {
        let ReadOptions { rule, settings, .. } = options;
        let (tree, format, draft) = format::read(Box::new(input), rule.as_ref(), settings.memory)?;
        let mut universe = Self::from_tree(tree, draft.rule, draft.generation, settings)?;
        *universe.metadata_mut() = draft.metadata;
        Ok(Loaded { universe, format, notes: draft.notes })
    }

    /// [Reads](Self::read) a file with the default options, and drops the notes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::read(File::open(path)?, &ReadOptions::default())?.universe)
    }

    /// The generation in the header of a macrocell file, whose cells may be too many to read. `None`
    /// if the input is no such file.
    pub fn peek_generation(input: impl Read) -> Option<BigUint> {
        format::peek_generation(Box::new(input))
    }

    /// Writes the pattern, not gzipped, and flushes. The notes say what the format could not hold.
    ///
    /// Only macrocell is sure to be small: see [`estimate_size`](Self::estimate_size).
    pub fn write(&self, mut output: impl Write, format: Format) -> Result<Vec<Note>, Error> {
        self.as_pattern(|pattern| format::write(pattern, format, &mut output))
    }

    /// Writes a file in the format of its extension, gzipped if that is followed by `.gz`. An old
    /// file is replaced only when the new one is whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Note>, Error> {
        let path = path.as_ref();
        let format = Format::from_path(path).ok_or_else(|| {
            let message = "the file's extension names no format: try .rle or .mc";
            io::Error::new(io::ErrorKind::InvalidInput, message)
        })?;
        let is_gzip =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
        let mut file = AtomicFile::create(path)?;
        let notes = if is_gzip {
            let mut packer = GzEncoder::new(&mut file, Compression::default());
            let notes = self.write(&mut packer, format)?;
            packer.finish()?;
            notes
        } else {
            self.write(&mut file, format)?
        };
        file.commit()?;
        Ok(notes)
    }

    /// About how many bytes [`write`](Self::write) would produce, at a cost that follows the tree
    /// and not the file. [`Error::Limit`] if the format cannot hold the pattern.
    pub fn estimate_size(&self, format: Format) -> Result<BigUint, Error> {
        self.as_pattern(|pattern| format::estimate(pattern, format))
    }

    /// The `(x, y)` of every live cell, in no particular order. They are found as they are asked for.
    pub fn cells(&self) -> Result<impl Iterator<Item = (BigInt, BigInt)>, Error> {
        Ok(each_cell(self.tree()?))
    }

    fn as_pattern<T>(&self, with: impl FnOnce(&Pattern) -> Result<T, Error>) -> Result<T, Error> {
        let tree = self.tree()?;
        let (rule, generation, metadata) = (self.rule(), self.generation(), self.metadata());
        with(&Pattern { tree: &tree, bounds: tree.bounding_box(), rule, generation, metadata })
    }
}

impl FromStr for Universe {
    type Err = Error;

    /// [Reads](Self::read) text such as `bo$2bo$3o!` or `xq4_153`, and drops the notes.
    fn from_str(text: &str) -> Result<Self, Error> {
        Ok(Self::read(text.as_bytes(), &ReadOptions::default())?.universe)
    }
}
