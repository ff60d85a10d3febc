//! A line of JSON that is safe to print.

use std::io::{self, Write};

use serde::Serialize;

use crate::base::text::is_control;

/// Writes a value as one line of JSON, with every control character escaped.
pub fn write_json(value: &impl Serialize, output: &mut impl Write) -> io::Result<()> {
    value.serialize(&mut serde_json::Serializer::with_formatter(&mut *output, EscapeControls))?;
    writeln!(output)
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
