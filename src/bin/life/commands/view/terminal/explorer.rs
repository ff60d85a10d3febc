//! What the terminal adds to the viewer: a question, a notice or an overlay, and the way out.

use std::ffi::OsString;
use std::path::PathBuf;

use life_explorer::picture::Character;
use life_explorer::viewer::{Bearing, Camera, Event, Task, Viewer};
use life_explorer::{Error, Universe};

use super::prompt::{Prompt, Question};
use crate::commands::view::{files, words};
use crate::process::exit::Exit;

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
    /// The way to the cells, if it has none.
    pub bearing: Option<Bearing>,
    stem: OsString,
    leaving: Option<Exit>,
}

impl Explorer {
    pub fn new(name: String, stem: OsString, viewer: Viewer) -> Self {
        let (overlay, prompt, notice, grip, leaving) = (None, None, None, None, None);
        Self {
            name,
            viewer,
            overlay,
            prompt,
            notice,
            grip,
            picture: Vec::new(),
            bearing: None,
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
        let timeline = &self.viewer.timeline;
        files::name(&self.stem, timeline.target(), files::extension_for(timeline.shown()))
    }

    pub fn save(&mut self, path: PathBuf) {
        self.viewer.timeline.ask(Task::Save(path, files::save));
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
            Event::Analyzed { analysis, is_of_window } => {
                self.overlay = Some(Overlay::Analysis(words::analysis(&analysis, is_of_window)));
            }
            event => words::notice(&event, &self.viewer).into_iter().for_each(|it| self.say(it)),
        }
    }

    pub fn report(&mut self, error: &anyhow::Error) {
        // A save that has failed must not go unseen.
        self.leaving.take_if(|exit| *exit == Exit::Done);
        self.say(words::error(error));
    }
}
