//! What a PATTERN string means.
//!
//! To add a form, give it a variant of [`Source`], tell it in [`Source::resolve`] and give its
//! text in `open`.

mod random;
mod similar;
mod soup;

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::{Error, folder_of};
use crate::catalog::{self, Entry};
use crate::format::{ReadOptions, Wanted, detect};
use crate::object::names;
use crate::rule::Rule;
use crate::search::Symmetry;
use crate::universe::{Loaded, Universe, first_pattern, patterns};

pub use random::Random;

/// Where a pattern comes from.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Source {
    /// Standard input, written `-`.
    Stdin,
    /// A file in any [`Format`](crate::format::Format).
    File(PathBuf),
    /// A pattern of the [`catalog`].
    BuiltIn(&'static Entry),
    /// An object of B3/S23, by the name that it has in a census.
    Named {
        /// As the census spells it.
        name: &'static str,
        /// Its cells.
        apgcode: &'static str,
    },
    /// A random rectangle, written `random:WIDTHxHEIGHT[:PERCENT[:SEED]]`.
    Random(Random),
    /// The pattern itself: RLE, an apgcode or a JSON board.
    Inline(String),
    /// One of Catagolue's soups, written `soup:SYMMETRY:ID` or as its address there.
    Soup {
        /// How it is laid out.
        symmetry: Symmetry,
        /// Its root and its number.
        id: String,
        /// The rule, if an address names one.
        rule: Option<Rule>,
    },
}

impl Universe {
    /// Reads whatever a PATTERN of the `life` program [means](Source::resolve), with the default
    /// options, and drops the notes.
    ///
    /// ```
    /// for pattern in ["glider", "bo$2bo$3o!", "xq4_153"] {
    ///     assert_eq!(life_explorer::Universe::open(pattern)?.population(), 5u8.into());
    /// }
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn open(pattern: impl AsRef<OsStr>) -> Result<Self, Error> {
        Ok(Source::resolve(pattern)?.read(&ReadOptions::default())?.universe)
    }
}

impl Source {
    /// The first that applies of `-`, a file, a built-in name, a random pattern, a soup, the pattern
    /// itself and a name of the census.
    ///
    /// Otherwise the error is [`Error::Io`]: of the kind `NotFound`, naming what is
    /// [similar](Self::similar), or `Unsupported` for a web address.
    pub fn resolve(pattern: impl AsRef<OsStr>) -> Result<Self, Error> {
        let (path, text) = (Path::new(&pattern), pattern.as_ref().to_string_lossy());
        if text == "-" {
            return Ok(Self::Stdin);
        }
        let found = fs::metadata(path);
        if found.as_ref().is_ok_and(|found| !found.is_dir()) {
            return Ok(Self::File(path.into()));
        }
        if is_bare(path)
            && let Some(entry) = catalog::find(&text)
        {
            return Ok(Self::BuiltIn(entry));
        }
        if let Some(random) = Random::resolve(&text) {
            return random.map(Self::Random);
        }
        if let Some(soup) = soup::resolve(&text) {
            return soup;
        }
        // `$rats` is a name, but `[[1,0,1]]` is not a way to write 101.
        if detect::is_inline(&text)
            && !names::all().any(|(_, name)| name.eq_ignore_ascii_case(&text))
        {
            return Ok(Self::Inline(text.into_owned()));
        }
        if let Some((apgcode, name)) =
            names::named(&text).filter(|it| is_bare(path) || it.1 == text)
        {
            return Ok(Self::Named { name, apgcode });
        }
        let (kind, message) = match found {
            _ if text.starts_with("http://") || text.starts_with("https://") => {
                (io::ErrorKind::Unsupported, "life does not download".to_owned())
            }
            Ok(_) => {
                (io::ErrorKind::IsADirectory, format!("{text} is a folder; name the files in it"))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                (error.kind(), similar::not_found(path))
            }
            Err(error) => (error.kind(), format!("cannot read {text}: {error}")),
        };
        Err(io::Error::new(kind, message).into())
    }

    /// How a message can refer to it. It may hold control characters.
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
            Self::Named { name, .. } => (*name).to_owned(),
            Self::Random(random) => random.to_string(),
            Self::Soup { symmetry, id, .. } => soup::label(*symmetry, id),
        }
    }

    /// A name for files made from it: a file's own without `.rle.gz` or the like, the key of a
    /// built-in, an apgcode, or the id of a soup.
    pub fn stem(&self) -> Option<&OsStr> {
        match self {
            Self::File(path) => Some(stem_of(path)),
            Self::BuiltIn(entry) => Some(entry.key().as_ref()),
            Self::Inline(text) if detect::apgcode::is_code(text) => Some(text.as_ref()),
            Self::Soup { id, .. } => Some(id.as_ref()),
            Self::Named { apgcode, .. } => Some(apgcode.as_ref()),
            Self::Random(_) => Some("random".as_ref()),
            Self::Stdin | Self::Inline(_) => None,
        }
    }

    /// [Reads](Universe::read) the pattern.
    pub fn read(&self, options: &ReadOptions) -> Result<Loaded, Error> {
        let (mut input, size) = self.open()?;
        first_pattern(&mut input, (&self.label(), size), &self.beside(options))
    }

    /// [Reads each pattern](Universe::read_all) of the source.
    pub fn read_all(
        &self,
        options: &ReadOptions,
    ) -> Result<impl Iterator<Item = Result<Loaded, Error>> + use<>, Error> {
        let (input, size) = self.open()?;
        Ok(patterns(input, (&self.label(), size), &self.beside(options), Wanted::All))
    }

    /// The options, with the folder where a file's rule and includes are looked for.
    fn beside(&self, options: &ReadOptions) -> ReadOptions {
        let mut options = options.clone();
        if let Self::File(path) = self {
            options.folder.get_or_insert_with(|| folder_of(path).into());
        }
        options
    }

    /// The bytes, and their number if it is known.
    fn open(&self) -> Result<(Box<dyn Read + Send>, Option<u64>), Error> {
        Ok(match self {
            Self::Stdin => (Box::new(io::stdin()), None),
            Self::File(path) => {
                let file = File::open(path)?;
                let size = Some(file.metadata()?.len()).filter(|&size| size > 0);
                (Box::new(file), size)
            }
            Self::BuiltIn(entry) => (Box::new(entry.rle().as_bytes()), None),
            Self::Inline(text) => (Box::new(io::Cursor::new(text.clone())), None),
            Self::Named { name, apgcode } => {
                (Box::new(io::Cursor::new(format!("#N {name}\n{apgcode}\n"))), None)
            }
            Self::Random(random) => (Box::new(random.file()), None),
            Self::Soup { symmetry, id, rule } => (
                Box::new(io::Cursor::new(symmetry.file(id, &rule.clone().unwrap_or_default())?)),
                None,
            ),
        })
    }
}

/// Whether a path names no folder, as a built-in name does not.
fn is_bare(path: &Path) -> bool {
    !path.to_string_lossy().contains(std::path::is_separator)
}

fn stem_of(path: &Path) -> &OsStr {
    let stem = path.file_stem().unwrap_or_default();
    let is_gzip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    if is_gzip { Path::new(stem).file_stem().unwrap_or(stem) } else { stem }
}
