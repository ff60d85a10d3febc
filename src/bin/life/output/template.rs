//! File names with `{name}`, `{index}` and `{gen}` to fill in, and names derived from them.

use std::ffi::{OsStr, OsString};
use std::fmt::Display;
use std::path::{Path, PathBuf};

use life_explorer::{BigUint, Source};

use crate::process::exit::Usage;

pub const NAME: &str = "{name}";
pub const INDEX: &str = "{index}";
pub const GENERATION: &str = "{gen}";

pub fn has(template: &Path, placeholder: &str) -> bool {
    template.to_str().is_some_and(|text| text.contains(placeholder))
}

/// The first word in braces in the file's name that nothing will fill in.
pub fn unknown_placeholder(template: &Path) -> Option<&str> {
    let name = template.file_name()?.to_str()?;
    let mut braced = name.match_indices('{').filter_map(|(at, _)| {
        let (word, _) = name[at + 1..].split_once('}')?;
        word.chars().all(char::is_alphabetic).then(|| &name[at..at + word.len() + 2])
    });
    braced.find(|word| ![NAME, INDEX, GENERATION].contains(word))
}

/// Refuses the `-o` of a command with one result if a word in braces would stay in its name.
pub fn check_for_one_result(template: &Path) -> Result<(), Usage> {
    match unknown_placeholder(template).or(has(template, INDEX).then_some(INDEX)) {
        Some(word) => Err(Usage(format!("-o fills in {{gen}} and {{name}}, but not {word}"))),
        None => Ok(()),
    }
}

/// Fills in `{name}`, as one harmless part of a path whatever the name holds.
pub fn with_name(template: &Path, name: &OsStr) -> PathBuf {
    const LONGEST_BYTES: usize = 150;
    let harmless = |c: char| c.is_alphanumeric() || " _-+.,()".contains(c);
    let mut name = name.to_string_lossy().replace(|c| !harmless(c), "_");
    name.truncate(name.floor_char_boundary(LONGEST_BYTES));
    let name = name.trim_start_matches(['.', '-', ' ']).trim_end_matches(['.', ' ']);
    fill(template, NAME, if name.is_empty() { "pattern" } else { name })
}

/// Fills in `{gen}`, with as many digits as `last` has, so that the names sort in order.
pub fn with_generation(template: &Path, generation: &BigUint, last: &BigUint) -> PathBuf {
    let digits = last.to_string().len();
    fill(template, GENERATION, &format!("{generation:0digits$}"))
}

pub fn fill(template: &Path, placeholder: &str, value: &str) -> PathBuf {
    template
        .to_str()
        .map_or_else(|| template.into(), |text| text.replace(placeholder, value).into())
}

/// Makes the folders of `path` whose names came from a placeholder of `template`. The folder
/// above them was named in full, and has to be there.
pub fn make_folders(template: &Path, path: &Path) -> std::io::Result<()> {
    let folders = template.ancestors().zip(path.ancestors()).skip(1);
    let filled_in: Vec<_> = folders.take_while(|(template, folder)| template != folder).collect();
    let mut missing = filled_in.iter().rev().filter(|(_, folder)| !folder.is_dir());
    missing.try_for_each(|(_, folder)| std::fs::create_dir(folder))
}

/// The file's name without its extension, and without `.gz` after that.
fn bare_name(path: &Path) -> OsString {
    Source::File(path.into()).stem().unwrap_or_default().into()
}

/// What follows the [`bare_name`], such as `.rle.gz`.
pub fn extensions(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    String::from_utf8_lossy(&name[bare_name(path).len()..]).into()
}

/// Names beside `path` to choose from: `out.partial.mc`, `out.partial-2.mc` and so on.
pub fn beside(path: &Path, tag: &str, ending: impl Display) -> impl Iterator<Item = PathBuf> {
    (1..).map(move |count| {
        let mut name = bare_name(path);
        name.push(if count == 1 {
            format!("{tag}{ending}")
        } else {
            format!("{tag}-{count}{ending}")
        });
        path.with_file_name(name)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_part_of_the_path() {
        for name in ["../../up", "/etc/x", r"..\x", "C:x", "..", ".", "", "{gen}", "a\n\x1b", "-"] {
            let path = with_name(Path::new("{name}"), name.as_ref());
            let parts: Vec<_> = path.components().collect();
            assert!(matches!(parts[..], [std::path::Component::Normal(_)]), "{name:?}");
            assert!(!has(&path, GENERATION) && path != Path::new("-"), "{name:?}");
        }
    }

    #[test]
    fn generations_are_padded_to_the_last() {
        let path = with_generation(Path::new("s-{gen}.rle"), &7u8.into(), &1000u32.into());
        assert_eq!(path, Path::new("s-0007.rle"));
    }
}
