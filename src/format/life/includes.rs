//! Xlife's `#I what x y turns flip delay`, which puts a block or another file into the pattern.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::sections::{Sections, resembles_cells};
use crate::format::draft::{Draft, LateCell};
use crate::format::error::{Position, in_file, quoted, refusal};
use crate::format::limits;
use crate::format::note::Remark;
use crate::format::prose::read_lines;
use crate::format::text::{Buffered, Line, Text};
use crate::tree::Scatter;
use crate::{Error, Orientation};

/// The blocks of a file by name. What lies outside them has the empty name.
pub type Parts = BTreeMap<String, Part>;

#[derive(Default)]
pub struct Part {
    pub cells: Vec<(i32, i32)>,
    pub includes: Vec<Include>,
}

pub struct Include {
    /// Empty for the file that has the line.
    file: String,
    block: String,
    placing: Placing,
    at: Position,
}

/// Cells are turned about the origin and then moved, and appear `delay` generations later.
#[derive(Clone, Copy, Default)]
struct Placing {
    orientation: Orientation,
    offset: (i64, i64),
    delay: u64,
}

impl Placing {
    fn apply(&self, cell: (i64, i64)) -> (i64, i64) {
        let (x, y) = self.orientation.apply(cell);
        (self.offset.0 + x, self.offset.1 + y)
    }

    fn within(&self, outer: &Self) -> Self {
        Self {
            orientation: self.orientation.then(outer.orientation),
            offset: outer.apply(self.offset),
            delay: self.delay + outer.delay,
        }
    }
}

impl Include {
    /// `fields` is what follows `#I` in `line`.
    pub fn read(line: &Line, fields: &str) -> Result<Self, Error> {
        const FORM: &str =
            "an include is a name and up to five numbers: x, y, turns, flip and delay";
        let mut words = fields.split_whitespace();
        let what = words.next().ok_or_else(|| line.error(fields, FORM))?;
        let mut numbers = [0, 0, 0, 1, 0];
        for (number, word) in numbers.iter_mut().zip(&mut words) {
            *number = word.parse::<i32>().map_err(|_| line.error(word, FORM))?;
        }
        if let Some(more) = words.next().filter(|word| !word.starts_with('#')) {
            return Err(line.error(more, FORM));
        }
        let [x, y, turns, flip, delay] = numbers;
        // Xlife takes any flip but -1 for none, and a negative delay for 0.
        let flip = if flip == -1 { Orientation::FlipVertical } else { Orientation::Identity };
        let placing = Placing {
            orientation: flip.then(Orientation::ALL[turns.rem_euclid(4) as usize]),
            offset: (x.into(), y.into()),
            delay: delay.try_into().unwrap_or(0),
        };
        let (file, block) = what.split_once(':').unwrap_or((what, ""));
        Ok(Self { file: file.into(), block: block.into(), placing, at: line.position_of(what) })
    }
}

/// What is left of the work and the memory that a few lines may ask for.
pub struct Allowance {
    steps: usize,
    bytes: usize,
}

impl Allowance {
    pub fn new(budget: usize) -> Self {
        Self { steps: limits::INCLUDED, bytes: budget / 4 }
    }

    pub fn spend(&mut self, steps: usize, at: Position) -> Result<(), Error> {
        self.steps = self.steps.checked_sub(steps).ok_or_else(|| {
            let limit = limits::INCLUDED;
            at.error(format!("the file expands past the limit of {limit} cells and includes"))
        })?;
        Ok(())
    }

    pub fn hold(&mut self, bytes: usize) -> Result<(), Error> {
        self.bytes = self.bytes.checked_sub(bytes).ok_or(Error::OutOfMemory)?;
        Ok(())
    }
}

/// Adds what the file of `parts` includes. `has_cells` says whether it has any outside its blocks.
pub fn expand(
    parts: Parts,
    has_cells: bool,
    cells: &mut Scatter,
    allowance: Allowance,
    draft: &mut Draft,
) -> Result<(), Error> {
    let parts = Rc::new(parts);
    let files = HashMap::from([(String::new(), parts.clone())]);
    let mut expansion = Expansion { files, used: HashSet::new(), cells, allowance, draft };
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
    draft.note(Remark::BlockUnused { block });
    Ok(())
}

struct Expansion<'a, 'b> {
    files: HashMap<String, Rc<Parts>>,
    /// The blocks of the first file that have been included.
    used: HashSet<String>,
    cells: &'a mut Scatter,
    allowance: Allowance,
    draft: &'a mut Draft<'b>,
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
            let path = locate(file, self.draft.folder()).map_err(fault)?;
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
                self.draft.late_cells.push(LateCell { delay: placing.delay, x, y });
            }
        }
        part.includes.iter().try_for_each(|inner| self.add(inner, file, &placing, depth + 1))
    }

    fn read_file(&mut self, path: &Path) -> Result<Parts, Error> {
        let text: &mut Text = &mut Buffered::open(File::open(path)?)?;
        let mut sections = Sections::new(true, None, &mut self.allowance);
        read_lines(text, self.draft, resembles_cells, |line, draft| sections.read(line, draft))?;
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
