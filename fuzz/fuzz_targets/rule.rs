//! Any rule string is refused, or has a canonical name that means the same.
#![no_main]

use life_explorer::{Rule, Universe};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(rule) = text.parse::<Rule>() else { return };
    assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    let universe: Universe = format!("x = 0, y = 0, rule = {rule}\n!").parse().unwrap();
    assert_eq!(*universe.rule(), rule);
});
