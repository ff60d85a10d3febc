//! Which generation is shown, which is wanted, and the jobs that lie between.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use life_explorer::{BigUint, Progress};
use num_traits::CheckedSub;

use super::history::{Snapshot, Version};
use super::worker::{Job, Outcome, Task, Worker};
use crate::process::stop;

pub const MOST_FPS: u32 = 1000;
const MOST_VISITED: usize = 100_000;
/// A job that is over sooner is not worth a flicker on the screen.
const NOTICEABLE: Duration = Duration::from_millis(150);

pub struct Timeline {
    pub shown: Arc<Snapshot>,
    pub step: BigUint,
    pub fps: u32,
    origin: Arc<Snapshot>,
    undo_bytes: usize,
    visited: BTreeSet<BigUint>,
    /// When to take the next step, while playing.
    due: Option<Duration>,
    worker: Worker,
    /// The worker's job, and when it began.
    running: Option<(Job, Duration)>,
    waiting: VecDeque<Job>,
}

impl Timeline {
    pub fn new(
        worker: Worker,
        Version { origin, shown }: Version,
        step: BigUint,
        fps: u32,
    ) -> Self {
        let (visited, waiting, due, running) = (BTreeSet::new(), VecDeque::new(), None, None);
        Self { shown, step, fps, origin, undo_bytes: 0, visited, due, worker, running, waiting }
    }

    /// The generation that the pattern began at, or was last edited at.
    pub fn first(&self) -> &BigUint {
        &self.origin.generation
    }

    pub fn version(&self) -> Version {
        Version { origin: Arc::clone(&self.origin), shown: Arc::clone(&self.shown) }
    }

    /// Changes to another version of the pattern. Saves are still made of the one they were for.
    pub fn restart(&mut self, Version { origin, shown }: Version, undo_bytes: usize) {
        self.halt();
        self.visited.clear();
        (self.origin, self.shown, self.undo_bytes) = (origin, shown, undo_bytes);
        // This makes the worker free its snapshots of the old one.
        self.submit(self.shown.generation.clone(), Task::Show);
    }

    /// The generation that will be shown once the jobs are done.
    pub fn target(&self) -> &BigUint {
        self.jobs().last().map_or(&self.shown.generation, |job| &job.generation)
    }

    /// A generation before the first stands for the first.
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
        self.waiting.pop_back_if(|job| matches!(job.task, Task::Show));
        let overshoots = |job: &Job| matches!(job.task, Task::Show) && job.generation > generation;
        if self.running.as_ref().is_some_and(|(job, _)| overshoots(job)) {
            self.worker.cancel();
        }
        self.submit(generation, Task::Show);
    }

    pub fn forward(&mut self, generations: &BigUint) {
        self.go_to(self.target() + generations);
    }

    pub fn backward(&mut self, generations: &BigUint) {
        self.go_to(self.target().checked_sub(generations).unwrap_or_default());
    }

    /// Goes to the latest of the earlier generations that have been asked for.
    pub fn back(&mut self) {
        let earlier = self.visited.range(..self.target()).next_back();
        self.go_to(earlier.cloned().unwrap_or_default());
    }

    pub fn ask(&mut self, task: Task) {
        self.submit(self.target().clone(), task);
    }

    pub fn is_playing(&self) -> bool {
        self.due.is_some()
    }

    pub fn set_playing(&mut self, is_playing: bool) {
        self.due = is_playing.then(stop::elapsed);
    }

    /// Takes a step if one is due. Returns when to call again, unless that is after an answer.
    pub fn play(&mut self) -> Option<Duration> {
        let (due, now) = (self.due.filter(|_| self.running.is_none())?, stop::elapsed());
        if now < due {
            return Some(due);
        }
        self.due = Some(now.max(due + Duration::from_secs(1) / self.fps));
        self.forward(&self.step.clone());
        None
    }

    /// Stays at what is shown. Saves are still made. Returns whether there was work to give up.
    pub fn halt(&mut self) -> bool {
        let was_busy = self.jobs().any(|job| !is_save(job));
        self.due = None;
        self.waiting.retain(is_save);
        if self.running.as_ref().is_some_and(|(job, _)| !is_save(job)) {
            self.worker.cancel();
        }
        self.visited.split_off(&(&self.shown.generation + 1u8));
        was_busy
    }

    pub fn is_saving(&self) -> bool {
        self.jobs().any(is_save)
    }

    /// Whether a save of the present version is under way.
    pub fn is_saving_this(&self) -> bool {
        self.jobs().any(|job| is_save(job) && Arc::ptr_eq(&job.version.origin, &self.origin))
    }

    /// The job that the user is kept waiting for.
    pub fn activity(&self) -> Option<(&Job, Option<Progress>)> {
        let (_, began) = self.running.as_ref()?;
        let job = self.jobs().next().filter(|_| stop::elapsed() - *began > NOTICEABLE)?;
        Some((job, self.worker.progress()))
    }

    /// Takes the worker's answer, and passes it on unless its job was cancelled.
    pub fn receive(&mut self, answer: anyhow::Result<Outcome>) -> Option<anyhow::Result<Outcome>> {
        let answer = Some(answer).filter(|_| !self.worker.is_cancelled());
        self.running = None;
        match &answer {
            Some(Ok(Outcome::Arrived(snapshot))) => self.shown = Arc::clone(snapshot),
            Some(Err(_)) => drop(self.halt()),
            _ => {}
        }
        self.dispatch();
        answer
    }

    fn jobs(&self) -> impl Iterator<Item = &Job> {
        let running = self.running.as_ref().filter(|_| !self.worker.is_cancelled());
        running.map(|(job, _)| job).into_iter().chain(&self.waiting)
    }

    fn submit(&mut self, generation: BigUint, task: Task) {
        let (version, undo_bytes) = (self.version(), self.undo_bytes);
        self.waiting.push_back(Job { generation, task, version, undo_bytes });
        self.dispatch();
    }

    fn dispatch(&mut self) {
        if self.running.is_none()
            && let Some(job) = self.waiting.pop_front()
        {
            self.worker.begin(job.clone());
            self.running = Some((job, stop::elapsed()));
        }
    }
}

fn is_save(job: &Job) -> bool {
    matches!(job.task, Task::Save(_))
}
