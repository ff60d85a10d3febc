//! Reading and writing pattern files, through the library.

mod any_file;
mod directives;
mod limits;
mod mutations;
mod placement;
mod refusals;
mod round_trip;
mod samples;
mod several;
mod states;
mod variations;
mod writers;
mod xlife;

use std::collections::BTreeSet;

use life_explorer::{Error, Format, Loaded, ReadOptions, Universe};

type Cells = BTreeSet<(i128, i128)>;

const GLIDER: [(i128, i128); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn try_read(file: impl AsRef<[u8]>) -> Result<Loaded, Error> {
    Universe::read(file.as_ref(), &ReadOptions::default())
}

#[track_caller]
fn read(file: impl AsRef<[u8]>) -> Loaded {
    let text = String::from_utf8_lossy(file.as_ref());
    try_read(&file).unwrap_or_else(|error| panic!("{error} in {text:.300}"))
}

/// The error, after its `line:column` if it has a place.
#[track_caller]
fn refusal(file: impl AsRef<[u8]>) -> String {
    match try_read(&file) {
        Ok(_) => panic!("accepted {:.300}", String::from_utf8_lossy(file.as_ref())),
        Err(Error::Parse(error)) => match error.line().zip(error.column()) {
            Some((line, column)) => format!("{line}:{column} {error}"),
            None => error.to_string(),
        },
        Err(error) => error.to_string(),
    }
}

fn write(universe: &Universe, format: Format) -> String {
    let mut file = Vec::new();
    universe.write(&mut file, format).unwrap();
    String::from_utf8(file).unwrap()
}

fn cells(universe: &Universe) -> Cells {
    universe.cells().unwrap().map(|(x, y)| (x.try_into().unwrap(), y.try_into().unwrap())).collect()
}

/// The cells, counted from the corner of their bounding box.
fn shape(cells: &Cells) -> Cells {
    let left = cells.iter().map(|cell| cell.0).min().unwrap_or(0);
    let top = cells.iter().map(|cell| cell.1).min().unwrap_or(0);
    cells.iter().map(|(x, y)| (x - left, y - top)).collect()
}

fn notes(loaded: &Loaded) -> String {
    loaded.notes.iter().map(|note| format!("{note}\n")).collect()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    std::io::Write::write_all(&mut packer, bytes).unwrap();
    packer.finish().unwrap()
}
