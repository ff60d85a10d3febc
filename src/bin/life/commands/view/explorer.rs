//! All that the viewer knows, and what the worker's answers do to it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use life_explorer::picture::Character;
use life_explorer::{Error, Universe};

use super::camera::Camera;
use super::edit::Editor;
use super::prompt::{Prompt, Question};
use super::timeline::Timeline;
use super::worker::Outcome;
use crate::output::template;
use crate::process::exit::Exit;
use crate::process::memory;
use crate::text::abridged;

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
    pub timeline: Timeline,
    pub camera: Camera,
    pub editor: Editor,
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
    pub fn new(
        name: String,
        stem: OsString,
        timeline: Timeline,
        camera: Camera,
        editor: Editor,
    ) -> Self {
        let (overlay, prompt, notice, grip, leaving) = (None, None, None, None, None);
        let picture = Vec::new();
        Self {
            name,
            timeline,
            camera,
            editor,
            overlay,
            prompt,
            notice,
            grip,
            picture,
            stem,
            leaving,
        }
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
        if self.timeline.is_playing() || self.timeline.activity().is_some() {
            self.timeline.halt();
        }
    }

    /// Leaves, but asks first if that would lose edits.
    pub fn quit(&mut self, exit: Exit) {
        let will_be_saved = exit == Exit::Done && self.timeline.is_saving_this();
        if will_be_saved || self.editor.versions.is_saved(&self.timeline.version()) {
            return self.leave(exit);
        }
        self.ask(Question::Quit(exit));
    }

    pub fn leave(&mut self, exit: Exit) {
        self.timeline.halt();
        self.leaving = Some(exit);
    }

    /// How to end, once it is time. Quitting waits for saves, which Ctrl-C does not.
    pub fn exit(&self) -> Option<Exit> {
        self.leaving.filter(|&exit| exit != Exit::Done || !self.timeline.is_saving())
    }

    pub fn usual_file(&self) -> PathBuf {
        const LONGEST_IN_A_NAME: u64 = 128;
        let generation = self.timeline.target();
        // Beyond this, other programs misplace the cells of an RLE file.
        let is_near = self.timeline.shown.bounds.as_ref().is_none_or(|bounds| {
            let edges = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()];
            edges.iter().all(|edge| edge.bits() < 20)
        });
        let extension = if is_near { "rle" } else { "mc" };
        let is_short = generation.bits() <= LONGEST_IN_A_NAME;
        let generation = if is_short { generation.to_string() } else { abridged(generation) };
        template::with_name(Path::new(&format!("{{name}}-{generation}.{extension}")), &self.stem)
    }

    /// Works with the cells that are shown, unless the worker is copying them just now.
    pub fn with_cells<T>(
        &mut self,
        work: impl FnOnce(&mut Camera, &Universe) -> Result<T, Error>,
    ) -> Option<T> {
        let shown = Arc::clone(&self.timeline.shown);
        let outcome = work(&mut self.camera, &*shown.cells.try_lock().ok()?);
        outcome.map_err(|error| self.report(&error.into())).ok()
    }

    pub fn receive(&mut self, answer: anyhow::Result<Outcome>) {
        match self.timeline.receive(answer) {
            None | Some(Ok(Outcome::Arrived(_))) => {}
            Some(Ok(Outcome::Saved { version, generation, path, notes })) => {
                self.editor.versions.mark_saved(&version);
                let notes: String = notes.iter().map(|note| format!("; {note}")).collect();
                let (generation, path) = (abridged(generation), path.display());
                self.say(format!("Saved generation {generation} as {path}{notes}"));
            }
            Some(Ok(Outcome::Tracked(Some(motion)))) => {
                self.camera.follow(motion, self.timeline.shown.generation.clone());
            }
            Some(Ok(Outcome::Tracked(None))) => {
                self.say("No spaceship found: put one in the middle, and try again");
            }
            Some(Ok(Outcome::Analyzed(lines))) => self.overlay = Some(Overlay::Analysis(lines)),
            Some(Err(error)) => self.report(&error),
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
