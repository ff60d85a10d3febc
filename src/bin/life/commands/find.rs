//! `life find`: the places of an object, their number, or the pattern with each one replaced.

use std::ffi::{OsStr, OsString};

use anyhow::Context;
use life_explorer::{BigInt, BigUint, FindOptions, Occurrence};
use serde::Serialize;

use super::built::{Destination, Outputs, observer};
use crate::args::{Input, Resources, TimeLimit, number};
use crate::output::report::{Decimal, Report, Row};
use crate::process::exit::{Exit, Usage};
use crate::process::{messages, stop};
use crate::source;
use crate::text::grouped;

pub const EXAMPLES: &str = "\
life find eater gemini.mc.gz --any-orientation --csv
life find glider stream.mc --any-phase --count
life find blinker field.rle --any-phase --replace block -o out.rle
life find glider ash.rle --any-phase --any-orientation --replace nothing -o out.rle";

#[derive(clap::Args)]
pub struct Args {
    /// What to look for: a PATTERN too, which is read in the other's rule
    #[arg(value_name = "OBJECT")]
    object: OsString,
    #[arg(value_name = "PATTERN", help = source::HELP)]
    pattern: OsString,
    /// In every phase of an oscillator or a spaceship
    #[arg(long)]
    any_phase: bool,
    /// In every rotation and reflection
    #[arg(long)]
    any_orientation: bool,
    /// Print only how many there are
    #[arg(long)]
    count: bool,
    /// List only the first N, in reading order
    #[arg(long, value_name = "N", conflicts_with_all = ["count", "replace"])]
    #[arg(value_parser = number::within(0..=u32::MAX))]
    limit: Option<u32>,
    /// Swap each for this pattern, turned to match, or for `nothing`
    #[arg(long, value_name = "PATTERN", requires = "output")]
    replace: Option<OsString>,
    /// Put the corner of the replacement's box this far from the object's
    #[arg(long, value_name = "X,Y", value_parser = number::offset, allow_hyphen_values = true)]
    #[arg(requires = "replace")]
    offset: Option<(BigInt, BigInt)>,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    if args.outputs.output.is_some() && args.replace.is_none() {
        return Err(
            Usage("-o saves what --replace makes; a list goes to standard output".into()).into()
        );
    }
    source::check_one_stdin([&args.object, &args.pattern].into_iter().chain(&args.replace))?;
    // The other share is for the object and its replacement.
    let settings = args.resources.settings(2);
    let mut pattern = source::load(&args.pattern, &args.input, &settings)?;
    let mut destination = Destination::new(&args.outputs, &pattern.stem())?;
    let universe = &mut pattern.universe;
    let (rule, settings) = (universe.rule().clone(), args.resources.settings(8));
    let load =
        |argument: &OsStr| source::load_in_rule(argument, &args.input, &settings, Some(&rule));
    let object = load(&args.object)?;
    let action = format!("looking for {}", object.origin.label());
    let mut options = FindOptions::default();
    (options.any_phase, options.any_orientation) = (args.any_phase, args.any_orientation);
    options.offset = args.offset.unwrap_or_default();

    if let Some(replacement) = &args.replace {
        let replacement = match replacement.to_str() {
            Some("nothing" | "none" | "") => object.universe.cleared()?,
            _ => load(replacement)?.universe,
        };
        let marked = universe.marked(observer(&action))?;
        let count =
            universe.replace_with(&object.universe, &replacement, &options, observer(&action));
        let count = Decimal(count.context(action.clone())?);
        marked.map_or(Ok(()), |marked| universe.take_marks_of(&marked))?;
        destination.save(universe)?;
        destination.reporter.print(&Count { count, verb: " replaced" })?;
        return Ok(Exit::Done);
    }
    let found = universe
        .find_with(&object.universe, &options, observer(&action))
        .context(action.clone())?;
    if args.count {
        destination.reporter.print(&Count { count: Decimal(found.count()), verb: "" })?;
        return Ok(Exit::Done);
    }
    destination.reporter.start::<Place>()?;
    let object = args.object.to_string_lossy();
    for occurrence in found.iter().take(args.limit.map_or(usize::MAX, |limit| limit as usize)) {
        stop::check()?;
        destination.reporter.print(&Place::new(&object, occurrence))?;
    }
    if found.count() == BigUint::ZERO {
        messages::note("the object was not found");
    }
    Ok(Exit::Done)
}

#[derive(Serialize)]
struct Count {
    count: Decimal<BigUint>,
    #[serde(skip)]
    verb: &'static str,
}

impl Report for Count {
    const COLUMNS: &'static str = "count";

    fn csv(&self, row: &mut Row) {
        row.number(&self.count.0);
    }

    fn text(&self) -> Vec<String> {
        vec![grouped(&self.count.0) + self.verb]
    }
}

#[derive(Serialize)]
struct Place<'a> {
    #[serde(skip)]
    object: &'a str,
    x: Decimal<BigInt>,
    y: Decimal<BigInt>,
    rotate: u16,
    flip: Option<&'static str>,
    phase: u64,
}

impl<'a> Place<'a> {
    fn new(object: &'a str, found: Occurrence) -> Self {
        let (rotate, flip) = found.turn().rotate_and_flip();
        let Occurrence { left, top, phase, .. } = found;
        Self { object, x: Decimal(left), y: Decimal(top), rotate, flip, phase }
    }
}

impl Report for Place<'_> {
    const COLUMNS: &'static str = "x,y,rotate,flip,phase";

    fn csv(&self, row: &mut Row) {
        row.integer(&self.x.0)
            .integer(&self.y.0)
            .number(self.rotate)
            .optional(self.flip)
            .number(self.phase);
    }

    /// A part for `life compose`.
    fn text(&self) -> Vec<String> {
        let words = [
            Some(self.object.to_owned()),
            (self.phase != 0).then(|| format!("gens={}", self.phase)),
            (self.rotate != 0).then(|| format!("rotate={}", self.rotate)),
            self.flip.map(|way| format!("flip={way}")),
            Some(format!("at={},{}", self.x.0, self.y.0)),
        ];
        vec![words.into_iter().flatten().collect::<Vec<_>>().join(" ")]
    }
}
