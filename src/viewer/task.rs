//! What the engine's thread is asked, and what it answers.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use num_bigint::BigUint;

use super::event::Event;
use super::snapshot::{Snapshot, Version};
use crate::base::{Error, Progress};
use crate::format::{Format, Note};
use crate::geometry::{Motion, Rect};
use crate::picture::{ImageFormat, ImageOptions};
use crate::universe::Universe;

/// Writes a pattern to a file. It is called on the engine's thread.
pub type SaveFn = fn(&Universe, &Path) -> Result<Vec<Note>, Error>;

/// Something to do with one generation.
#[derive(Clone)]
pub enum Task {
    /// Bring it to the screen.
    Show,
    /// Write it to this file, in this way.
    Save(PathBuf, SaveFn),
    /// Find the spaceship in the middle of this window, for the camera to follow.
    Track(Rect),
    /// Say what the cells in this window are, or all of them.
    Analyze(Option<Rect>),
    /// Split the cells in this window into objects, or all of them. Unless they are a vast number, each
    /// object is listed.
    Census(Option<Rect>),
    /// Find an object that has this apgcode.
    Seek(String),
    /// Make a file of it, in memory.
    Export(Export),
}

/// A kind of file.
#[derive(Clone, Debug)]
pub enum Export {
    /// The whole pattern.
    Pattern(Format),
    /// A picture.
    Image(ImageFormat, Box<ImageOptions>),
}

/// The task that the user is kept waiting for.
#[non_exhaustive]
pub struct Activity<'a> {
    /// What is being done.
    pub task: &'a Task,
    /// The generation that it is done with.
    pub generation: &'a BigUint,
    /// How far the engine has come.
    pub progress: Option<Progress>,
}

/// A task, with the generation and the version of the pattern that it is for.
#[derive(Clone)]
pub struct Request {
    pub task: Task,
    pub generation: BigUint,
    pub version: Version,
    /// The memory that other versions take from the snapshots' share.
    pub undo_bytes: usize,
}

impl Request {
    pub fn is_save(&self) -> bool {
        matches!(self.task, Task::Save(..))
    }
}

pub enum Answer {
    Arrived(Arc<Snapshot>),
    Saved {
        version: Version,
        generation: BigUint,
        path: PathBuf,
        notes: Vec<Note>,
    },
    Tracked(Option<Motion>),

    /// One that the viewer only passes on.
    Told(Event),
}
