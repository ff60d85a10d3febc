//! What the threads of a search tell each other.

use std::sync::atomic::{AtomicBool, AtomicU64};

#[derive(Default)]
pub struct Scoreboard {
    pub is_stopping: AtomicBool,
    /// A soup that lives less long cannot be among the longest-lived.
    pub least_lifespan: AtomicU64,
    /// The soups that have been run.
    pub done: AtomicU64,
}
