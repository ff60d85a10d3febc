//! `life search --rules`: a short search in each rule of a list.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use life_explorer::RuleFinder;
use life_explorer::search::{RuleSurvey, shard_of};

use super::Args;
use crate::commands::analyze::batch;
use crate::output::report::Reporter;
use crate::process::exit::{Exit, Usage};
use crate::process::{progress, stop};
use crate::text::{decoded, grouped};

const SOUPS: u64 = 1000;
/// The same soups in every survey let its lines be compared, and its shards be joined.
const ROOT: &str = "k_survey";
const LONGEST_LIST: u64 = 256 << 20;

pub fn survey(list: &Path, args: &Args) -> anyhow::Result<Exit> {
    let name = if list == "-" { "standard input".to_owned() } else { list.display().to_string() };
    let text = read(list).with_context(|| format!("cannot read {name}"))?.replace("\r\n", "\n");
    let lines = (1usize..).zip(text.split(['\n', '\r']).map(str::trim));
    let rules =
        Vec::from_iter(lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')));
    anyhow::ensure!(!rules.is_empty(), "{name} lists no rule");
    let part = shard_of(0..rules.len() as u64, args.shard.unwrap_or((1, 1)))
        .map_err(|error| Usage(error.to_string()))?;
    let rules = &rules[part.start as usize..part.end as usize];

    let (mut options, threads) = (args.options()?, args.threads.count().get());
    let workers = threads.min(rules.len()).max(1);
    options.settings = batch::for_each_worker(options.settings, threads, workers);
    (options.soups, options.root) =
        (options.soups.or(Some(SOUPS)), args.root.clone().unwrap_or(ROOT.into()));
    let done = AtomicUsize::new(0);
    let survey = |&(line, rule): &(usize, &str), is_wanted: &dyn Fn() -> bool| {
        let mut options = options.clone();
        let observer = |_: &life_explorer::search::Status| {
            let done = done.load(Relaxed);
            progress::show(|| {
                (
                    Some(done as f64 / rules.len() as f64),
                    format!("{} of {} rules", grouped(done), grouped(rules.len())),
                )
            });
            if is_wanted() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let survey = RuleFinder::default().resolve(rule).map_err(Into::into).and_then(|rule| {
            options.rule = rule;
            RuleSurvey::of(&options, observer)
        });
        done.fetch_add(1, Relaxed);
        survey.with_context(|| format!("{name}: line {line}"))
    };
    let mut reporter = Reporter::new(args.style);
    reporter.start::<RuleSurvey>()?;
    stop::watch();
    Ok(batch::report_each(rules.iter(), workers, survey, |survey| {
        reporter.print(&survey).map(|()| Exit::Done)
    }))
}

fn read(list: &Path) -> io::Result<String> {
    let bytes: Box<dyn Read> =
        if list == "-" { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(list)?) };
    let text = io::read_to_string(decoded(bytes).take(LONGEST_LIST))?;
    if text.len() as u64 == LONGEST_LIST {
        Err(io::Error::other("it is too long for a list of rules"))
    } else {
        Ok(text)
    }
}
