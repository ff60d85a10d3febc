//! A report's fields as a line of CSV.

use std::borrow::Cow;
use std::io::{self, Write};

use num_traits::ToPrimitive;

use super::value::{Fields, Value};
use crate::base::text::printable;

pub fn write_row(fields: &Fields, columns: &str, output: &mut impl Write) -> io::Result<()> {
    let mut builder = csv::WriterBuilder::new();
    // That makes it quote semicolons, at which some spreadsheets split, so no formula can start a cell.
    let mut row = builder.comment(Some(b';')).buffer_capacity(256).from_writer(output);
    row.write_record(columns.split(',').map(|column| cell(fields, column)))?;
    row.flush()
}

fn cell(fields: &Fields, column: &str) -> String {
    let own =
        fields.get(column).filter(|value| !matches!(value, Value::Fields(_)) || column == "input");
    match own.or_else(|| fields.get(path_of(column)?)) {
        None if ["width", "height"].contains(&column) => "0".to_owned(),
        Some(text @ (Value::Text(_) | Value::List(_))) => spreadsheet_safe(&words(text)).into(),
        other => other.map(words).unwrap_or_default(),
    }
}

/// Where the value of a column is, if it is a part of a field.
fn path_of(column: &str) -> Option<&'static str> {
    Some(match column {
        "left" => "bounding_box.left",
        "top" => "bounding_box.top",
        "right" => "bounding_box.right",
        "bottom" => "bounding_box.bottom",
        "width" => "bounding_box.width",
        "height" => "bounding_box.height",
        "dx" => "displacement.x",
        "dy" => "displacement.y",
        "min_population" => "population_range.min",
        "max_population" => "population_range.max",
        "peak_generation" => "peak.generation",
        "peak_population" => "peak.population",
        "ash_width" => "ash_box.width",
        "ash_height" => "ash_box.height",
        "last_generation" => "last_seen.generation",
        "last_population" => "last_seen.population",
        "min_rule" => "rule_range.min",
        "max_rule" => "rule_range.max",
        "min_totalistic_rule" => "totalistic_range.min",
        "max_totalistic_rule" => "totalistic_range.max",
        "kind" => "result.kind",
        "lifespan" => "result.lifespan",
        "census" => "result.census",
        "ash_apgcode" => "result.ash_apgcode",
        "a" => "a.source",
        "b" => "b.source",
        "population_a" => "a.population",
        "population_b" => "b.population",
        "rotate" => "transform.rotate",
        "flip" => "transform.flip",
        "shift_x" => "transform.shift.x",
        "shift_y" => "transform.shift.y",
        "first_difference_x" => "first_difference.x",
        "first_difference_y" => "first_difference.y",
        _ => return None,
    })
}

fn words(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(is_so) => is_so.to_string(),
        Value::Count(count) => count.to_string(),
        Value::Real(measure) => measure.to_string(),
        // Far quicker for a small one, which a series has millions of.
        Value::Integer(number) => {
            number.to_i64().map_or_else(|| number.to_string(), |it| it.to_string())
        }
        Value::Text(text) => text.clone(),
        Value::List(items) => {
            let items = Vec::from_iter(items.iter().map(words));
            items.join(if items.iter().any(|item| item.contains(' ')) { " | " } else { " " })
        }
        Value::Fields(object) => {
            // `xs4_33*8` in a census; or else `xs4_33:LEFT:TOP`, and for a ship `:DIRECTION:LANE:TIMING`.
            let parts = [
                "apgcode",
                "population",
                "count",
                "bounding_box.left",
                "bounding_box.top",
                "direction",
                "lane",
                "timing",
                "spacing",
                "delay",
            ];
            // A Herschel has a name in place of a code.
            let name = object.get("name").filter(|_| object.get("apgcode").is_none());
            let parts = Vec::from_iter(
                name.into_iter()
                    .chain(parts.into_iter().filter_map(|part| object.get(part)))
                    .map(words),
            );
            parts.join(if object.get("count").is_some() { "*" } else { ":" })
        }
    }
}

/// Printable text that a spreadsheet will not take for a formula.
fn spreadsheet_safe(text: &str) -> Cow<'_, str> {
    let text = printable(text);
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{text}").into()
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text() {
        for formula in ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1"] {
            assert!(spreadsheet_safe(formula).starts_with('\''), "{formula:?}");
        }
        assert_eq!(spreadsheet_safe("R-pentomino"), "R-pentomino");
    }

    #[test]
    fn only_text_is_made_safe_and_quoted() {
        let fields = Fields::default()
            .with("name", "a;=1")
            .with("author", "-\"b\"")
            .with("x", num_bigint::BigInt::from(-1));
        let mut row = Vec::new();
        write_row(&fields, "name,author,x,left,width", &mut row).unwrap();
        assert_eq!(row, b"\"a;=1\",\"'-\"\"b\"\"\",-1,,0\n");
    }
}
