//! The file of `--parts`, read a line at a time, so that its length costs no memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use life_explorer::Error;

use super::part::Written;
use crate::text::decoded;

/// Gives each part with the place where it stands.
pub struct PartList {
    name: String,
    /// A file here comes before any other meaning of a pattern.
    folder: PathBuf,
    text: Box<dyn BufRead>,
    lines_read: u64,
    /// In bytes. A line can hold a whole pattern as RLE.
    longest_line: usize,
}

impl PartList {
    pub fn open(path: &Path, longest_line: usize) -> anyhow::Result<Self> {
        let (name, bytes): (_, Box<dyn Read>) = if path == "-" {
            ("standard input".to_owned(), Box::new(io::stdin()))
        } else {
            let name = path.display().to_string();
            let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
            (name, Box::new(file))
        };
        let text = Box::new(BufReader::new(decoded(bytes)));
        let folder = path.parent().unwrap_or(path).into();
        Ok(Self { name, folder, text, lines_read: 0, longest_line })
    }

    fn place(&self) -> String {
        format!("{}: line {}", self.name, self.lines_read)
    }

    fn read_line(&mut self) -> anyhow::Result<Option<String>> {
        let mut line = Vec::new();
        let read =
            self.text.by_ref().take(self.longest_line as u64 + 1).read_until(b'\n', &mut line);
        self.lines_read += 1;
        if read.with_context(|| format!("cannot read {}", self.name))? > self.longest_line {
            return Err(Error::OutOfMemory).context(self.place());
        }
        Ok((!line.is_empty()).then(|| String::from_utf8_lossy(&line).trim().to_owned()))
    }

    fn read_part(&mut self) -> anyhow::Result<Option<(String, Written)>> {
        while let Some(line) = self.read_line()? {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            let place = self.place();
            let mut part =
                Written::parse(line.as_ref()).map_err(|why| anyhow!("{place}: {why}"))?;
            let beside = self.folder.join(&part.pattern);
            if beside.is_file() {
                part.pattern = beside.into();
            }
            return Ok(Some((place, part)));
        }
        Ok(None)
    }
}

impl Iterator for PartList {
    type Item = anyhow::Result<(String, Written)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.read_part().transpose()
    }
}
