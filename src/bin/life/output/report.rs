//! Printing reports in the form that the options ask for.

use std::io;

use life_explorer::report::{Form, Report};

use crate::process::stdio::{self, Stream};

/// The form of reports, to `#[command(flatten)]`.
#[derive(clap::Args, Clone, Copy)]
#[group(multiple = false)]
pub struct Style {
    /// Print each report as one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Print each report as one line of CSV, below a header
    #[arg(long)]
    pub csv: bool,
}

impl Style {
    pub fn form(self) -> Form {
        match (self.json, self.csv) {
            (true, _) => Form::Json,
            (_, true) => Form::Csv,
            _ => Form::Text,
        }
    }
}

/// Prints reports to standard output, which is buffered.
pub struct Reporter {
    style: Style,
    stream: Stream,
    started: bool,

    line: Vec<u8>,
}

impl Reporter {
    pub fn new(style: Style) -> Self {
        Self { style, stream: Stream::Output, started: false, line: Vec::new() }
    }

    /// With `true` reports go to standard error, which leaves standard output to a pattern.
    pub fn on_stderr(self, to_stderr: bool) -> Self {
        Self { stream: if to_stderr { Stream::Error } else { Stream::Output }, ..self }
    }

    /// Whether reports can still be printed.
    pub fn is_open(&self) -> bool {
        stdio::is_open(self.stream)
    }

    /// In text, sets what follows apart from earlier reports by an empty line.
    pub fn new_paragraph(&mut self) {
        if self.started && self.style.form() == Form::Text {
            self.line = vec![b'\n'];
        }
    }

    /// Prints the header of CSV now, for a list that may turn out to be empty.
    pub fn start<R: Report>(&mut self) -> io::Result<()> {
        if !self.style.csv {
            return Ok(());
        }
        self.started = true;
        stdio::write_report(self.stream, format!("{}\n", R::COLUMNS).as_bytes())
    }

    pub fn print<R: Report>(&mut self, report: &R) -> io::Result<()> {
        if !self.started {
            self.start::<R>()?;
        }
        report.write(self.style.form(), &mut self.line)?;
        self.started = true;
        let written = stdio::write_report(self.stream, &self.line);
        self.line.clear();
        written
    }
}
