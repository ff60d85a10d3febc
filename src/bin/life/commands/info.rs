//! `life info`: what a file holds, as it is.

use life_explorer::BigUint;
use serde::Serialize;

use crate::args::{Memory, TimeLimit};
use crate::batch::Batch;
use crate::output::report::{BoundingBox, Decimal, Report, Reporter, Row, Style};
use crate::output::stdout;
use crate::process::exit::{self, Exit};
use crate::source::Pattern;
use crate::text::{self, grouped};

pub const EXAMPLES: &str = "\
life info gosper
life info download.mc.gz --json
life info finds/*.rle --csv > finds.csv";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    let settings = args.memory.settings(1);
    let mut reporter = Reporter::new(args.style);
    Ok(exit::for_each(args.batch.items(&settings), |item| {
        let pattern = item.load()?;
        reporter.new_paragraph();
        reporter.print(&Info::of(&pattern))?;
        stdout::flush()?;
        Ok(Exit::Done)
    }))
}

#[derive(Serialize)]
struct Info<'a> {
    pattern: &'a str,
    source: String,
    name: Option<&'a str>,
    author: Option<&'a str>,
    comments: &'a [String],
    format: &'static str,
    rule: String,
    generation: Decimal<&'a BigUint>,
    population: Decimal<BigUint>,
    bounding_box: Option<BoundingBox>,
}

impl<'a> Info<'a> {
    fn of(pattern: &'a Pattern) -> Self {
        let (universe, metadata) = (&pattern.universe, pattern.universe.metadata());
        Self {
            pattern: &pattern.name,
            source: pattern.origin.label(),
            name: metadata.name.as_deref(),
            author: metadata.author.as_deref(),
            comments: &metadata.comments,
            format: pattern.format.name(),
            rule: universe.rule().to_string(),
            generation: Decimal(universe.generation()),
            population: Decimal(universe.population()),
            bounding_box: universe.bounding_box().map(BoundingBox),
        }
    }
}

impl Report for Info<'_> {
    const COLUMNS: &'static str = "pattern,source,name,author,format,rule,generation,population,\
                                   left,top,right,bottom,width,height";

    fn csv(&self, row: &mut Row) {
        row.text(self.pattern).text(&self.source);
        row.text(self.name.unwrap_or_default()).text(self.author.unwrap_or_default());
        row.text(self.format).text(&self.rule).number(self.generation.0).number(&self.population.0);
        row.bounding_box(self.bounding_box.as_ref());
    }

    fn text(&self) -> Vec<String> {
        let bounds = self.bounding_box.as_ref().map(|bounds| &bounds.0);
        let fields = [
            ("source", Some(self.source.clone())),
            ("name", self.name.map(Into::into)),
            ("author", self.author.map(Into::into)),
            ("format", Some(self.format.into())),
            ("rule", Some(self.rule.clone())),
            ("generation", Some(grouped(self.generation.0))),
            ("population", Some(grouped(&self.population.0))),
            ("bounding box", Some(text::bounding_box(bounds))),
        ];
        let headings = ["comments"].into_iter().chain(std::iter::repeat(""));
        let comments = headings.zip(self.comments.iter().cloned().map(Some));
        let lines = fields.into_iter().chain(comments);
        lines.filter_map(|(heading, value)| Some(text::field(heading, &value?))).collect()
    }
}
