//! `life view`: the interactive explorer.
//!
//! It is the terminal's face of the library's `Viewer`. Keys and the engine's news meet in one
//! channel, so that drawing waits for neither.

mod edit_keys;
mod edit_marks;
mod explorer;
mod keys;
mod prompt;
mod screen;
mod status;
mod terminal;

use std::ffi::OsString;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::Context;
use crossterm::event::Event;
use life_explorer::viewer::{Camera, Surface, Timeline, Viewer};
use life_explorer::{BigUint, Rect};

use crate::args::number;
use crate::picture::options::{Aim, GlyphChoice};
use crate::picture::subject::Setup;
use crate::process::exit::Exit;
use crate::process::stop;
use crate::source;
use explorer::Explorer;
use terminal::FullScreen;

pub const EXAMPLES: &str = "\
life view
life view gosper --play
life view acorn --gens 1e30 --fit core
life view big.mc --step 2^20 --memory 8G";

/// How often to look for a signal, and to show the progress of a long step.
const HEARTBEAT: Duration = Duration::from_millis(50);
const EMPTY_PLANE: &str = "x = 0, y = 0\n!";

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PATTERN", help = format!("{} [default: an empty plane to draw on]", source::HELP))]
    pattern: Option<OsString>,
    #[command(flatten)]
    setup: Setup,
    #[command(flatten)]
    aim: Aim,
    #[command(flatten)]
    glyphs: GlyphChoice,
    /// Start playing at once
    #[arg(long)]
    play: bool,
    /// Generations in a step
    #[arg(long, value_name = "N", default_value = "1", value_parser = number::positive)]
    step: BigUint,
    /// The most steps to play in a second
    #[arg(long, value_name = "N", default_value = "30", value_parser = number::within(1..=Timeline::MOST_FPS))]
    fps: u32,
}

enum Message {
    Terminal(std::io::Result<Event>),
    /// The viewer may have an event.
    News,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    terminal::check()?;
    // The engine gets half of the memory, and the snapshots the other half.
    let mut settings = args.setup.resources.settings();
    settings.memory /= 2;
    let argument = args.pattern.as_deref().unwrap_or(EMPTY_PLANE.as_ref());
    let mut pattern = source::load(argument, &args.setup.input, &settings)?;
    pattern.restore_marks()?;
    // The viewer keeps its own accounts of memory, and shows its own progress.
    settings.control = stop::control();
    pattern.universe.set_settings(&settings)?;
    let mut reading = args.setup.input.options(&settings);
    reading.rule = None;
    let name = if args.pattern.is_some() { &pattern.name } else { "new pattern" }.to_owned();
    let (stem, universe) = (pattern.stem(), pattern.universe);
    let target = args.setup.span.target(universe.generation())?;

    let (sender, messages) = mpsc::channel();
    let mut camera = Camera::new(args.aim.part(), Surface::Characters(args.glyphs.chosen()));
    if args.pattern.is_none() {
        let area = args.aim.part().area(&universe)?;
        camera.close_in_on(area.as_ref().map(Rect::middle).unwrap_or_default());
    }
    let news = sender.clone();
    let mut viewer = Viewer::new(universe, camera, reading, move || _ = news.send(Message::News))?;
    viewer.timeline.step = args.step;
    viewer.timeline.set_fps(args.fps);
    viewer.timeline.go_to(target);
    viewer.timeline.set_playing(args.play);
    if args.pattern.is_none() {
        viewer.editor.begin(&mut viewer.camera);
    }

    let _hold = stop::hold();
    let mut screen = FullScreen::enter(move |event| sender.send(Message::Terminal(event)).is_ok())?;
    explore(Explorer::new(name, stem, viewer), &mut screen, &messages)
}

fn explore(
    mut explorer: Explorer,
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
            screen.draw(|frame| screen::draw(frame, &mut explorer))?;
        }
        let wait = next_step.map_or(HEARTBEAT, |due| due.saturating_duration_since(Instant::now()));
        let first = messages.recv_timeout(wait.min(HEARTBEAT)).ok();
        has_changed = first.is_some();
        for message in first.into_iter().chain(messages.try_iter()) {
            match message {
                Message::News => {}
                Message::Terminal(Ok(Event::Resize(..))) => screen.forget_drawing()?,
                Message::Terminal(event) => {
                    keys::handle(&mut explorer, event.context("cannot read the terminal")?);
                }
            }
            explorer.take_events();
        }
    }
}
