//! Zip archives: Golly's bundles of a pattern with its rule files, and collections of patterns.
//!
//! The archive is held in memory and its entries are streamed from there. Their names are only ever
//! shown, and scripts are never read.

use std::io::{self, Cursor, Read};
use std::path::Path;

use zip::ZipArchive;

use super::attributes::Found;
use super::error::{in_file, quoted, refusal};
use super::note::Remark;
use super::options::Wanted;
use super::rules::Rules;
use super::sequence::read_first;
use super::{Format, Note, limits};
use crate::base::Error;
use crate::base::text::decoded;

pub struct Bundle {
    archive: ZipArchive<Cursor<Vec<u8>>>,
    /// The entries that may be patterns and have not been read, with their places in the archive.
    unread: std::vec::IntoIter<(usize, String)>,
    has_rule_file: bool,
    script: Option<String>,
    has_given_any: bool,
}

impl Bundle {
    pub const MAGIC: &[u8] = b"PK\x03\x04";

    /// Hands the archive's rule files to `rules`.
    pub fn open(input: impl Read, rules: &mut Rules) -> Result<Self, Error> {
        let mut archive = load(input, rules)?;
        let (mut unread, mut script, mut rule_bytes) = (Vec::new(), None, 0);
        for index in 0..archive.len() {
            let Some(name) = archive.name_for_index(index) else { continue };
            let name = name.map_err(damaged)?.into_owned();
            let lower = name.to_ascii_lowercase();
            let base = lower.rsplit(['/', '\\']).next().unwrap_or_default();
            match base.rsplit_once('.').map_or("", |(_, extension)| extension) {
                _ if base == "[content_types].xml" || base == "mimetype" => {
                    return Err(refusal(
                        "this is not a pattern but a spreadsheet or document: save it as CSV",
                    ));
                }
                _ if base.is_empty() || base.starts_with('.') || lower.starts_with("__macosx") => {}
                _ if base.contains("readme") => {}
                "htm" | "html" | "txt" | "doc" | "table" | "tree" | "colors" | "icons" => {}
                "lua" | "py" | "pl" => script = script.or(Some(name)),
                "rule" => {
                    let mut bytes = Vec::new();
                    let room = (limits::RULE_FILES + 1 - rule_bytes) as u64;
                    let mut entry = decoded(archive.by_index(index).map_err(damaged)?).take(room);
                    rule_bytes += entry.read_to_end(&mut bytes).map_err(damaged)?;
                    if rule_bytes > limits::RULE_FILES {
                        return Err(too_large("has rule files", limits::RULE_FILES));
                    }
                    rules.add_file(under_its_name(&name, &String::from_utf8_lossy(&bytes)));
                }
                _ => unread.push((index, name)),
            }
        }
        let (unread, has_rule_file) = (unread.into_iter(), rule_bytes > 0);
        Ok(Self { archive, unread, has_rule_file, script, has_given_any: false })
    }

    pub fn next(&mut self, rules: &mut Rules, wanted: Wanted) -> Result<Option<Found>, Error> {
        while let Some((index, name)) = self.unread.next() {
            let Some(result) = self.read_entry(index, &name, rules).transpose() else { continue };
            self.has_given_any = true;
            let mut found = result.map_err(|error| in_file(&name, error))?;
            if wanted == Wanted::First {
                self.check_is_bundle(&found)?;
                let may_be_pattern = |(_, name): &&(usize, String)| {
                    Path::new(name).extension().is_none() || has_pattern_extension(name)
                };
                let others = self.unread.as_slice().iter().filter(may_be_pattern).count();
                if others > 0 {
                    found.notes.push(Note(Remark::OtherEntries { read: quoted(&name), others }));
                }
            }
            let script = self.script.take().map(|script| quoted(&script));
            found.notes.extend(script.map(|script| Note(Remark::ScriptNotRun { script })));
            return Ok(Some(Found { entry: Some(name), ..found }));
        }
        match &self.script {
            _ if std::mem::replace(&mut self.has_given_any, true) => Ok(None),
            Some(script) => Err(refusal(format!(
                "this zip archive has no pattern, only the script {}, and scripts are never run",
                quoted(script)
            ))),
            None => Err(refusal("this zip archive has no pattern in it")),
        }
    }

    /// An archive of nothing but two-state patterns is a collection, which has no one pattern.
    fn check_is_bundle(&self, first: &Found) -> Result<(), Error> {
        if self.has_rule_file || self.script.is_some() || first.has_named_more_states {
            return Ok(());
        }
        Err(refusal(
            "this is a zip archive of plain patterns, not one of Golly's bundles: unpack it, or \
             read all that it holds with --all",
        ))
    }

    /// `None` for an entry that is no pattern, either by its name or by its content.
    fn read_entry(
        &mut self,
        index: usize,
        name: &str,
        rules: &mut Rules,
    ) -> Result<Option<Found>, Error> {
        let entry = self.archive.by_index(index).map_err(damaged)?;
        // The limit was checked against the sizes that the archive states.
        let mut entry = EntryReader { left: entry.size(), bytes: entry };
        let mut opening = Vec::new();
        (&mut entry).take(b"@RULE ".len() as u64).read_to_end(&mut opening)?;
        if opening == b"@RULE " {
            return Ok(None);
        }
        // Nearly any text has a line that could be a row of cells. So unless the name promises a
        // pattern, there must be nothing around the cells, and a fault counts only after a signature.
        let named = Format::from_path(Path::new(name));
        let is_promised = named.is_some_and(|format| !format.is_board());
        let is_prose =
            |note: &Note| matches!(note.0, Remark::TextBefore { .. } | Remark::TextAfter { .. });
        match read_first(Cursor::new(opening).chain(entry), rules) {
            Ok(found) => Ok(found.filter(|it| named.is_some() || !it.notes.iter().any(is_prose))),
            Err((Error::Parse(_), begun)) if !is_promised && !is_own(begun, named) => Ok(None),
            Err((error, _)) => Err(error),
        }
    }
}

/// Whether the format that an entry has `begun` in shows that it is meant as a pattern.
fn is_own(begun: Option<Format>, named: Option<Format>) -> bool {
    begun.is_some_and(|begun| match named {
        Some(_) => begun.is_board(),
        None => matches!(begun, Format::Macrocell | Format::MCell | Format::Life106),
    })
}

/// Reads the archive within the limits, and takes its size out of the memory for patterns.
fn load(input: impl Read, rules: &mut Rules) -> Result<ZipArchive<Cursor<Vec<u8>>>, Error> {
    let memory = &mut rules.options.settings.memory;
    let mut bytes = Vec::new();
    input.take(limits::ZIP.min(*memory) as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::ZIP {
        return Err(too_large("is", limits::ZIP));
    }
    // Counted before the entries are listed, since listing takes memory for each.
    if memchr::memmem::find_iter(&bytes, b"PK\x01\x02").nth(limits::ZIP_ENTRIES).is_some() {
        let limit = limits::ZIP_ENTRIES;
        return Err(refusal(format!("the zip archive has more than the limit of {limit} entries")));
    }
    *memory = memory.checked_sub(bytes.len()).ok_or(Error::OutOfMemory)?;
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut unpacked = 0u64;
    for index in 0..archive.len() {
        unpacked = unpacked.saturating_add(archive.by_index_raw(index).map_err(damaged)?.size());
    }
    if unpacked > limits::ZIP_UNPACKED as u64 {
        return Err(too_large("unpacks to a size", limits::ZIP_UNPACKED));
    }
    Ok(archive)
}

fn too_large(what: &str, limit: usize) -> Error {
    refusal(format!("the zip archive {what} past the limit of {} MiB", limit >> 20))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string().replace(char::is_control, "\u{fffd}");
    refusal(format!("the zip archive cannot be read: {cause}"))
}

fn has_pattern_extension(name: &str) -> bool {
    Format::from_path(Path::new(name)).is_some()
}

/// Golly knows a rule file by its file name, whatever its first line says.
fn under_its_name(entry: &str, text: &str) -> String {
    let file = entry.rsplit(['/', '\\']).next().unwrap_or(entry);
    let name = file.rsplit_once('.').map_or(file, |(stem, _)| stem);

    let first_end = text.find(['\r', '\n']).unwrap_or(text.len());
    let rest = if text.starts_with("@RULE") { &text[first_end..] } else { &format!("\n{text}") };
    format!("@RULE {}{rest}", name.replace(char::is_control, "_"))
}

/// An entry's bytes, which may be no more than the archive says.
struct EntryReader<R> {
    bytes: R,
    left: u64,
}

impl<R: Read> Read for EntryReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer).map_err(|cause| io::Error::other(damaged(cause)))?;
        let too_long = || io::Error::other(damaged("an entry is longer than it claims"));
        self.left = self.left.checked_sub(count as u64).ok_or_else(too_long)?;
        Ok(count)
    }
}
