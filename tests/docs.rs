//! Runs the `console` examples of the manual, each page in an empty folder of its own.
//!
//! `TRYCMD=overwrite cargo test --test docs` writes what the program prints into the pages.
#![cfg(feature = "cli")]

use std::fs;
use std::path::Path;

#[test]
fn the_examples_in_the_manual_are_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.chain([root.join("README.md")]);
    let pages = pages.filter(|page| page.is_file() && page.extension() == Some("md".as_ref()));

    // trycmd runs the examples of `page.md` in `page.in`, if there is such a folder.
    let scratch = tempfile::tempdir().unwrap();
    let cases = trycmd::TestCases::new();
    let mut copies = Vec::new();
    for page in pages {
        let copy = scratch.path().join(page.file_name().unwrap());
        fs::copy(&page, &copy).unwrap();
        fs::create_dir(copy.with_extension("in")).unwrap();
        cases.case(&copy);
        copies.push((copy, page));
    }
    assert!(!copies.is_empty());
    cases.register_bin("life", Path::new(env!("CARGO_BIN_EXE_life"))).run();

    if std::env::var_os("TRYCMD").is_some_and(|mode| mode == "overwrite") {
        for (copy, page) in copies {
            fs::copy(copy, page).unwrap();
        }
    }
}

#[test]
fn the_recursion_in_the_manual_is_the_real_one() {
    let shown = include_str!("../docs/hashlife.md").split("```rust").nth(1).unwrap();
    let words = |code: &str| Vec::from_iter(code.split_whitespace()).join(" ");
    let real = words(include_str!("../src/engine/hashlife/recursion.rs"));
    assert!(real.contains(&words(shown.split("```").next().unwrap())));
}
