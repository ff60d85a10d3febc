//! The compiled part of the Python module `life_explorer`.
//!
//! It turns plain arguments into calls of the library, each made through [`work::run`]. Names,
//! defaults and documentation are in the Python files, and `_native.pyi` lists what is here.

mod convert;
mod error;
mod hauls;
mod pattern;
mod pictures;
mod read;
mod settings;
mod work;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        hauls::{merge, save_haul, search, soup_rle, survey},
        pattern::{Collisions, Pattern},
        pictures::{plot, render, show, write_file},
        read::{Rule, from_states, known_rules, read},
        settings::configure,
        work::panic,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
