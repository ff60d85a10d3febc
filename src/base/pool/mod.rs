//! Threads that share out jobs lasting microseconds.
//!
//! The helpers belong to the calling thread, which works too. They start with the first work that
//! is worth sharing, and serve every universe that the thread steps.

mod gate;
mod helpers;
mod queue;

use std::cell::RefCell;

use helpers::Helpers;
use queue::Queue;

const MOST_THREADS: usize = 1024;

thread_local!(static HELPERS: RefCell<Helpers> = RefCell::default());

/// The right to use so many threads, the calling one included.
#[derive(Clone, Copy)]
pub struct Pool {
    size: usize,
}

impl Pool {
    pub fn new(size: usize) -> Self {
        Self { size: size.clamp(1, MOST_THREADS) }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// How many threads are worth calling on, if each should get at least `per_thread` of `work`.
    #[inline(always)]
    pub fn threads_for(&self, work: usize, per_thread: usize) -> usize {
        (work / per_thread).clamp(1, self.size)
    }

    /// Does every job once. Each thread has one of `workers`, of which there are at most `size`.
    pub fn share<W: Send, J: Send>(
        &self,
        workers: impl ExactSizeIterator<Item = W>,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(&mut W, J) + Sync,
    ) {
        let threads = workers.len();
        let (workers, jobs) = (Queue::new(workers, threads), Queue::new(jobs, threads));
        let task = |thread| {
            if let Some(mut worker) = workers.take_own(thread) {
                jobs.drain(thread).for_each(|job| work(&mut worker, job));
            }
        };
        if threads == 1 || !with_helpers(|helpers| helpers.run(threads, &task)) {
            task(0);
        }
    }

    /// Leaves a chore for a helper to do between tasks; it may never be done. With no helpers it is done now.
    pub fn when_idle(&self, chore: impl FnOnce() + Send + 'static) {
        if self.size > 1 {
            with_helpers(|helpers| helpers.leave_chore(Box::new(chore)));
        } else {
            chore();
        }
    }
}

/// False if the helpers are at work on an outer task, or gone since this thread is ending.
fn with_helpers(work: impl FnOnce(&mut Helpers)) -> bool {
    let lend =
        |helpers: &RefCell<Helpers>| helpers.try_borrow_mut().map(|mut all| work(&mut all)).is_ok();
    HELPERS.try_with(lend).unwrap_or(false)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::sync::Mutex;
    use std::thread;

    use super::*;

    #[test]
    fn pools_of_one_thread_share_their_helpers() {
        let seen = Mutex::new(HashSet::new());
        for _ in 0..200 {
            let mut done = [0; 50];
            Pool::new(3).share(0..3, done.iter_mut(), |_, count| {
                seen.lock().unwrap().insert(thread::current().id());
                *count += 1;
            });
            assert_eq!(done, [1; 50]);
        }
        assert!(seen.lock().unwrap().len() <= 3);
    }

    #[test]
    fn the_helpers_outlive_a_job_that_panics() {
        let pool = Pool::new(4);
        let failing = || pool.share(0..4, 0..100, |_, job| assert!(job != 70));
        assert!(std::panic::catch_unwind(failing).is_err());
        let mut done = [false; 100];
        pool.share(0..4, done.iter_mut(), |_, done| *done = true);
        assert_eq!(done, [true; 100]);
    }
}
