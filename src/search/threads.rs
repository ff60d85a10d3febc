//! Workers on threads of their own, and the calling thread, which adds up their hauls.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::supply::Supply;
use super::worker::Worker;
use super::{Haul, Options, Status};
use crate::Error;

const OBSERVER_INTERVAL: Duration = Duration::from_millis(50);
const DELIVERY_INTERVAL: Duration = Duration::from_secs(1);
/// Fewer threads are used if each would have less memory than this.
const LEAST_MEMORY: usize = 8 << 20;
/// The haul may take one part in so many of the memory, and the workers share the rest.
const HAUL_SHARE: usize = 4;

/// What the threads tell each other.
#[derive(Default)]
pub struct Shared {
    pub is_stopping: AtomicBool,
    /// Of [`Haul::least_listed_lifespan`].
    pub least_lifespan: AtomicU64,
    done: AtomicU64,
}

pub struct Team<'a> {
    options: &'a Options,
    workers: Vec<Worker<'a>>,
    shared: Shared,
    total: Option<u64>,
    observer: &'a mut dyn FnMut(&Status) -> ControlFlow<()>,
}

impl<'a> Team<'a> {
    /// A search that verifies rechecks all of the `first` soups.
    pub fn new(
        options: &'a Options,
        first: Range<u64>,
        total: Option<u64>,
        observer: &'a mut dyn FnMut(&Status) -> ControlFlow<()>,
    ) -> Self {
        let memory = options.settings.memory - options.settings.memory / HAUL_SHARE;
        let threads = options.settings.pool().size().min(memory / LEAST_MEMORY).max(1);
        let workers = (0..threads).map(|_| Worker::new(options, memory / threads, first.clone()));
        Self { options, workers: workers.collect(), shared: Shared::default(), total, observer }
    }

    /// Runs all of the supply, unless the observer breaks.
    pub fn run(&mut self, haul: &mut Haul, supply: Supply) -> Result<ControlFlow<()>, Error> {
        let (supply, shared) = (&Mutex::new(supply), &self.shared);
        shared.least_lifespan.store(haul.least_listed_lifespan(), Relaxed);
        let mut outcome = Ok(ControlFlow::Continue(()));
        let mut end = |reason| {
            if !shared.is_stopping.swap(true, Relaxed) {
                outcome = reason;
            }
        };
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for worker in &mut self.workers {
                let sender = sender.clone();
                let job = move || work(worker, supply, shared, &sender);
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, job) {
                    end(Err(error.into()));
                }
            }
            drop(sender);
            loop {
                match receiver.recv_timeout(OBSERVER_INTERVAL) {
                    Ok(Ok(part)) => {
                        haul.add(part);
                        shared.least_lifespan.store(haul.least_listed_lifespan(), Relaxed);
                        if haul.size() > self.options.settings.memory / HAUL_SHARE {
                            end(Err(Error::OutOfMemory));
                        }
                    }
                    Ok(Err(error)) => end(Err(error)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                let status = Status { haul, done: shared.done.load(Relaxed), total: self.total };
                if !shared.is_stopping.load(Relaxed) && (self.observer)(&status).is_break() {
                    end(Ok(ControlFlow::Break(())));
                }
            }
        });
        outcome
    }
}

fn work(
    worker: &mut Worker,
    supply: &Mutex<Supply>,
    shared: &Shared,
    sender: &Sender<Result<Haul, Error>>,
) {
    loop {
        let is_more = work_until_delivery(worker, supply, shared);
        // The receiver outlives every worker.
        let _ = sender.send(worker.deliver(shared));
        match is_more {
            Ok(true) => {}
            Ok(false) => return,
            Err(error) => return drop(sender.send(Err(error))),
        }
    }
}

/// Whether there is more to do afterwards.
fn work_until_delivery(
    worker: &mut Worker,
    supply: &Mutex<Supply>,
    shared: &Shared,
) -> Result<bool, Error> {
    let due = Instant::now() + DELIVERY_INTERVAL;
    while !shared.is_stopping.load(Relaxed) {
        let turn = supply.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        let Some(turn) = turn else { break };
        shared.done.fetch_add(worker.take_turn(turn, shared)?, Relaxed);
        if Instant::now() >= due || worker.is_full() {
            return Ok(true);
        }
    }
    Ok(false)
}
