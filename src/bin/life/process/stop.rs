//! Requests to stop: Ctrl-C, SIGTERM and `--timeout`.
//!
//! For its first few milliseconds the program has nothing to lose, and a signal ends it on the
//! spot. That spares short runs a thread. Once it [`watch`]es, a signal is only a request, which
//! the work polls with [`requested`]. A watching thread ends the process itself if a request goes
//! unanswered while no [`Hold`] exists, or if a second signal comes.

use std::io;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock, Once, OnceLock, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::exit::Exit;
use super::{messages, progress};
use crate::output::file;

const NOTHING_TO_LOSE: Duration = Duration::from_millis(10);
const POLL: Duration = Duration::from_millis(20);
/// `timeout` signals its child and then its own group. Signals this close are one request.
const ECHO: Duration = Duration::from_millis(250);
/// How long a request may go unanswered. Time in which the process cannot run does not count.
const PATIENCE_IN_POLLS: u32 = 25;
/// How long a write may block once there is a request.
const PIPE_PATIENCE: Duration = Duration::from_millis(200);

/// Why the program should stop.
#[derive(Clone, Copy, PartialEq, Eq, Debug, thiserror::Error)]
pub enum Request {
    #[error("stopped by Ctrl-C")]
    Interrupt,
    #[error("stopped by SIGTERM")]
    Terminate,
    #[error("stopped by --timeout")]
    Timeout,
}

impl Request {
    pub fn exit(self) -> Exit {
        match self {
            Self::Interrupt => Exit::Interrupted,
            Self::Terminate => Exit::Terminated,
            Self::Timeout => Exit::StoppedEarly,
        }
    }
}

const SIGNALS: [(i32, Request); 2] = [(SIGINT, Request::Interrupt), (SIGTERM, Request::Terminate)];

static START: LazyLock<Instant> = LazyLock::new(Instant::now);
static END_ON_SIGNAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(true.into()));
/// The number of the latest signal, or 0.
static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);
static TIMEOUT: OnceLock<Duration> = OnceLock::new();
/// The first request.
static REQUEST: OnceLock<Request> = OnceLock::new();
static HOLDS: AtomicUsize = AtomicUsize::new(0);
static WATCHER: Once = Once::new();

/// Starts the clock and takes over the signals. One that cannot be taken still ends the program.
pub fn listen() {
    LazyLock::force(&START);
    for (signal, request) in SIGNALS {
        let code = request.exit() as i32;
        let _ = flag::register_conditional_shutdown(signal, code, Arc::clone(&END_ON_SIGNAL));
        let _ = flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize);
    }
    // A write past `ulimit -f` then fails like any other, instead of killing the process.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::new(AtomicBool::new(false)));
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
    WATCHER.call_once(|| {
        let started = small_thread().spawn(keep_watch).is_ok();
        END_ON_SIGNAL.store(!started, SeqCst);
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
    let timed_out = TIMEOUT.get().is_some_and(|&timeout| elapsed >= timeout);
    let request = request_of(SIGNAL.load(SeqCst)).or(timed_out.then_some(Request::Timeout))?;
    Some(*REQUEST.get_or_init(|| request))
}

/// [`requested`] as an error, for `?`.
pub fn check() -> io::Result<()> {
    requested().map_or(Ok(()), |request| Err(io::Error::other(request)))
}

/// [`requested`] as the answer of an observer.
pub fn flow() -> ControlFlow<()> {
    requested().map_or(ControlFlow::Continue(()), |_| ControlFlow::Break(()))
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

impl Drop for Hold {
    fn drop(&mut self) {
        HOLDS.fetch_sub(1, SeqCst);
    }
}

/// Makes a call that a pipe may block for ever, and leaves it behind if asked to stop meanwhile.
pub fn unless_blocked<T: Send + 'static>(
    call: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    if !WATCHER.is_completed() {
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

fn request_of(number: usize) -> Option<Request> {
    SIGNALS.into_iter().find(|&(signal, _)| signal as usize == number).map(|(_, request)| request)
}

fn keep_watch() {
    let mut watch = Watch::default();
    loop {
        thread::sleep(POLL);
        progress::tick();
        let Some(request) = requested() else { continue };
        let signal = request_of(SIGNAL.swap(0, SeqCst));
        if watch.gives_up(elapsed(), signal.is_some(), HOLDS.load(SeqCst) > 0) {
            file::remove_unfinished();
            let _ = messages::write(format!("{request}\n").into());
            request.exit().now();
        }
    }
}

/// What has happened since the first request.
#[derive(Default)]
struct Watch {
    first_signal: Option<Duration>,
    last_poll: Duration,
    unheld_polls: u32,
}

impl Watch {
    fn gives_up(&mut self, now: Duration, signalled: bool, held: bool) -> bool {
        // On a busy machine a poll can be late, so a signal is only known to follow the last one.
        let sent_after = std::mem::replace(&mut self.last_poll, now);
        self.unheld_polls = if held { 0 } else { self.unheld_polls + 1 };
        (signalled && sent_after > *self.first_signal.get_or_insert(now) + ECHO)
            || self.unheld_polls > PATIENCE_IN_POLLS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the watch gives up at each of these milliseconds.
    fn verdicts<const N: usize>(times: [u64; N], signalled: bool, held: bool) -> [bool; N] {
        let mut watch = Watch::default();
        times.map(|time| watch.gives_up(Duration::from_millis(time), signalled, held))
    }

    #[test]
    fn a_second_signal_ends_it_but_an_echo_does_not() {
        assert_eq!(verdicts([5000, 5020, 5400, 5420], true, true), [false, false, false, true]);
    }

    #[test]
    fn only_a_hold_makes_it_wait_for_long() {
        let second: [u64; 50] = std::array::from_fn(|poll| 5000 + 20 * poll as u64);
        assert!(verdicts(second, false, false).contains(&true));
        assert_eq!(verdicts(second, false, true), [false; 50]);
    }

    #[test]
    fn a_late_poll_is_no_reason_to_give_up() {
        assert_eq!(verdicts([5000, 900_000], true, false), [false; 2]);
    }
}
