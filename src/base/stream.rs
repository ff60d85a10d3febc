//! Reading and writing under a [`Control`].

use std::io::{self, Read, Write};

use super::control::Control;
use super::progress::Progress;
use super::text::byte_size;

/// A reader or a writer that reports, and can be stopped, before each call. Those should be large.
pub struct Controlled<S> {
    stream: S,
    control: Control,
    action: String,
    done: u64,
    total: Option<u64>,
}

impl<S> Controlled<S> {
    /// `total` is about how many bytes there will be.
    pub fn new(stream: S, control: &Control, action: String, total: Option<u64>) -> Self {
        Self { stream, control: control.clone(), action, done: 0, total }
    }

    fn transfer(&mut self, call: impl FnOnce(&mut S) -> io::Result<usize>) -> io::Result<usize> {
        self.control.check().map_err(io::Error::other)?;
        if let Some(listener) = self.control.listener() {
            let action = Some(format!("{}: {}", self.action, byte_size(self.done)));
            let share = self.total.map(|total| self.done as f64 / total.max(1) as f64);
            listener(&Progress { action, share, ..Progress::default() });
        }
        call(&mut self.stream).inspect(|&bytes| self.done += bytes as u64)
    }
}

impl<R: Read> Read for Controlled<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.transfer(|reader| reader.read(buffer))
    }
}

impl<W: Write> Write for Controlled<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(|writer| writer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}
