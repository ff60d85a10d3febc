//! The file of `--checkpoint`, and when to rewrite it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use life_explorer::{BigUint, Format, Progress, Universe};

use crate::output::{file, pattern, previous, template};
use crate::process::exit::Usage;
use crate::process::{messages, stop};
use crate::text::abridged;

pub fn check_name(path: &Path, output: Option<&Path>) -> Result<(), Usage> {
    let problem = if file::is_stream(path) {
        "it has to be a file, which can be replaced"
    } else if template::has(path, template::GENERATION) {
        "it is one file, rewritten; for one at each of several generations use --every and -o"
    } else if output.is_some_and(|output| file::same(path, output)) {
        "it is also the -o file, which may hold only the generation asked for"
    } else if Format::from_path(path).is_some_and(|format| format != Format::Macrocell) {
        "checkpoints are macrocell, which holds any pattern; end the name in .mc or .mc.gz"
    } else {
        return Ok(());
    };
    Err(Usage(format!("--checkpoint cannot be {}: {problem}", path.display())))
}

pub struct Checkpoint {
    pub path: PathBuf,
    interval: Duration,
    due: Duration,
    /// The generation of the last attempt to save, or of the start.
    generation: BigUint,
    is_saved: bool,
    /// The generation that the file held before this run, until it has been set aside.
    found: Option<BigUint>,
}

impl Checkpoint {
    pub fn new(path: PathBuf, interval: Duration, start: &BigUint) -> Self {
        let due = stop::elapsed() + interval;
        let found = File::open(&path).ok().and_then(Universe::peek_generation);
        Self { path, interval, due, generation: start.clone(), is_saved: false, found }
    }

    /// Whether it is time to save, and there is something new to save.
    pub fn is_due(&self, generation: &BigUint) -> bool {
        stop::elapsed() >= self.due && *generation > self.generation
    }

    /// Whether to break off an advance and save. A step under way gets a second interval to end.
    pub fn interrupts(&self, progress: &Progress) -> bool {
        let is_overdue = || stop::elapsed() >= self.due + self.interval;
        self.is_due(&progress.generation) && (progress.between_steps || is_overdue())
    }

    pub fn save(&mut self, universe: &Universe) -> anyhow::Result<()> {
        if self.is_saved && self.generation == *universe.generation() {
            return Ok(());
        }
        let saved = self.replace(universe);
        (self.generation, self.is_saved) = (universe.generation().clone(), saved.is_ok());
        self.due = stop::elapsed() + self.interval;
        saved
    }

    /// A command that is run again from its start must not wipe out the work of the first time.
    fn replace(&mut self, universe: &Universe) -> anyhow::Result<()> {
        let later = self.found.clone().filter(|old| old > universe.generation());
        let Some(later) = later else { return pattern::save_state(universe, &self.path) };
        let kept = previous::keep(&self.path, template::beside(&self.path, ".previous", ".mc"))?;
        self.found = None;
        let saved = pattern::save_state(universe, &self.path);
        let (path, later, kept) = (self.path.display(), abridged(&later), kept.display());
        messages::note(format_args!("{path} held generation {later}, which is kept in {kept}"));
        saved
    }
}
