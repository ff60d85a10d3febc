//! Commands that take several patterns, and the files that each pattern is saved in.

mod names;

use std::ffi::OsString;

use life_explorer::Settings;

use crate::args::Input;
use crate::source::{self, Pattern};
pub use names::PerPattern;

/// The PATTERN arguments, to `#[command(flatten)]`.
#[derive(clap::Args)]
pub struct Batch {
    #[arg(value_name = "PATTERN", required = true, help = source::HELP)]
    patterns: Vec<OsString>,
    #[command(flatten)]
    input: Input,
}

impl Batch {
    /// The number of patterns, if that is known before they are read.
    pub fn count(&self) -> Option<usize> {
        Some(self.patterns.len())
    }

    /// The patterns in order.
    pub fn items<'a>(&'a self, settings: &'a Settings) -> Items<'a> {
        Items { batch: self, settings, waiting: &self.patterns }
    }
}

pub struct Items<'a> {
    batch: &'a Batch,
    settings: &'a Settings,
    waiting: &'a [OsString],
}

/// A pattern to [`load`](Self::load), which any thread may do.
pub struct Item<'a> {
    argument: &'a OsString,
    input: &'a Input,
    settings: &'a Settings,
}

impl Items<'_> {
    /// What has not been reached, in words.
    pub fn rest(&self) -> Vec<String> {
        self.waiting.iter().map(|name| name.to_string_lossy().into()).collect()
    }
}

impl<'a> Iterator for Items<'a> {
    type Item = Item<'a>;

    fn next(&mut self) -> Option<Item<'a>> {
        let argument = self.waiting.split_off_first()?;
        Some(Item { argument, input: &self.batch.input, settings: self.settings })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.waiting.len(), Some(self.waiting.len()))
    }
}

impl Item<'_> {
    pub fn load(self) -> anyhow::Result<Pattern> {
        source::load(self.argument, self.input, self.settings)
    }
}
