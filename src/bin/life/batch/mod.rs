//! Commands that take several patterns, and the files that each pattern is saved in.

mod names;

use std::ffi::OsString;

use life_explorer::Settings;

pub use names::PerPattern;

use crate::args::Input;
use crate::process::exit::Usage;
use crate::source::{self, Pattern};

/// The PATTERN arguments, to `#[command(flatten)]`.
#[derive(clap::Args)]
pub struct Batch {
    #[arg(value_name = "PATTERN", required = true, help = source::HELP)]
    patterns: Vec<OsString>,
    /// Take every pattern of a file or pipe that holds several, and not only the first
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    pub input: Input,
}

impl Batch {
    /// The number of patterns, if that is known before they are read.
    pub fn count(&self) -> Option<usize> {
        (!self.all).then_some(self.patterns.len())
    }

    /// The patterns in order.
    pub fn items<'a>(&'a self, settings: &'a Settings) -> Items<'a> {
        Items { batch: self, settings, waiting: &self.patterns, open: None }
    }
}

pub struct Items<'a> {
    batch: &'a Batch,
    settings: &'a Settings,
    waiting: &'a [OsString],
    /// Under `--all`, the argument that is being read, and its patterns to come.
    open: Option<(&'a OsString, Patterns<'a>)>,
}

type Patterns<'a> = Box<dyn Iterator<Item = anyhow::Result<Pattern>> + Send + 'a>;

/// A pattern to [`load`](Self::load), which any thread may do.
#[allow(clippy::large_enum_variant, reason = "there is only one to a thread")]
pub enum Item<'a> {
    Unread(&'a OsString, &'a Input, &'a Settings),
    /// The patterns of one source can only be read in turn.
    Read(anyhow::Result<Pattern>),
}

impl Items<'_> {
    /// What has not been reached, in words.
    pub fn rest(&self) -> Vec<String> {
        let open = self.open.iter().map(|(name, _)| format!("(any more in {})", name.display()));
        open.chain(self.waiting.iter().map(|name| name.display().to_string())).collect()
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        loop {
            if let Some(pattern) = self.open.as_mut().and_then(|(_, patterns)| patterns.next()) {
                // A fault of the command line would be told again for each pattern.
                self.open.take_if(|_| pattern.as_ref().is_err_and(|error| error.is::<Usage>()));
                return Some(Item::Read(pattern));
            }
            self.open = None;
            let (argument, input) = (self.waiting.split_off_first()?, &self.batch.input);
            if !self.batch.all {
                return Some(Item::Unread(argument, input, self.settings));
            }
            match source::load_all(argument, input, self.settings) {
                Ok(patterns) => self.open = Some((argument, Box::new(patterns))),
                Err(error) => return Some(Item::Read(Err(error))),
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.waiting.len(), self.batch.count().map(|_| self.waiting.len()))
    }
}

impl Item<'_> {
    pub fn load(self) -> anyhow::Result<Pattern> {
        match self {
            Self::Unread(argument, input, settings) => source::load(argument, input, settings),
            Self::Read(pattern) => pattern,
        }
    }
}
