//! The library's errors as Python's exceptions.

use life_explorer::text::byte_size;
use life_explorer::{AddressSpace, Error};
use pyo3::{PyErr, import_exception};

use crate::settings;

import_exception!(life_explorer._errors, LifeError);
import_exception!(life_explorer._errors, InvalidError);
import_exception!(life_explorer._errors, ParseError);
import_exception!(life_explorer._errors, RuleError);
import_exception!(life_explorer._errors, LimitError);
import_exception!(life_explorer._errors, OutOfMemoryError);

pub fn exception(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Io(cause) => cause.into(),
        Error::Parse(fault) => ParseError::new_err((message, fault.line(), fault.column())),
        Error::Rule(_) => RuleError::new_err(message),
        Error::Invalid(_) | Error::OutsideGrid(_) => InvalidError::new_err(message),
        Error::Limit(_) => LimitError::new_err(message),
        Error::OutOfMemory => OutOfMemoryError::new_err(format!(
            "{message}, {}; configure(memory=...) allows more{}",
            byte_size(settings::current().memory as u64),
            AddressSpace::allowed().map_or("", |_| ", up to a sixth of `ulimit -v`"),
        )),
        _ => LifeError::new_err(message),
    }
}
