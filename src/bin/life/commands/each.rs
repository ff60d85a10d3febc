//! What the commands share that put one question to each of some patterns.

use anyhow::Context;
use life_explorer::report::Report;
use life_explorer::{Error, Universe};

use super::analyze::batch;
use crate::args::{Resources, TimeLimit};
use crate::batch::{Batch, Item};
use crate::output::report::{Reporter, Style};
use crate::process::exit::Exit;
use crate::source::Pattern;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

/// A pattern with its answer.
pub struct Answered<T>(pub Pattern, pub T);

impl Args {
    /// Asks side by side, and prints in order.
    pub fn ask<T: Send>(
        &self,
        question: fn(&Universe) -> Result<T, Error>,
        exit_for: fn(&T) -> Exit,
    ) -> Exit
    where
        Answered<T>: Report,
    {
        self.time_limit.enforce();
        let threads = self.resources.threads.count().get();
        let workers = self.batch.count().map_or(threads, |count| count.min(threads));
        let settings = batch::for_each_worker(self.resources.settings(), threads, workers);
        let answer = |item: Item, _: &dyn Fn() -> bool| {
            let pattern = item.load()?;
            let answer = question(&pattern.universe).with_context(|| pattern.label())?;
            Ok(Answered(pattern, answer))
        };
        let mut reporter = Reporter::new(self.style);
        let print = |it: Answered<T>| reporter.print(&it).map(|()| exit_for(&it.1));
        batch::report_each(self.batch.items(&settings), workers, answer, print)
    }
}
