//! The versions of the pattern before and after the present one, and which was last saved.

use std::collections::VecDeque;
use std::sync::{Arc, Weak};

use super::snapshot::{Snapshot, Version};

const MOST_UNDOS: usize = 500;

pub struct Versions {
    earlier: VecDeque<Version>,
    later: Vec<Version>,
    /// Where the version that was last read or saved begins.
    saved: Weak<Snapshot>,
}

impl Versions {
    pub fn new(first: &Version) -> Self {
        Self { earlier: VecDeque::new(), later: Vec::new(), saved: Arc::downgrade(&first.origin) }
    }

    /// Keeps the version that an edit replaces. The oldest go until the rest fit in so many bytes.
    /// Returns whether this one did.
    pub fn push(&mut self, replaced: Version, bytes: usize) -> bool {
        self.later.clear();
        self.earlier.push_back(replaced);
        while self.earlier.len() > MOST_UNDOS || self.bytes() > bytes {
            self.earlier.pop_front();
        }
        !self.earlier.is_empty()
    }

    pub fn undo(&mut self, present: Version) -> Option<Version> {
        self.earlier.pop_back().inspect(|_| self.later.push(present))
    }

    pub fn redo(&mut self, present: Version) -> Option<Version> {
        self.later.pop().inspect(|_| self.earlier.push_back(present))
    }

    pub fn bytes(&self) -> usize {
        self.earlier.iter().chain(&self.later).map(Version::bytes).sum()
    }

    pub fn mark_saved(&mut self, version: &Version) {
        self.saved = Arc::downgrade(&version.origin);
    }

    pub fn is_saved(&self, version: &Version) -> bool {
        self.saved.as_ptr() == Arc::as_ptr(&version.origin)
    }
}
