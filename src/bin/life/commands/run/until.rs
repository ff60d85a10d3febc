//! `--until`: the condition as it is written.

use anyhow::Context;
use life_explorer::Condition;

use crate::args::{Input, number};
use crate::process::exit::Usage;
use crate::source::{self, Pattern};

pub const HELP: &str = "\
Stop at the first generation in which this holds; --gens or --to is the limit
population>=N                 Also <=, and width and height
enters=LEFT,TOP,WIDTH,HEIGHT  A cell is alive in this window
has=PATTERN                   In any phase and orientation, touching nothing
settled                       Only the final objects are left";

/// An object to look for is read in the rule of the pattern.
pub fn condition(text: &str, pattern: &Pattern, input: &Input) -> anyhow::Result<Condition> {
    let (universe, mut is_read) = (&pattern.universe, false);
    let object = |name: &str| {
        is_read = true;
        Ok(source::load_in_rule(name.as_ref(), input, universe.settings(), Some(universe.rule()))?
            .universe)
    };
    match Condition::parse::<anyhow::Error>(text, |it| Ok(number::integer(it)?), object) {
        Err(error) if !is_read => Err(Usage(format!("--until {text}: {error}")).into()),
        parsed => parsed.context("--until"),
    }
}
