//! Taking over the terminal, and giving it back however the program ends.

use std::io::{self, BufWriter, IsTerminal, Stdout};
use std::time::Duration;
use std::{panic, thread};

use anyhow::{Context, ensure};
use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event,
};
use crossterm::terminal::{self, Clear, ClearType, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::backend::CrosstermBackend;
use ratatui::{Frame, Terminal};

use crate::process::{messages, progress, stop};

const NO_TERMINAL: &str = "`life view` needs a terminal; `life show` draws a pattern without one";

pub fn check() -> anyhow::Result<()> {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    ensure!(io::stdout().is_terminal() && !is_dumb, NO_TERMINAL);
    Ok(())
}

type Canvas = Terminal<CrosstermBackend<BufWriter<Stdout>>>;

pub struct FullScreen {
    canvas: Canvas,
    #[cfg(unix)]
    signals: signal_hook::iterator::Signals,
}

impl FullScreen {
    /// From now on the terminal's events go to `deliver`, until that returns `false`.
    pub fn enter(
        deliver: impl Fn(io::Result<Event>) -> bool + Send + 'static,
    ) -> anyhow::Result<Self> {
        stop::watch();
        progress::clear();
        messages::set_quiet(true);
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            give_back();
            report(panic);
            // The other threads cannot go on without this one.
            std::process::abort();
        }));
        let screen = Self {
            #[cfg(unix)]
            signals: {
                use signal_hook::consts::{SIGQUIT, SIGTSTP};
                signal_hook::iterator::Signals::new([SIGQUIT, SIGTSTP])?
            },
            canvas: take_over().inspect_err(|_| give_back()).context(NO_TERMINAL)?,
        };
        // Changes of size are noticed only from the first poll on, so that comes before drawing.
        event::poll(Duration::ZERO)?;
        thread::Builder::new().spawn(move || while deliver(event::read()) {})?;
        Ok(screen)
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.canvas.draw(draw).map(drop)
    }

    /// Makes the next drawing a whole one. The terminal may have lost what it showed, even if it is
    /// back at its old size.
    pub fn forget_drawing(&mut self) -> io::Result<()> {
        self.canvas.resize(self.canvas.size()?.into())
    }

    /// Lets a signal end or suspend the program, with the terminal given back meanwhile.
    pub fn obey_signals(&mut self) -> io::Result<()> {
        #[cfg(unix)]
        for signal in self.signals.pending() {
            give_back();
            signal_hook::low_level::emulate_default_handler(signal)?;
            self.canvas = take_over()?;
            // As after a change of size, everything has to be drawn again.
            signal_hook::low_level::raise(signal_hook::consts::SIGWINCH)?;
        }
        Ok(())
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        give_back();
    }
}

/// Does what Ctrl-Z would, were the terminal not in raw mode.
pub fn suspend() {
    #[cfg(unix)]
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGTSTP);
}

/// Asks the terminal to put text on the system's clipboard, which it is free to refuse.
pub fn copy(text: &[u8]) -> io::Result<()> {
    execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))
}

fn take_over() -> io::Result<Canvas> {
    const FRAME_BYTES: usize = 64 << 10;
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, Clear(ClearType::All), EnableMouseCapture)?;
    // An old Windows console has no such mode.
    let _ = execute!(io::stdout(), EnableBracketedPaste);
    Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, io::stdout())))
}

/// A terminal that refuses this is gone, and needs nothing restored.
fn give_back() {
    let _ = execute!(io::stdout(), DisableBracketedPaste);
    let _ = execute!(io::stdout(), DisableMouseCapture, LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}
