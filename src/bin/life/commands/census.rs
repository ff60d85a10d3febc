//! `life census`: the objects and the active parts of a pattern as it stands.

use anyhow::Context;
use life_explorer::analysis::{Census, CensusOptions};
use life_explorer::report::{Fields, Report, prose};

use crate::args::{Resources, Span, TimeLimit};
use crate::batch::Batch;
use crate::output::report::{Reporter, Style};
use crate::output::stdout;
use crate::process::exit::{self, Exit};
use crate::process::progress;
use crate::source::Pattern;

pub const EXAMPLES: &str = "\
life census acorn --gens 500
life census stamps.rle --objects
life census gosper --gens 1e30 --json";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// List each object with its place, and the lane and timing of each spaceship
    #[arg(long)]
    objects: bool,
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    let (settings, mut reporter) = (args.resources.settings(), Reporter::new(args.style));
    let mut options = CensusOptions::default();
    options.objects = args.objects;
    Ok(exit::for_each(args.batch.items(&settings), |item| {
        let mut pattern = item.load()?;
        let (label, universe) = (pattern.label(), &mut pattern.universe);
        let target = args.span.target(universe.generation())?;
        let census = progress::advance_to(universe, &target)
            .and_then(|()| universe.make_room())
            .and_then(|()| universe.census(&options))
            .context(label)?;
        reporter.print(&Counted { pattern: &pattern, census, options: &options })?;
        stdout::flush()?;
        Ok(Exit::Done)
    }))
}

struct Counted<'a> {
    pattern: &'a Pattern,
    census: Census,
    options: &'a CensusOptions,
}

impl Report for Counted<'_> {
    const COLUMNS: &'static str =
        "pattern,source,index,rule,generation,population,census,active_count,active,objects";

    fn fields(&self) -> Fields {
        let population = self.pattern.universe.population();
        self.pattern.fields().with("population", population).and(self.census.fields(self.options))
    }

    fn text(&self) -> Vec<String> {
        prose::paragraph(&self.pattern.name, prose::describe_census(&self.census))
    }
}
