//! Writing where `-o` points. A file is written beside its place and renamed into it when whole
//! and synced, so a failure leaves the old one. Devices, pipes and `-` are written directly.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use tempfile::NamedTempFile;

use super::stdout::Stdout;
use crate::process::stop;

const BUFFER: usize = 128 << 10;
const MOST_LINKS: usize = 40;

/// The temporary file being written, which a forced exit removes.
static UNFINISHED: Mutex<Option<PathBuf>> = Mutex::new(None);

pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-" || path == Path::new("/dev/stdout")
}

/// Whether the path is written directly, and so has no folder to put other files in.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|at| path.starts_with(at));
    let is_special = || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
    is_stdout(path) || is_descriptor || is_special()
}

/// Finds out before any work whether [`write`] can be expected to succeed. Changes nothing.
pub fn check(path: &Path) -> anyhow::Result<()> {
    if !is_stream(path) {
        Replacement::begin(path).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

/// Writes what `fill` makes, through a buffer.
pub fn write<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    if is_stdout(path) {
        return fill(&mut Stdout);
    }
    let attempt = || {
        if is_stream(path) {
            return buffered(Stream::open(path)?, fill);
        }
        let replacement = Replacement::begin(path)?;
        let made = buffered(replacement.temporary.as_file(), fill)?;
        replacement.commit()?;
        Ok(made)
    };
    attempt().with_context(|| cannot_write(path))
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn same(a: &Path, b: &Path) -> bool {
    let resolve = |path: &Path| {
        let path = follow_links(path);
        Some(folder_of(&path).canonicalize().ok()?.join(path.file_name()?))
    };
    a == b || resolve(a).is_some_and(|a| Some(a) == resolve(b))
}

/// For just before a forced exit: from here on, whatever begins or commits a file waits for ever.
pub fn remove_unfinished() {
    let unfinished = unfinished();
    if let Some(path) = &*unfinished {
        let _ = fs::remove_file(path);
    }
    std::mem::forget(unfinished);
}

fn unfinished() -> MutexGuard<'static, Option<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How messages refer to a path.
pub fn label(path: &Path) -> String {
    if is_stdout(path) { "to standard output".to_owned() } else { path.display().to_string() }
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", label(path))
}

fn buffered<T>(
    sink: impl Write,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let mut writer = BufWriter::with_capacity(BUFFER, sink);
    let made = fill(&mut writer).and_then(|made| Ok(writer.flush().map(|()| made)?));
    // Dropping the writer would try once more to write what has just failed.
    drop(writer.into_parts());
    made
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a symbolic link leads, even if nothing is there yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    path
}

/// A new file that takes the place of `path` on commit, and vanishes otherwise.
struct Replacement {
    temporary: NamedTempFile,
    path: PathBuf,
}

impl Replacement {
    fn begin(path: &Path) -> io::Result<Self> {
        let path = follow_links(path);
        let folder = folder_of(&path);
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is a folder; name a file in it"));
        }
        if !folder.is_dir() {
            return Err(io::Error::other(format!("there is no folder {}", folder.display())));
        }
        // A rename would get round the old file's permissions, so ask them first.
        let permissions = match File::options().write(true).open(&path) {
            Ok(old) => Some(old.metadata()?.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        stop::watch();
        let mut unfinished = unfinished();
        let temporary = tempfile::Builder::new()
            .prefix(".life-")
            .suffix(".tmp")
            .make_in(folder, |path| File::create_new(path))?;
        *unfinished = Some(temporary.path().to_owned());
        drop(unfinished);
        if let Some(permissions) = permissions {
            // Not every file system has permissions to set.
            let _ = temporary.as_file().set_permissions(permissions);
        }
        Ok(Self { temporary, path })
    }

    fn commit(self) -> io::Result<()> {
        self.temporary.as_file().sync_all()?;
        let mut unfinished = unfinished();
        self.temporary.persist(&self.path)?;
        *unfinished = None;
        drop(unfinished);
        // The new name survives a power cut once its folder is synced, where the system allows it.
        let _ = File::open(folder_of(&self.path)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

/// A device or pipe, which cannot keep the program from stopping.
struct Stream(Arc<File>);

impl Stream {
    fn open(path: &Path) -> io::Result<Self> {
        let path = path.to_owned();
        let file = stop::unless_blocked(move || File::options().append(true).open(path))?;
        Ok(Self(Arc::new(file)))
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (file, bytes) = (Arc::clone(&self.0), bytes.to_vec());
        stop::unless_blocked(move || (&*file).write(&bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
