//! How the library is called: without the interpreter's lock, with an eye on Ctrl-C, and with panics
//! caught.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use life_explorer::{Control, Error};
use pyo3::prelude::*;

use crate::error::{LifeError, exception};

/// Taking the lock can mean a wait of 5 ms for another thread.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The control of every universe. It lets Python's signal handlers run during a long call, and stops
/// that once one has raised an exception, as that of Ctrl-C does.
pub static CONTROL: LazyLock<Control> =
    LazyLock::new(|| Control::default().cancelled_when(has_raised));

/// Those of the call that a thread is in.
#[derive(Default)]
struct Signals {
    due: Option<Instant>,
    raised: Option<PyErr>,
}

// It is taken out while handlers run, since they may make calls of their own.
thread_local!(static SIGNALS: Cell<Signals> = Cell::default());

fn has_raised() -> bool {
    let (mut signals, now) = (SIGNALS.take(), Instant::now());
    if signals.raised.is_none() && now >= *signals.due.get_or_insert(now + SIGNAL_INTERVAL) {
        signals = Signals {
            raised: Python::try_attach(|py| py.check_signals().err()).flatten(),
            due: None,
        };
    }
    let has_raised = signals.raised.is_some();
    SIGNALS.set(signals);
    has_raised
}

pub fn run<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    // Patterns never change, so a panic leaves none half made.
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    match (SIGNALS.take().raised, outcome) {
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
    run(py, || panic!("as asked"))
}
