//! Any file is refused in printable words, or gives a pattern that survives being saved.
//!
//! The corpus decides which readers get the attention.
#![no_main]

use life_explorer::{Format, ReadOptions, Universe};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut options = ReadOptions::default();
    options.settings.memory = 64 << 20;
    if file.len() % 8 == 7 {
        options.rule = "B36/S23:T30,0".parse().ok();
    }
    let universe = match Universe::read(file, &options) {
        Ok(loaded) => loaded.universe,
        Err(error) => return assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    };
    let formats: Vec<_> = Format::ALL.iter().filter(|format| format.is_writable()).collect();
    let format = *formats[file.len() % formats.len()];
    if !universe.estimate_size(format).is_ok_and(|size| size < 20_000u32.into()) {
        return;
    }
    let mut saved = Vec::new();
    if universe.write(&mut saved, format).is_err() {
        return;
    }
    let again = Universe::read(&saved[..], &ReadOptions::default()).unwrap().universe;
    assert_eq!(again.population(), universe.population());
    if matches!(format, Format::Rle | Format::Macrocell) {
        assert!(again.same_cells(&universe).unwrap());
        assert_eq!((again.rule(), again.generation()), (universe.rule(), universe.generation()));
    }
});
