//! Standard output, buffered. Commands write to [`Stdout`], never with `println!`, which panics
//! at a closed pipe and cannot be stopped at a full one.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::process::{messages, progress, stop};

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
    state: State,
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
    state: State::Open,
});

/// The program flushes it at the end. Flush it sooner before work that may take long.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        write_to(Stream::Output, bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        flush()
    }
}

/// The two streams share the buffer, and so keep their order.
pub fn write_to(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    let mut buffer = buffer();
    if buffer.stream != stream {
        buffer.flush()?;
        buffer.stream = stream;
    }
    buffer.bytes.extend_from_slice(bytes);
    if buffer.bytes.len() >= CAPACITY { buffer.flush() } else { Ok(()) }
}

pub fn flush() -> io::Result<()> {
    buffer().flush()
}

/// Keeps a stream of small results prompt without a system call for each.
pub fn flush_if_due() -> io::Result<()> {
    let mut buffer = buffer();
    if stop::elapsed() >= buffer.due { buffer.flush() } else { Ok(()) }
}

fn buffer() -> MutexGuard<'static, Buffer> {
    BUFFER.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Buffer {
    fn flush(&mut self) -> io::Result<()> {
        let bytes = std::mem::take(&mut self.bytes);
        match &self.state {
            State::Open if !bytes.is_empty() => {}
            State::Open | State::Abandoned => return Ok(()),
            State::Failed(kind, cause) => return Err(io::Error::new(*kind, cause.clone())),
        }
        let written = match self.stream {
            Stream::Output => write_out(bytes),
            Stream::Error => messages::write(bytes),
        };
        self.due = stop::elapsed() + LATENCY;
        match written {
            Ok(()) => Ok(()),
            Err(error) if stop::caused(&error) => {
                self.state = State::Abandoned;
                Err(error)
            }
            Err(error) => {
                self.state = State::Failed(error.kind(), Unwritable(error.to_string()));
                self.flush()
            }
        }
    }
}

fn write_out(bytes: Vec<u8>) -> io::Result<()> {
    if io::stdout().is_terminal() {
        progress::clear();
    }
    stop::unless_blocked(move || {
        let mut stdout = io::stdout().lock();
        stdout.write_all(&bytes).and_then(|()| stdout.flush())
    })
}
