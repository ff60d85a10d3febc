//! An interactive explorer without a face: a camera, a timeline, and an editor with undo.
//!
//! A face, such as the terminal or the page of `life view`, turns its user's input into calls of a [`Viewer`]
//! and draws the generation that the [`Timeline`] shows. The engine runs on a thread of its own, and
//! hands over a [`Snapshot`] of each generation that it is asked for, so no call waits for a step.
//!
//! ```
//! use life_explorer::picture::Part;
//! use life_explorer::viewer::{Camera, Surface, Viewer};
//! use life_explorer::{ReadOptions, Universe};
//!
//! let camera = Camera::new(Part::All, Surface::Pixels);
//! let (wake, woken) = std::sync::mpsc::channel();
//! let on_news = move || _ = wake.send(());
//! let mut viewer = Viewer::new(Universe::open("acorn")?, camera, ReadOptions::default(), on_news)?;
//!
//! viewer.timeline.go_to(5206u32.into());
//! while viewer.next_event().transpose()?.is_none() {
//!     woken.recv().unwrap();
//! }
//! assert_eq!(viewer.timeline.shown().population, 633u32.into());
//!
//! viewer.camera.set_room([640, 480]);
//! let densities = viewer.timeline.shown().read(|cells| {
//!     viewer.camera.keep_up(cells)?;
//!     cells.rasterize(&viewer.camera.viewport().unwrap())
//! })?;
//! assert!(densities.iter().any(|&density| density > 0.0));
//! # Ok::<(), life_explorer::Error>(())
//! ```

mod bearing;
mod camera;
mod clip;
mod editor;
mod edits;
mod engine_thread;
mod event;
mod history;
mod model;
mod populations;
mod queries;
mod snapshot;
mod task;
#[cfg(test)]
mod tests;
mod timeline;
mod tracking;
mod undo;

pub use bearing::Bearing;
pub use camera::{Camera, Surface};
pub use clip::Clip;
pub use editor::{Editor, Tool};
pub use edits::Copied;
pub use event::Event;
pub use model::Viewer;
pub use populations::Graph;

pub use snapshot::Snapshot;
pub use task::{Activity, Export, SaveFn, Task};
pub use timeline::Timeline;
