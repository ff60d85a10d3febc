//! The report on one generation.

use life_explorer::{BigUint, Universe};
use serde::Serialize;

use crate::output::report::{BoundingBox, Decimal, Report, Row};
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

#[derive(Serialize)]
pub struct Sample<'a> {
    pattern: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    rule: &'a str,
    generation: Decimal<&'a BigUint>,
    population: Decimal<BigUint>,
    bounding_box: Option<BoundingBox>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub states: Option<StateCounts<'a>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub verified: bool,
    /// Why the run ended here, short of its target.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stopped: Option<&'static str>,
    #[serde(skip)]
    layout: Layout,
}

impl<'a> Sample<'a> {
    pub fn of(universe: &'a Universe, pattern: &'a str, rule: &'a str, layout: Layout) -> Self {
        Self {
            pattern,
            index: None,
            rule,
            generation: Decimal(universe.generation()),
            population: Decimal(universe.population()),
            bounding_box: universe.bounding_box().map(BoundingBox),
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

    fn csv(&self, row: &mut Row) {
        row.text(self.pattern).text(self.rule);
        row.integer(self.generation.0).integer(&self.population.0);
        row.bounding_box(self.bounding_box.as_ref()).optional(self.stopped);
    }

    fn text(&self) -> Vec<String> {
        let title = || format!("{} in {}", self.pattern, self.rule);
        let (generation, population) = (grouped(self.generation.0), grouped(&self.population.0));
        let bounds = text::bounding_box(self.bounding_box.as_ref().map(|bounds| &bounds.0));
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
