//! A file name for each pattern of a batch, which replaces no other pattern's input or output.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use life_explorer::{AtomicFile, Source};

use super::Batch;
use crate::output::{file, template};
use crate::process::exit::Usage;
use crate::source::{self, Pattern};

/// The files of one option, such as `-o`.
pub struct PerPattern<'a> {
    template: &'a Path,
    inputs: HashSet<PathBuf>,
    taken: HashSet<PathBuf>,
    /// Whether `{index}` goes on from one source to the next, as it has to without `{name}`.
    counts_on: bool,
}

impl<'a> PerPattern<'a> {
    /// Refuses now, before the first write, every clash that can be known without reading.
    pub fn new(template: &'a Path, option: &str, batch: &Batch) -> anyhow::Result<Self> {
        if let Some(word) = template::unknown_placeholder(template) {
            bail!(Usage(format!(
                "{option} fills in {{gen}}, {{name}} and {{index}}, but not {word}"
            )));
        }
        let [has_name, has_index] =
            [template::NAME, template::INDEX].map(|it| template::has(template, it));
        let counts_on = !has_name && batch.patterns.len() > 1;
        let mut files = Self { template, inputs: HashSet::new(), taken: HashSet::new(), counts_on };
        if file::is_stream(template) || batch.count() == Some(1) {
            return Ok(files);
        }
        if !has_index && (batch.all || !has_name) {
            let (with, word) = if batch.all {
                ("--all", template::INDEX)
            } else {
                ("several patterns", template::NAME)
            };
            bail!(Usage(format!(
                "with {with}, {option} needs {word} in it, or each would replace the last"
            )));
        }
        let origins: Vec<_> = batch.patterns.iter().flat_map(Source::resolve).collect();
        files.inputs = origins.iter().filter_map(source::file_of).collect();
        for (earlier, origin) in origins.iter().enumerate() {
            let index = if counts_on { earlier + 1 } else { 1 };
            let mut path = template::fill(template, template::INDEX, &index.to_string());
            if let Some(stem) = origin.stem() {
                path = template::with_name(&path, stem);
            }
            files.spare_inputs(&path, origin)?;
        }
        Ok(files)
    }

    /// The template with all but `{gen}` filled in.
    pub fn claim(&mut self, pattern: &Pattern) -> anyhow::Result<PathBuf> {
        let index = if self.counts_on { self.taken.len() + 1 } else { pattern.index.unwrap_or(1) };
        let path = template::with_name(self.template, &pattern.stem());
        let path = template::fill(&path, template::INDEX, &index.to_string());
        if !file::is_stream(&path) && !self.taken.insert(path.clone()) {
            bail!("{} is already taken by an earlier pattern of the same name", path.display());
        }
        Ok(path)
    }

    /// Call it before writing to a path that has everything filled in. It makes any folders that a
    /// placeholder names.
    pub fn prepare(&self, path: &Path, pattern: &Pattern) -> anyhow::Result<()> {
        self.spare_inputs(path, &pattern.origin)?;
        template::make_folders(self.template, path).with_context(|| file::cannot_write(path))
    }

    fn spare_inputs(&self, path: &Path, origin: &Source) -> anyhow::Result<()> {
        let destination = AtomicFile::destination(path);
        if self.inputs.contains(&destination) && source::file_of(origin) != Some(destination) {
            let (label, path) = (origin.label(), path.display());
            bail!("saving {label} would replace {path}, which is another of the inputs");
        }
        Ok(())
    }
}
