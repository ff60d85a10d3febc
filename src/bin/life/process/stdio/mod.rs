//! The one owner of standard output, standard error and the bar that is drawn on the latter.
//!
//! Results for either stream share a buffer, and so keep their order. A write that fails closes its
//! stream. That is an error, which ends the command, unless a file is [owed](owe_a_file).

pub(super) mod bar;

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::stop;

const CAPACITY: usize = 128 << 10;
/// How long [`flush_if_due`] lets output wait.
const LATENCY: Duration = Duration::from_millis(50);

/// Where results go. Reports move to standard error when a pattern takes standard output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stream {
    Output,
    Error,
}

struct Buffer {
    bytes: Vec<u8>,
    stream: Stream,
    due: Duration,
    /// For each [`Stream`].
    states: [State; 2],
    owes_a_file: bool,
}

enum State {
    Open,
    /// A write is still blocked, and the program is stopping.
    Abandoned,
    Failed(io::ErrorKind, Unwritable),
}

/// Inside the error of a write that failed, and of every write after it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot write to standard output: {0}")]
struct Unwritable(String);

/// Whether this error says that no more results can be printed.
pub fn caused(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<Unwritable>())
}

static BUFFER: Mutex<Buffer> = Mutex::new(Buffer {
    bytes: Vec::new(),
    stream: Stream::Output,
    due: LATENCY,
    states: [State::Open, State::Open],
    owes_a_file: false,
});

/// From now on reports that cannot be printed are dropped, and only [`finish`] tells of it.
pub fn owe_a_file() {
    buffer().owes_a_file = true;
}

pub fn is_open(stream: Stream) -> bool {
    matches!(buffer().states[stream as usize], State::Open)
}

pub fn write_report(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    buffer().write(stream, bytes)
}

/// Writes a result that has no use once nobody reads it, such as the pattern of `-o -`.
pub fn write_output(bytes: &[u8]) -> io::Result<()> {
    let mut buffer = buffer();
    buffer.write(Stream::Output, bytes)?;
    buffer.check(Stream::Output)
}

/// Writes to standard error at once, in place of the bar. Only a terminal gets colour.
pub(super) fn write_error(text: Vec<u8>) -> io::Result<()> {
    stop::unless_blocked(move || {
        bar::clear();
        anstream::stderr().write_all(&text)
    })
}

pub fn flush() -> io::Result<()> {
    buffer().flush()
}

/// Keeps a stream of small results prompt without a system call for each.
pub fn flush_if_due() -> io::Result<()> {
    let mut buffer = buffer();
    if stop::elapsed() >= buffer.due { buffer.flush() } else { Ok(()) }
}

/// Flushes for the last time and takes the bar away. It is an error if anything was not printed.
pub fn finish() -> io::Result<()> {
    let mut buffer = buffer();
    let flushed = buffer.flush();
    bar::clear();
    buffer.check(Stream::Output).and(buffer.check(Stream::Error)).and(flushed)
}

fn buffer() -> MutexGuard<'static, Buffer> {
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Buffer {
    fn write(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        if self.stream != stream {
            self.flush()?;
            self.stream = stream;
        }
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() >= CAPACITY { self.flush() } else { Ok(()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        let (bytes, state) =
            (std::mem::take(&mut self.bytes), &mut self.states[self.stream as usize]);
        if matches!(state, State::Open) && !bytes.is_empty() {
            let written = match self.stream {
                Stream::Output => write_out(bytes),
                Stream::Error => write_error(bytes),
            };
            self.due = stop::elapsed() + LATENCY;
            match written {
                Ok(()) => {}
                Err(error) if stop::caused(&error) => {
                    *state = State::Abandoned;
                    return Err(error);
                }
                Err(error) => *state = State::Failed(error.kind(), Unwritable(error.to_string())),
            }
        }
        if self.owes_a_file { Ok(()) } else { self.check(self.stream) }
    }

    fn check(&self, stream: Stream) -> io::Result<()> {
        match &self.states[stream as usize] {
            State::Failed(kind, cause) => Err(io::Error::new(*kind, cause.clone())),
            State::Open | State::Abandoned => Ok(()),
        }
    }
}

fn write_out(bytes: Vec<u8>) -> io::Result<()> {
    if io::stdout().is_terminal() {
        bar::clear();
    }
    stop::unless_blocked(move || {
        let mut stdout = io::stdout().lock();
        stdout.write_all(&bytes).and_then(|()| stdout.flush())
    })
}
