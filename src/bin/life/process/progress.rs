//! The progress bar. There is one, on standard error; it appears after half a second, on a
//! terminal only, and whatever else is printed takes it away until its next update.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use life_explorer::{BigUint, Error, Progress, Universe};
use num_traits::{CheckedSub, ToPrimitive};

use super::{canvas, messages, stop};
use crate::text::{abridged, byte_size, printable};

const DELAY: Duration = Duration::from_millis(500);
const REFRESH: Duration = Duration::from_millis(100);
const STEPS: u32 = 1000;

struct Display {
    bar: Option<ProgressBar>,
    next_update: Duration,
}

static DISPLAY: Mutex<Display> = Mutex::new(Display { bar: None, next_update: DELAY });

/// Shows the share done, if that is known, and a message. `status` is called only when due.
pub fn show(status: impl FnOnce() -> (Option<f64>, String)) {
    static ON_TERMINAL: LazyLock<bool> = LazyLock::new(canvas::exists);
    if messages::is_quiet() || !*ON_TERMINAL {
        return;
    }
    let now = stop::elapsed();
    let Ok(mut display) = DISPLAY.lock() else { return };
    if now < display.next_update {
        return;
    }
    display.next_update = now + REFRESH;
    let (share, message) = status();
    let template = match share {
        Some(_) => "{spinner} {elapsed:>3} [{bar:10}] {wide_msg}",
        None => "{spinner} {elapsed:>3} {wide_msg}",
    };
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    let bar = display.bar.get_or_insert_with(|| {
        ProgressBar::with_draw_target(Some(STEPS.into()), canvas::draw_target()).with_elapsed(now)
    });
    bar.set_style(style.progress_chars("=> "));
    bar.set_message(printable(&message).into_owned());
    bar.set_position((share.unwrap_or(0.0) * f64::from(STEPS)) as u64);
}

/// Keeps the spinner and the clock moving when the work has nothing new to say.
pub(super) fn tick() {
    if let Ok(display) = DISPLAY.try_lock()
        && let Some(bar) = &display.bar
    {
        bar.tick();
    }
}

pub fn clear() {
    if let Some(bar) = DISPLAY.lock().ok().and_then(|mut display| display.bar.take()) {
        bar.finish_and_clear();
    }
}

/// Advances to a generation, with progress, until asked to stop.
pub fn advance_to(universe: &mut Universe, target: &BigUint) -> Result<(), Error> {
    let start = universe.generation().clone();
    let generations = target.checked_sub(&start).unwrap_or_default();
    universe.advance_with(generations, |progress| observe(progress, &start, target))
}

/// An observer for a run from `start` to `target`: it shows progress and obeys a request to stop.
pub fn observe(progress: &Progress, start: &BigUint, target: &BigUint) -> ControlFlow<()> {
    show(|| {
        let share = |generation| share_of(generation, start, target);
        let (from, to) = (share(&progress.generation), share(&progress.step_target));
        let mut message =
            describe(&progress.generation, progress.population.as_ref(), progress.memory_used);
        if !progress.between_steps {
            message += &format!("  step {:.0}%", progress.step_done * 100.0);
        }
        (Some(from + (to - from) * progress.step_done), message)
    });
    stop::flow()
}

/// Shows a run that is made of advances too short to be observed.
pub fn show_between_advances(universe: &Universe, start: &BigUint, target: &BigUint) {
    show(|| {
        let generation = universe.generation();
        let message = describe(generation, Some(&universe.population()), universe.memory_used());
        (Some(share_of(generation, start, target)), message)
    });
}

/// Short enough for 80 columns.
fn describe(generation: &BigUint, population: Option<&BigUint>, memory: usize) -> String {
    let population = population.map(|count| format!("  pop {}", abridged(count)));
    let (generation, memory) = (abridged(generation), byte_size(memory as u64));
    format!("gen {generation}{}  {memory}", population.unwrap_or_default())
}

fn share_of(generation: &BigUint, start: &BigUint, target: &BigUint) -> f64 {
    const PARTS: u32 = 1 << 20;
    let since_start = |end: &BigUint| end.checked_sub(start).unwrap_or_default();
    let parts = since_start(generation) * PARTS / since_start(target).max(1u8.into());
    parts.to_f64().map_or(1.0, |parts| parts / f64::from(PARTS))
}

/// A reader or writer that shows how many bytes have passed, and fails when asked to stop.
pub struct Metered<T> {
    inner: T,
    action: String,
    done: u64,
    total: Option<u64>,
    stoppable: bool,
}

impl<T> Metered<T> {
    pub fn new(inner: T, action: String, total: Option<u64>) -> Self {
        Self { inner, action, done: 0, total, stoppable: true }
    }

    /// With `false` it goes on in spite of a request to stop, as saving the work has to.
    pub fn stoppable(self, stoppable: bool) -> Self {
        Self { stoppable, ..self }
    }

    fn pass(&mut self, transfer: impl FnOnce(&mut T) -> io::Result<usize>) -> io::Result<usize> {
        if self.stoppable {
            stop::check()?;
        }
        let count = transfer(&mut self.inner)?;
        self.done += count as u64;
        show(|| {
            let share = self.total.map(|total| self.done as f64 / total.max(1) as f64);
            (share, format!("{}: {}", self.action, byte_size(self.done)))
        });
        Ok(count)
    }
}

impl<R: Read> Read for Metered<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.pass(|inner| inner.read(buffer))
    }
}

impl<W: Write> Write for Metered<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pass(|inner| inner.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}
