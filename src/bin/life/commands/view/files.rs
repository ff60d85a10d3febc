//! The files that both faces of the viewer write.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use life_explorer::viewer::{Snapshot, Viewer};
use life_explorer::{BigUint, Error, Note, Universe};

use crate::output::pattern::{Saver, Saving};
use crate::output::template;
use crate::process::messages;
use crate::text::abridged;

const LARGEST_FILE: u64 = 1 << 30;

pub fn name(stem: &OsStr, generation: &BigUint, extension: &str) -> PathBuf {
    const LONGEST_IN_A_NAME: u64 = 128;
    let is_short = generation.bits() <= LONGEST_IN_A_NAME;
    let generation = if is_short { generation.to_string() } else { abridged(generation) };
    template::with_name(Path::new(&format!("{{name}}-{generation}.{extension}")), stem)
}

pub fn extension_for(cells: &Snapshot) -> &'static str {
    // Beyond this, other programs misplace the cells of an RLE file.
    let is_near = cells.bounds.as_ref().is_none_or(|bounds| {
        let edges = [bounds.left(), bounds.top(), bounds.right(), bounds.bottom()];
        edges.iter().all(|edge| edge.bits() < 20)
    });
    if is_near { "rle" } else { "mc" }
}

/// Saves as the other commands do.
pub fn save(universe: &Universe, path: &Path) -> Result<Vec<Note>, Error> {
    write(universe, path, true).map_err(|error| match error.downcast_ref() {
        Some(Error::OutOfMemory) => Error::OutOfMemory,
        _ => io::Error::other(format!("{error:#}")).into(),
    })
}

fn write(universe: &Universe, path: &Path, is_stoppable: bool) -> anyhow::Result<Vec<Note>> {
    Saver::new(path, &Saving { format: None, max_size: LARGEST_FILE })?.save_silently(
        universe,
        path,
        is_stoppable,
    )
}

/// For when the program is stopped: saves the pattern as the last edit left it, under a new name.
pub fn keep_edits(viewer: &Viewer, stem: &OsStr) {
    if viewer.is_saved() {
        return;
    }
    let edited = viewer.timeline.origin();
    let attempt = |folder: &Path, extension: &str| {
        let usual = folder.join(template::with_name(Path::new("{name}.rle"), stem));
        let mut names = template::beside(&usual, "-edited", format!(".{extension}"));
        let path = names.find(|path| path.symlink_metadata().is_err()).unwrap_or_default();
        edited.read(|cells| Ok(write(cells, &path, false)))?.map(|_| path)
    };
    let saved =
        attempt(Path::new(""), extension_for(edited)).or_else(|_| attempt(Path::new(""), "mc"));
    let elsewhere = |_| attempt(&tempfile::Builder::new().prefix("life-").tempdir()?.keep(), "mc");
    match saved.or_else(elsewhere) {
        Ok(path) => messages::plain(format_args!("the edits are saved in {}", path.display())),
        Err(error) => messages::error(format_args!("the edits are lost: {error:#}")),
    }
}
