//! The pattern and the generation that a picture is of.

use std::ffi::OsString;

use life_explorer::{BigUint, Settings};

use crate::args::{Input, Span};
use crate::source::{self, Pattern};

/// The arguments that choose them, to `#[command(flatten)]`.
#[derive(clap::Args)]
pub struct Subject {
    #[arg(value_name = "PATTERN", help = source::HELP)]
    pattern: OsString,
    #[command(flatten)]
    pub span: Span,
    #[command(flatten)]
    input: Input,
}

impl Subject {
    /// The pattern as it is, and the generation to advance it to.
    pub fn load(&self, settings: &Settings) -> anyhow::Result<(Pattern, BigUint)> {
        let pattern = source::load(&self.pattern, &self.input, settings)?;
        let target = self.span.target(pattern.universe.generation())?;
        Ok((pattern, target))
    }
}
