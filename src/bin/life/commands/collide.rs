//! `life collide`: every way in which two objects can meet, and what comes of each.

use std::ffi::{OsStr, OsString};
use std::io;
use std::ops::ControlFlow;

use anyhow::{Context, bail};
use life_explorer::analysis::{Analysis, Ending, Limit, Options, Record, Tally, apgcode_of};
use life_explorer::report::{Fields, Report, prose};
use life_explorer::{Error, Format, Rule, Settings, Source, Universe};

use super::analyze::batch;
use crate::args::{Input, Resources, TimeLimit};
use crate::output::report::{Reporter, Style};
use crate::process::exit::Exit;
use crate::process::{messages, progress, stop};
use crate::source;
use crate::text::grouped;

pub const EXAMPLES: &str = "\
life collide glider glider
life collide glider glider --makes eater
life collide lwss blinker --csv > collisions.csv";

#[derive(clap::Args)]
pub struct Args {
    /// A spaceship, a still life or an oscillator: a file, - for standard input, a built-in name,
    /// or inline RLE or an apgcode
    #[arg(value_name = "A")]
    a: OsString,
    /// Another; one of the two must move
    #[arg(value_name = "B")]
    b: OsString,
    /// Keep those that leave this object: its name in a census, or a PATTERN; may be repeated
    #[arg(long, value_name = "NAME")]
    makes: Vec<OsString>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    source::check_one_stdin([&args.a, &args.b].into_iter().chain(&args.makes))?;

    let settings = args.resources.settings();
    let a = source::load_part(&args.a, &args.input, &settings)?;
    let b = source::load_part(&args.b, &args.input, &settings)?;
    let wanted =
        args.makes.iter().map(|name| objects_of(name, a.universe.rule(), &args.input, &settings));
    let wanted = wanted.collect::<anyhow::Result<Vec<_>>>()?.concat();
    let action = format!("colliding {} with {}", a.origin.label(), b.origin.label());
    let collisions = a.universe.collisions(&b.universe).context(action.clone())?;

    let (all, options) = (collisions.len(), Options::default());
    let workers = args.resources.threads.count().get();
    let settings = batch::for_each_worker(settings, workers, workers);
    let analyze = |(done, pattern): (usize, Result<Universe, Error>),
                   is_wanted: &dyn Fn() -> bool| {
        let mut pattern = pattern?;
        pattern.set_settings(&settings)?;
        let analysis = pattern.analyze_with(&options, |_| {
            progress::show(|| (Some(done as f64 / all as f64), action.clone()));
            if is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        match analysis {
            Analysis::Undecided(it) if it.limit == Limit::Memory => Err(Error::OutOfMemory),
            Analysis::Undecided(it) if it.limit == Limit::Cancelled => Err(Error::Cancelled),
            _ => Ok(Collision {
                rle: bare_rle(&pattern)?,
                record: Record::new(&pattern, analysis, &options),
            }),
        }
    };

    let (mut reporter, mut kept, mut failure) = (Reporter::new(args.style), 0, None);
    let mut unknown = 0usize;
    reporter.start::<Collision>()?;
    let printed = batch::in_order(collisions.enumerate(), workers, analyze, |collision| {
        let collision = collision.map_err(|error| {
            failure = Some(error);
            io::ErrorKind::Other
        })?;
        let (analysis, rle) = (&collision.record.analysis, &collision.rle);
        let census = ending(analysis).map_or(&[][..], |ending| &ending.census);
        if wanted.iter().all(|object| is_in(census, object)) {
            kept += 1;
            return reporter.print(&collision);
        }
        if !ending(analysis).is_some_and(|ending| ending.is_census_split) {
            unknown += 1;
            messages::note(format_args!(
                "left out, since it has no census of separate objects ({}): {rle}",
                analysis.kind()
            ));
        }
        Ok(())
    });
    failure.map_or(Ok(()), Err)?;
    printed.and_then(|()| stop::check())?;
    if unknown > 0 {
        let (unknown, all) = (grouped(unknown), grouped(all));
        messages::note(format_args!(
            "left out for lack of a census: {unknown} of the {all} collisions, which may leave that too"
        ));
    }
    if kept == 0 && !wanted.is_empty() {
        let (known, other) = (grouped(all - unknown), if unknown > 0 { "other " } else { "" });
        messages::note(format_args!("none of the {other}{known} collisions leaves that"));
    }
    Ok(Exit::Done)
}

fn ending(analysis: &Analysis) -> Option<&Ending> {
    match analysis {
        Analysis::Dies(ending) | Analysis::Settles(ending) => Some(ending),
        _ => None,
    }
}

/// The cells alone, on one line.
fn bare_rle(pattern: &Universe) -> Result<String, Error> {
    let mut file = Vec::new();
    pattern.write(&mut file, Format::Rle)?;
    let file = String::from_utf8_lossy(&file);
    let mut lines = file.lines().skip_while(|line| line.starts_with('#')).skip(1);
    let mut body = String::new();
    while !body.ends_with('!')
        && let Some(line) = lines.next()
    {
        body += line;
    }
    Ok(body)
}

/// What one `--makes` asks for: the objects of a pattern, of which there may be several.
fn objects_of(
    argument: &OsStr,
    rule: &Rule,
    input: &Input,
    settings: &Settings,
) -> anyhow::Result<Vec<Tally>> {
    let named =
        apgcode_of(&argument.to_string_lossy()).filter(|_| Source::resolve(argument).is_err());
    let argument = named.map_or(argument, OsStr::new);
    let pattern = source::load_in_rule(argument, input, settings, Some(rule)).context("--makes")?;
    match pattern.universe.analyze()? {
        Analysis::Periodic(periodic) if !periodic.census.is_empty() => Ok(periodic.census),
        _ => bail!(
            "--makes: {} is not a still life, an oscillator or a spaceship in {rule}",
            pattern.origin.label()
        ),
    }
}

fn is_in(census: &[Tally], object: &Tally) -> bool {
    census.iter().any(|left| left.apgcode == object.apgcode && left.count >= object.count)
}

struct Collision {
    rle: String,
    record: Record,
}

impl Report for Collision {
    const COLUMNS: &'static str = "rle,rule,kind,lifespan,final_population,census";

    fn fields(&self) -> Fields {
        Fields::default().with("rle", &self.rle).and(self.record.fields())
    }

    fn text(&self) -> Vec<String> {
        let outcome = match &self.record.analysis {
            Analysis::Dies(end) => format!("dies at generation {}", grouped(&end.lifespan)),
            Analysis::Settles(end) if !end.census.is_empty() => format!(
                "settles at generation {}: {}",
                grouped(&end.lifespan),
                prose::census(&end.census)
            ),
            other => prose::describe(other, &self.record.options).0,
        };
        vec![format!("{} {outcome}", self.rle)]
    }
}
