//! Reading from a source, under the eye of an observer who can stop it.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::Source;
use crate::atomic_file::folder_of;
use crate::{Error, Loaded, ReadOptions, Universe};

impl Source {
    /// [Reads](Universe::read) the pattern.
    pub fn read(&self, options: &ReadOptions) -> Result<Loaded, Error> {
        self.read_with(options, |_, _| ControlFlow::Continue(()))
    }

    /// Like [`read`](Self::read), but tells `observer` the bytes read so far and, if it is known,
    /// their total. If it breaks, the result is [`Error::Cancelled`].
    pub fn read_with(
        &self,
        options: &ReadOptions,
        observer: impl FnMut(u64, Option<u64>) -> ControlFlow<()>,
    ) -> Result<Loaded, Error> {
        let (reader, cancelled) = self.observed(observer)?;
        cancelled.or(Universe::read(reader, &self.beside(options)))
    }

    /// Like [`read_with`](Self::read_with), for [each pattern](Universe::read_all) of the source.
    pub fn read_all_with<F: FnMut(u64, Option<u64>) -> ControlFlow<()>>(
        &self,
        options: &ReadOptions,
        observer: F,
    ) -> Result<impl Iterator<Item = Result<Loaded, Error>> + use<F>, Error> {
        let (reader, cancelled) = self.observed(observer)?;
        Ok(Universe::read_all(reader, &self.beside(options))
            .map(move |loaded| cancelled.or(loaded)))
    }

    fn observed<F>(&self, observer: F) -> Result<(Observed<F>, Cancelled), Error> {
        let ((reader, total), cancelled) = (self.open()?, Cancelled::default());
        Ok((Observed { reader, done: 0, total, observer, cancelled: cancelled.clone() }, cancelled))
    }

    /// The options, with the folder where a file's rule and includes are looked for.
    fn beside(&self, options: &ReadOptions) -> ReadOptions {
        let mut options = options.clone();
        if let Self::File(path) = self {
            options.folder.get_or_insert_with(|| folder_of(path).into());
        }
        options
    }
}

/// Whether the observer broke. A format's reader may take that for a damaged file.
#[derive(Clone, Default)]
struct Cancelled(Arc<AtomicBool>);

impl Cancelled {
    fn or(&self, loaded: Result<Loaded, Error>) -> Result<Loaded, Error> {
        if self.0.load(Relaxed) { Err(Error::Cancelled) } else { loaded }
    }
}

/// A reader that asks an observer before each read.
struct Observed<F> {
    reader: Box<dyn Read + Send>,
    done: u64,
    total: Option<u64>,
    observer: F,
    cancelled: Cancelled,
}

impl<F: FnMut(u64, Option<u64>) -> ControlFlow<()>> Read for Observed<F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if (self.observer)(self.done, self.total).is_break() {
            self.cancelled.0.store(true, Relaxed);
            return Err(io::Error::other(Error::Cancelled));
        }
        let count = self.reader.read(buffer)?;
        self.done += count as u64;
        Ok(count)
    }
}
