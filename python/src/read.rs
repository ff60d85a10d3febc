//! Where rules and patterns come from.

use std::ffi::OsString;
use std::path::PathBuf;

use life_explorer::{Error, Loaded, Note, ReadOptions, Rect, RuleFinder, Source, Universe};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::convert::{Int, Window, window};
use crate::error::exception;
use crate::pattern::Pattern;
use crate::{settings, work};

#[pyclass(frozen, eq, module = "life_explorer._native")]
#[derive(PartialEq)]
pub struct Rule(pub life_explorer::Rule);

#[pymethods]
impl Rule {
    #[new]
    fn new(py: Python, text: &str, marks: bool) -> PyResult<Self> {
        let mut finder = RuleFinder::default();
        finder.marks = marks;
        work::run(py, || Ok(Self(finder.resolve(text)?)))
    }

    fn name(&self) -> String {
        self.0.to_string()
    }

    fn states(&self) -> usize {
        self.0.states()
    }

    fn range(&self) -> usize {
        self.0.range()
    }

    fn has_marks(&self) -> bool {
        self.0.has_marks()
    }

    fn with_marks(&self) -> PyResult<Self> {
        self.0.with_marks().map(Self).map_err(|error| exception(error.into()))
    }

    fn colour(&self, state: u8) -> (u8, u8, u8) {
        self.0.colour(state).into()
    }

    fn state_name(&self, state: u8) -> Option<&str> {
        self.0.state_name(state)
    }

    /// The grid, if it is finite both ways.
    fn board(&self) -> Option<Window> {
        self.0.grid_size().filter(|&(width, height)| width > 0 && height > 0)?;
        Rect::of_grid(&self.0, &Rect::new(0, 0, 1, 1)?).as_ref().map(window)
    }
}

#[derive(FromPyObject)]
pub enum Input {
    /// What the `life` program takes as a PATTERN.
    Pattern(OsString),
    Content(PyBackedBytes),
    Path(PathBuf),
}

#[derive(FromPyObject)]
pub enum RuleChoice {
    Name(String),
    Rule(Py<Rule>),
}

pub fn sentences(notes: Vec<Note>) -> Vec<String> {
    notes.iter().map(Note::to_string).collect()
}

/// The first pattern or all of them, each with its notes. `marks` is `--marks`, `--no-marks` or neither.
#[pyfunction]
pub fn read(
    py: Python,
    input: Input,
    rule: Option<RuleChoice>,
    marks: Option<bool>,
    all: bool,
) -> PyResult<Vec<(Pattern, Vec<String>)>> {
    let mut options = ReadOptions::default();
    (options.settings, options.marks) = (settings::current(), marks == Some(true));
    match rule {
        Some(RuleChoice::Name(name)) => options.rule = Some(name.as_str().into()),
        Some(RuleChoice::Rule(rule)) => {
            options.marks |= rule.get().0.has_marks();
            options.rule = Some(rule.get().0.clone().into());
        }
        None => {}
    }
    let found = |loaded: Result<Loaded, Error>| {
        let Loaded { mut universe, notes, .. } = loaded?;
        if marks == Some(false) {
            universe.drop_marks();
        }
        Ok((Pattern::from(universe), sentences(notes)))
    };
    work::run(py, || {
        let source = match &input {
            Input::Content(bytes) if all => {
                return Universe::read_all(&bytes[..], &options).map(found).collect();
            }
            Input::Content(bytes) => return Ok(vec![found(Universe::read(&bytes[..], &options))?]),
            Input::Pattern(text) => Source::resolve(text)?,
            Input::Path(path) => Source::File(path.clone()),
        };

        match all {
            true => source.read_all(&options)?.map(found).collect(),
            false => Ok(vec![found(source.read(&options))?]),
        }
    })
}

#[pyfunction]
pub fn from_states(py: Python, cells: Vec<[Int; 3]>, rule: &Rule) -> PyResult<Pattern> {
    work::run(py, || {
        let (mut near, mut far) = (Vec::with_capacity(cells.len()), Vec::new());
        for [Int(x), Int(y), state] in cells {
            match (i64::try_from(&x), i64::try_from(&y)) {
                (Ok(x), Ok(y)) => near.push((x, y, state.state()?)),
                _ => far.push((x, y, state.state()?)),
            }
        }
        let mut universe = Universe::from_states(near, &rule.0, &settings::current())?;
        for (x, y, state) in far {
            work::CONTROL.check()?;
            universe.set_cell(x, y, state)?;
        }
        Ok(universe.into())
    })
}

/// Each name, with its rule string or its file.
#[pyfunction]
pub fn known_rules() -> Vec<(String, Option<&'static str>, Option<PathBuf>)> {
    RuleFinder::default().known().into_iter().map(|it| (it.name, it.meaning, it.file)).collect()
}
