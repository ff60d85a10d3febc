//! Hauls in files, and the folder of `--keep`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::Context;
use life_explorer::search::{Haul, HaulLock, SoupId};
use life_explorer::{Format, ReadOptions, Rule, Universe};

use crate::output::{file, previous, template};
use crate::process::{messages, stdio};

/// File systems allow 255 bytes for a name.
const LONGEST_NAME: usize = 160;
/// The most soups that are kept for not settling.
const MOST_UNSETTLED: usize = 100;

pub fn read(path: &Path) -> anyhow::Result<Haul> {
    let name = path.display();
    let input = File::open(path).with_context(|| format!("cannot read {name}"))?;
    serde_json::from_reader(BufReader::new(input)).with_context(|| format!("{name} is not a haul"))
}

/// The haul that `-o` would replace. Any other file there is an error, unless it is empty.
pub fn read_if_there(path: &Path) -> anyhow::Result<Option<Haul>> {
    let is_there = !file::is_stream(path) && path.metadata().is_ok_and(|found| found.len() > 0);
    is_there.then(|| read(path)).transpose()
}

/// Keeps other searches from the file of `-o`. A stream needs no lock, since nothing replaces it.
pub fn lock(path: &Path) -> anyhow::Result<Option<HaulLock>> {
    let lock = (!file::is_stream(path)).then(|| HaulLock::take(path));
    lock.transpose().with_context(|| file::cannot_write(path))
}

pub fn write(path: &Path, haul: &Haul) -> anyhow::Result<()> {
    file::write(path, |output| {
        serde_json::to_writer(&mut *output, haul).map_err(std::io::Error::from)?;
        Ok(writeln!(output)?)
    })
}

/// Before a merged haul replaces another, keeps that one if it has soups that the new one lacks.
pub fn keep_if_it_holds_more(path: &Path, new: &Haul) -> anyhow::Result<()> {
    let Some(old) = read_if_there(path)? else { return Ok(()) };
    if !Haul::merge([new.clone(), old]).is_ok_and(|both| both.soups() == new.soups()) {
        let names = template::beside(path, ".previous", template::extensions(path));
        let kept = previous::keep(path, names)?;
        let (path, kept) = (path.display(), kept.display());
        messages::note(format_args!("{path} held other soups; it is kept as {kept}"));
    }
    Ok(())
}

/// Saves rare objects as `APGCODE.rle`, and their first soups as `APGCODE.soup.rle`.
pub struct Keeper {
    folder: PathBuf,
    rule: Rule,
    kept: HashSet<(String, SoupId)>,
}

impl Keeper {
    pub fn new(folder: &Path, rule: &Rule) -> anyhow::Result<Self> {
        stdio::owe_a_file();
        fs::create_dir_all(folder).with_context(|| file::cannot_write(folder))?;
        Ok(Self { folder: folder.into(), rule: rule.clone(), kept: HashSet::new() })
    }

    pub fn keep(&mut self, haul: &Haul) -> anyhow::Result<()> {
        for find in haul.census().into_iter().filter(|find| haul.is_rare(find)) {
            let Some(soup) = find.samples.first() else { continue };
            if !self.keep_soup(&find.apgcode, soup, haul)? {
                continue;
            }
            let mut options = ReadOptions::default();
            options.rule = Some(self.rule.clone().into());
            // A code for an oversized object holds no cells.
            if let Ok(mut object) = Universe::read(find.apgcode.as_bytes(), &options) {
                let metadata = object.universe.metadata_mut();
                metadata.name = Some(find.name.as_ref().unwrap_or(&find.apgcode).clone());
                metadata.comments = vec![format!("Found in the soup {soup}.")];
                self.save(&find.apgcode, "rle", &object.universe)?;
            }
        }
        for (soup, kind) in haul.unsettled().take(MOST_UNSETTLED) {
            self.keep_soup(&format!("{kind}_{soup}"), soup, haul)?;
        }
        Ok(())
    }

    /// Whether it was new.
    fn keep_soup(&mut self, name: &str, soup: &SoupId, haul: &Haul) -> anyhow::Result<bool> {
        let is_new = self.kept.insert((name.to_owned(), soup.clone()));
        if is_new {
            self.save(name, "soup.rle", &haul.soup(soup, &self.rule)?)?;
        }
        Ok(is_new)
    }

    fn save(&self, name: &str, extension: &str, pattern: &Universe) -> anyhow::Result<()> {
        let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '_' };
        let mut stem: String = name.chars().map(plain).collect();
        if stem.len() > LONGEST_NAME {
            let mut checksum = flate2::Crc::new();
            checksum.update(name.as_bytes());
            stem = format!("{}-{:08x}", &stem[..LONGEST_NAME], checksum.sum());
        }
        let path = self.folder.join(format!("{stem}.{extension}"));
        file::write(&path, |output| Ok(pattern.write(output, Format::Rle).map(drop)?))
    }
}
