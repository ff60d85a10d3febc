//! The collisions of three objects, found as Python asks for them.

use std::sync::Mutex;

use life_explorer::{Error, ThreeWayCollisions};
use pyo3::prelude::*;

use super::Pattern;
use crate::work;

#[pyclass(frozen, module = "life_explorer._native")]
pub struct Collisions(Box<Mutex<ThreeWayCollisions>>);

impl From<ThreeWayCollisions> for Collisions {
    fn from(collisions: ThreeWayCollisions) -> Self {
        Self(Box::new(collisions.into()))
    }
}

#[pymethods]
impl Collisions {
    fn take(&self, py: Python) -> PyResult<Option<Pattern>> {
        work::run(py, || {
            let mut rest = self
                .0
                .try_lock()
                .map_err(|_| Error::Invalid("the collisions are in use".into()))?;
            rest.next().map(|collision| collision?.pattern().map(Pattern::from)).transpose()
        })
    }
}
