//! `life collide`: every way in which two or three objects can meet, and what comes of each.

mod outcome;
mod wanted;

use std::ffi::OsString;
use std::io;
use std::ops::ControlFlow;

use anyhow::{Context, bail};
use life_explorer::analysis::{Analysis, Limit, Options, Record};
use life_explorer::{Collision, Error, Settings, Universe};

use super::analyze::batch;
use crate::args::{self, Input, Resources, TimeLimit, number};
use crate::output::report::{Reporter, Style};
use crate::process::exit::{Exit, Usage};
use crate::process::{messages, progress, stop};
use crate::source;
use crate::text::grouped;
use outcome::Outcome;
use wanted::Wanted;

pub const EXAMPLES: &str = "\
life collide glider glider
life collide glider glider --makes eater
life collide lwss blinker --csv > collisions.csv
life collide glider glider glider --makes-only pulsar --limit 1";

#[derive(clap::Args)]
pub struct Args {
    /// A spaceship, a still life or an oscillator: a file, - for standard input, a built-in name,
    /// or inline RLE or an apgcode
    #[arg(value_name = "A")]
    a: OsString,
    /// Another; one of the two must move
    #[arg(value_name = "B")]
    b: OsString,
    /// A third; then two must move, and only valid syntheses are listed
    #[arg(value_name = "C")]
    c: Option<OsString>,
    #[command(flatten)]
    wanted: wanted::Options,
    /// With three: leave out those that are not over N generations after the first contact
    #[arg(long, value_name = "N", default_value = "270", value_parser = number::within(1..=1_000_000), requires = "c")]
    max_gens: u32,
    /// Stop after listing so many
    #[arg(long, value_name = "N", value_parser = number::within(1..=u32::MAX))]
    limit: Option<u32>,
    /// Try only the Ith of N equal parts of the collisions; 0/N is the same as N/N
    #[arg(long, value_name = "I/N", value_parser = args::shard)]
    shard: Option<(u64, u64)>,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

/// A collision to follow.
#[allow(clippy::large_enum_variant, reason = "there is only one to a thread")]
enum Job {
    OfTwo(Universe),
    OfThree(Collision),
}

/// Each with the share of all that comes before it.
type Jobs = Box<dyn Iterator<Item = (f64, Result<Job, Error>)> + Send>;

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    let arguments = [&args.a, &args.b].into_iter().chain(&args.c);
    source::check_one_stdin(
        arguments.clone().chain(&args.wanted.makes).chain(&args.wanted.makes_only),
    )?;
    let (part, parts) = args.shard.unwrap_or((1, 1));
    if part > parts || parts == 0 {
        bail!(Usage(format!("there is no shard {part} of {parts}")));
    }

    let settings = args.resources.settings();
    let objects = arguments
        .map(|it| source::load_part(it, &args.input, &settings))
        .collect::<Result<Vec<_>, _>>()?;
    let wanted = args.wanted.load(objects[0].universe.rule(), &args.input, &settings)?;
    let action = format!(
        "colliding {}",
        Vec::from_iter(objects.iter().map(|it| it.origin.label())).join(" with ")
    );
    let jobs = jobs(&Vec::from_iter(objects.iter().map(|it| &it.universe)), args.max_gens, parts)
        .context(action.clone())?;
    // An error is every shard's.
    let jobs =
        (1..).zip(jobs).filter(|(number, job)| number % parts == part % parts || job.1.is_err());

    let workers = args.resources.threads.count().get();
    let settings = batch::for_each_worker(settings, workers, workers);
    let follow = |(_, (share, job)): (u64, (f64, Result<Job, Error>)),
                  is_wanted: &dyn Fn() -> bool| {
        let flow = || {
            progress::show(|| (Some(share), action.clone()));
            if is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        job?.follow(&settings, flow)
    };

    let (mut reporter, mut counts, mut failure) =
        (Reporter::new(args.style), Counts::default(), None);
    let limit = args.limit.map_or(u64::MAX, u64::from);
    reporter.start::<Outcome>()?;
    let printed = batch::in_order(jobs, workers, follow, |outcome| {
        let outcome = outcome.map_err(|error| {
            failure = Some(error);
            io::ErrorKind::Other
        })?;
        counts.sift(outcome, &wanted).map_or(Ok(()), |outcome| reporter.print(&outcome))?;
        if counts.kept < limit { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
    });
    if counts.kept < limit {
        failure.map_or(Ok(()), Err)?;
        printed.and_then(|()| stop::check())?;
        counts.tell(&wanted, args.max_gens);
    }
    Ok(Exit::Done)
}

fn jobs(objects: &[&Universe], max_gens: u32, shards: u64) -> Result<Jobs, Error> {
    let &[first, second, third] = objects else {
        let collisions = objects[0].collisions(objects[1])?;
        let all = collisions.len() as f64;
        return Ok(Box::new(
            collisions.enumerate().map(move |(done, it)| (done as f64 / all, it.map(Job::OfTwo))),
        ));
    };
    let mut collisions = first.collisions_of_three(second, third, max_gens)?;
    if !messages::is_quiet() {
        let count = (collisions.estimate()? / shards).max(1);
        let unit = 10u64.pow(count.ilog10());
        messages::note(format_args!(
            "there are roughly {} collisions to try",
            grouped((count + unit / 2) / unit * unit)
        ));
    }
    Ok(Box::new(std::iter::from_fn(move || {
        collisions.next().map(|it| (collisions.progress(), it.map(Job::OfThree)))
    })))
}

impl Job {
    /// `None` if it is not over in time.
    fn follow(
        self,
        settings: &Settings,
        flow: impl Fn() -> ControlFlow<()>,
    ) -> Result<Option<Outcome>, Error> {
        match self {
            Self::OfTwo(mut pattern) => {
                pattern.set_settings(settings)?;
                let options = Options::default();
                match pattern.analyze_with(&options, |_| flow())? {
                    Analysis::Undecided(it) if it.limit == Limit::Memory => Err(Error::OutOfMemory),
                    Analysis::Undecided(it) if it.limit == Limit::Cancelled => {
                        Err(Error::Cancelled)
                    }
                    analysis => {
                        Outcome::new(&pattern, Record::new(&pattern, analysis, &options)).map(Some)
                    }
                }
            }
            Self::OfThree(_) if flow().is_break() => Err(Error::Cancelled),
            Self::OfThree(collision) => {
                let mut pattern = collision.pattern()?;
                pattern.set_settings(settings)?;
                collision
                    .outcome(&pattern)?
                    .map(|record| Outcome::new(&pattern, record))
                    .transpose()
            }
        }
    }
}

#[derive(Default)]
struct Counts {
    all: u64,
    kept: u64,
    without_census: u64,
    unfinished: u64,
}

impl Counts {
    /// Gives it back if it is to be listed.
    fn sift(&mut self, outcome: Option<Outcome>, wanted: &Wanted) -> Option<Outcome> {
        self.all += 1;
        self.unfinished += u64::from(outcome.is_none());
        let outcome = outcome?;
        if wanted.is_left_by(outcome.ending()) {
            self.kept += 1;
            return Some(outcome);
        }
        if !outcome.ending().is_some_and(|ending| ending.is_census_split) {
            self.without_census += 1;
            let (kind, rle) = (outcome.record.analysis.kind(), outcome.rle);
            messages::note(format_args!(
                "left out, since it has no census of separate objects ({kind}): {rle}"
            ));
        }
        None
    }

    fn tell(&self, wanted: &Wanted, max_gens: u32) {
        let [all, unknown, unfinished] =
            [self.all, self.without_census, self.unfinished].map(grouped);
        if self.without_census > 0 {
            messages::note(format_args!(
                "left out for lack of a census: {unknown} of the {all} collisions, which may leave that too"
            ));
        }
        if self.unfinished > 0 {
            messages::note(format_args!(
                "left out: {unfinished} of the {all} collisions, which were not over within --max-gens {max_gens}"
            ));
        }
        if self.kept == 0 && !wanted.is_anything() {
            let known = self.all - self.without_census - self.unfinished;
            let other = if known < self.all { "other " } else { "" };
            messages::note(format_args!(
                "none of the {other}{} collisions leaves that",
                grouped(known)
            ));
        }
    }
}
