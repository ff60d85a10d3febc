//! `life view`: the interactive explorer.
//!
//! Three threads meet in one channel. One reads the keyboard. The `worker` owns the engine, and
//! sends a snapshot of each generation that it is asked for. This one keeps the state and draws
//! the latest snapshot, so that it never waits for the engine.

mod camera;
mod edit;
mod explorer;
mod history;
mod keys;
mod prompt;
mod screen;
mod status;
mod terminal;
mod timeline;
mod worker;

use std::ffi::OsString;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use anyhow::Context;
use crossterm::event::Event;
use life_explorer::BigUint;

use crate::args::number;
use crate::output::pattern::Saving;
use crate::picture::options::{Aim, GlyphChoice};
use crate::picture::subject::Setup;
use crate::process::exit::Exit;
use crate::process::stop;
use crate::source;
use camera::Camera;
use edit::Editor;
use explorer::Explorer;
use history::{History, Version};
use terminal::FullScreen;
use timeline::{MOST_FPS, Timeline};
use worker::{Outcome, Worker};

pub const EXAMPLES: &str = "\
life view
life view gosper --play
life view acorn --gens 1e30 --fit core
life view big.mc --step 2^20 --memory 8G";

/// How often to look for a signal, and to show the progress of a long step.
const HEARTBEAT: Duration = Duration::from_millis(50);
const EMPTY_PLANE: &str = "x = 0, y = 0\n!";
const LARGEST_SNAPSHOT_FILE: u64 = 1 << 30;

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
    #[arg(long, value_name = "N", default_value = "30", value_parser = number::within(1..=MOST_FPS))]
    fps: u32,
}

enum Message {
    Terminal(std::io::Result<Event>),
    Worker(anyhow::Result<Outcome>),
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    terminal::check()?;
    // The engine gets half of the memory, and the snapshots the other half.
    let settings = args.setup.resources.settings(2);
    let argument = args.pattern.as_deref().unwrap_or(EMPTY_PLANE.as_ref());
    let mut pattern = source::load(argument, &args.setup.input, &settings)?;
    pattern.restore_marks()?;
    let mut reading = args.setup.input.options(&settings);
    reading.rule = None;
    let name = if args.pattern.is_some() { &pattern.name } else { "new pattern" }.to_owned();
    let (stem, universe) = (pattern.stem(), pattern.universe);
    let target = args.setup.span.target(universe.generation())?;

    let (sender, messages) = mpsc::channel();
    let version = Version::new(universe);
    let (history, mut editor) =
        (History::new(version.clone(), settings.memory), Editor::new(&version, reading));
    let saving = Saving { format: None, max_size: LARGEST_SNAPSHOT_FILE };
    let worker = Worker::start(history, saving, sender.clone())?;
    let mut timeline = Timeline::new(worker, version, args.step, args.fps);
    timeline.go_to(target);
    timeline.set_playing(args.play);
    let mut camera = Camera::new(args.aim.part(), args.glyphs.chosen());
    if args.pattern.is_none() {
        camera.close_in_on(
            timeline
                .shown
                .read(|cells| args.aim.part().area(cells))?
                .as_ref()
                .map(camera::middle_of)
                .unwrap_or_default(),
        );
        editor.begin(&mut camera);
    }

    let _hold = stop::hold();
    let mut screen = FullScreen::enter(sender)?;
    explore(Explorer::new(name, stem, timeline, camera, editor), &mut screen, &messages)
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
        let next_step = explorer.timeline.play();
        if has_changed || explorer.timeline.activity().is_some() {
            screen.draw(|frame| screen::draw(frame, &mut explorer))?;
        }
        let wait = next_step.map_or(HEARTBEAT, |due| due.saturating_sub(stop::elapsed()));
        let first = messages.recv_timeout(wait.min(HEARTBEAT)).ok();
        has_changed = first.is_some();
        for message in first.into_iter().chain(messages.try_iter()) {
            match message {
                Message::Worker(outcome) => explorer.receive(outcome),
                Message::Terminal(Ok(Event::Resize(..))) => screen.forget_drawing()?,
                Message::Terminal(event) => {
                    keys::handle(&mut explorer, event.context("cannot read the terminal")?);
                }
            }
        }
    }
}
