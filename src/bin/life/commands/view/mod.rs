//! `life view`: the interactive explorer.
//!
//! The library's `Viewer` has two faces here: the `terminal`, and a page on the `web`.

mod files;
mod terminal;
#[cfg(feature = "web")]
mod web;
mod words;

use std::ffi::OsString;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use life_explorer::viewer::{Camera, Surface, Timeline, Viewer};
use life_explorer::{BigUint, Rect};

use crate::args::number;
use crate::picture::options::{Aim, GlyphChoice};
use crate::picture::subject::Setup;
use crate::process::exit::Exit;
use crate::process::stop;
use crate::source;

pub const EXAMPLES: &str = "\
life view
life view gosper --play
life view --web gosper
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
    #[cfg(feature = "web")]
    #[command(flatten)]
    browser: web::Options,
}

/// A viewer, with what its pattern is called, and what files are named for.
struct Opened {
    viewer: Viewer,
    name: String,
    stem: OsString,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    #[cfg(feature = "web")]
    if args.browser.web {
        return web::run(&args);
    }
    terminal::run(&args)
}

/// Waits for a message, but not beyond the next step or a heartbeat, and gives all that there are.
fn next_messages<T>(messages: &Receiver<T>, next_step: Option<Instant>) -> impl Iterator<Item = T> {
    let wait = next_step.map_or(HEARTBEAT, |due| due.saturating_duration_since(Instant::now()));
    messages.recv_timeout(wait.min(HEARTBEAT)).into_iter().chain(messages.try_iter())
}

impl Args {
    fn open(
        &self,
        surface: Surface,
        on_news: impl Fn() + Send + 'static,
    ) -> anyhow::Result<Opened> {
        // The engine gets half of the memory, and the snapshots the other half.
        let mut settings = self.setup.resources.settings();
        settings.memory /= 2;
        let argument = self.pattern.as_deref().unwrap_or(EMPTY_PLANE.as_ref());
        let mut pattern = source::load(argument, &self.setup.input, &settings)?;
        pattern.restore_marks()?;
        // The viewer keeps its own accounts of memory, and shows its own progress.
        settings.control = stop::control();
        pattern.universe.set_settings(&settings)?;
        let mut reading = self.setup.input.options(&settings);
        reading.rule = None;
        let name = if self.pattern.is_some() { &pattern.name } else { "new pattern" }.to_owned();
        let (stem, universe) = (pattern.stem(), pattern.universe);
        let target = self.setup.span.target(universe.generation())?;

        let mut camera = Camera::new(self.aim.part(), surface);
        if self.pattern.is_none() {
            let area = self.aim.part().area(&universe)?;
            camera.close_in_on(area.as_ref().map(Rect::middle).unwrap_or_default());
        }

        let mut viewer = Viewer::new(universe, camera, reading, on_news)?;
        viewer.timeline.step = self.step.clone();
        viewer.timeline.set_fps(self.fps);
        viewer.timeline.go_to(target);
        viewer.timeline.set_playing(self.play);
        if self.pattern.is_none() {
            viewer.editor.begin(&mut viewer.camera);
        }

        Ok(Opened { viewer, name, stem })
    }
}
