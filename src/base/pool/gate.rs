//! Lending a closure to threads that outlive it.
//!
//! The lender waits only for threads that have come in. One that is asleep, or that the system has
//! not scheduled, therefore holds nobody up.
#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crate::base::sync::{AtomicBool, AtomicPtr, AtomicU64, spin};

/// The state is the serial number of the task, whether it can still be joined, how many threads
/// are of use to it, and how many are in it.
const SERIAL: u64 = 1 << 32;
const OPEN: u64 = 1 << 31;
const INVITED: u64 = 1 << 16;
const MEMBERS: u64 = INVITED - 1;

/// It is called with the number of the thread.
pub type Task<'a> = &'a (dyn Fn(usize) + Sync);

#[derive(Default)]
pub struct Gate {
    state: AtomicU64,
    /// Points to a `Task` while the state is open or has members.
    task: AtomicPtr<()>,
    panicked: AtomicBool,
}

/// A task that a thread has seen open, and has not been in.
pub struct Invitation(u64);

impl Gate {
    /// Offers the task to the threads numbered from 1 to below `threads`, for as long as `own_part`
    /// runs. Panics if the task panicked on one of them. Only one thread ever lends.
    pub fn lend(&self, task: Task, threads: usize, own_part: impl FnOnce()) {
        self.task.store((&raw const task).cast_mut().cast(), Relaxed);
        self.panicked.store(false, Relaxed);
        let serial = (self.state.load(Relaxed) / SERIAL * SERIAL).wrapping_add(SERIAL);
        self.state.store(serial | OPEN | (threads as u64 * INVITED), Release);
        let closing = CloseOnDrop(self);
        own_part();
        drop(closing);
        assert!(!self.panicked.load(Relaxed), "a helper thread panicked");
    }

    /// `last` is the serial number of the last task that this thread was in.
    pub fn invitation(&self, thread: usize, last: u64) -> Option<Invitation> {
        let state = self.state.load(Relaxed);
        let is_invited = (thread as u64) < state % OPEN / INVITED;
        (state & OPEN != 0 && state / SERIAL != last && is_invited).then_some(Invitation(state))
    }

    /// Calls the task, unless the state has changed since the invitation.
    pub fn join(&self, Invitation(state): Invitation, thread: usize, last: &mut u64) {
        if self.state.compare_exchange(state, state + 1, Acquire, Relaxed).is_ok() {
            // SAFETY: this thread joined while the task was open, and `lend` keeps the task alive
            // until every member has left.
            let task = unsafe { *self.task.load(Relaxed).cast::<Task>() };
            if catch_unwind(AssertUnwindSafe(|| task(thread))).is_err() {
                self.panicked.store(true, Relaxed);
            }
            self.state.fetch_sub(1, Release);
            *last = state / SERIAL;
        }
    }
}

/// Ends a task, also when unwinding: members must be out of it before its borrows end.
struct CloseOnDrop<'a>(&'a Gate);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.state.fetch_and(!OPEN, AcqRel);
        let mut turns = 0;
        while self.0.state.load(Acquire) & MEMBERS != 0 {
            spin(&mut turns);
        }
    }
}
