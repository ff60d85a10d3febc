//! What the terminal adds to the viewer: a question, a notice or an overlay, and the way out.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use life_explorer::analysis::{Analysis, Options};
use life_explorer::picture::Character;
use life_explorer::report::prose;
use life_explorer::viewer::{Camera, Event, Task, Viewer};
use life_explorer::{Error, Note, Universe};

use super::prompt::{Prompt, Question};
use crate::output::pattern::{Saver, Saving};
use crate::output::template;
use crate::process::exit::Exit;
use crate::process::memory;
use crate::text::abridged;

const LARGEST_SNAPSHOT_FILE: u64 = 1 << 30;

/// Text laid over the picture until the next key.
pub enum Overlay {
    Help,
    Details,
    Analysis(Vec<String>),
}

/// Where the mouse was last with its button down.
pub struct Grip {
    pub character: [i32; 2],
    pub has_moved: bool,
}

pub struct Explorer {
    pub name: String,
    pub viewer: Viewer,
    pub overlay: Option<Overlay>,
    pub prompt: Option<Prompt>,
    /// Shown until the next key.
    pub notice: Option<String>,
    pub grip: Option<Grip>,
    /// The picture as last drawn.
    pub picture: Vec<Vec<Character>>,
    stem: OsString,
    leaving: Option<Exit>,
}

impl Explorer {
    pub fn new(name: String, stem: OsString, viewer: Viewer) -> Self {
        let (overlay, prompt, notice, grip, leaving) = (None, None, None, None, None);
        Self { name, viewer, overlay, prompt, notice, grip, picture: Vec::new(), stem, leaving }
    }

    pub fn say(&mut self, notice: impl Into<String>) {
        self.notice = Some(notice.into());
    }

    /// A question is about the present generation, which therefore has to stand still.
    pub fn ask(&mut self, question: Question) {
        self.stand_still();
        self.prompt = Some(Prompt::new(question));
    }

    pub fn stand_still(&mut self) {
        if self.viewer.timeline.is_playing() || self.viewer.timeline.activity().is_some() {
            self.viewer.timeline.halt();
        }
    }

    /// Leaves, but asks first if that would lose edits.
    pub fn quit(&mut self, exit: Exit) {
        let will_be_saved = exit == Exit::Done && self.viewer.timeline.is_saving_this();
        if will_be_saved || self.viewer.is_saved() {
            return self.leave(exit);
        }
        self.ask(Question::Quit(exit));
    }

    pub fn leave(&mut self, exit: Exit) {
        self.viewer.timeline.halt();
        self.leaving = Some(exit);
    }

    /// How to end, once it is time. Quitting waits for saves, which Ctrl-C does not.
    pub fn exit(&self) -> Option<Exit> {
        self.leaving.filter(|&exit| exit != Exit::Done || !self.viewer.timeline.is_saving())
    }

    pub fn usual_file(&self) -> PathBuf {
        const LONGEST_IN_A_NAME: u64 = 128;
        let generation = self.viewer.timeline.target();
        // Beyond this, other programs misplace the cells of an RLE file.
        let is_near = self.viewer.timeline.shown().bounds.as_ref().is_none_or(|bounds| {
            let edges = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()];
            edges.iter().all(|edge| edge.bits() < 20)
        });
        let extension = if is_near { "rle" } else { "mc" };
        let is_short = generation.bits() <= LONGEST_IN_A_NAME;
        let generation = if is_short { generation.to_string() } else { abridged(generation) };
        template::with_name(Path::new(&format!("{{name}}-{generation}.{extension}")), &self.stem)
    }

    pub fn save(&mut self, path: PathBuf) {
        self.viewer.timeline.ask(Task::Save(path, save));
    }

    /// Works with the cells that are shown, unless the engine is copying them just now.
    pub fn with_cells<T>(
        &mut self,
        work: impl FnOnce(&mut Camera, &Universe) -> Result<T, Error>,
    ) -> Option<T> {
        let Viewer { timeline, camera, .. } = &mut self.viewer;
        let outcome = timeline.shown().try_read(|cells| work(camera, cells))?;
        outcome.map_err(|error| self.report(&error.into())).ok()
    }

    pub fn take_events(&mut self) {
        while let Some(event) = self.viewer.next_event() {
            match event {
                Ok(event) => self.tell(event),
                Err(error) => self.report(&error.into()),
            }
        }
    }

    fn tell(&mut self, event: Event) {
        match event {
            Event::Arrived | Event::Following => {}
            Event::Saved { generation, path, notes } => {
                let notes: String = notes.iter().map(|note| format!("; {note}")).collect();
                let (generation, path) = (abridged(generation), path.display());
                self.say(format!("Saved generation {generation} as {path}{notes}"));
            }
            Event::NoSpaceship => {
                self.say("No spaceship found: put one in the middle, and try again")
            }
            Event::Analyzed { analysis, is_of_window } => {
                let subject = if is_of_window { "selection" } else { "pattern" };
                self.overlay = Some(Overlay::Analysis(describe(subject, &analysis)));
            }
            Event::CannotUndo => {
                self.say("This cannot be undone, as the pattern is too large for --memory");
            }
            Event::RuleTaken(rule) => self.say(format!("The rule is now {rule}")),
            Event::RuleIgnored(theirs) => {
                let ours = &self.viewer.timeline.shown().rule;
                self.say(format!("That is a pattern of {theirs}, but the rule stays {ours}"));
            }
        }
    }

    pub fn report(&mut self, error: &anyhow::Error) {
        // A save that has failed must not go unseen.
        self.leaving.take_if(|exit| *exit == Exit::Done);
        match error.downcast_ref() {
            Some(Error::OutOfMemory) => self.say(format!("Out of memory: {}", memory::advice())),
            _ => self.say(format!("Error: {error:#}")),
        }
    }
}

fn describe(subject: &str, analysis: &Analysis) -> Vec<String> {
    let (verdict, details) = prose::describe(analysis, &Options::default());
    let lines = [format!("The {subject} {verdict}")].into_iter().chain(details);
    lines.filter(|line| !line.is_empty()).collect()
}

/// Saves as the other commands do.
fn save(universe: &Universe, path: &Path) -> Result<Vec<Note>, Error> {
    let saving = Saving { format: None, max_size: LARGEST_SNAPSHOT_FILE };
    let attempt = || Saver::new(path, &saving)?.save_silently(universe, path, true);
    attempt().map_err(|error: anyhow::Error| match error.downcast_ref() {
        Some(Error::OutOfMemory) => Error::OutOfMemory,
        _ => io::Error::other(format!("{error:#}")).into(),
    })
}
