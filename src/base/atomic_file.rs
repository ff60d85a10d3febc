//! Writing a file so that a failure or a crash leaves the old one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that is written beside its place, and takes that place on [`commit`](Self::commit).
/// If it is dropped instead, it vanishes. It is not buffered.
///
/// Symbolic links and permissions are kept. A device or a named pipe is written directly.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
/// let mut file = life_explorer::AtomicFile::create(&path)?;
/// file.write_all(b"whole")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    temporary: Option<TempPath>,
    destination: PathBuf,
}

impl AtomicFile {
    /// Begins a file for `path`. An old file that may not be written is not replaced either.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(io::Error::other("it is a folder; name a file in it"));
        }
        let destination = follow_links(path);
        let folder = folder_of(&destination);
        if !folder.is_dir() {
            let message = format!("there is no folder {}", folder.display());
            return Err(io::Error::new(io::ErrorKind::NotFound, message));
        }
        // A rename would get round the old file's permissions, so ask them first.
        let permissions = match File::options().write(true).open(path) {
            Ok(old) if old.metadata()?.is_file() => Some(old.metadata()?.permissions()),
            Ok(file) => return Ok(Self { file, temporary: None, destination }),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".life-")
            .suffix(".tmp")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        if let Some(permissions) = permissions {
            // Not every file system has permissions to set.
            let _ = file.set_permissions(permissions);
        }
        Ok(Self { file, temporary: Some(temporary), destination })
    }

    /// The file that writing to `path` would replace or make. Every path to it gives the same.
    pub fn destination(path: impl AsRef<Path>) -> PathBuf {
        path.as_ref().canonicalize().unwrap_or_else(|_| {
            let path = follow_links(path.as_ref());
            match (folder_of(&path).canonicalize(), path.file_name()) {
                (Ok(folder), Some(name)) => folder.join(name),
                _ => path,
            }
        })
    }

    /// Where the bytes are until the commit, for a program that may exit without dropping this.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.temporary.as_deref()
    }

    /// Waits until the bytes so far are on the disk, which is the slow part of a commit.
    pub fn sync(&self) -> io::Result<()> {
        if self.temporary.is_some() { self.file.sync_all() } else { Ok(()) }
    }

    /// Syncs the file and renames it into its place.
    pub fn commit(self) -> io::Result<()> {
        self.sync()?;
        let Some(temporary) = self.temporary else { return Ok(()) };
        temporary.persist(&self.destination)?;
        // The new name survives a power cut once its folder is synced, where the system allows it.
        let _ = File::open(folder_of(&self.destination)).and_then(|folder| folder.sync_all());
        Ok(())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The folder that a file is in, which for a bare name is `.`.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where a symbolic link leads, even if nothing is there yet.
fn follow_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { break };
        path = folder_of(&path).join(target);
    }
    path
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_dropped_leaves_only_the_old_one() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.txt");
        fs::write(&path, "old").unwrap();
        AtomicFile::create(&path).unwrap().write_all(b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[cfg(unix)]
    #[test]
    fn a_link_to_a_missing_file_has_that_file_as_its_destination() {
        let folder = tempfile::tempdir().unwrap();
        let (link, target) = (folder.path().join("link"), folder.path().join("target"));
        std::os::unix::fs::symlink("./target", &link).unwrap();
        let before = AtomicFile::destination(&link);
        AtomicFile::create(&link).unwrap().commit().unwrap();
        assert!(link.is_symlink());
        assert_eq!(before, target.canonicalize().unwrap());
    }
}
