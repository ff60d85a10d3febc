//! `life analyze`: what a pattern is, or what it becomes.

pub(super) mod batch;
mod record;

use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Context;
use life_explorer::analysis::{Analysis, Limit, Options, Record};
use life_explorer::{BigUint, Control, Error, Progress, Universe};
use num_traits::ToPrimitive;

use crate::args::{Memory, RESOURCES, Span, Threads, number, units};
use crate::batch::{Batch, Item};
use crate::output::report::{Reporter, Style};
use crate::process::exit::Exit;
use crate::process::{memory, messages, progress};
use crate::text::{abridged, grouped};
use record::Analyzed;

pub const EXAMPLES: &str = "\
life analyze rpentomino
life analyze 'bo$2bo$3o!' --json
life analyze finds/*.rle --csv > finds.csv
life analyze conduit.rle --objects
life analyze glider --rule-range
life analyze gemini.mc.gz --period 33699586";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Do not search, but jump P generations and see whether the pattern is back
    #[arg(long, value_name = "P", value_parser = number::positive, allow_negative_numbers = true)]
    period: Option<BigUint>,
    /// Search at most N generations [default: 10^9]
    #[arg(long, value_name = "N", value_parser = number::count, allow_negative_numbers = true)]
    #[arg(conflicts_with = "period")]
    max_gens: Option<BigUint>,
    /// List each final object with its place, and the lane and timing of each spaceship
    #[arg(long)]
    objects: bool,
    /// Find the least and the greatest rule in which the pattern evolves the same
    #[arg(long)]
    rule_range: bool,
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    style: Style,
    /// Give up on a pattern after this long: 90s, 5m [default: 30s, or none with --period]
    #[arg(long, value_name = "TIME", value_parser = units::time, help_heading = RESOURCES)]
    timeout: Option<Duration>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let threads = args.threads.count().get();
    let workers = args.batch.count().map_or(threads, |count| count.min(threads));
    let settings = batch::for_each_worker(args.memory.settings(), threads, workers);
    let analyses = Analyses { args: &args, options: args.options(), done: AtomicUsize::new(0) };

    let mut reporter = Reporter::new(args.style);
    let analyze = |item: Item, is_wanted: &dyn Fn() -> bool| analyses.analyze(item, is_wanted);
    let print = |record: Analyzed| reporter.print(&record).map(|()| args.exit_for(record.limit()));
    Ok(batch::report_each(args.batch.items(&settings), workers, analyze, print))
}

impl Args {
    fn options(&self) -> Options {
        let mut options = Options::default();
        if let Some(most) = &self.max_gens {
            options.max_generations = most.to_u64().unwrap_or(u64::MAX);
        }
        options.timeout = self.timeout.or(options.timeout.filter(|_| self.period.is_none()));
        options.period.clone_from(&self.period);
        (options.objects, options.rule_range) = (self.objects, self.rule_range);
        options
    }

    /// `undecided` is an answer like any other, unless the user or the machine cut the work short.
    fn exit_for(&self, limit: Option<Limit>) -> Exit {
        match limit {
            Some(Limit::Time) if self.timeout.is_some() => Exit::StoppedEarly,
            Some(Limit::Memory) => {
                messages::plain(memory::advice());
                Exit::StoppedEarly
            }
            _ => Exit::Done,
        }
    }
}

/// The analyses of one command, which run side by side.
struct Analyses<'a> {
    args: &'a Args,
    options: Options,
    done: AtomicUsize,
}

impl Analyses<'_> {
    fn analyze(&self, item: Item, is_wanted: &dyn Fn() -> bool) -> anyhow::Result<Analyzed> {
        let mut pattern = item.load()?;
        let observer = |seen: &Progress| {
            progress::show(|| self.status(&pattern.name, seen));
            if is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let analysis = self.advance_and_analyze(&mut pattern.universe, observer);
        self.done.fetch_add(1, Relaxed);
        let analysis = analysis.with_context(|| pattern.label())?;
        let record = Record::new(&pattern.universe, analysis, &self.options);
        Ok(Analyzed {
            index: pattern.index,
            source: pattern.origin.label(),
            pattern: pattern.name,
            record,
        })
    }

    /// Does `--gens` or `--to` first. If that is stopped, so is the analysis, which then says where.
    fn advance_and_analyze(
        &self,
        universe: &mut Universe,
        observer: impl Fn(&Progress) -> ControlFlow<()>,
    ) -> anyhow::Result<Analysis> {
        if !self.args.span.is_given() {
            return Ok(universe.analyze_with(&self.options, observer)?);
        }
        let generations = self.args.span.target(universe.generation())? - universe.generation();
        let mut settings = universe.settings().clone();
        settings.control =
            self.options.timeout.into_iter().fold(settings.control, Control::timeout);
        // It tells the lifespan if the pattern settles on the way.
        let mut given = universe.try_clone()?;
        given.set_settings(&settings)?;

        universe.set_settings(&settings)?;
        match universe.advance_with(generations, &observer) {
            Ok(()) | Err(Error::Cancelled) => {}
            Err(error) => return Err(error.into()),
        }
        universe.make_room()?;
        let mut options = self.options.clone();
        let mut analysis = universe.analyze_with(&options, &observer)?;
        if let Analysis::Settles(ending) = &mut analysis
            && !ending.is_lifespan_exact
        {
            (options.objects, options.rule_range) = (false, false);
            if let Analysis::Settles(earlier) = given.analyze_with(&options, &observer)? {
                ending.backdate(earlier);
            }
        }
        Ok(analysis)
    }

    fn status(&self, name: &str, seen: &Progress) -> (Option<f64>, String) {
        let mut message = format!("{name}: generation {}", abridged(&seen.generation));
        if let Some(population) = &seen.population {
            message += &format!(", population {}", abridged(population));
        }
        match (self.done.load(Relaxed), self.args.batch.count()) {
            (_, Some(1)) => (None, message),
            (done, None) => (None, format!("{} done; {message}", grouped(done))),
            (done, Some(all)) => {
                let message = format!("{} of {}; {message}", grouped(done), grouped(all));
                (Some(done as f64 / all as f64), message)
            }
        }
    }
}
