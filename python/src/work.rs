//! How the library is called: without the interpreter's lock, with an eye on
//! Ctrl-C, and with panics caught.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use life_explorer::Error;
use pyo3::prelude::*;

use crate::error::{LifeError, exception};

/// Taking the lock can mean a wait of 5 ms for another thread.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// Lets Python's signal handlers run during a long call.
#[derive(Default)]
pub struct Signals {
    due: Option<Instant>,
    raised: Option<PyErr>,
}

impl Signals {
    /// Breaks once a handler has raised an exception, as that of Ctrl-C does.
    pub fn poll(&mut self) -> ControlFlow<()> {
        let now = Instant::now();
        if self.raised.is_none() && now >= *self.due.get_or_insert(now + SIGNAL_INTERVAL) {
            self.raised = Python::try_attach(|py| py.check_signals().err()).flatten();
            self.due = None;
        }
        if self.raised.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// [`poll`](Self::poll), for a loop of our own.
    pub fn check(&mut self) -> Result<(), Error> {
        self.poll().continue_value().ok_or(Error::Cancelled)
    }
}

pub fn run<T: Send>(
    py: Python,
    work: impl FnOnce(&mut Signals) -> Result<T, Error> + Send,
) -> PyResult<T> {
    let mut signals = Signals::default();
    let outcome = py.detach(|| {
        // Patterns never change, so a panic leaves none half made.
        catch_unwind(AssertUnwindSafe(|| work(&mut signals)))
    });
    match (signals.raised, outcome) {
        (Some(raised), _) => Err(raised),
        (None, Ok(result)) => result.map_err(exception),
        // PyO3's own exception for a panic would pass through `except Exception`.
        (None, Err(panic)) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref().copied()).unwrap_or("a panic");
            Err(LifeError::new_err(format!("a bug in life: {text}")))
        }
    }
}

/// For the test that a build survives one.
#[pyfunction]
pub fn panic(py: Python) -> PyResult<()> {
    run(py, |_| panic!("as asked"))
}
