//! The pattern and the generation that a picture is of.

use std::ffi::OsString;

use anyhow::Context;
use life_explorer::{BigUint, Settings};

use crate::args::{Input, Resources, Span, TimeLimit};
use crate::process::progress;
use crate::source::{self, Pattern};

/// How to read a pattern and how far to run it, to `#[command(flatten)]`.
#[derive(clap::Args)]
pub struct Setup {
    #[command(flatten)]
    pub span: Span,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub resources: Resources,
}

/// The same with the pattern and a time limit, for a command that draws once and ends.
#[derive(clap::Args)]
pub struct Subject {
    #[arg(value_name = "PATTERN", help = source::HELP)]
    pattern: OsString,
    #[command(flatten)]
    pub setup: Setup,
    #[command(flatten)]
    time_limit: TimeLimit,
}

impl Subject {
    /// Starts the clock, and gives the settings to check a request against.
    pub fn begin(&self) -> Settings {
        self.time_limit.enforce();
        self.setup.resources.settings()
    }

    /// The pattern as it is, and the generation to advance it to.
    pub fn load(&self, settings: &Settings) -> anyhow::Result<(Pattern, BigUint)> {
        let pattern = source::load(&self.pattern, &self.setup.input, settings)?;
        let target = self.setup.span.target(pattern.universe.generation())?;
        Ok((pattern, target))
    }
}

/// Advances with progress, and then frees what memory it can for the picture.
pub fn advance(pattern: &mut Pattern, target: &BigUint) -> anyhow::Result<()> {
    let universe = &mut pattern.universe;
    progress::advance_to(universe, target).with_context(|| pattern.origin.label())?;
    Ok(universe.make_room()?)
}
