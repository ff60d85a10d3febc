//! Threads that share out jobs lasting microseconds.
//!
//! The calling thread works too, and waits only for jobs that another thread has begun. A helper
//! that is asleep, or that the system has not scheduled, therefore holds nobody up.
#![allow(unsafe_code)]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Waking a thread costs more than most gaps between tasks, so a helper looks out for this long.
const VIGIL: Duration = Duration::from_micros(500);
/// An unoptimised build gives the kernels frames of more than half a megabyte.
const HELPER_STACK: usize = 2 << 20;

/// `Board::state` is the number of the task, whether it can still be joined, and who is in it.
const TASK_NUMBER: u64 = 1 << 32;
const OPEN: u64 = 1 << 31;
const MEMBERS: u64 = OPEN - 1;

type Task<'a> = &'a (dyn Fn(usize) + Sync);
type Chore = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Board {
    state: AtomicU64,
    /// Points to a `Task` while the state is open or has members.
    task: AtomicPtr<()>,
    /// Work that nobody waits for, and whether there may be any.
    chores: Mutex<Vec<Chore>>,
    has_chores: AtomicBool,
    /// Threads numbered below this are of use to the task. The others stay out, and fall asleep.
    invited: AtomicUsize,
    /// By thread number.
    asleep: Vec<AtomicBool>,
    panicked: AtomicBool,
    closing_down: AtomicBool,
}

impl Board {
    fn chores(&self) -> MutexGuard<'_, Vec<Chore>> {
        self.chores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Pool {
    size: usize,
    board: Arc<Board>,
    /// Started by the first work that is worth sharing.
    helpers: OnceLock<Vec<JoinHandle<()>>>,
}

/// Keeps what different threads lock on different cache lines.
#[repr(align(64))]
struct Slot<T>(Mutex<Option<T>>);

impl<T> Slot<T> {
    fn all(items: impl Iterator<Item = T>) -> Vec<Self> {
        items.map(|item| Self(Mutex::new(Some(item)))).collect()
    }

    fn take(&self) -> Option<T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }
}

impl Pool {
    /// `size` counts the calling thread.
    pub fn new(size: usize) -> Self {
        let asleep = (0..size).map(|_| AtomicBool::new(false)).collect();
        Self {
            size,
            board: Arc::new(Board { asleep, ..Board::default() }),
            helpers: OnceLock::new(),
        }
    }

    pub fn size(&self) -> usize {
        self.size
    }

    /// How many threads are worth calling on, if each should get at least `per_thread` of `work`.
    pub fn threads_for(&self, work: usize, per_thread: usize) -> usize {
        (work / per_thread).clamp(1, self.size)
    }

    /// Does every job once. Each thread has one of `workers`, of which there are at most `size`.
    ///
    /// A thread starts on its own stretch of the jobs, so that it meets the same data in one call
    /// after another, and then takes from the ends of the other stretches.
    pub fn share<W: Send, J: Send>(
        &mut self,
        workers: impl Iterator<Item = W>,
        jobs: impl Iterator<Item = J>,
        work: impl Fn(&mut W, J) + Sync,
    ) {
        let (workers, jobs) = (Slot::all(workers), Slot::all(jobs));
        let size = workers.len();
        let stretch =
            |thread: usize| &jobs[thread * jobs.len() / size..(thread + 1) * jobs.len() / size];
        self.run(size, &|thread| {
            let Some(mut worker) = workers.get(thread).and_then(Slot::take) else { return };
            stretch(thread).iter().map_while(Slot::take).for_each(|job| work(&mut worker, job));
            for other in (1..size).map(|offset| (thread + offset) % size) {
                // The caller has to see to every job, even where thieves have been before it.
                for slot in stretch(other).iter().rev() {
                    match slot.take() {
                        Some(job) => work(&mut worker, job),
                        None if thread == 0 => {}
                        None => break,
                    }
                }
            }
            if thread == 0 {
                stretch(0).iter().filter_map(Slot::take).for_each(|job| work(&mut worker, job));
            }
        });
    }

    /// Calls `task(0)` here, and `task(n)` on each helper that turns up before that returns.
    fn run(&self, threads: usize, task: Task) {
        let board = &self.board;
        board.task.store((&raw const task).cast_mut().cast(), Relaxed);
        board.invited.store(threads, Relaxed);
        board.state.fetch_add(TASK_NUMBER | OPEN, SeqCst);
        let closing = CloseOnDrop(board);
        self.rouse(threads);
        task(0);
        drop(closing);
        assert!(!board.panicked.load(Relaxed), "a helper thread panicked");
    }

    /// Leaves a chore for a helper to do between tasks; it may never be done. With no helpers it is done now.
    pub fn when_idle(&self, chore: impl FnOnce() + Send + 'static) {
        if self.size > 1 {
            self.board.chores().push(Box::new(chore));
            self.board.has_chores.store(true, SeqCst);
            self.rouse(2);
        } else {
            chore();
        }
    }

    fn rouse(&self, threads: usize) {
        let helpers = self.helpers.get_or_init(|| start_helpers(&self.board, self.size));
        for (helper, asleep) in helpers.iter().zip(&self.board.asleep[1..threads]) {
            if asleep.load(SeqCst) && asleep.swap(false, SeqCst) {
                helper.thread().unpark();
            }
        }
    }
}

/// Ends a task, also when unwinding: helpers must be out of it before its borrows end.
struct CloseOnDrop<'a>(&'a Board);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.state.fetch_and(!OPEN, AcqRel);
        let mut spins = 0;
        while self.0.state.load(Acquire) & MEMBERS != 0 {
            relax(&mut spins);
        }
    }
}

/// Returns true each time it has let other threads run, which matters when they outnumber cores.
fn relax(spins: &mut u32) -> bool {
    *spins += 1;
    let yields = spins.is_multiple_of(256);
    if yields {
        thread::yield_now()
    } else {
        std::hint::spin_loop()
    }
    yields
}

/// A helper that the system refuses is done without.
fn start_helpers(board: &Arc<Board>, size: usize) -> Vec<JoinHandle<()>> {
    let start = |number| {
        let board = Arc::clone(board);
        thread::Builder::new().stack_size(HELPER_STACK).spawn(move || help(&board, number)).ok()
    };
    (1..size).map_while(start).collect()
}

fn help(board: &Board, number: usize) {
    let (mut last_task, mut spins, mut idle_since) = (0, 0, None);
    while !board.closing_down.load(Relaxed) {
        let state = board.state.load(Relaxed);
        let calls = |state: u64| {
            state & OPEN != 0
                && state / TASK_NUMBER != last_task
                && number < board.invited.load(Relaxed)
        };
        if board.has_chores.load(Relaxed) && board.has_chores.swap(false, SeqCst) {
            let chores = std::mem::take(&mut *board.chores());
            chores.into_iter().for_each(|chore| chore());
        } else if calls(state) {
            if board.state.compare_exchange(state, state + 1, Acquire, Relaxed).is_ok() {
                // SAFETY: this thread joined while the task was open, and `run` keeps the task
                // alive until every member has left.
                let task = unsafe { *board.task.load(Relaxed).cast::<Task>() };
                if catch_unwind(AssertUnwindSafe(|| task(number))).is_err() {
                    board.panicked.store(true, Relaxed);
                }
                board.state.fetch_sub(1, Release);
                (last_task, spins, idle_since) = (state / TASK_NUMBER, 0, None);
            }
        } else if relax(&mut spins) && idle_since.get_or_insert_with(Instant::now).elapsed() > VIGIL
        {
            board.asleep[number].store(true, SeqCst);
            if !calls(board.state.load(SeqCst)) && !board.has_chores.load(SeqCst) {
                thread::park();
            }
            (spins, idle_since) = (0, None);
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.board.closing_down.store(true, SeqCst);
        for helper in self.helpers.take().into_iter().flatten() {
            helper.thread().unpark();
            // A panic in a task has been reported by `run` already.
            let _ = helper.join();
        }
    }
}
