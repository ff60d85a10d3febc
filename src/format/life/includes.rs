//! Xlife's `#I what x y turns flip delay`, which puts a block or another file into the pattern.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::parts::{Allowance, Include, Parts, Placing};
use super::sections::{Sections, resembles_cells};
use crate::base::Error;
use crate::format::attributes::{Attributes, LateCell};
use crate::format::error::{in_file, quoted, refusal};
use crate::format::limits;
use crate::format::lines::read_lines;
use crate::format::note::Remark;
use crate::format::text::{Buffered, Text};
use crate::tree::Scatter;

/// Adds what the file of `parts` includes. `has_cells` says whether it has any outside its blocks.
pub fn expand(
    parts: Parts,
    has_cells: bool,
    cells: &mut Scatter,
    allowance: Allowance,
    attributes: &mut Attributes,
) -> Result<(), Error> {
    let parts = Rc::new(parts);
    let files = HashMap::from([(String::new(), parts.clone())]);
    let mut expansion = Expansion { files, used: HashSet::new(), cells, allowance, attributes };
    for include in parts.get("").iter().flat_map(|top| &top.includes) {
        expansion.add(include, "", &Placing::default(), 0)?;
    }
    let Some(unused) = parts.keys().find(|&it| !it.is_empty() && !expansion.used.contains(it))
    else {
        return Ok(());
    };
    let block = quoted(unused);
    if !has_cells && !parts.contains_key("") {
        return Err(refusal(format!(
            "this file only defines blocks, such as {block}, and has no #I line that includes one"
        )));
    }
    attributes.note(Remark::BlockUnused { block });
    Ok(())
}

struct Expansion<'a, 'b> {
    files: HashMap<String, Rc<Parts>>,
    /// The blocks of the first file that have been included.
    used: HashSet<String>,
    cells: &'a mut Scatter,
    allowance: Allowance,
    attributes: &'a mut Attributes<'b>,
}

impl Expansion<'_, '_> {
    /// `include` is a line of the file `home`, in a part that has been put down by `outer`.
    fn add(
        &mut self,
        include: &Include,
        home: &str,
        outer: &Placing,
        depth: usize,
    ) -> Result<(), Error> {
        let fault = |message: String| match home {
            "" => include.at.error(message),
            _ => in_file(home, include.at.error(message)),
        };
        let placing = include.placing.within(outer);
        if depth == limits::INCLUDE_DEPTH {
            return Err(fault(format!(
                "includes are nested past the limit of {depth}: does a block include itself?"
            )));
        } else if placing.delay > limits::DELAY {
            let limit = limits::DELAY;
            return Err(fault(format!("the delay is past the limit of {limit} generations")));
        }
        let file = if include.file.is_empty() { home } else { &include.file };
        if !self.files.contains_key(file) {
            let path = locate(file, self.attributes.folder()).map_err(fault)?;
            let parts = self.read_file(&path).map_err(|error| in_file(file, error))?;
            self.files.insert(file.to_owned(), Rc::new(parts));
        }
        let parts = self.files[file].clone();
        let Some(part) = parts.get(&include.block) else {
            return Err(fault(match include.block.as_str() {
                "" => format!("{} has no cells outside its blocks", quoted(file)),
                block => format!("there is no block {} to include", quoted(block)),
            }));
        };
        if file.is_empty() && !self.used.contains(&include.block) {
            self.used.insert(include.block.clone());
        }
        self.allowance.spend(1 + part.cells.len(), include.at)?;
        for (x, y) in part.cells.iter().map(|&(x, y)| placing.apply((x.into(), y.into()))) {
            if placing.delay == 0 {
                self.cells.add(x.into(), y.into())?;
            } else {
                self.allowance.hold(size_of::<LateCell>())?;
                self.attributes.late_cells.push(LateCell { delay: placing.delay, x, y });
            }
        }
        part.includes.iter().try_for_each(|inner| self.add(inner, file, &placing, depth + 1))
    }

    fn read_file(&mut self, path: &Path) -> Result<Parts, Error> {
        let text: &mut Text = &mut Buffered::open(File::open(path)?)?;
        let mut sections = Sections::new(true, None, &mut self.allowance);
        read_lines(text, self.attributes, resembles_cells, |line, attributes| {
            sections.read(line, attributes)
        })?;
        sections.finish(text.position())
    }
}

/// The file of this name in `folder`, with or without one of the usual extensions.
fn locate(name: &str, folder: Option<&Path>) -> Result<PathBuf, String> {
    let (shown, name) = (quoted(name), name.strip_prefix("./").unwrap_or(name));
    let outside = || format!("{shown} cannot be included, as it is not in this file's own folder");
    if name.contains(['/', '\\']) {
        return Err(outside());
    }
    let folder = folder.and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
    let folder = folder.ok_or_else(|| {
        format!("{shown} cannot be included, as this pattern is not a file in a folder")
    })?;
    let paths =
        ["", ".life", ".l", ".lif"].map(|extension| folder.join([name, extension].concat()));
    let path = paths.iter().find(|path| path.is_file()).and_then(|path| path.canonicalize().ok());
    let path = path.ok_or_else(|| format!("there is no file {shown} in this folder to include"))?;
    // A link may lead elsewhere.
    if path.parent() == Some(&folder) { Ok(path) } else { Err(outside()) }
}
