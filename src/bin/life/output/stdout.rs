//! Standard output. Commands write to [`Stdout`], never with `println!`, which panics at a closed
//! pipe and cannot be stopped at a full one.

use std::io::{self, Write};

pub use crate::process::stdio::{flush, flush_if_due};

use crate::process::stdio;

/// It is buffered until the program ends. Flush it sooner before work that may take long.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        stdio::write_output(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        flush()
    }
}
