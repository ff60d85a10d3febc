//! `life info`: what a file holds, as it is.

use life_explorer::{BigUint, Error};
use serde::Serialize;

use crate::args::{Memory, TimeLimit};
use crate::batch::Batch;
use crate::output::report::{BoundingBox, Decimal, Report, Reporter, Row, Style};
use crate::output::states::StateCounts;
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
        reporter.print(&Info::of(&pattern)?)?;
        stdout::flush()?;
        Ok(Exit::Done)
    }))
}

#[derive(Serialize)]
struct Info<'a> {
    pattern: &'a str,
    source: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    name: Option<&'a str>,
    author: Option<&'a str>,
    comments: &'a [String],
    format: &'static str,
    rule: String,
    generation: Decimal<&'a BigUint>,
    population: Decimal<BigUint>,
    bounding_box: Option<BoundingBox>,
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<StateCounts<'a>>,
}

impl<'a> Info<'a> {
    fn of(pattern: &'a Pattern) -> Result<Self, Error> {
        let (universe, metadata) = (&pattern.universe, pattern.universe.metadata());
        Ok(Self {
            pattern: &pattern.name,
            source: pattern.origin.label(),
            index: pattern.index,
            name: metadata.name.as_deref(),
            author: metadata.author.as_deref(),
            comments: &metadata.comments,
            format: pattern.format.name(),
            rule: universe.rule().to_string(),
            generation: Decimal(universe.generation()),
            population: Decimal(universe.population()),
            bounding_box: universe.bounding_box().map(BoundingBox),
            states: StateCounts::of(universe)?,
        })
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
            ("index", self.index.map(grouped)),
            ("name", self.name.map(Into::into)),
            ("author", self.author.map(Into::into)),
            ("format", Some(self.format.into())),
            ("rule", Some(self.rule.clone())),
            ("generation", Some(grouped(self.generation.0))),
            ("population", Some(grouped(&self.population.0))),
        ];
        let given =
            fields.into_iter().filter_map(|(heading, value)| Some(text::field(heading, &value?)));
        let mut lines: Vec<_> =
            given.chain(self.states.iter().flat_map(StateCounts::lines)).collect();
        lines.push(text::field("bounding box", &text::bounding_box(bounds)));
        let headings = ["comments"].into_iter().chain(std::iter::repeat(""));
        lines.extend(headings.zip(self.comments).map(|(heading, line)| text::field(heading, line)));
        lines
    }
}
