//! One call at work under a [`Control`]. It is passed down to every loop that can take long.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use super::control::{Control, Stop};
use super::error::Error;
use super::progress::Progress;

const REPORT_INTERVAL: Duration = Duration::from_millis(5);
/// Cells handled between looks at the clock.
const QUANTUM: usize = 20_000;

type Observer<'a> = &'a mut dyn FnMut(&Progress) -> ControlFlow<()>;

/// Once work has to stop, every method fails with [`Error::Cancelled`]. The default never stops.
#[derive(Default)]
pub struct Monitor<'a> {
    control: Control,
    observer: Option<Observer<'a>>,
    /// In cells, summed over the generations that they are stepped for.
    work_left: Option<u64>,
    unchecked_work: usize,
    stop: Option<Stop>,
    /// When the last report was made, during a step and between steps.
    reported: [Option<Instant>; 2],
    progress: Progress,
}

impl<'a> Monitor<'a> {
    pub fn new(control: Control, progress: Progress) -> Self {
        Self { control, progress, ..Self::default() }
    }

    /// An observer hears what the listener does, for this call alone, and can stop it.
    pub fn observed_by(self, observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..self }
    }

    pub fn timeout(self, time: Option<Duration>) -> Self {
        Self { control: time.into_iter().fold(self.control, Control::timeout), ..self }
    }

    /// Stops after so much work, which unlike time ends at the same place on every machine.
    pub fn allowing(self, work: u64) -> Self {
        Self { work_left: Some(work), ..self }
    }

    pub fn doing(mut self, action: &str) -> Self {
        self.begin(action.to_owned(), None);
        self
    }

    /// Says what is done from now on, and the share of the whole that is behind.
    pub fn begin(&mut self, action: String, share: Option<f64>) {
        (self.progress.action, self.progress.share) = (Some(action), share);
    }

    /// Why work has to stop, if it has to.
    pub fn stop(&mut self) -> Option<Stop> {
        self.poll().err().and(self.stop)
    }

    /// Accounts for work on lists of cells, and polls now and then.
    pub fn spend(&mut self, cells: usize) -> Result<(), Error> {
        self.charge(cells as u64)?;
        self.unchecked_work += cells + 1;
        if self.unchecked_work < QUANTUM {
            return Ok(());
        }
        self.unchecked_work = 0;
        self.poll()
    }

    /// Accounts for work of the engines, in a measure that depends on the cells alone.
    pub fn charge(&mut self, work: u64) -> Result<(), Error> {
        self.work_left = self.work_left.map(|left| left.saturating_sub(work));
        if self.work_left == Some(0) {
            self.stop.get_or_insert(Stop::Work);
            return Err(Error::Cancelled);
        }
        Ok(())
    }

    pub fn poll(&mut self) -> Result<(), Error> {
        self.report(true, |_| {})
    }

    /// [`poll`](Self::poll) as the answer of an observer, for a call with limits of its own.
    pub fn flow(&mut self) -> ControlFlow<()> {
        self.poll().map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    /// Polls. If a report is due, `update` first brings it up to date.
    pub fn report(
        &mut self,
        between_steps: bool,
        update: impl FnOnce(&mut Progress),
    ) -> Result<(), Error> {
        let now = Instant::now();
        let reported = &mut self.reported[usize::from(between_steps)];
        let has_audience = self.observer.is_some() || self.control.listener().is_some();
        self.stop = self.stop.or_else(|| self.control.stop(now));
        if has_audience
            && self.stop.is_none()
            && reported.is_none_or(|then| now > then + REPORT_INTERVAL)
        {
            update(&mut self.progress);
            self.progress.between_steps = between_steps;
            self.control.listener().inspect(|listener| listener(&self.progress));
            if self.observer.as_mut().is_some_and(|observer| observer(&self.progress).is_break()) {
                self.stop = Some(Stop::Cancelled);
            }
            *reported = Some(Instant::now());
        }
        self.stop.map_or(Ok(()), |_| Err(Error::Cancelled))
    }
}
