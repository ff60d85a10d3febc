//! The thread that owns the engine and does one job at a time.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use life_explorer::analysis::{Motion, Options};
use life_explorer::{BigInt, BigUint, Error, Note, Progress, Rect, Universe};

use super::Message;
use super::history::{History, Snapshot, Version};
use crate::commands::analyze::prose;
use crate::output::pattern::{Saver, Saving};

/// Walks of the deepest trees need as much as the main thread has.
const STACK_BYTES: usize = 8 << 20;
/// How long to look for a spaceship in one part of the screen.
const GLANCE: Duration = Duration::from_millis(400);
const SMALLEST_WINDOW: u32 = 10;
const LONGEST_PERIOD: u64 = 2000;

/// Something to do with one generation.
#[derive(Clone)]
pub struct Job {
    pub generation: BigUint,
    pub task: Task,
    pub version: Version,
    /// The memory that other versions take from the snapshots' share.
    pub undo_bytes: usize,
}

#[derive(Clone)]
pub enum Task {
    Show,
    Save(PathBuf),
    /// Find the motion of the spaceship in this window.
    Track(Rect),
    /// Say what the cells in this window are, or all of them.
    Analyze(Option<Rect>),
}

pub enum Outcome {
    Arrived(Arc<Snapshot>),
    Saved { version: Version, generation: BigUint, path: PathBuf, notes: Vec<Note> },
    Tracked(Option<Motion>),
    Analyzed(Vec<String>),
}

/// What both threads can see of the job under way.
#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

impl Shared {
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

/// The drawing thread's end. Each job gets one answer, which has to come before the next job.
pub struct Worker {
    jobs: Sender<Job>,
    shared: Arc<Shared>,
}

impl Worker {
    pub fn start(history: History, saving: Saving, answers: Sender<Message>) -> io::Result<Self> {
        let (jobs, inbox) = mpsc::channel();
        let shared = Arc::<Shared>::default();
        let mut runner = Runner {
            memory: history.budget,
            history,
            saving,
            engine: None,
            shared: Arc::clone(&shared),
        };
        thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
            inbox.iter().try_for_each(|job| answers.send(Message::Worker(runner.perform(job))).ok())
        })?;
        Ok(Self { jobs, shared })
    }

    pub fn begin(&self, job: Job) {
        self.shared.is_cancelled.store(false, SeqCst);
        let _ = self.shared.report(None);
        // The thread outlives this end, since a panic in it ends the program.
        let _ = self.jobs.send(job);
    }

    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, SeqCst);
    }

    pub fn is_cancelled(&self) -> bool {
        self.shared.flow().is_break()
    }

    pub fn progress(&self) -> Option<Progress> {
        self.shared.progress.lock().ok()?.clone()
    }
}

struct Runner {
    /// For snapshots, of this version and of the others.
    memory: usize,
    history: History,
    saving: Saving,
    /// Kept from job to job for what it has learnt.
    engine: Option<Universe>,
    shared: Arc<Shared>,
}

impl Runner {
    fn perform(&mut self, job: Job) -> anyhow::Result<Outcome> {
        let Job { generation, task, version, undo_bytes } = job;
        if !self.history.is_of(&version) {
            (self.history, self.engine) = (History::new(version.clone(), 0), None);
        }
        self.history.budget = self.memory.saturating_sub(undo_bytes);
        Ok(match task {
            Task::Show => Outcome::Arrived(self.snapshot(&generation)?),
            Task::Save(path) => {
                Outcome::Saved { notes: self.save(&generation, &path)?, version, generation, path }
            }
            Task::Track(window) => {
                let shared = Arc::clone(&self.shared);
                let universe = reach(&mut self.engine, &self.history, &generation, &shared)?;
                Outcome::Tracked(track(universe, window, &shared)?)
            }
            Task::Analyze(window) => Outcome::Analyzed(self.analyze(&generation, window)?),
        })
    }

    fn analyze(
        &mut self,
        generation: &BigUint,
        window: Option<Rect>,
    ) -> Result<Vec<String>, Error> {
        let whole = reach(&mut self.engine, &self.history, generation, &self.shared)?;
        let (part, options) =
            (window.map(|it| whole.cropped(&it)).transpose()?, Options::default());
        let observer = |progress: &Progress| self.shared.report(Some(progress));
        let analysis = part.as_ref().unwrap_or(whole).analyze_with(&options, observer)?;
        let (verdict, details) = prose::describe(&analysis, &options);
        let verdict =
            format!("The {} {verdict}", if part.is_some() { "selection" } else { "pattern" });
        Ok([verdict].into_iter().chain(details).filter(|line| !line.is_empty()).collect())
    }

    fn snapshot(&mut self, generation: &BigUint) -> Result<Arc<Snapshot>, Error> {
        let known = self.history.latest(generation);
        if known.generation == *generation {
            return Ok(Arc::clone(known));
        }
        let universe = reach(&mut self.engine, &self.history, generation, &self.shared)?;
        self.history.record(universe)
    }

    fn save(&mut self, generation: &BigUint, path: &Path) -> anyhow::Result<Vec<Note>> {
        let saver = Saver::new(path, &self.saving)?;
        let universe = reach(&mut self.engine, &self.history, generation, &self.shared)?;
        saver.save_silently(universe, path, true)
    }
}

/// Brings the engine to a generation, from where it is or else from a snapshot.
fn reach<'a>(
    engine: &'a mut Option<Universe>,
    history: &History,
    generation: &BigUint,
    shared: &Shared,
) -> Result<&'a Universe, Error> {
    let known = history.latest(generation);
    let on_the_way = &known.generation..=generation;
    let usable = engine.take().filter(|universe| on_the_way.contains(&universe.generation()));
    let universe = engine.insert(usable.map_or_else(|| known.copy(), Ok)?);
    let remaining = generation - universe.generation();
    universe.advance_with(remaining, |progress| shared.report(Some(progress)))?;
    Ok(universe)
}

/// Looks ever closer to the middle of the window, to leave out neighbours and what its edge cuts;
/// then at the whole pattern, which may be one spaceship that is larger than the window.
fn track(universe: &Universe, window: Rect, shared: &Shared) -> Result<Option<Motion>, Error> {
    let closer = |window: &Rect| {
        let side = window.width().min(window.height());
        let inset = BigInt::from(if side.bits() > 6 { &side / 4u8 } else { 2u8.into() });
        let [width, height] =
            [window.width(), window.height()].map(|it| BigInt::from(it) - 2 * &inset);
        let inner = Rect::new(window.left() + &inset, window.top() + &inset, width, height);
        inner.filter(|_| side > SMALLEST_WINDOW.into())
    };
    let everything = universe.population();
    let mut last_tried = BigUint::ZERO;
    for window in std::iter::successors(Some(window), closer) {
        let part = universe.cropped(&window)?;
        let population = part.population();
        if population == BigUint::ZERO {
            break;
        }
        if population == everything || population == last_tried {
            continue;
        }
        last_tried = population;
        let deadline = Instant::now() + GLANCE;
        let until_deadline = |_: &Progress| {
            if Instant::now() < deadline { shared.flow() } else { ControlFlow::Break(()) }
        };
        match part.find_period(LONGEST_PERIOD, until_deadline) {
            Ok(Some(motion)) if motion.moves() => return Ok(Some(motion)),
            Ok(_) | Err(Error::Cancelled) if shared.flow().is_continue() => {}
            other => return other.and(Err(Error::Cancelled)),
        }
    }
    Ok(universe.find_period(LONGEST_PERIOD, |_| shared.flow())?.filter(Motion::moves))
}
