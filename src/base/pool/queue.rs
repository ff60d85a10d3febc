//! Items that threads take without a lock, each item once.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::sync::AtomicU64;

/// The items are cut into one stretch for each thread.
pub struct Queue<T> {
    items: Vec<UnsafeCell<Option<T>>>,
    stretches: Vec<Stretch>,
}

/// The items that are left: the first in the low half, and the end in the high half.
#[repr(align(128))]
struct Stretch(AtomicU64);

// SAFETY: `take` hands each item to one thread, and nothing else reads the items.
unsafe impl<T: Send> Sync for Queue<T> {}

impl<T> Queue<T> {
    pub fn new(items: impl Iterator<Item = T>, threads: usize) -> Self {
        let items: Vec<_> = items.map(|item| UnsafeCell::new(Some(item))).collect();
        let len = u64::from(u32::try_from(items.len()).expect("jobs are few"));
        let start = |thread: usize| thread as u64 * len / threads as u64;
        let stretch = |thread| Stretch(AtomicU64::new(start(thread + 1) << 32 | start(thread)));
        Self { items, stretches: (0..threads).map(stretch).collect() }
    }

    /// The next item of a thread's own stretch.
    pub fn take_own(&self, thread: usize) -> Option<T> {
        self.take(thread, false)
    }

    /// A thread's own stretch, so that it meets the same data in one call after another, and then
    /// the others' from their ends.
    pub fn drain(&self, thread: usize) -> impl Iterator<Item = T> {
        let threads = self.stretches.len();
        (0..threads).flat_map(move |offset| {
            std::iter::from_fn(move || self.take((thread + offset) % threads, offset > 0))
        })
    }

    fn take(&self, stretch: usize, from_end: bool) -> Option<T> {
        let ends = |left: u64| (left as u32, (left >> 32) as u32);
        let shorten = |left: u64| {
            let (first, end) = ends(left);
            (first < end).then(|| if from_end { left - (1 << 32) } else { left + 1 })
        };
        let (first, end) =
            ends(self.stretches[stretch].0.fetch_update(Relaxed, Relaxed, shorten).ok()?);
        let item = &self.items[if from_end { end - 1 } else { first } as usize];
        // SAFETY: only this thread has removed this index from its stretch.
        unsafe { (*item.get()).take() }
    }
}
