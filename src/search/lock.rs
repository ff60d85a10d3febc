//! Keeping two searches from saving over each other's soups.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::base::AtomicFile;

/// The sole right to replace a haul's file, until this is dropped or the process ends.
///
/// Each save makes a new file, so the lock is on a hidden one beside it.
#[derive(Debug)]
pub struct HaulLock {
    file: File,
    path: PathBuf,
}

impl HaulLock {
    /// The error is of the kind [`ErrorKind::ResourceBusy`] if another search has the file.
    pub fn take(haul: impl AsRef<Path>) -> io::Result<Self> {
        let haul = AtomicFile::destination(haul);
        let name = haul.file_name().unwrap_or_default().to_string_lossy();
        let path = haul.with_file_name(format!(".{name}.lock"));
        loop {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    let why =
                        "another search is saving there; give each its own file, and merge them";
                    return Err(io::Error::new(ErrorKind::ResourceBusy, why));
                }
                // The file systems of some clusters have no locks, and must still take hauls.
                Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => {
                    return Err(error);
                }
                _ if file.metadata()?.len() == 0 => return Ok(Self { file, path }),
                _ if fs::metadata(&path).is_ok_and(|found| found.len() > 0) => {
                    return Err(io::Error::other(format!("{} is in the way", path.display())));
                }
                // Its last holder removed it after it was opened here.
                _ => {}
            }
        }
    }
}

impl Drop for HaulLock {
    fn drop(&mut self) {
        // Whoever has it open already learns from this that it is no longer the lock.
        let _ = fs::remove_file(&self.path).and_then(|()| self.file.write_all(b"removed"));
    }
}
