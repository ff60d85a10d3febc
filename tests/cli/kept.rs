//! Files that released versions wrote, which every later one has to read and continue.
//!
//! `tests/kept/VERSION/` is never changed. Its `info.txt` is what `life info --json` said of its
//! patterns then, in the order of their names, and `run.txt` what `life run --gens 1000 --json` said.
//! The tests of `search` take its hauls.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::sandbox::Sandbox;

#[test]
fn snapshots_and_checkpoints_of_every_version_load_and_continue() {
    let mut count = 0;
    for version in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kept")).unwrap() {
        let (version, sandbox) = (version.unwrap().path(), Sandbox::new());
        for file in fs::read_dir(&version).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), sandbox.path(file.file_name().to_str().unwrap())).unwrap();
        }
        let names = sandbox.list(".");
        let is_pattern = |name: &String| !name.ends_with(".txt") && !name.starts_with("haul");
        let patterns: Vec<_> = names.into_iter().filter(is_pattern).collect();
        if patterns.is_empty() {
            continue;
        }
        count += patterns.len();
        for (command, report) in [("info", "info.txt"), ("run --gens 1000", "run.txt")] {
            let outcome = sandbox.life(&format!("{command} --json {}", patterns.join(" "))).done();
            assert_eq!(outcome.stdout.lines().count(), patterns.len());
            for (now, then) in outcome.stdout.lines().zip(sandbox.read(report).lines()) {
                assert_has_fields(&now.parse().unwrap(), &then.parse().unwrap());
            }
        }
    }
    assert!(count >= 12);
}

/// A later version may add fields.
pub fn assert_has_fields(now: &Value, then: &Value) {
    for (field, value) in then.as_object().unwrap() {
        assert_eq!(now.get(field), Some(value), "{field} of {then}");
    }
}
