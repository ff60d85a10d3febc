//! Requests to stop: Ctrl-C, SIGTERM, a hang-up and `--timeout`.
//!
//! For its first few milliseconds the program has nothing to lose, and a signal ends it on the
//! spot. That spares short runs the watchdog's thread. Once it [`watch`]es, a signal is only a
//! request, which the work polls with [`requested`].

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{LazyLock, Once, OnceLock, mpsc};
use std::time::{Duration, Instant};
use std::{io, thread};

use life_explorer::Control;

use super::signals;

const NOTHING_TO_LOSE: Duration = Duration::from_millis(10);
/// How long a write may block once there is a request.
const PIPE_PATIENCE: Duration = Duration::from_millis(200);

/// Why the program should stop.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub enum Request {
    #[error("stopped by Ctrl-C")]
    Interrupt,
    #[error("stopped by SIGTERM")]
    Terminate,
    #[error("stopped by a hang-up")]
    Hangup,
    #[error("stopped by --timeout")]
    Timeout,
}

impl Request {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Interrupt => "interrupt",
            Self::Terminate => "terminate",
            Self::Hangup => "hangup",
            Self::Timeout => "timeout",
        }
    }
}

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
static TIMEOUT: OnceLock<Duration> = OnceLock::new();
/// The first request.
static REQUEST: OnceLock<Request> = OnceLock::new();
static HOLDS: AtomicUsize = AtomicUsize::new(0);
static WATCHDOG: OnceLock<fn()> = OnceLock::new();
static WATCHING: Once = Once::new();

/// Starts the clock and takes over the signals. `watchdog` gets a thread when one is needed.
pub fn listen(watchdog: fn()) {
    LazyLock::force(&START);
    WATCHDOG.get_or_init(|| watchdog);
    signals::listen();
}

/// The time since the program started.
pub fn elapsed() -> Duration {
    START.elapsed()
}

/// Asks to stop this long after the program's start.
pub fn set_timeout(timeout: Duration) {
    TIMEOUT.get_or_init(|| timeout);
    watch();
}

/// From now on a signal is a request. Call it before making anything that needs clearing up.
pub fn watch() {
    WATCHING.call_once(|| {
        if WATCHDOG.get().is_some_and(|&watchdog| small_thread().spawn(watchdog).is_ok()) {
            signals::defer();
        }
    });
}

/// Whether to stop. Cheap enough to ask a million times a second.
pub fn requested() -> Option<Request> {
    if let Some(&request) = REQUEST.get() {
        return Some(request);
    }
    let elapsed = elapsed();
    if elapsed > NOTHING_TO_LOSE {
        watch();
    }
    let request = match signals::latest() {
        signals::SIGINT => Request::Interrupt,
        signals::SIGTERM => Request::Terminate,
        signals::SIGHUP => Request::Hangup,
        _ if TIMEOUT.get().is_some_and(|&timeout| elapsed >= timeout) => Request::Timeout,
        // The watchdog takes a signal only after it has made it the request.
        _ => return REQUEST.get().copied(),
    };
    Some(*REQUEST.get_or_init(|| request))
}

/// [`requested`] as an error, for `?`.
pub fn check() -> io::Result<()> {
    requested().map_or(Ok(()), |request| Err(io::Error::other(request)))
}

/// Stops the library's work once it is [`requested`].
pub fn control() -> Control {
    Control::default().cancelled_when(|| requested().is_some())
}

/// Whether this is the error of [`check`].
pub fn caused(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|inner| inner.is::<Request>())
}

/// While one exists, there is work to save, and only a second signal ends the process by force.
pub struct Hold(());

pub fn hold() -> Hold {
    HOLDS.fetch_add(1, SeqCst);
    Hold(())
}

pub(super) fn is_held() -> bool {
    HOLDS.load(SeqCst) > 0
}

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.fetch_sub(1, SeqCst);
    }
}

/// Makes a call that a pipe may block for ever, and leaves it behind if asked to stop meanwhile.
pub fn unless_blocked<T: Send + 'static>(
    call: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    if !WATCHING.is_completed() {
        return call();
    }
    let (sender, receiver) = mpsc::sync_channel(1);
    small_thread().spawn(move || sender.send(call()))?;
    loop {
        match receiver.recv_timeout(PIPE_PATIENCE) {
            Ok(result) => return result,
            Err(mpsc::RecvTimeoutError::Timeout) => check()?,
            Err(lost) => return Err(io::Error::other(lost)),
        }
    }
}

fn small_thread() -> thread::Builder {
    thread::Builder::new().stack_size(256 << 10)
}
