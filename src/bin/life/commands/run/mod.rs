//! `life run`: advance, report and save. This file checks the options, and `pattern_run` does the work.

mod checkpoint;
mod pattern_run;
mod rescue;
mod sample;
mod series;
mod until;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, bail};
use life_explorer::{BigInt, BigUint, Error, Settings};
use num_traits::{Signed, ToPrimitive};

pub use sample::{Layout, Sample};

use crate::args::{RESOURCES, Resources, Span, TimeLimit, Window, number, units};
use crate::batch::{Batch, PerPattern};
use crate::output::pattern::{Saver, Saving};
use crate::output::report::{Reporter, Style};
use crate::output::{file, stdout};
use crate::process::exit::{self, Exit, Usage};
use crate::process::{messages, stop};
use crate::source::{self, Pattern};
use pattern_run::PatternRun;

pub const EXAMPLES: &str = "\
life run rpentomino --gens 100000
life run gosper --gens 10^100 --json
life run acorn --gens 5206 -o ash.rle
life run acorn --gens 1000 --every 100 -o 'snap-{gen}.rle' --csv
life run acorn --until 'population>=1000'
life run step.rle --gens -200 -o earlier.rle
life run big.mc --to 2^40 --memory 8G --timeout 2h --checkpoint big-state.mc";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Advance by N generations: 100000, 1e30, 2^64+1; with a negative N, wind periodic objects back
    #[arg(short, long, value_name = "N", value_parser = number::integer, allow_hyphen_values = true)]
    gens: Option<BigInt>,
    /// Advance up to generation G, from the one that the file is at
    #[arg(long, value_name = "G", value_parser = number::count, allow_negative_numbers = true, conflicts_with = "gens")]
    to: Option<BigUint>,
    #[arg(long, value_name = "CONDITION", help = until::HELP)]
    until: Option<String>,
    /// Save the result; the extension picks the format, and {gen}, {name} and {index} are filled in
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    window: Window,
    #[command(flatten)]
    style: Style,
    /// Also run the naive stepper, and compare every cell
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    series: series::Options,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
    /// Keep the state in this macrocell file: at intervals, when stopped and at the end
    #[arg(long, value_name = "FILE", help_heading = RESOURCES)]
    checkpoint: Option<PathBuf>,
    /// The time between checkpoints
    #[arg(long, value_name = "TIME", value_parser = units::time, help_heading = RESOURCES)]
    #[arg(default_value = "5m", requires = "checkpoint")]
    checkpoint_every: Duration,
}

impl Args {
    /// Winding back is done before the run, which is then one of no generations.
    fn span(&self) -> Span {
        Span {
            gens: self.gens.as_ref().map(|it| it.to_biguint().unwrap_or_default()),
            to: self.to.clone(),
        }
    }

    fn generations_back(&self) -> Option<&BigUint> {
        self.gens.as_ref().filter(|it| it.is_negative()).map(BigInt::magnitude)
    }
}

pub fn run(mut args: Args) -> anyhow::Result<Exit> {
    args.series.at.sort();
    if !args.span().is_given() && args.until.is_none() {
        args.to = args.series.at.last().cloned();
    }
    let mut plan = RunPlan::new(&args)?;
    args.time_limit.enforce();
    let settings = settings(&args);
    let mut items = args.batch.items(&settings);
    let exit = exit::for_each(&mut items, |item| {
        stdout::flush()?;
        let mut pattern = item.load()?;
        if let Some(generations) = args.generations_back() {
            wind_back(&mut pattern, generations, args.verify)?;
        }
        let condition = args
            .until
            .as_deref()
            .map(|text| until::condition(text, &pattern, &args.batch.input))
            .transpose()?;
        let exit = PatternRun::new(&mut plan, &mut pattern, condition.as_ref())?.run();
        if args.batch.count() == Some(1) {
            source::leave(pattern);
        }
        exit
    });
    if stop::requested().is_some() && !items.rest().is_empty() {
        messages::plain(format_args!("not run: {}", items.rest().join(" ")));
    }
    Ok(exit)
}

fn wind_back(pattern: &mut Pattern, generations: &BigUint, verify: bool) -> anyhow::Result<()> {
    let (label, universe) = (pattern.label(), &mut pattern.universe);
    let given = verify.then(|| universe.try_clone()).transpose()?;
    universe
        .rewind(generations.clone())
        .with_context(|| format!("{label} cannot be wound back"))?;
    let Some(given) = given else { return Ok(()) };
    let mut again = universe.try_clone()?;
    again
        .advance_verified(generations.clone(), |_| ControlFlow::Continue(()))
        .context(label.clone())?;
    match again.first_difference(&given)? {
        Some((x, y)) => {
            Err(Error::Mismatch { generation: given.generation().clone(), x, y }).context(label)
        }
        None => Ok(()),
    }
}

/// What the runs of one command share.
struct RunPlan<'a> {
    args: &'a Args,
    reporter: Reporter,
    output: Option<(PerPattern<'a>, Saver)>,
    checkpoints: Option<PerPattern<'a>>,
}

/// The settings of the running pattern, whose remembered results leave room for the copies that are
/// made of it again and again.
fn settings(args: &Args) -> Settings {
    /// More than a leaf of 32 x 32 cells takes with its share of nodes and tables.
    const BYTES_PER_LEAF: u32 = 512;
    // The cross-check keeps the start of each advance, and the naive stepper's cells.
    let mut settings = args.resources.settings();
    settings.memory /= if args.verify { 3 } else { 1 };
    // A copy goes ahead, to watch for the condition.
    settings.memory /= if args.until.is_some() { 2 } else { 1 };
    if let Some(window) = &args.window.crop {
        let bytes = (window.width() / 32u8 + 2u8) * (window.height() / 32u8 + 2u8) * BYTES_PER_LEAF;
        settings.memory -= bytes.to_usize().unwrap_or(usize::MAX).min(settings.memory / 2);
    }
    settings
}

impl<'a> RunPlan<'a> {
    fn new(args: &'a Args) -> anyhow::Result<Self> {
        if !args.span().is_given() && args.until.is_none() {
            bail!(Usage(
                "say how far to run, with --gens N or --to G, or else with --until CONDITION"
                    .to_owned()
            ));
        }
        if args.generations_back().is_some() && (args.until.is_some() || args.series.is_given()) {
            bail!(Usage(
                "a negative --gens goes back in one step, so it has no series and no --until"
                    .to_owned()
            ));
        }
        let mut output = None;
        if let Some(path) = &args.output {
            output =
                Some((PerPattern::new(path, "-o", &args.batch)?, Saver::new(path, &args.saving)?));
        }
        let mut checkpoints = None;
        if let Some(path) = &args.checkpoint {
            checkpoint::check_name(path, args.output.as_deref())?;
            checkpoints = Some(PerPattern::new(path, "--checkpoint", &args.batch)?);
        }
        let pattern_on_stdout = args.output.as_deref().is_some_and(file::is_stdout);
        let reporter = Reporter::new(args.style).on_stderr(pattern_on_stdout);
        Ok(Self { args, reporter, output, checkpoints })
    }
}
