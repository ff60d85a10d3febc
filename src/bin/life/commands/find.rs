//! `life find`: the places of an object, their number, or the pattern with each one replaced.

use std::ffi::{OsStr, OsString};

use anyhow::Context;
use life_explorer::report::{Fields, Report};
use life_explorer::{BigInt, BigUint, FindOptions, Occurrence};

use super::built::{Destination, Outputs};
use crate::args::{Input, Resources, TimeLimit, number};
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

    let settings = args.resources.settings();
    let mut pattern = source::load(&args.pattern, &args.input, &settings)?;
    let mut destination = Destination::new(&args.outputs, &pattern.stem())?;
    let universe = &mut pattern.universe;
    let rule = universe.rule().clone();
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
        let marked = universe.marked()?;
        let count = universe.replace(&object.universe, &replacement, &options);
        let count = count.context(action.clone())?;
        marked.map_or(Ok(()), |marked| universe.take_marks_of(&marked))?;
        destination.save(universe)?;
        destination.reporter.print(&Count { count, verb: " replaced" })?;
        return Ok(Exit::Done);
    }
    let found = universe.find(&object.universe, &options).context(action.clone())?;
    if args.count {
        destination.reporter.print(&Count { count: found.count(), verb: "" })?;
        return Ok(Exit::Done);
    }
    destination.reporter.start::<Place>()?;
    let object = args.object.to_string_lossy();
    for occurrence in found.iter().take(args.limit.map_or(usize::MAX, |limit| limit as usize)) {
        stop::check()?;
        destination.reporter.print(&Place { object: &object, found: occurrence })?;
    }
    if found.count() == BigUint::ZERO {
        messages::note("the object was not found");
    }
    Ok(Exit::Done)
}

struct Count {
    count: BigUint,
    verb: &'static str,
}

impl Report for Count {
    const COLUMNS: &'static str = "count";

    fn fields(&self) -> Fields {
        Fields::default().with("count", &self.count)
    }

    fn text(&self) -> Vec<String> {
        vec![grouped(&self.count) + self.verb]
    }
}

struct Place<'a> {
    object: &'a str,
    found: Occurrence,
}

impl Report for Place<'_> {
    const COLUMNS: &'static str = "x,y,rotate,flip,phase";

    fn fields(&self) -> Fields {
        let (Occurrence { left, top, phase, .. }, (rotate, flip)) =
            (&self.found, self.found.turn().rotate_and_flip());
        Fields::point(left, top).with("rotate", rotate).with("flip", flip).with("phase", phase)
    }

    /// A part for `life compose`.
    fn text(&self) -> Vec<String> {
        let (Occurrence { left, top, phase, .. }, (rotate, flip)) =
            (&self.found, self.found.turn().rotate_and_flip());
        let words = [
            Some(self.object.to_owned()),
            (*phase != 0).then(|| format!("gens={phase}")),
            (rotate != 0).then(|| format!("rotate={rotate}")),
            flip.map(|way| format!("flip={way}")),
            Some(format!("at={left},{top}")),
        ];
        vec![words.into_iter().flatten().collect::<Vec<_>>().join(" ")]
    }
}
