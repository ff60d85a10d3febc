//! Which generation is shown, which is wanted, and the requests that lie between.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::CheckedSub;

use super::engine_thread::EngineThread;
use super::populations::{Graph, Populations};
use super::snapshot::{Snapshot, Version};
use super::task::{Activity, Answer, Request, Task};
use crate::base::Error;
use crate::raster::Viewport;

const USUAL_FPS: u32 = 30;
const MOST_VISITED: usize = 100_000;
/// A task that is over sooner is not worth a flicker on the screen.
const NOTICEABLE: Duration = Duration::from_millis(150);

/// Moves through the generations of a pattern. A move takes effect once the engine has answered.
pub struct Timeline {
    /// The generations from one frame to the next, while playing.
    pub step: BigUint,
    fps: u32,
    shown: Arc<Snapshot>,
    origin: Arc<Snapshot>,
    undo_bytes: usize,
    visited: BTreeSet<BigUint>,
    populations: Populations,
    /// When to take the next step, while playing.
    due: Option<Instant>,
    engine: EngineThread,
    /// The engine's request, and when it began.
    running: Option<(Request, Instant)>,
    waiting: VecDeque<Request>,
}

impl Timeline {
    /// The most steps that are played in a second.
    pub const MOST_FPS: u32 = 1000;

    pub(super) fn new(engine: EngineThread, Version { origin, shown }: Version) -> Self {
        let (visited, waiting, due, running) = (BTreeSet::new(), VecDeque::new(), None, None);
        let (step, fps) = (1u8.into(), USUAL_FPS);
        let populations = Populations::beginning_with(&origin);
        Self {
            step,
            fps,
            populations,
            shown,
            origin,
            undo_bytes: 0,
            visited,
            due,
            engine,
            running,
            waiting,
        }
    }

    /// The generation to draw.
    pub fn shown(&self) -> &Snapshot {
        &self.shown
    }

    /// The most steps to play in a second.
    pub fn fps(&self) -> u32 {
        self.fps
    }

    /// Changes that, within 1 and [`MOST_FPS`](Self::MOST_FPS).
    pub fn set_fps(&mut self, fps: u32) {
        self.fps = fps.clamp(1, Self::MOST_FPS);
    }

    /// Doubles the step, unless it would outgrow the plane.
    pub fn double_step(&mut self) {
        if self.step.bits() + 1 < Viewport::MAX_SCALE.into() {
            self.step <<= 1;
        }
    }

    /// Halves the step, down to 1.
    pub fn halve_step(&mut self) {
        self.step = (&self.step >> 1u8).max(1u8.into());
    }

    /// The generation that the pattern began at, or was last edited at.
    pub fn first(&self) -> &BigUint {
        &self.origin.generation
    }

    /// The pattern at its [first](Self::first) generation.
    pub fn origin(&self) -> &Snapshot {
        &self.origin
    }

    /// Of the generations that have been shown, up to this one.
    pub fn graph(&self) -> Graph {
        self.populations.graph(self.first(), &self.shown.generation)
    }

    /// Whether all that was asked for is done.
    pub fn is_idle(&self) -> bool {
        self.requests().next().is_none()
    }

    /// Gives up the tasks that only look at a generation, for which a move would have to wait.
    pub fn stop_looking(&mut self) {
        if self.requests().any(|it| {
            matches!(it.task, Task::Analyze(_) | Task::Census(_) | Task::Track(_) | Task::Seek(_))
        }) {
            self.halt();
        }
    }

    pub(super) fn version(&self) -> Version {
        Version { origin: Arc::clone(&self.origin), shown: Arc::clone(&self.shown) }
    }

    /// Changes to another version of the pattern. Saves are still made of the one they were for.
    pub(super) fn restart(&mut self, Version { origin, shown }: Version, undo_bytes: usize) {
        self.halt();
        self.visited.clear();
        self.populations = Populations::beginning_with(&origin);
        (self.origin, self.shown, self.undo_bytes) = (origin, shown, undo_bytes);
        // This makes the engine free its snapshots of the old one.
        self.submit(self.shown.generation.clone(), Task::Show);
    }

    /// The generation that will be shown once the requests are done.
    pub fn target(&self) -> &BigUint {
        self.requests().last().map_or(&self.shown.generation, |request| &request.generation)
    }

    /// Asks for a generation. One before the first stands for the first.
    pub fn go_to(&mut self, generation: BigUint) {
        let generation = generation.max(self.first().clone());
        if generation == *self.target() {
            return;
        }
        self.visited.insert(generation.clone());
        if self.visited.len() > MOST_VISITED {
            self.visited.pop_first();
        }
        // Nobody is waiting any more for a stop on the way, or for one beyond the goal.
        self.waiting.pop_back_if(|request| matches!(request.task, Task::Show));
        let overshoots = |request: &Request| {
            matches!(request.task, Task::Show) && request.generation > generation
        };
        if self.running.as_ref().is_some_and(|(request, _)| overshoots(request)) {
            self.engine.cancel();
        }
        self.submit(generation, Task::Show);
    }

    /// Goes on from the target.
    pub fn forward(&mut self, generations: &BigUint) {
        self.go_to(self.target() + generations);
    }

    /// Goes back from the target.
    pub fn backward(&mut self, generations: &BigUint) {
        self.go_to(self.target().checked_sub(generations).unwrap_or_default());
    }

    /// Goes to the latest of the earlier generations that have been asked for.
    pub fn back(&mut self) {
        let earlier = self.visited.range(..self.target()).next_back();
        self.go_to(earlier.cloned().unwrap_or_default());
    }

    /// Has a task done with the target generation.
    pub fn ask(&mut self, task: Task) {
        self.submit(self.target().clone(), task);
    }

    /// Whether [`play`](Self::play) takes steps.
    pub fn is_playing(&self) -> bool {
        self.due.is_some()
    }

    /// Starts or stops playing. A step that is under way goes on.
    pub fn set_playing(&mut self, is_playing: bool) {
        self.due = is_playing.then(Instant::now);
    }

    /// Takes a step if one is due. Returns when to call again, unless that is after an event.
    pub fn play(&mut self) -> Option<Instant> {
        let (due, now) = (self.due.filter(|_| self.running.is_none())?, Instant::now());
        if now < due {
            return Some(due);
        }
        self.due = Some(now.max(due + Duration::from_secs(1) / self.fps));
        self.forward(&self.step.clone());
        None
    }

    /// Stays at what is shown. Saves are still made. Returns whether there was work to give up.
    pub fn halt(&mut self) -> bool {
        let was_busy = self.requests().any(|request| !request.is_save());
        self.due = None;
        self.waiting.retain(Request::is_save);
        if self.running.as_ref().is_some_and(|(request, _)| !request.is_save()) {
            self.engine.cancel();
        }
        self.visited.split_off(&(&self.shown.generation + 1u8));
        was_busy
    }

    /// Whether any save is still to be finished.
    pub fn is_saving(&self) -> bool {
        self.requests().any(Request::is_save)
    }

    /// Whether a save of the present version is under way.
    pub fn is_saving_this(&self) -> bool {
        self.requests()
            .any(|request| request.is_save() && Arc::ptr_eq(&request.version.origin, &self.origin))
    }

    /// The task that the user is kept waiting for, once it has taken long enough to notice.
    pub fn activity(&self) -> Option<Activity<'_>> {
        let (_, began) = self.running.as_ref()?;
        let Request { task, generation, .. } =
            self.requests().next().filter(|_| began.elapsed() > NOTICEABLE)?;
        Some(Activity { task, generation, progress: self.engine.progress() })
    }

    /// Takes the engine's answer if it has one, and passes it on unless it was cancelled.
    pub(super) fn take_answer(&mut self) -> Option<Result<Answer, Error>> {
        let answer = Some(self.engine.take_answer()?).filter(|_| !self.engine.is_cancelled());
        self.running = None;
        match &answer {
            Some(Ok(Answer::Arrived(snapshot))) => {
                self.shown = Arc::clone(snapshot);
                self.populations.record(snapshot);
            }
            Some(Err(_)) => drop(self.halt()),
            _ => {}
        }
        self.dispatch();
        answer
    }

    fn requests(&self) -> impl Iterator<Item = &Request> {
        let running = self.running.as_ref().filter(|_| !self.engine.is_cancelled());
        running.map(|(request, _)| request).into_iter().chain(&self.waiting)
    }

    fn submit(&mut self, generation: BigUint, task: Task) {
        let (version, undo_bytes) = (self.version(), self.undo_bytes);
        self.waiting.push_back(Request { generation, task, version, undo_bytes });
        self.dispatch();
    }

    fn dispatch(&mut self) {
        if self.running.is_none()
            && let Some(request) = self.waiting.pop_front()
        {
            self.engine.begin(request.clone());
            self.running = Some((request, Instant::now()));
        }
    }
}
