//! The report on one generation.

use life_explorer::Universe;
use life_explorer::report::{Fields, Report};

use crate::output::states::StateCounts;
use crate::text::{self, grouped};

/// How a sample looks as text.
#[derive(Clone, Copy)]
pub enum Layout {
    Alone,
    /// A line of a table, whose first column is this wide.
    TableRow {
        first: bool,
        width: usize,
    },
}

pub struct Sample<'a> {
    pattern: &'a str,
    pub index: Option<usize>,
    rule: &'a str,
    universe: &'a Universe,
    pub states: Option<StateCounts<'a>>,
    pub verified: bool,
    /// Why the run ended here, short of its target.
    pub stopped: Option<&'static str>,
    layout: Layout,
}

impl<'a> Sample<'a> {
    pub fn of(universe: &'a Universe, pattern: &'a str, rule: &'a str, layout: Layout) -> Self {
        Self {
            pattern,
            index: None,
            rule,
            universe,
            states: None,
            verified: false,
            stopped: None,
            layout,
        }
    }
}

impl Report for Sample<'_> {
    const COLUMNS: &'static str =
        "pattern,rule,generation,population,left,top,right,bottom,width,height,stopped";

    fn fields(&self) -> Fields {
        Fields::default()
            .with("pattern", self.pattern)
            .with_any("index", self.index)
            .with("rule", self.rule)
            .with("generation", self.universe.generation())
            .with("population", self.universe.population())
            .with("bounding_box", self.universe.bounding_box())
            .with_any("states", self.states.as_ref().map(StateCounts::fields))
            .with_any("verified", self.verified.then_some(true))
            .with_any("stopped", self.stopped)
    }

    fn text(&self) -> Vec<String> {
        let title = || format!("{} in {}", self.pattern, self.rule);
        let (generation, population) =
            (grouped(self.universe.generation()), grouped(self.universe.population()));
        let bounds = text::bounding_box(self.universe.bounding_box().as_ref());
        let Layout::TableRow { first, width } = self.layout else {
            let mut lines = vec![
                title(),
                text::field("generation", &generation),
                text::field("population", &population),
            ];
            lines.extend(self.states.iter().flat_map(StateCounts::lines));
            lines.push(text::field("bounding box", &bounds));
            return lines;
        };
        let row = |a: &str, b: &str, c: &str| format!("{a:>width$}  {b:>13}  {c}");
        let mut lines = Vec::new();
        if first {
            lines = vec![title(), row("generation", "population", "bounding box")];
        }
        lines.push(row(&generation, &population, &bounds));
        lines
    }
}
