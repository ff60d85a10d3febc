//! Keeping an old file beside the new one, when the new one holds less.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use life_explorer::{AtomicFile, Format, Note};

use super::template;
use crate::process::messages;

/// The files that patterns were read from, each with its format if nothing was left behind.
fn inputs() -> MutexGuard<'static, BTreeMap<PathBuf, Option<Format>>> {
    static INPUTS: Mutex<BTreeMap<PathBuf, Option<Format>>> = Mutex::new(BTreeMap::new());
    INPUTS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `file` is an [`AtomicFile::destination`].
pub fn record_input(file: PathBuf, format: Format, is_whole: bool) {
    inputs().insert(file, is_whole.then_some(format));
}

/// Says that what is saved from this input lacks some of its cells.
pub fn record_loss(file: &Path) {
    if let Some(read_whole_as) = inputs().get_mut(file) {
        *read_whole_as = None;
    }
}

/// Call it just before `path` is replaced, with the format and the writer's notes if the new file
/// is a pattern. It keeps the old file if that was an input, and held more.
pub fn keep_if_it_held_more(path: &Path, new: Option<(Format, &[Note])>) -> anyhow::Result<()> {
    let Some(read_whole_as) = inputs().remove(&AtomicFile::destination(path)) else {
        return Ok(());
    };
    // What a format cannot hold, a file of that same format did not hold either.
    if let (Some(old), Some((new, notes))) = (read_whole_as, new)
        && (old == new || !notes.iter().any(Note::is_loss))
    {
        return Ok(());
    }
    let kept = keep(path, template::beside(path, ".previous", template::extensions(path)))?;
    let (path, kept) = (path.display(), kept.display());
    messages::note(format_args!("{path} held more than is saved in it now; it is kept as {kept}"));
    Ok(())
}

/// Gives a file that is about to be replaced the first of these names that is free.
pub fn keep(path: &Path, mut names: impl Iterator<Item = PathBuf>) -> anyhow::Result<PathBuf> {
    let kept = names.find(|name| name.symlink_metadata().is_err()).context("no free name")?;
    let old = AtomicFile::destination(path);
    fs::hard_link(&old, &kept)
        .or_else(|_| fs::copy(&old, &kept).map(drop))
        .with_context(|| format!("cannot keep the old file as {}", kept.display()))?;
    Ok(kept)
}
