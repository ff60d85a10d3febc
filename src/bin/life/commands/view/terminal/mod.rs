//! The viewer in a terminal. Keys and the engine's news meet in one channel, so that drawing waits for
//! neither.

mod edit_keys;
mod edit_marks;
mod explorer;
mod full_screen;
mod keys;
mod prompt;
mod screen;
mod status;

use std::sync::mpsc::{self, Receiver};

use anyhow::Context;
use crossterm::event::Event;
use life_explorer::viewer::Surface;

use super::{Args, Opened, files, next_messages};
use crate::process::exit::Exit;
use crate::process::stop;
use explorer::Explorer;
use full_screen::FullScreen;

enum Message {
    Terminal(std::io::Result<Event>),
    /// The viewer may have an event.
    News,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    full_screen::check()?;
    let (sender, messages) = mpsc::channel();
    let news = sender.clone();
    let surface = Surface::Characters(args.glyphs.chosen());
    let Opened { viewer, name, stem } = args.open(surface, move || _ = news.send(Message::News))?;
    let mut explorer = Explorer::new(name, stem.clone(), viewer);

    let _hold = stop::hold();
    let mut screen = FullScreen::enter(move |event| sender.send(Message::Terminal(event)).is_ok())?;
    let outcome = explore(&mut explorer, &mut screen, &messages);
    drop(screen);
    outcome.inspect_err(|_| files::keep_edits(&explorer.viewer, &stem))
}

fn explore(
    explorer: &mut Explorer,
    screen: &mut FullScreen,
    messages: &Receiver<Message>,
) -> anyhow::Result<Exit> {
    let mut has_changed = true;
    loop {
        stop::check()?;
        screen.obey_signals()?;
        if let Some(exit) = explorer.exit() {
            return Ok(exit);
        }
        let next_step = explorer.viewer.timeline.play();
        if has_changed || explorer.viewer.timeline.activity().is_some() {
            screen.draw(|frame| screen::draw(frame, explorer))?;
        }
        has_changed = false;
        for message in next_messages(messages, next_step) {
            has_changed = true;
            match message {
                Message::News => {}
                Message::Terminal(Ok(Event::Resize(..))) => screen.forget_drawing()?,
                Message::Terminal(event) => {
                    keys::handle(explorer, event.context("cannot read the terminal")?);
                }
            }
            explorer.take_events();
        }
    }
}
