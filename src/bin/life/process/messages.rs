//! Notes and errors on standard error. Each is one line of printable text.

use std::fmt::Display;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clap::builder::styling::AnsiColor;

use super::stdio;
use crate::text::printable;

static QUIET: AtomicBool = AtomicBool::new(false);

pub fn set_quiet(quiet: bool) {
    QUIET.store(quiet, Relaxed);
}

pub fn is_quiet() -> bool {
    QUIET.load(Relaxed)
}

/// Something worth knowing, which `--quiet` hides.
pub fn note(message: impl Display) {
    if !is_quiet() {
        labelled("note", AnsiColor::Cyan, message);
    }
}

pub fn error(message: impl Display) {
    labelled("error", AnsiColor::Red, message);
}

/// A line without a label, which `--quiet` does not hide.
pub fn plain(message: impl Display) {
    say("", message);
}

fn labelled(label: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    say(&format!("{style}{label}:{style:#} "), message);
}

fn say(label: &str, message: impl Display) {
    // Results that came first are shown first. A failure comes up again at the last flush.
    let _ = stdio::flush();
    let line = format!("{label}{}\n", printable(&message.to_string()));
    // There is nowhere left to report a failure of standard error.
    let _ = stdio::write_error(line.into());
}
