//! Jobs that run side by side, and results that are printed in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, mpsc};
use std::time::Duration;
use std::{io, thread};

use life_explorer::Settings;

use crate::output::stdout;
use crate::process::exit::{self, Exit};
use crate::process::stop;

/// How long finished results may wait in the buffer for a slow job.
const PATIENCE: Duration = Duration::from_millis(50);

/// Equal shares of the threads and the memory, so that no verdict depends on what runs beside it.
pub fn for_each_worker(mut settings: Settings, threads: usize, workers: usize) -> Settings {
    (settings.threads, settings.memory) =
        (NonZeroUsize::new(threads / workers), settings.memory / workers);
    settings
}

/// [`in_order`], where an item that fails is reported and the others go on. Gives the worst exit.
pub fn report_each<T, R: Send>(
    items: impl Iterator<Item = T> + Send,
    workers: usize,
    work: impl Fn(T, &dyn Fn() -> bool) -> anyhow::Result<R> + Sync,
    mut print: impl FnMut(R) -> io::Result<Exit>,
) -> Exit {
    let mut worst = Exit::Done;
    let finished = in_order(items, workers, work, |outcome| {
        worst = worst.max(match outcome {
            Ok(result) => print(result)?,
            Err(error) if exit::stop_behind(&error).is_some() => Exit::Done,
            Err(error) => exit::report(&error),
        });
        Ok(())
    });
    let finished = finished.and_then(|()| stop::check());
    worst.max(finished.map_or_else(|error| exit::report(&error.into()), |()| Exit::Done))
}

/// Does `work` for each item and hands the results to `print`. When asked to stop, or when printing
/// fails, it starts no more, and the function that `work` is given turns `false`.
pub fn in_order<T, R: Send>(
    mut items: impl Iterator<Item = T> + Send,
    workers: usize,
    work: impl Fn(T, &dyn Fn() -> bool) -> R + Sync,
    mut print: impl FnMut(R) -> io::Result<()>,
) -> io::Result<()> {
    let is_abandoned = AtomicBool::new(false);
    let is_wanted = || !is_abandoned.load(Relaxed) && stop::requested().is_none();
    if items.size_hint().1 == Some(1)
        && let Some(only) = items.next()
    {
        return print(work(only, &is_wanted));
    }
    let items = Mutex::new(items.enumerate());
    let next = || items.lock().ok()?.next();
    let (sender, receiver) = mpsc::channel();
    let serve = |sender: mpsc::Sender<_>| {
        while is_wanted()
            && let Some((at, item)) = next()
            && sender.send((at, work(item, &is_wanted))).is_ok()
        {}
    };
    thread::scope(|scope| {
        for (worker, sender) in std::iter::repeat_n(sender, workers).enumerate() {
            match thread::Builder::new().spawn_scoped(scope, || serve(sender)) {
                Err(error) if worker == 0 => return Err(error),
                // Those that have started do it all.
                Err(_) => break,
                Ok(_) => {}
            }
        }
        print_in_order(&receiver, &mut print).inspect_err(|_| is_abandoned.store(true, Relaxed))
    })
}

fn print_in_order<R>(
    results: &mpsc::Receiver<(usize, R)>,
    print: &mut impl FnMut(R) -> io::Result<()>,
) -> io::Result<()> {
    let (mut early, mut printed) = (BTreeMap::new(), 0);
    loop {
        match results.recv_timeout(PATIENCE) {
            Ok((at, result)) => drop(early.insert(at, result)),
            Err(mpsc::RecvTimeoutError::Timeout) => {}
            Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
        }
        while let Some(result) = early.remove(&printed) {
            print(result)?;
            printed += 1;
        }
        stdout::flush_if_due()?;
    }
}
