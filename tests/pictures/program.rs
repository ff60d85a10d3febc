//! Running `life`.

use std::process::Output;

use assert_cmd::cargo::cargo_bin_cmd;

/// Runs a command line whose words hold no spaces, with this on standard input.
pub fn life_with_input(words: &str, input: &str) -> Output {
    cargo_bin_cmd!("life").args(words.split(' ')).write_stdin(input).output().unwrap()
}

/// The standard output of a command that has to succeed.
pub fn bytes(words: &str) -> Vec<u8> {
    let output = life_with_input(words, "");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

pub fn text(words: &str) -> String {
    String::from_utf8(bytes(words)).unwrap()
}

pub fn assert_refused(words: &str, code: i32, reason: &str) {
    let output = life_with_input(words, "");
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{words}: {message}");
    assert!(message.contains(reason) && output.stdout.is_empty(), "{words}: {message}");
}

/// A glider whose name would be markup in SVG and a command to a terminal.
pub const HOSTILE: &str = "#N <script>a&b</script>\x1b[2J\u{ffff}\nx = 3, y = 3\nbo$2bo$3o!\n";
