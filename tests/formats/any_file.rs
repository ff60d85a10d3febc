//! Any file is refused in printable words, or gives patterns that survive being saved. The fuzz
//! target `read` checks this too.

use life_explorer::{Format, ReadOptions, Universe};

/// The file's length chooses the options and the format to save in.
pub fn check(file: &[u8]) {
    let mut options = ReadOptions::default();
    options.settings.memory = 64 << 20;
    if file.len() % 8 == 7 {
        options.rule = Some("B36/S23:T30,0".into());
    }
    options.marks = file.len() % 5 == 4;
    let first = Universe::read(file, &options);
    for result in [first].into_iter().chain(Universe::read_all(file, &options).take(8)) {
        match result {
            Ok(loaded) => {
                loaded.notes.iter().for_each(assert_printable);
                assert_survives_saving(&loaded.universe, file.len());
            }
            Err(error) => assert_printable(error),
        }
    }
}

fn assert_printable(message: impl ToString) {
    assert!(!message.to_string().contains(char::is_control), "{:?}", message.to_string());
}

fn assert_survives_saving(universe: &Universe, choice: usize) {
    let formats: Vec<_> = Format::ALL.iter().filter(|format| format.is_writable()).collect();
    let format = *formats[choice % formats.len()];
    if !universe.estimate_size(format).is_ok_and(|size| size < 20_000u32.into()) {
        return;
    }
    let mut saved = Vec::new();
    if universe.write(&mut saved, format).is_err() {
        return;
    }
    let mut options = ReadOptions::default();
    options.marks = universe.rule().has_marks() && format.holds_states();
    if !format.holds_states() && universe.rule().file_text().is_some() {
        options.rule = Some(universe.rule().clone().into());
    }
    let again = Universe::read(&saved[..], &options).unwrap().universe;
    let live = universe.without_marks().unwrap().filter(|_| !format.holds_states());
    assert_eq!(again.population(), live.as_ref().unwrap_or(universe).population());
    if matches!(format, Format::Rle | Format::Macrocell) {
        assert!(again.same_cells(universe).unwrap());
        assert_eq!((again.rule(), again.generation()), (universe.rule(), universe.generation()));
    }
}
