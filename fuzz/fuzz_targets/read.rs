//! Every reader. The corpus decides which ones get the attention.
#![no_main]

#[path = "../../tests/formats/any_file.rs"]
mod any_file;

libfuzzer_sys::fuzz_target!(|file: &[u8]| any_file::check(file));
