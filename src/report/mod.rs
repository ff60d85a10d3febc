//! Results as text, JSON or CSV, in the forms that the `life` program prints.
//!
//! ```
//! use life_explorer::report::{Fields, Form, Report};
//!
//! struct Count(life_explorer::BigUint);
//!
//! impl Report for Count {
//!     const COLUMNS: &'static str = "count";
//!
//!     fn fields(&self) -> Fields {
//!         Fields::default().with("count", &self.0)
//!     }
//!
//!     fn text(&self) -> Vec<String> {
//!         vec![format!("{} found", self.0)]
//!     }
//! }
//!
//! let mut json = Vec::new();
//! Count(71u8.into()).write(Form::Json, &mut json)?;
//! assert_eq!(json, b"{\"count\":\"71\"}\n");
//! # Ok::<(), std::io::Error>(())
//! ```

mod analysis;
mod bench;
mod csv;
mod json;
pub mod prose;
mod rule_survey;
mod value;

use std::io::{self, Write};

pub use json::write_json;
pub use value::{Fields, Value};

use crate::base::text::printable;

/// The ways of writing a report.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    /// Lines for people.
    Text,
    /// One line of JSON.
    Json,
    /// One line of CSV, without the header.
    Csv,
}

/// A result. Nothing in it can act on a terminal or a spreadsheet, in any form.
pub trait Report {
    /// The header of its CSV. A column has the field of its name, or a part of one: `left` is that of
    /// the `bounding_box`.
    const COLUMNS: &'static str;

    /// What JSON and CSV are written from.
    fn fields(&self) -> Fields;

    /// Lines for people.
    fn text(&self) -> Vec<String>;

    /// Writes it, in whole lines.
    fn write(&self, form: Form, output: &mut impl Write) -> io::Result<()> {
        match form {
            Form::Text => {
                self.text().iter().try_for_each(|line| writeln!(output, "{}", printable(line)))
            }
            Form::Json => write_json(&self.fields(), output),
            Form::Csv => csv::write_row(&self.fields(), Self::COLUMNS, output),
        }
    }
}
