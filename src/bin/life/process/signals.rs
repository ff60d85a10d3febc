//! The signals that ask the program to stop. Until [`defer`], they end it on the spot.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32};

use signal_hook::low_level;

pub use signal_hook::consts::{SIGINT, SIGTERM};

/// The same on every Unix, and never sent elsewhere.
pub const SIGHUP: i32 = 1;

static IS_DEFERRED: AtomicBool = AtomicBool::new(false);
/// The latest signal, or 0.
static LATEST: AtomicI32 = AtomicI32::new(0);
/// The latest that came from the terminal, or 0.
static FROM_TERMINAL: AtomicI32 = AtomicI32::new(0);

/// From now on a signal is only recorded.
pub fn defer() {
    IS_DEFERRED.store(true, SeqCst);
}

pub fn latest() -> i32 {
    LATEST.load(SeqCst)
}

/// [`latest`], which is then 0 until the next signal.
pub fn take() -> i32 {
    LATEST.swap(0, SeqCst)
}

/// Dies of a signal from the terminal, if one came. Only then does a shell leave its loop.
pub fn die_if_from_terminal() {
    if let signal @ 1.. = FROM_TERMINAL.load(SeqCst) {
        let _ = low_level::emulate_default_handler(signal);
    }
}

/// Runs in a signal handler, so it may not lock or allocate.
fn receive(signal: i32, is_from_terminal: bool) {
    if is_from_terminal {
        FROM_TERMINAL.store(signal, SeqCst);
    }
    LATEST.store(signal, SeqCst);
    if !IS_DEFERRED.load(SeqCst) {
        die_if_from_terminal();
        low_level::exit(128 + signal);
    }
}

/// Takes over the signals, but for any that were inherited as ignored, as under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code, reason = "no safe interface tells a signal's sender or whether it is ignored")]
pub fn listen() {
    use std::ptr::{null, null_mut};

    extern "C" fn handle(signal: i32, info: *mut libc::siginfo_t, _: *mut libc::c_void) {
        // SAFETY: under `SA_SIGINFO` the system passes a whole `siginfo_t`.
        let (code, sender) = unsafe { ((*info).si_code, (*info).si_pid()) };
        // On Linux a sender outside the container has the id 0 too, but the kernel has its own code.
        receive(signal, if cfg!(target_os = "linux") { code > 0 } else { sender == 0 });
    }

    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // SAFETY: all zeros is a valid `sigaction`, and `handle` is async-signal-safe.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, null(), &mut action);
            if action.sa_sigaction != libc::SIG_IGN {
                action.sa_sigaction = handle as *const () as libc::sighandler_t;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_RESTART;
                libc::sigaction(signal, &action, null_mut());
            }
        }
    }
    // A write past `ulimit -f` then fails like any other, instead of killing the process.
    // SAFETY: ignoring a signal runs no code.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Takes over the signals. One that cannot be taken still ends the program.
#[cfg(not(unix))]
#[allow(unsafe_code, reason = "a signal handler of our own")]
pub fn listen() {
    for signal in [SIGINT, SIGTERM] {
        // SAFETY: `receive` is async-signal-safe.
        let _ = unsafe { low_level::register(signal, move || receive(signal, false)) };
    }
}
