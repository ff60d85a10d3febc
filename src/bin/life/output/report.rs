//! One value as text, a line of JSON or a line of CSV.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use life_explorer::Rect;
use num_traits::ToPrimitive;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::process::stdio::{self, Stream};
use crate::text::{is_control, printable, spreadsheet_safe};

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

/// A result. Its JSON is what it serializes to.
pub trait Report: Serialize {
    /// The header of its CSV.
    const COLUMNS: &'static str;

    /// Adds a cell for each column.
    fn csv(&self, row: &mut Row);

    /// Lines for people. The reporter makes each printable.
    fn text(&self) -> Vec<String>;
}

/// Prints reports to standard output, which is buffered.
pub struct Reporter {
    style: Style,
    stream: Stream,
    started: bool,
    row: Row,
    line: Vec<u8>,
}

impl Reporter {
    pub fn new(style: Style) -> Self {
        Self {
            style,
            stream: Stream::Output,
            started: false,
            row: Row::default(),
            line: Vec::new(),
        }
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
        if self.started && !self.style.json && !self.style.csv {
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
        if self.style.json {
            let mut json = serde_json::Serializer::with_formatter(&mut self.line, EscapeControls);
            report.serialize(&mut json)?;
            self.line.push(b'\n');
        } else if self.style.csv {
            if !self.started {
                writeln!(self.line, "{}", R::COLUMNS)?;
            }
            self.row.0.clear();
            report.csv(&mut self.row);
            writeln!(self.line, "{}", self.row.0.strip_suffix(',').unwrap_or_default())?;
        } else {
            for line in report.text() {
                writeln!(self.line, "{}", printable(&line))?;
            }
        }
        self.started = true;
        let written = stdio::write_report(self.stream, &self.line);
        self.line.clear();
        written
    }
}

/// The cells of a line of CSV, each followed by a comma.
#[derive(Default)]
pub struct Row(String);

impl Row {
    /// Text, which may come from a file.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let text = spreadsheet_safe(text);
        // Some spreadsheets split at semicolons, which would let a formula start a cell.
        if text.contains([',', '"', ';']) {
            self.number(format_args!("\"{}\"", text.replace('"', "\"\"")))
        } else {
            self.number(text)
        }
    }

    /// A value that needs no quoting.
    pub fn number(&mut self, number: impl Display) -> &mut Self {
        let _ = write!(self.0, "{number},");
        self
    }

    /// Like [`number`](Self::number), but quick for a big integer that is small, as a series needs.
    pub fn integer(&mut self, number: &(impl Display + ToPrimitive)) -> &mut Self {
        let Some(small) = number.to_i64() else {
            return self.number(number);
        };
        self.0.extend([itoa::Buffer::new().format(small), ","]);
        self
    }

    /// A value that needs no quoting, or an empty cell.
    pub fn optional(&mut self, number: Option<impl Display>) -> &mut Self {
        match number {
            Some(number) => self.number(number),
            None => self.number(""),
        }
    }

    /// The six cells `left,top,right,bottom,width,height`.
    pub fn bounding_box(&mut self, bounds: Option<&BoundingBox>) -> &mut Self {
        let Some(BoundingBox(bounds)) = bounds else {
            return self.number(",,,,0,0");
        };
        self.integer(bounds.left()).integer(bounds.top());
        self.integer(bounds.right()).integer(bounds.bottom());
        self.integer(&bounds.width()).integer(&bounds.height())
    }
}

/// A number that JSON holds as a string, because it can outgrow 2^53.
pub struct Decimal<T>(pub T);

impl<T: Display> Serialize for Decimal<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

/// A rectangle in JSON.
pub struct BoundingBox(pub Rect);

impl Serialize for BoundingBox {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("BoundingBox", 6)?;
        fields.serialize_field("left", &Decimal(self.0.left()))?;
        fields.serialize_field("top", &Decimal(self.0.top()))?;
        fields.serialize_field("right", &Decimal(self.0.right()))?;
        fields.serialize_field("bottom", &Decimal(self.0.bottom()))?;
        fields.serialize_field("width", &Decimal(self.0.width()))?;
        fields.serialize_field("height", &Decimal(self.0.height()))?;
        fields.end()
    }
}

/// JSON itself escapes only the control characters below the space.
struct EscapeControls;

impl serde_json::ser::Formatter for EscapeControls {
    fn write_string_fragment<W>(&mut self, writer: &mut W, fragment: &str) -> io::Result<()>
    where
        W: ?Sized + Write,
    {
        let mut from = 0;
        for (at, control) in fragment.char_indices().filter(|&(_, c)| is_control(c)) {
            write!(writer, "{}\\u{:04x}", &fragment[from..at], u32::from(control))?;
            from = at + control.len_utf8();
        }
        writer.write_all(&fragment.as_bytes()[from..])
    }
}
