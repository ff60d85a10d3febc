//! `life search`: run random soups, and count what they leave.

mod files;
mod input;
mod report;
mod rules;
mod watcher;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use life_explorer::search::{Haul, Options, Outcome, Symmetry};
use life_explorer::{Error, Kernel, RuleFinder};
use num_traits::ToPrimitive;

use crate::args::{self, Memory, RESOURCES, Threads, TimeLimit, number, shard, units};
use crate::output::file;
use crate::output::report::Style;
use crate::process::exit::{self, Exit, Usage};
use crate::process::{messages, stop};
use crate::text::grouped;
use watcher::Watcher;

pub const EXAMPLES: &str = "\
life search
life search --soups 1e6 --symmetry D2_+1 --rule B36/S23 --root k_abc -o haul.json
life search --soups 1e9 --root k_abc --shard 7/100 -o haul-7.json
life search --merge haul-*.json -o all.json
life search --rules rules.txt --soups 2000 --csv
life view soup:D2_+1:k_abc1234";

#[derive(clap::Args)]
pub struct Args {
    /// With -, the soups are the patterns on standard input
    #[arg(value_name = "-", value_parser = ["-"], hide_possible_values = true)]
    #[arg(conflicts_with = "symmetry")]
    stdin: Option<String>,
    /// How many soups [default: until it is stopped]
    #[arg(short = 'n', long, value_name = "N", value_parser = soup_count)]
    #[arg(allow_negative_numbers = true)]
    soups: Option<u64>,
    /// Catagolue's way to lay the soups out [default: C1]
    #[arg(short, long, ignore_case = true)]
    #[arg(value_parser = args::one_of(Symmetry::all().map(|it| (it.name(), it))))]
    symmetry: Option<Symmetry>,
    /// A rule, or a rule file [default: B3/S23]
    #[arg(short, long, value_name = "RULE")]
    rule: Option<String>,
    /// Survey each rule of this list, one to a line, with 1,000 soups or --soups; - is standard input
    #[arg(long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["stdin", "rule", "merge", "output", "keep"])]
    rules: Option<PathBuf>,
    /// What the ids of the soups begin with [default: that of the haul in -o, or a fresh one]
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    root: Option<String>,
    /// The number of the first soup
    #[arg(long, value_name = "N", default_value = "0", value_parser = soup_count)]
    #[arg(allow_negative_numbers = true)]
    first: u64,
    /// Run only the Ith of N equal parts of the soups; 0/N is the same as N/N. Needs --soups and --root, or divides the --rules
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(u64, u64)>,
    /// Do not search, but add these hauls up
    #[arg(long, value_name = "HAUL", num_args = 1.., value_hint = clap::ValueHint::FilePath)]
    #[arg(conflicts_with_all = ["stdin", "soups", "symmetry", "root", "first", "shard", "verify"])]
    merge: Vec<PathBuf>,
    /// Save the haul here as JSON, at intervals and on every stop; go on from it if it exists
    #[arg(short, long, value_name = "FILE", value_hint = clap::ValueHint::FilePath)]
    output: Option<PathBuf>,
    /// The time between saves
    #[arg(long, value_name = "TIME", default_value = "10s", value_parser = units::time)]
    save_every: Duration,
    /// Save each rare object and its first soup in this folder, as RLE
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    keep: Option<PathBuf>,
    /// Recheck the census and lifespan of the first 16 soups and every thousandth on the naive stepper
    #[arg(long)]
    verify: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    time_limit: TimeLimit,
    /// The vector instructions to use [default: the fastest]
    #[arg(long, value_parser = args::kernel(), help_heading = RESOURCES)]
    kernel: Option<Kernel>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
}

fn soup_count(text: &str) -> anyhow::Result<u64> {
    number::count(text)?.to_u64().context("it is too large: the limit is 2^64-1")
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    if let Some(list) = &args.rules {
        return rules::survey(list, &args);
    }
    args.output.as_deref().map(file::check).transpose()?;
    let _lock = args.output.as_deref().map(files::lock).transpose()?;
    if args.merge.is_empty() { search(&args) } else { merge(&args) }
}

fn search(args: &Args) -> anyhow::Result<Exit> {
    let earlier = args.output.as_deref().map(files::read_if_there).transpose()?.flatten();
    let mut options = args.options()?;
    let patterns = args.stdin.as_ref().map(|_| input::patterns(args, &mut options));
    let is_continued = earlier.is_some();
    let mut haul = earlier.unwrap_or_else(|| Haul::new(&options));
    let mut watcher = Watcher::new(args, &options.rule, &haul)?;
    let before = haul.soups();

    stop::watch();
    let _hold = stop::hold();
    let outcome = match patterns {
        Some(patterns) => haul.search_patterns(patterns, &options, |it| watcher.observe(it)),
        None => haul.search(&options, |status| watcher.observe(status)),
    };
    let outcome = outcome.map_err(|error| args.explained(error, is_continued));
    if outcome.is_err() && haul.soups() == before && stop::requested().is_none() {
        return outcome.map(|_| Exit::Failed);
    }
    let saved = watcher.finish(&haul);
    let printed = args.print(&haul);
    let exit = match outcome {
        Ok(Outcome::Finished) => Exit::Done,
        Ok(Outcome::Explodes) => {
            let (rule, unsettled) = (&options.rule, grouped(haul.unsettled_count()));
            messages::plain(format_args!(
                "{rule} explodes: {unsettled} of the first soups do not settle, so the search ends"
            ));
            Exit::StoppedEarly
        }
        Ok(_) => stop::check().map_or_else(|stop| exit::report(&stop.into()), |()| Exit::Done),
        Err(error) => exit::report(&error),
    };
    saved.and(printed).map(|()| exit)
}

fn merge(args: &Args) -> anyhow::Result<Exit> {
    let hauls = args.merge.iter().map(|path| files::read(path)).collect::<Result<Vec<_>, _>>()?;
    let given: u128 = hauls.iter().map(|haul| u128::from(haul.soups())).sum();
    let haul = Haul::merge(hauls)?;
    if let repeated @ 1.. = given - u128::from(haul.soups()) {
        let repeated = grouped(repeated);
        messages::note(format_args!("{repeated} soups were given twice, and are counted once"));
    }
    if let Some(missing) = report::missing(&haul) {
        messages::note(format_args!("missing: {missing}"));
    }
    if args.rule.is_some() {
        let (given, own) = (args.options()?.rule.to_string(), haul.rule());
        anyhow::ensure!(given == own, "the hauls are of the rule {own}, not {given}");
    }
    if let Some(path) = &args.output {
        files::keep_if_it_holds_more(path, &haul)?;
        files::write(path, &haul)?;
    }
    if let Some(folder) = &args.keep {
        let rule = RuleFinder::default().resolve(args.rule.as_deref().unwrap_or(haul.rule()))?;
        files::Keeper::new(folder, &rule)?.keep(&haul)?;
    }
    args.print(&haul).map(|()| Exit::Done)
}

impl Args {
    fn options(&self) -> Result<Options, Usage> {
        let mut options = Options::default();
        if let Some(rule) = &self.rule {
            let found = RuleFinder::default().resolve(rule);
            options.rule = found.map_err(|error| Usage(format!("--rule: {error}")))?;
        }
        options.root = self.root.clone().unwrap_or_default();
        options.symmetry = self.stdin.is_none().then(|| self.symmetry.unwrap_or_default());
        (options.first, options.soups, options.shard) =
            (self.first, self.soups, self.shard.filter(|_| self.rules.is_none()));
        (options.verify, options.settings) = (self.verify, self.memory.settings());
        options.settings.threads = Some(self.threads.count());
        options.settings.kernel = self.kernel;
        options.check().map_err(|error| Usage(error.to_string()))?;
        Ok(options)
    }

    fn explained(&self, error: Error, is_continued: bool) -> anyhow::Error {
        match (&error, self.output.as_ref().filter(|_| is_continued)) {
            (Error::Invalid(_), Some(path)) => {
                anyhow::Error::new(error).context(format!("cannot go on from {}", path.display()))
            }
            (Error::Parse(_), _) => anyhow::Error::new(error).context("standard input"),
            _ => error.into(),
        }
    }

    fn print(&self, haul: &Haul) -> anyhow::Result<()> {
        if self.output.as_deref().is_some_and(file::is_stdout) {
            return Ok(());
        }
        Ok(report::print(haul, self.style)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_soup_that_fails_verification_is_the_exit_for_a_difference() {
        assert_eq!(exit::report(&Error::Miscount("k_abc7".into()).into()), Exit::Different);
    }
}
