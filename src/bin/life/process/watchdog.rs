//! The thread that ends the process if a request to stop goes unanswered while there is no
//! [`Hold`](stop::Hold), or if a second signal comes.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{fs, thread};

use super::exit::Exit;
use super::{signals, stdio, stop};

const POLL: Duration = Duration::from_millis(20);
/// `timeout` signals its child and then its own group. Signals this close are one request.
const ECHO: Duration = Duration::from_millis(250);
/// How long a request may go unanswered. Time in which the process cannot run does not count.
const PATIENCE_IN_POLLS: u32 = 25;

/// The temporary file being written, which a forced exit removes. From that moment on, whoever
/// asks for it waits for ever.
pub fn temporary_file() -> MutexGuard<'static, Option<PathBuf>> {
    static PATH: Mutex<Option<PathBuf>> = Mutex::new(None);
    PATH.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn run() {
    let mut patience = Patience::default();
    loop {
        thread::sleep(POLL);
        stdio::bar::tick();
        let Some(request) = stop::requested() else { continue };
        // A dropped connection sends several hang-ups, and none of them means "do not save".
        let signalled = ![0, signals::SIGHUP].contains(&signals::take());
        if patience.runs_out(stop::elapsed(), signalled, stop::is_held()) {
            let temporary = temporary_file();
            if let Some(path) = &*temporary {
                let _ = fs::remove_file(path);
            }
            let _ = stdio::write_error(format!("{request}\n").into());
            Exit::from(request).now();
        }
    }
}

/// What has happened since the first request.
#[derive(Default)]
struct Patience {
    first_signal: Option<Duration>,
    last_poll: Duration,
    unheld_polls: u32,
}

impl Patience {
    fn runs_out(&mut self, now: Duration, signalled: bool, held: bool) -> bool {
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

    /// Whether patience runs out at each of these milliseconds.
    fn verdicts<const N: usize>(times: [u64; N], signalled: bool, held: bool) -> [bool; N] {
        let mut patience = Patience::default();
        times.map(|time| patience.runs_out(Duration::from_millis(time), signalled, held))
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
