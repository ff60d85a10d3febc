//! `life info`: what a file holds, as it is.

use life_explorer::report::{Fields, Report, Value};

use crate::args::{Memory, TimeLimit};
use crate::batch::Batch;
use crate::output::report::{Reporter, Style};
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
    let settings = args.memory.settings();
    let mut reporter = Reporter::new(args.style);
    Ok(exit::for_each(args.batch.items(&settings), |item| {
        let pattern = item.load()?;
        reporter.new_paragraph();
        reporter.print(&Info { pattern: &pattern, states: StateCounts::of(&pattern.universe)? })?;
        stdout::flush()?;
        Ok(Exit::Done)
    }))
}

struct Info<'a> {
    pattern: &'a Pattern,
    states: Option<StateCounts<'a>>,
}

impl Report for Info<'_> {
    const COLUMNS: &'static str = "pattern,source,name,author,format,rule,generation,population,\
                                   left,top,right,bottom,width,height";

    fn fields(&self) -> Fields {
        let Pattern { universe, name, origin, index, format } = self.pattern;
        Fields::default()
            .with("pattern", name)
            .with("source", origin.label())
            .with_any("index", *index)
            .with("name", &universe.metadata().name)
            .with("author", &universe.metadata().author)
            .with("comments", Value::from_iter(&universe.metadata().comments))
            .with("format", format.name())
            .with("rule", universe.rule().to_string())
            .with("generation", universe.generation())
            .with("population", universe.population())
            .with("bounding_box", universe.bounding_box())
            .with_any("states", self.states.as_ref().map(StateCounts::fields))
    }

    fn text(&self) -> Vec<String> {
        let Pattern { universe, origin, index, format, .. } = self.pattern;
        let (metadata, bounds) = (universe.metadata(), universe.bounding_box());
        let fields = [
            ("source", Some(origin.label())),
            ("index", index.map(grouped)),
            ("name", metadata.name.clone()),
            ("author", metadata.author.clone()),
            ("format", Some(format.name().into())),
            ("rule", Some(universe.rule().to_string())),
            ("generation", Some(grouped(universe.generation()))),
            ("population", Some(grouped(universe.population()))),
        ];
        let given =
            fields.into_iter().filter_map(|(heading, value)| Some(text::field(heading, &value?)));
        let mut lines: Vec<_> =
            given.chain(self.states.iter().flat_map(StateCounts::lines)).collect();
        lines.push(text::field("bounding box", &text::bounding_box(bounds.as_ref())));
        let headings = ["comments"].into_iter().chain(std::iter::repeat(""));
        lines.extend(
            headings.zip(&metadata.comments).map(|(heading, line)| text::field(heading, line)),
        );
        lines
    }
}
