//! What the threads of a search tell each other.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::base::Control;

pub struct Scoreboard {
    pub is_stopping: Arc<AtomicBool>,
    /// Stops the analysis of a soup once that is set.
    pub control: Control,
    /// A soup that lives less long cannot be among the longest-lived.
    pub least_lifespan: AtomicU64,
    /// The soups that have been run.
    pub done: AtomicU64,
}

impl Default for Scoreboard {
    fn default() -> Self {
        let is_stopping = Arc::new(AtomicBool::new(false));
        let seen = Arc::clone(&is_stopping);
        let control = Control::default().cancelled_when(move || seen.load(Relaxed));
        Self { is_stopping, control, least_lifespan: 0.into(), done: 0.into() }
    }
}
