//! Reading what a page opens or pastes, on a thread of its own.

use std::ffi::OsString;
use std::path::Path;

use axum::body::Bytes;
use life_explorer::{ReadOptions, Source, Universe};
use serde::Deserialize;

use crate::source;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    Open,
    Paste,
}

pub struct Upload {
    pub purpose: Purpose,
    pub universe: Universe,
    pub stem: OsString,
    pub notes: Vec<String>,
}

/// `name` is only a label. There is no folder, so the bytes cannot include a file of the server.
pub fn read(
    purpose: Purpose,
    name: &str,
    bytes: &Bytes,
    mut options: ReadOptions,
) -> anyhow::Result<Upload> {
    // The pattern that is open keeps its memory meanwhile.
    (options.folder, options.settings.memory) = (None, options.settings.memory / 2);
    options.marks &= purpose == Purpose::Paste;
    let mut loaded =
        Universe::read(&bytes[..], &options).map_err(|error| source::explain(error, name))?;
    if purpose == Purpose::Open {
        loaded.universe.restore_marks()?;
    }
    loaded.universe.metadata_mut().name.get_or_insert_with(|| name.to_owned());
    let stem = Source::File(Path::new(name).into()).stem().unwrap_or_default().to_owned();
    Ok(Upload {
        purpose,
        universe: loaded.universe,
        stem,
        notes: loaded.notes.iter().map(ToString::to_string).collect(),
    })
}
