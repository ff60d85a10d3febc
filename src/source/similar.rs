//! What may have been meant by a name that means nothing.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use super::{Source, is_bare, stem_of};
use crate::base::folder_of;
use crate::catalog;
use crate::format::Format;

const FILES_SEARCHED: usize = 10_000;
const ALIKE: f64 = 0.82;

impl Source {
    /// The pattern files beside `pattern` and the built-ins that have a name like it, the most
    /// alike first.
    pub fn similar(pattern: impl AsRef<OsStr>) -> Vec<Self> {
        let path = Path::new(&pattern);
        let entries = fs::read_dir(folder_of(path)).into_iter().flatten().flatten();
        let files = (entries.take(FILES_SEARCHED))
            .map(|entry| path.with_file_name(entry.file_name()))
            .filter(|file| Format::from_path(file).is_some());
        let built_ins = catalog::all().iter().filter(|_| is_bare(path)).map(Self::BuiltIn);

        let wanted = letters(stem_of(path));
        let likeness = |source: &Self| {
            let name = letters(source.stem().unwrap_or_default());
            let floor = if wanted.len() >= 3 && name.contains(&wanted) { ALIKE } else { 0.0 };
            strsim::jaro_winkler(&wanted, &name).max(floor)
        };
        let candidates = files.map(Self::File).chain(built_ins);
        let mut scored: Vec<_> = candidates.map(|source| (likeness(&source), source)).collect();
        scored.retain(|&(score, _)| score >= ALIKE);
        scored.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.label().cmp(&b.1.label())));
        scored.into_iter().map(|(_, source)| source).collect()
    }
}

/// The message for a pattern that does not exist.
pub(super) fn not_found(path: &Path) -> String {
    let names: Vec<_> = Source::similar(path).iter().take(3).map(Source::label).collect();
    let hint = match (names.is_empty(), is_bare(path)) {
        (false, _) => &format!("; did you mean {}?", names.join(" or ")),
        (true, true) => "; `life patterns` lists the built-in ones",
        (true, false) => "",
    };
    let what = if is_bare(path) { "file or built-in pattern" } else { "file" };
    format!("there is no {what} named '{}'{hint}", path.display())
}

fn letters(name: &OsStr) -> String {
    name.to_string_lossy().to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}
