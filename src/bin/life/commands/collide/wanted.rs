//! `--makes` and `--makes-only`.

use std::ffi::{OsStr, OsString};

use anyhow::{Context, bail};
use life_explorer::analysis::{Analysis, Ending, Periodic, Tally};
use life_explorer::{Rule, Settings};

use crate::args::Input;
use crate::source;

#[derive(clap::Args)]
pub struct Options {
    /// Keep those that leave this object, a PATTERN, among others; may be repeated
    #[arg(long, value_name = "NAME")]
    pub makes: Vec<OsString>,
    /// Keep those that leave just this object or constellation, in any place and orientation
    #[arg(long, value_name = "NAME", conflicts_with = "makes")]
    pub makes_only: Option<OsString>,
}

pub struct Wanted {
    among_others: Vec<Tally>,
    /// An apgcode.
    alone: Option<String>,
}

impl Options {
    pub fn load(&self, rule: &Rule, input: &Input, settings: &Settings) -> anyhow::Result<Wanted> {
        let periodic = |argument: &OsStr| -> anyhow::Result<Periodic> {
            let pattern = source::load_in_rule(argument, input, settings, Some(rule))?;
            match pattern.universe.analyze()? {
                Analysis::Periodic(periodic) if !periodic.census.is_empty() => Ok(periodic),
                _ => bail!(
                    "{} is not a still life, an oscillator or a spaceship in {rule}",
                    pattern.origin.label()
                ),
            }
        };
        let mut wanted = Wanted { among_others: Vec::new(), alone: None };
        for argument in &self.makes {
            wanted.among_others.extend(periodic(argument).context("--makes")?.census);
        }
        if let Some(argument) = &self.makes_only {
            let code = periodic(argument)
                .context("--makes-only")?
                .apgcode
                .filter(|it| !it.starts_with("ov_"));
            wanted.alone =
                Some(code.context("--makes-only: that is too large to have an apgcode")?);
        }
        Ok(wanted)
    }
}

impl Wanted {
    pub fn is_anything(&self) -> bool {
        self.among_others.is_empty() && self.alone.is_none()
    }

    pub fn is_left_by(&self, ending: Option<&Ending>) -> bool {
        let census = ending.map_or(&[][..], |ending| &ending.census);
        let is_left = |object: &Tally| {
            census.iter().any(|it| it.apgcode == object.apgcode && it.count >= object.count)
        };
        self.among_others.iter().all(is_left)
            && (self.alone.is_none() || ending.is_some_and(|it| it.ash_apgcode == self.alone))
    }
}
