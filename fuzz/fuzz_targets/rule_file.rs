//! Any rule file is refused, or steps, and keeps a text that gives the same rule again.
#![no_main]

use life_explorer::{Error, Universe};

fn with_rule(file: &str) -> Result<Universe, Error> {
    format!("x = 3, y = 2, rule = Fuzzed\n3A$.A!\n{file}").parse()
}

libfuzzer_sys::fuzz_target!(|sections: &str| {
    let Ok(mut universe) = with_rule(&format!("@RULE Fuzzed\n{sections}")) else { return };
    let again = with_rule(universe.rule().file_text().unwrap()).unwrap();
    assert_eq!(again.rule(), universe.rule());
    universe.advance_verified(4u8, |_| std::ops::ControlFlow::Continue(())).unwrap();
});
