//! The progress bar, on standard error. It appears after half a second, on a terminal only, and
//! whatever else is printed takes it away until its next update.

use std::io;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use console::Term;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle, TermLike};

use crate::process::stop;
use crate::text::printable;

const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const STEPS: u32 = 1000;

struct Display {
    bar: Option<ProgressBar>,
    next_update: Duration,
}

static DISPLAY: Mutex<Display> = Mutex::new(Display { bar: None, next_update: DELAY });

/// Shows the share done, if that is known, and a message. `status` is called only when due.
pub fn show(status: impl FnOnce() -> (Option<f64>, String)) {
    static ON_TERMINAL: LazyLock<bool> =
        LazyLock::new(|| Term::stderr().is_term() && !console::is_dumb());
    if !*ON_TERMINAL {
        return;
    }
    let now = stop::elapsed();
    let Ok(mut display) = DISPLAY.lock() else { return };
    if now < display.next_update {
        return;
    }
    display.next_update = now + REFRESH;
    let (share, message) = status();
    let template = match share {
        Some(_) => "{spinner} {elapsed:>3} [{bar:10}] {wide_msg}",
        None => "{spinner} {elapsed:>3} {wide_msg}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = display.bar.get_or_insert_with(|| {
        ProgressBar::with_draw_target(Some(STEPS.into()), draw_target()).with_elapsed(now)
    });
    bar.set_style(style.progress_chars("=> "));
    bar.set_message(printable(&message).into_owned());
    bar.set_position((share.unwrap_or(0.0) * f64::from(STEPS)) as u64);
}

/// Keeps the spinner and the clock moving when the work has nothing new to say.
pub fn tick() {
    if let Ok(display) = DISPLAY.try_lock()
        && let Some(bar) = &display.bar
    {
        bar.tick();
    }
}

pub fn clear() {
    if let Some(bar) = DISPLAY.lock().ok().and_then(|mut display| display.bar.take()) {
        bar.finish_and_clear();
    }
}

/// Standard error, short of its last columns. On the full width, the `^C` that a terminal echoes
/// would start a new line, and the bar would be left behind on the old one.
#[derive(Debug)]
struct BarTerminal(Term);

const ROOM_FOR_ECHO: u16 = 5;

fn draw_target() -> ProgressDrawTarget {
    ProgressDrawTarget::term_like_with_hz(Box::new(BarTerminal(Term::buffered_stderr())), 20)
}

impl TermLike for BarTerminal {
    fn width(&self) -> u16 {
        self.0.width().saturating_sub(ROOM_FOR_ECHO).max(1)
    }

    fn move_cursor_up(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_up(lines)
    }

    fn move_cursor_down(&self, lines: usize) -> io::Result<()> {
        self.0.move_cursor_down(lines)
    }

    fn move_cursor_right(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_right(columns)
    }

    fn move_cursor_left(&self, columns: usize) -> io::Result<()> {
        self.0.move_cursor_left(columns)
    }

    fn write_line(&self, text: &str) -> io::Result<()> {
        self.0.write_line(text)
    }

    fn write_str(&self, text: &str) -> io::Result<()> {
        self.0.write_str(text)
    }

    fn clear_line(&self) -> io::Result<()> {
        self.0.clear_line()
    }

    fn flush(&self) -> io::Result<()> {
        self.0.flush()
    }
}
