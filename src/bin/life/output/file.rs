//! Writing where `-o` points. A file is replaced only by a whole one; devices, pipes and `-` are
//! written directly.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;
use life_explorer::AtomicFile;

use super::stdout::Stdout;
use super::{previous, template};
use crate::process::{stdio, stop, watchdog};

const BUFFER: usize = 128 << 10;

pub fn is_stdout(path: &Path) -> bool {
    path.as_os_str() == "-" || path == Path::new("/dev/stdout")
}

/// Whether the path is written directly, and so has no folder to put other files in.
pub fn is_stream(path: &Path) -> bool {
    let is_descriptor = ["/dev/fd", "/dev/stderr", "/proc"].iter().any(|at| path.starts_with(at));
    let is_special = || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir());
    is_stdout(path) || is_descriptor || is_special()
}

/// [`check`], after making the folders of `path` that a placeholder of `template` names.
pub fn prepare(template: &Path, path: &Path) -> anyhow::Result<()> {
    template::make_folders(template, path).with_context(|| cannot_write(path))?;
    check(path)
}

/// Finds out before any work whether [`write`] can be expected to succeed. From now on the
/// file is owed: the command goes on to write it even if nobody reads its reports.
pub fn check(path: &Path) -> anyhow::Result<()> {
    stdio::owe_a_file();
    if !is_stream(path) {
        begin(path).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

/// Writes what `fill` makes, through a buffer.
pub fn write<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    write_with(path, fill, |_| previous::keep_if_it_held_more(path, None))
}

/// Calls `before_replacing` when the new file is whole, and the old one still in its place.
pub(super) fn write_with<T>(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> anyhow::Result<T>,
    before_replacing: impl FnOnce(&T) -> anyhow::Result<()>,
) -> anyhow::Result<T> {
    if is_stdout(path) {
        return fill(&mut Stdout);
    }
    let attempt = || {
        if is_stream(path) {
            return buffered(Device::open(path)?, fill);
        }
        let mut file = begin(path)?;
        let made = buffered(&mut file, fill)?;
        before_replacing(&made)?;
        commit(file)?;
        Ok(made)
    };
    attempt().with_context(|| cannot_write(path))
}

/// Whether two paths lead to one file, which need not exist yet.
pub fn same(a: &Path, b: &Path) -> bool {
    AtomicFile::destination(a) == AtomicFile::destination(b)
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

/// Makes a temporary file that the watchdog knows of from its first moment.
fn begin(path: &Path) -> io::Result<AtomicFile> {
    stop::watch();
    let mut temporary = watchdog::temporary_file();
    let file = AtomicFile::create(path)?;
    *temporary = file.temporary_path().map(Into::into);
    Ok(file)
}

fn commit(file: AtomicFile) -> io::Result<()> {
    // The watchdog has to wait for the rename, but not for the disk.
    file.sync()?;
    let mut temporary = watchdog::temporary_file();
    *temporary = None;
    file.commit()
}

/// A device or pipe, which cannot keep the program from stopping.
struct Device(Arc<File>);

impl Device {
    fn open(path: &Path) -> io::Result<Self> {
        let path = path.to_owned();
        let file = stop::unless_blocked(move || File::options().append(true).open(path))?;
        Ok(Self(Arc::new(file)))
    }
}

impl Write for Device {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let (file, bytes) = (Arc::clone(&self.0), bytes.to_vec());
        stop::unless_blocked(move || (&*file).write(&bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
