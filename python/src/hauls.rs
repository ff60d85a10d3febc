//! The soup search. A haul crosses to Python as the JSON of `life search`.

use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use life_explorer::report::Report;
use life_explorer::search::{Haul, HaulLock, Options, Outcome, RuleSurvey};
use life_explorer::{AtomicFile, Error};
use pyo3::prelude::*;

use crate::convert::option;
use crate::error::exception;
use crate::read::Rule;
use crate::{settings, work};

fn from_json(json: &str) -> Result<Haul, Error> {
    serde_json::from_str(json).map_err(|error| Error::Invalid(format!("this is no haul: {error}")))
}

fn to_json(haul: &Haul) -> Result<String, Error> {
    Ok(serde_json::to_string(haul).map_err(std::io::Error::from)?)
}

fn options_of(search: &Bound<PyAny>) -> PyResult<Options> {
    let mut options = Options::default();
    options.symmetry = Some(option::<String>(search, "symmetry")?.parse().map_err(exception)?);
    options.rule = option::<Py<Rule>>(search, "rule")?.get().0.clone();
    (options.soups, options.first) = (option(search, "soups")?, option(search, "first")?);
    (options.shard, options.verify) = (option(search, "shard")?, option(search, "verify")?);
    options.root = option::<Option<_>>(search, "root")?.unwrap_or_default();
    options.check().map_err(exception)?;
    options.settings = settings::current();
    Ok(options)
}

/// A line of `life search --rules`, as JSON.
#[pyfunction]
pub fn survey(py: Python, search: &Bound<PyAny>) -> PyResult<String> {
    let options = options_of(search)?;
    work::run(py, || {
        crate::convert::json(&RuleSurvey::of(&options, |_| ControlFlow::Continue(()))?.fields())
    })
}

/// The haul, whether the soups explode, and the exception that stopped the search, if one did.
#[pyfunction]
pub fn search(
    py: Python,
    search: &Bound<PyAny>,
    earlier: Option<&str>,
) -> PyResult<(String, bool, Option<PyErr>)> {
    let earlier = earlier.map(from_json).transpose().map_err(exception)?;
    let options = options_of(search)?;
    let mut haul = earlier.unwrap_or_else(|| Haul::new(&options));
    let outcome = work::run(py, || haul.search(&options, |_| ControlFlow::Continue(())));
    let json = to_json(&haul).map_err(exception)?;
    Ok((json, matches!(outcome, Ok(Outcome::Explodes)), outcome.err()))
}

#[pyfunction]
pub fn merge(py: Python, hauls: Vec<String>) -> PyResult<String> {
    work::run(py, || {
        let hauls = hauls.iter().map(|json| from_json(json)).collect::<Result<Vec<_>, _>>()?;
        to_json(&Haul::merge(hauls)?)
    })
}

/// The RLE of a soup of a haul.
#[pyfunction]
pub fn soup_rle(py: Python, haul: &str, id: &str) -> PyResult<String> {
    work::run(py, || from_json(haul)?.soup_rle(id))
}

/// Replaces a file, unless a search is saving there.
#[pyfunction]
pub fn save_haul(py: Python, path: PathBuf, haul: &str) -> PyResult<()> {
    work::run(py, || {
        let mut file = AtomicFile::create(&path)?;
        let _lock = file.temporary_path().map(|_| HaulLock::take(&path)).transpose()?;
        writeln!(file, "{haul}")?;
        Ok(file.commit()?)
    })
}
