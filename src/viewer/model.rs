//! The viewer as a whole, and the news that it has for its face.

use std::collections::VecDeque;
use std::path::PathBuf;

use num_bigint::BigUint;

use super::camera::Camera;
use super::editor::Editor;
use super::engine_thread::EngineThread;
use super::snapshot::Version;
use super::task::Answer;
use super::timeline::Timeline;
use super::undo::Versions;
use crate::analysis::Analysis;
use crate::base::Error;
use crate::format::{Note, ReadOptions};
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
    /// How to read what is inserted or pasted, and where to find a rule.
    pub(super) reading: ReadOptions,
    /// Those of edits, which the face has yet to take.
    pub(super) events: VecDeque<Event>,
}

/// Something that a face should draw, or tell its user.
#[derive(Debug)]
pub enum Event {
    /// The timeline shows what it was asked for.
    Arrived,
    /// A file is written.
    Saved {
        /// The generation that it holds.
        generation: BigUint,
        /// Where it is.
        path: PathBuf,
        /// What its format could not hold.
        notes: Vec<Note>,
    },
    /// The camera follows the spaceship that was looked for.
    Following,
    /// None was found.
    NoSpaceship,
    /// An analysis, made with the default options, has ended.
    Analyzed {
        /// What was found.
        analysis: Box<Analysis>,
        /// Whether it is of a window, and not of the whole pattern.
        is_of_window: bool,
    },
    /// The memory allowed has no room for the version that the last edit replaced.
    CannotUndo,
    /// An empty plane has taken this rule from what was put on it.
    RuleTaken(Rule),
    /// What was put down is a pattern of this rule, which is not the one in force.
    RuleIgnored(Rule),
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
            Answer::Analyzed { analysis, is_of_window } => {
                Event::Analyzed { analysis, is_of_window }
            }
        }
    }
}
