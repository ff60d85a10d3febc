//! The viewer as a whole.

use std::array::from_fn;
use std::collections::VecDeque;

use super::camera::Camera;
use super::editor::{Editor, Tool};
use super::engine_thread::EngineThread;
use super::event::Event;
use super::snapshot::Version;
use super::task::Answer;
use super::timeline::Timeline;
use super::undo::Versions;
use crate::base::Error;
use crate::format::ReadOptions;
use crate::object::Object;
use crate::picture::{Frame, Theme};
use crate::rule::Rule;
use crate::universe::Universe;

/// A pattern that is being looked at and edited.
pub struct Viewer {
    /// Which generation is shown.
    pub timeline: Timeline,
    /// Which part of it.
    pub camera: Camera,
    /// Where it will be edited.
    pub editor: Editor,
    pub(super) versions: Versions,
    pub(super) revision: u64,
    /// How to read what is inserted or pasted, and where to find a rule.
    pub(super) reading: ReadOptions,
    /// Those of edits, which the face has yet to take.
    pub(super) events: VecDeque<Event>,
}

impl Viewer {
    /// Starts the engine's thread, which calls `on_news` whenever there may be a
    /// [`next_event`](Self::next_event). The engine takes as much memory as the pattern's settings
    /// allow, and the copies of other generations and versions as much again.
    pub fn new(
        pattern: Universe,
        camera: Camera,
        reading: ReadOptions,
        on_news: impl Fn() + Send + 'static,
    ) -> Result<Self, Error> {
        let memory = pattern.settings().memory;
        let first = Version::new(pattern);
        let versions = Versions::new(&first);
        let timeline = Timeline::new(EngineThread::start(first.clone(), memory, on_news)?, first);
        Ok(Self {
            timeline,
            camera,
            editor: Editor::new(),
            versions,
            revision: 0,
            reading,
            events: VecDeque::new(),
        })
    }

    /// Takes in what the engine has done, and never waits. Call it until it gives `None`, after
    /// `on_news` and after an edit. An error is that of a task, and halts the timeline.
    pub fn next_event(&mut self) -> Option<Result<Event, Error>> {
        if let Some(event) = self.events.pop_front() {
            return Some(Ok(event));
        }
        Some(self.timeline.take_answer()?.map(|answer| self.take_in(answer)))
    }

    /// Whether it has no edits since it was read or last saved.
    pub fn is_saved(&self) -> bool {
        self.versions.is_saved(&self.timeline.version())
    }

    /// A number that changes with every edit, undo and redo.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Centres on an object of the generation that is shown, and moves with it.
    pub fn follow(&mut self, object: &Object) {
        self.camera.move_to(object.bounds.middle());
        self.camera.follow(object.motion.clone(), self.timeline.shown().generation.clone());
    }

    /// What the camera sees on a surface of pixels, with a stroke or a paste in a colour of its own.
    /// `None` if the engine is copying the cells just now.
    pub fn frame(&mut self, theme: Theme) -> Result<Option<Frame>, Error> {
        let Self { timeline, camera, editor, .. } = self;
        let draw = |cells: &Universe| {
            camera.keep_up(cells)?;
            let mut frame = camera.screen().frame(cells, theme)?;
            match &editor.tool {
                Tool::Paste(clip) => {
                    let shift = clip.shift_to(&editor.cursor);
                    let centre = from_fn(|axis| &camera.centre()[axis] - &shift[axis]);
                    frame.highlight(&camera.screen_around(&centre).frame(&clip.cells, theme)?);
                }
                Tool::Stroke(stroke) => {
                    let mut drawn = Universe::empty(&Rule::default(), cells.settings())?;
                    stroke.iter().try_for_each(|[x, y]| drawn.set_cell(x.clone(), y.clone(), 1))?;
                    frame.highlight(&camera.screen().frame(&drawn, theme)?);
                }
                Tool::Pen | Tool::Select(_) => {}
            }
            Ok(frame)
        };
        timeline.shown().try_read(draw).transpose()
    }

    fn take_in(&mut self, answer: Answer) -> Event {
        match answer {
            Answer::Arrived(_) => Event::Arrived,
            Answer::Saved { version, generation, path, notes } => {
                self.versions.mark_saved(&version);
                Event::Saved { generation, path, notes }
            }
            Answer::Tracked(Some(motion)) => {
                self.camera.follow(motion, self.timeline.shown().generation.clone());
                Event::Following
            }
            Answer::Tracked(None) => Event::NoSpaceship,
            Answer::Told(event) => event,
        }
    }
}
