//! Where the progress bar is drawn: standard error, short of its last columns.
//!
//! The bar fills its line. On the full width, the `^C` that a terminal echoes would start a new
//! line, and the bar would be left behind on the old one.

use std::io;

use console::Term;
use indicatif::{ProgressDrawTarget, TermLike};

const ROOM_FOR_ECHO: u16 = 5;

#[derive(Debug)]
struct Canvas(Term);

/// Whether standard error is a terminal that can redraw a line.
pub fn exists() -> bool {
    Term::stderr().is_term() && !console::is_dumb()
}

pub fn draw_target() -> ProgressDrawTarget {
    ProgressDrawTarget::term_like_with_hz(Box::new(Canvas(Term::buffered_stderr())), 20)
}

impl TermLike for Canvas {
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
