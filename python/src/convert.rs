//! Integers, rectangles, orientations and options, between Python and the library.

use life_explorer::{BigInt, BigUint, Error, Rect, Turn};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyInt};

use crate::error::InvalidError;

/// An integer of any size. PyO3's own conversion is for another version of `num-bigint`.
pub struct Int(pub BigInt);

impl Int {
    pub fn generations(self) -> Result<BigUint, Error> {
        self.count_of("generations")
    }

    pub fn count_of(self, things: &str) -> Result<BigUint, Error> {
        let negative = |_| Error::Invalid(format!("a number of {things} cannot be negative"));
        self.0.try_into().map_err(negative)
    }

    pub fn state(self) -> Result<u8, Error> {
        u8::try_from(&self.0).map_err(|_| Error::Invalid(format!("no rule has a state {}", self.0)))
    }
}

impl<T: Into<BigInt>> From<T> for Int {
    fn from(number: T) -> Self {
        Self(number.into())
    }
}

impl FromPyObject<'_, '_> for Int {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if let Ok(small) = object.extract::<i64>() {
            return Ok(small.into());
        }
        let py = object.py();
        let number = py.import("operator")?.call_method1("index", (object,))?;
        let length = number.call_method0("bit_length")?.extract::<usize>()? / 8 + 1;
        let signed = [("signed", true)].into_py_dict(py)?;
        let bytes = number.call_method("to_bytes", (length, "little"), Some(&signed))?;
        Ok(Self(BigInt::from_signed_bytes_le(bytes.cast::<PyBytes>()?.as_bytes())))
    }
}

impl<'py> IntoPyObject<'py> for Int {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        if let Ok(small) = i64::try_from(&self.0) {
            return Ok(small.into_pyobject(py)?.into_any());
        }
        let bytes = PyBytes::new(py, &self.0.to_signed_bytes_le());
        let signed = [("signed", true)].into_py_dict(py)?;
        py.get_type::<PyInt>().call_method("from_bytes", (bytes, "little"), Some(&signed))
    }
}

pub type Point = [Int; 2];
/// Left, top, width and height.
pub type Window = [Int; 4];

pub fn window(rect: &Rect) -> Window {
    let (left, top) = (rect.left().clone(), rect.top().clone());
    [left.into(), top.into(), rect.width().into(), rect.height().into()]
}

pub fn rect([left, top, width, height]: Window) -> Result<Rect, Error> {
    Rect::new(left.0, top.0, width.0, height.0)
        .ok_or_else(|| Error::Invalid("a window must be at least one cell wide and high".into()))
}

pub fn turn(name: &str) -> Result<Turn, Error> {
    let names = Vec::from_iter(Turn::all().map(turn_name));
    let choices = Vec::from_iter(names.iter().map(String::as_str).zip(Turn::all()));
    choose("orientation", name, &choices)
}

pub fn turn_name(turn: Turn) -> String {
    match turn.rotate_and_flip() {
        (0, flip) => flip.unwrap_or("identity").to_owned(),
        (degrees, None) => format!("rotate{degrees}"),
        (degrees, Some(flip)) => format!("rotate{degrees}_{flip}"),
    }
}

/// One value of a dictionary of options. An error names it.
pub fn option<'py, T: FromPyObjectOwned<'py>>(
    options: &Bound<'py, PyAny>,
    name: &str,
) -> PyResult<T> {
    let value = options.get_item(name)?;
    value.extract::<T>().map_err(|error| {
        let cause = error.into().into_value(value.py());
        InvalidError::new_err(format!("{name} cannot be {value:?}: {cause}"))
    })
}

/// The value that has this name.
pub fn choose<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|choice| choice.0)).join(", ");
        Error::Invalid(format!("there is no {what} {name:?}; choose one of {names}"))
    })
}

pub fn json(fields: &life_explorer::report::Fields) -> Result<String, life_explorer::Error> {
    Ok(serde_json::to_string(fields).map_err(std::io::Error::from)?)
}
