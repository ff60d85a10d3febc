//! An analysis as a report: the library's record, and where the pattern came from.

use std::sync::LazyLock;

use life_explorer::analysis::{Analysis, Limit, Record};
use serde::Serialize;
use serde_json::Value;

use super::prose;
use crate::output::report::{Report, Row};

#[derive(Serialize)]
pub struct Analyzed {
    pub pattern: String,
    pub source: String,
    /// Its place in a file of many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    #[serde(flatten)]
    pub record: Record,
}

impl Analyzed {
    /// Why there is no answer, if there is none.
    pub fn limit(&self) -> Option<Limit> {
        match &self.record.analysis {
            Analysis::Undecided(undecided) => Some(undecided.limit),
            _ => None,
        }
    }
}

/// Where in the JSON the value of a column is.
fn field_of(column: &str) -> String {
    let nested = match column {
        "dx" => "displacement/x",
        "dy" => "displacement/y",
        "min_population" => "population_range/min",
        "max_population" => "population_range/max",
        "peak_generation" => "peak/generation",
        "peak_population" => "peak/population",
        "ash_width" => "ash_box/width",
        "ash_height" => "ash_box/height",
        "last_generation" => "last_seen/generation",
        "last_population" => "last_seen/population",
        "min_rule" => "rule_range/min",
        "max_rule" => "rule_range/max",
        "min_totalistic_rule" => "totalistic_range/min",
        "max_totalistic_rule" => "totalistic_range/max",
        same => same,
    };
    format!("/{nested}")
}

fn words(entries: &[Value], word: fn(&Value) -> String) -> String {
    Vec::from_iter(entries.iter().map(word)).join(" ")
}

/// `xs4_33*8`
fn counted(entry: &Value) -> String {
    format!("{}*{}", entry["apgcode"].as_str().unwrap_or_default(), entry["count"])
}

/// `xs4_33:LEFT:TOP`, and for a ship also `:DIRECTION:LANE:TIMING`.
fn placed(object: &Value) -> String {
    let fields =
        ["/apgcode", "/bounding_box/left", "/bounding_box/top", "/direction", "/lane", "/timing"];
    Vec::from_iter(fields.into_iter().filter_map(|field| object.pointer(field)?.as_str())).join(":")
}

impl Report for Analyzed {
    const COLUMNS: &'static str = "pattern,source,rule,generation,population,kind,period,dx,dy,speed,\
        apgcode,name,mod,heat,volatility,symmetry,lifespan,final_population,min_population,\
        max_population,peak_generation,peak_population,ash_width,ash_height,census,emits,order,\
        last_generation,last_population,limit,back,rotor,stator,min_rule,max_rule,\
        min_totalistic_rule,max_totalistic_rule,objects,index,peak_exact,lifespan_exact";

    fn csv(&self, row: &mut Row) {
        static FIELDS: LazyLock<Vec<String>> =
            LazyLock::new(|| Analyzed::COLUMNS.split(',').map(field_of).collect());
        let json = serde_json::to_value(self).unwrap_or_default();
        for field in FIELDS.iter() {
            match json.pointer(field).unwrap_or(&Value::Null) {
                // As text, a minus sign would be taken for the start of a formula.
                Value::String(way) if field.starts_with("/displacement") => row.number(way),
                Value::String(text) => row.text(text),
                Value::Array(objects) if field == "/objects" => row.text(&words(objects, placed)),
                Value::Array(census) => row.text(&words(census, counted)),
                Value::Bool(is_so) => row.number(is_so),
                other => row.optional(other.as_f64()),
            };
        }
    }

    fn text(&self) -> Vec<String> {
        let (verdict, details) = prose::describe(&self.record.analysis, &self.record.options);
        let details =
            details.into_iter().chain(self.record.left_out().map(|_| prose::LEFT_OUT.to_owned()));
        let details = details.filter(|line| !line.is_empty()).map(|line| format!("  {line}"));
        [format!("{} {verdict}", self.pattern)].into_iter().chain(details).collect()
    }
}
