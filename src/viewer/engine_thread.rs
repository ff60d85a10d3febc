//! The thread that owns the engine and answers one request at a time.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use num_bigint::BigUint;

use super::event::Event;
use super::history::History;
use super::snapshot::{Snapshot, Version};
use super::task::{Answer, Request, Task};
use super::{queries, tracking};
use crate::analysis::Options;
use crate::base::{Error, Progress};
use crate::geometry::Rect;
use crate::universe::Universe;

/// What both threads can see of the request under way.
#[derive(Default)]
struct RequestState {
    is_cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

impl RequestState {
    fn flow(&self) -> ControlFlow<()> {
        if self.is_cancelled.load(SeqCst) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn report(&self, progress: Option<&Progress>) -> ControlFlow<()> {
        if let Ok(mut latest) = self.progress.lock() {
            *latest = progress.cloned();
        }
        self.flow()
    }
}

/// The face's end. Each request gets one answer, which has to be taken before the next request.
pub struct EngineThread {
    requests: Sender<Request>,
    answers: Receiver<Result<Answer, Error>>,
    state: Arc<RequestState>,
}

impl EngineThread {
    /// Its snapshots take up to `memory` bytes. It calls `on_answer` when it has one.
    pub fn start(
        first: Version,
        memory: usize,
        on_answer: impl Fn() + Send + 'static,
    ) -> io::Result<Self> {
        let ((requests, inbox), (outbox, answers)) = (mpsc::channel(), mpsc::channel());
        let (history, state) = (History::new(first, memory), Arc::<RequestState>::default());
        let mut replay = Replay { memory, history, running: None, state: Arc::clone(&state) };
        thread::Builder::new().spawn(move || {
            inbox
                .iter()
                .try_for_each(|it| outbox.send(replay.answer(it)).ok().map(|()| on_answer()))
        })?;
        Ok(Self { requests, answers, state })
    }

    pub fn begin(&self, request: Request) {
        self.state.is_cancelled.store(false, SeqCst);
        let _ = self.state.report(None);
        // Short of a panic, the thread outlives this end.
        let _ = self.requests.send(request);
    }

    pub fn take_answer(&self) -> Option<Result<Answer, Error>> {
        self.answers.try_recv().ok()
    }

    pub fn cancel(&self) {
        self.state.is_cancelled.store(true, SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.state.flow().is_break()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.state.progress.lock().ok()?.clone()
    }
}

impl Drop for EngineThread {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Reaches any generation by running forward from the latest one before it that is at hand.
struct Replay {
    /// For snapshots, of this version and of the others.
    memory: usize,
    history: History,
    /// Kept from request to request for what it has learnt.
    running: Option<Universe>,
    state: Arc<RequestState>,
}

impl Replay {
    fn answer(&mut self, request: Request) -> Result<Answer, Error> {
        let Request { generation, task, version, undo_bytes } = request;
        if !self.history.is_of(&version) {
            (self.history, self.running) = (History::new(version.clone(), 0), None);
        }
        self.history.budget = self.memory.saturating_sub(undo_bytes);
        let state = Arc::clone(&self.state);
        Ok(match task {
            Task::Show => Answer::Arrived(self.snapshot(&generation)?),
            Task::Save(path, save) => {
                let notes = save(self.reach(&generation)?.0, &path)?;
                Answer::Saved { version, generation, path, notes }
            }
            Task::Track(window) => {
                let cells = self.live_cells(&generation, None)?;
                Answer::Tracked(tracking::find_spaceship(&cells, window, &mut cells.monitor())?)
            }
            Task::Analyze(window) => {
                let observer = |progress: &Progress| state.report(Some(progress));
                let analysis = self
                    .live_cells(&generation, window.as_ref())?
                    .analyze_with(&Options::default(), observer)?;
                Answer::Told(Event::Analyzed {
                    analysis: Box::new(analysis),
                    is_of_window: window.is_some(),
                })
            }
            Task::Census(window) => {
                Answer::Told(queries::census(&self.live_cells(&generation, window.as_ref())?)?)
            }
            Task::Seek(apgcode) => {
                Answer::Told(queries::seek(&self.live_cells(&generation, None)?, &apgcode)?)
            }
            Task::Export(export) => {
                Answer::Told(queries::export(&self.copy(&generation, None)?, &export)?)
            }
        })
    }

    /// The cells of a window or all, on which work stops when the request is cancelled.
    fn copy(&mut self, generation: &BigUint, window: Option<&Rect>) -> Result<Universe, Error> {
        let (whole, _) = self.reach(generation)?;
        let mut copy = window.map_or_else(|| whole.try_clone(), |window| whole.cropped(window))?;
        let (memory, mut settings) = (whole.spare_memory(), copy.settings().clone());
        let state = Arc::clone(&self.state);
        settings.memory = memory;
        settings.control = settings.control.cancelled_when(move || state.flow().is_break());
        copy.set_settings(&settings).map(|()| copy)
    }

    /// The same without marks, whose trails would make a puffer of every ship.
    fn live_cells(
        &mut self,
        generation: &BigUint,
        window: Option<&Rect>,
    ) -> Result<Universe, Error> {
        let copy = self.copy(generation, window)?;
        Ok(copy.without_marks()?.unwrap_or(copy))
    }

    fn snapshot(&mut self, generation: &BigUint) -> Result<Arc<Snapshot>, Error> {
        let known = self.history.latest(generation);
        if known.generation == *generation {
            return Ok(Arc::clone(known));
        }
        let (universe, history) = self.reach(generation)?;
        history.record(universe)
    }

    /// The running universe at a generation, and the history that can record it.
    fn reach(&mut self, generation: &BigUint) -> Result<(&Universe, &mut History), Error> {
        let known = self.history.latest(generation);
        let on_the_way = &known.generation..=generation;
        let usable = self.running.take().filter(|it| on_the_way.contains(&it.generation()));
        let universe = self.running.insert(usable.map_or_else(|| known.copy(), Ok)?);
        let remaining = generation - universe.generation();
        universe.advance_with(remaining, |progress| self.state.report(Some(progress)))?;
        Ok((universe, &mut self.history))
    }
}
