//! The threads that help one calling thread, whichever pattern it is stepping.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, fence};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use super::gate::{Gate, Task};
use crate::base::sync::spin;

/// Waking a thread costs more than most gaps between tasks.
const SPIN_BEFORE_PARKING: Duration = Duration::from_micros(500);
/// An unoptimised build gives the kernels frames of more than half a megabyte.
const STACK: usize = 2 << 20;

pub type Chore = Box<dyn FnOnce() + Send>;

#[derive(Default)]
struct Workplace {
    gate: Gate,
    /// Work that nobody waits for, and whether there may be any.
    chores: Mutex<Vec<Chore>>,
    has_chores: AtomicBool,
    closing_down: AtomicBool,
}

impl Workplace {
    fn chores(&self) -> MutexGuard<'_, Vec<Chore>> {
        self.chores.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[derive(Default)]
pub struct Helpers {
    workplace: Arc<Workplace>,
    /// Thread number 1 is the first, with whether it is parked.
    started: Vec<(Thread, Arc<AtomicBool>)>,
    /// The system has refused a thread, so no more are asked for.
    is_at_limit: bool,
}

impl Helpers {
    /// Calls `task(0)` here, and `task(n)` on each helper that turns up before that returns.
    pub fn run(&mut self, threads: usize, task: Task) {
        self.start(threads - 1);
        self.workplace.gate.lend(task, threads, || {
            self.wake(threads - 1);
            task(0);
        });
    }

    pub fn leave_chore(&mut self, chore: Chore) {
        self.start(1);
        self.workplace.chores().push(chore);
        self.workplace.has_chores.store(true, SeqCst);
        self.wake(1);
    }

    fn start(&mut self, count: usize) {
        while self.started.len() < count && !self.is_at_limit {
            let (number, is_parked) = (self.started.len() + 1, Arc::new(AtomicBool::new(false)));
            let (workplace, flag) = (Arc::clone(&self.workplace), Arc::clone(&is_parked));
            let builder = thread::Builder::new().stack_size(STACK);
            match builder.spawn(move || help(&workplace, number, &flag)) {
                Ok(handle) => self.started.push((handle.thread().clone(), is_parked)),
                Err(_) => self.is_at_limit = true,
            }
        }
    }

    fn wake(&self, count: usize) {
        // With the fence in `help`: either a helper sees the work, or this sees that it has parked.
        fence(SeqCst);
        for (thread, is_parked) in self.started.iter().take(count) {
            if is_parked.load(Relaxed) && is_parked.swap(false, Relaxed) {
                thread.unpark();
            }
        }
    }
}

fn help(workplace: &Workplace, number: usize, is_parked: &AtomicBool) {
    let (mut last_task, mut turns, mut idle_since) = (0, 0, None);
    while !workplace.closing_down.load(Relaxed) {
        if workplace.has_chores.load(Relaxed) && workplace.has_chores.swap(false, SeqCst) {
            let chores = std::mem::take(&mut *workplace.chores());
            chores.into_iter().for_each(|chore| chore());
        } else if let Some(invitation) = workplace.gate.invitation(number, last_task) {
            workplace.gate.join(invitation, number, &mut last_task);
            (turns, idle_since) = (0, None);
        } else if spin(&mut turns)
            && idle_since.get_or_insert_with(Instant::now).elapsed() > SPIN_BEFORE_PARKING
        {
            is_parked.store(true, Relaxed);
            fence(SeqCst);
            let is_invited = workplace.gate.invitation(number, last_task).is_some();
            if !is_invited && !workplace.has_chores.load(Relaxed) {
                thread::park();
            }
            (turns, idle_since) = (0, None);
        }
    }
}

impl Drop for Helpers {
    /// The helpers are not joined: on Windows that deadlocks while a thread is ending.
    fn drop(&mut self) {
        self.workplace.closing_down.store(true, SeqCst);
        self.started.iter().for_each(|(thread, _)| thread.unpark());
    }
}
