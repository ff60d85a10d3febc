//! Exit codes, and the one place where an error becomes a message and a code.

use std::io;
use std::sync::Once;

use life_explorer::Error;

use super::{memory, messages, signals, stdio, stop};

/// How the program ended. When several things happen, the greatest decides.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Exit {
    Done = 0,
    /// Bad input, or a read or write failed.
    Failed = 1,
    Usage = 2,
    /// Out of time or memory.
    StoppedEarly = 3,
    Different = 4,
    HungUp = 129,
    Interrupted = 130,
    Terminated = 143,
}

/// The codes in words, for help and manual pages.
pub const MEANINGS: &str = "\
0         Done
1         Bad input, or a read or write failed
2         Bad command line
3         Stopped early by --timeout, for lack of memory, or by soups that explode
4         --verify or diff found a difference, --until was not met, or a circuit is not restored
129       Stopped by a hang-up
130, 143  Stopped by Ctrl-C or SIGTERM";

impl Exit {
    /// Ends the process without running destructors.
    pub fn now(self) -> ! {
        signals::die_if_from_terminal();
        std::process::exit(self as i32)
    }
}

impl From<stop::Request> for Exit {
    fn from(request: stop::Request) -> Self {
        match request {
            stop::Request::Interrupt => Self::Interrupted,
            stop::Request::Terminate => Self::Terminated,
            stop::Request::Hangup => Self::HungUp,
            stop::Request::Timeout => Self::StoppedEarly,
        }
    }
}

/// A command line that parses, but asks for something impossible.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

/// Tells the user of an error, and gives the exit code for it.
pub fn report(error: &anyhow::Error) -> Exit {
    if is_closed_pipe(error) {
        return Exit::Done;
    }
    if let Some(request) = stop_behind(error) {
        messages::plain(request);
        return request.into();
    }
    if let Some(cause) = io_cause(error).filter(|cause| stdio::caused(cause)) {
        static TOLD: Once = Once::new();
        TOLD.call_once(|| messages::error(cause));
        return Exit::Failed;
    }
    messages::error(format_args!("{error:#}"));
    if let Some(Error::OutOfMemory) = error.downcast_ref() {
        messages::plain(memory::advice());
    }
    code_of(error)
}

fn code_of(error: &anyhow::Error) -> Exit {
    match error.downcast_ref() {
        Some(Error::Mismatch { .. } | Error::Miscount(_)) => Exit::Different,
        Some(Error::OutOfMemory) => Exit::StoppedEarly,
        _ if error.is::<Usage>() => Exit::Usage,
        _ => Exit::Failed,
    }
}

/// Does a job for each item. One that fails is reported and the others still run, unless the
/// user has asked to stop or nobody reads the results any more.
pub fn for_each<T>(
    items: impl IntoIterator<Item = T>,
    mut job: impl FnMut(T) -> anyhow::Result<Exit>,
) -> Exit {
    let mut worst = Exit::Done;
    let mut items = items.into_iter();
    loop {
        // A request is looked for first, so that an item is not taken and then left undone.
        let outcome = match stop::check() {
            Err(_) if items.size_hint().1 == Some(0) => break,
            Err(request) => Err(request.into()),
            Ok(()) => match items.next() {
                Some(item) => job(item),
                None => break,
            },
        };
        let ends_all = outcome.as_ref().is_err_and(|error| {
            is_closed_pipe(error) || io_cause(error).is_some_and(stdio::caused)
        });
        let exit = outcome.unwrap_or_else(|error| report(&error));
        worst = worst.max(exit);
        if ends_all || stop::requested().is_some_and(|request| exit == request.into()) {
            break;
        }
    }
    worst
}

/// The request to stop that caused this error, if one did.
pub fn stop_behind(error: &anyhow::Error) -> Option<stop::Request> {
    let cancelled = matches!(error.downcast_ref(), Some(Error::Cancelled));
    let gave_up = io_cause(error).is_some_and(stop::caused);
    stop::requested().filter(|_| cancelled || gave_up)
}

pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    io_cause(error).is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn io_cause(error: &anyhow::Error) -> Option<&io::Error> {
    error.chain().find_map(|cause| match cause.downcast_ref() {
        Some(Error::Io(inner)) => Some(inner),
        _ => cause.downcast_ref(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// No input makes the engines disagree, so the real program cannot show this one.
    #[test]
    fn a_failed_cross_check_exits_with_4() {
        let mismatch = Error::Mismatch { generation: 7u8.into(), x: 1.into(), y: 2.into() };
        assert_eq!(code_of(&anyhow::Error::new(mismatch).context("acorn")) as i32, 4);
    }
}
