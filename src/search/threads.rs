//! Soup counters on threads of their own, and the calling thread, which adds up their hauls.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::counter::SoupCounter;
use super::haul::Haul;
use super::options::Options;
use super::scoreboard::Scoreboard;
use super::status::Status;
use super::supply::Supply;
use crate::base::Error;

const OBSERVER_INTERVAL: Duration = Duration::from_millis(50);
const DELIVERY_INTERVAL: Duration = Duration::from_secs(1);
/// Fewer threads are used if each would have less memory than this.
const LEAST_MEMORY: usize = 8 << 20;
/// The haul may take one part in so many of the memory, and the counters share the rest.
const HAUL_SHARE: usize = 4;

pub struct Team<'a> {
    options: &'a Options,
    counters: Vec<SoupCounter<'a>>,
    scoreboard: Scoreboard,
    total: Option<u64>,
    observer: &'a mut dyn FnMut(&Status) -> ControlFlow<()>,
}

impl<'a> Team<'a> {
    /// A search that verifies rechecks all of the `first` soups.
    pub fn new(
        options: &'a Options,
        root: &str,
        first: Range<u64>,
        total: Option<u64>,
        observer: &'a mut dyn FnMut(&Status) -> ControlFlow<()>,
    ) -> Result<Self, Error> {
        let memory = options.settings.memory - options.settings.memory / HAUL_SHARE;
        let threads = options.settings.pool().size().min(memory / LEAST_MEMORY).max(1);
        let counters =
            (0..threads).map(|_| SoupCounter::new(options, root, memory / threads, first.clone()));
        Ok(Self {
            options,
            counters: counters.collect::<Result<_, _>>()?,
            scoreboard: Scoreboard::default(),
            total,
            observer,
        })
    }

    /// Runs all of the supply, unless the observer breaks.
    pub fn run(&mut self, haul: &mut Haul, supply: Supply) -> Result<ControlFlow<()>, Error> {
        let (supply, scoreboard) = (&Mutex::new(supply), &self.scoreboard);
        scoreboard.least_lifespan.store(haul.least_listed_lifespan(), Relaxed);
        let mut outcome = Ok(ControlFlow::Continue(()));
        let mut end = |reason| {
            if !scoreboard.is_stopping.swap(true, Relaxed) {
                outcome = reason;
            }
        };
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for counter in &mut self.counters {
                let sender = sender.clone();
                let job = move || work(counter, supply, scoreboard, &sender);
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, job) {
                    end(Err(error.into()));
                }
            }
            drop(sender);
            loop {
                match receiver.recv_timeout(OBSERVER_INTERVAL) {
                    Ok(Ok(part)) => {
                        haul.add(part);
                        scoreboard.least_lifespan.store(haul.least_listed_lifespan(), Relaxed);
                        if haul.size() > self.options.settings.memory / HAUL_SHARE {
                            end(Err(Error::OutOfMemory));
                        }
                    }
                    Ok(Err(error)) => end(Err(error)),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                let status =
                    Status { haul, done: scoreboard.done.load(Relaxed), total: self.total };
                if !scoreboard.is_stopping.load(Relaxed)
                    && ((self.observer)(&status).is_break()
                        || self.options.settings.control.check().is_err())
                {
                    end(Ok(ControlFlow::Break(())));
                }
            }
        });
        outcome
    }
}

fn work(
    counter: &mut SoupCounter,
    supply: &Mutex<Supply>,
    scoreboard: &Scoreboard,
    sender: &Sender<Result<Haul, Error>>,
) {
    loop {
        let is_more = work_until_delivery(counter, supply, scoreboard);
        // The receiver outlives every counter.
        let _ = sender.send(counter.deliver(scoreboard));
        match is_more {
            Ok(true) => {}
            Ok(false) => return,
            Err(error) => return drop(sender.send(Err(error))),
        }
    }
}

/// Whether there is more to do afterwards.
fn work_until_delivery(
    counter: &mut SoupCounter,
    supply: &Mutex<Supply>,
    scoreboard: &Scoreboard,
) -> Result<bool, Error> {
    let due = Instant::now() + DELIVERY_INTERVAL;
    while !scoreboard.is_stopping.load(Relaxed) {
        let batch = supply.lock().unwrap_or_else(PoisonError::into_inner).take()?;
        let Some(batch) = batch else { break };
        scoreboard.done.fetch_add(counter.run_batch(batch, scoreboard)?, Relaxed);
        if Instant::now() >= due || counter.is_full() {
            return Ok(true);
        }
    }
    Ok(false)
}
