//! The memory budget is a promise about the whole process.

use std::path::Path;

use crate::running::{Running, soup};
use crate::sandbox::{LIFE, Sandbox};

/// The most bytes that were resident on the way to the first report.
fn peak(running: Running) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", running.child.id())).unwrap();
    running.stop(&["KILL"]);
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
}

/// Under an emulator the process holds that too, so only what is beyond a small run can count.
fn emulator_bytes(sandbox: &Sandbox) -> u64 {
    let small = Running::endless(sandbox, "");
    let program = std::fs::read_link(format!("/proc/{}/exe", small.child.id())).unwrap();
    let bytes = peak(small);
    if program.file_name() == Path::new(LIFE).file_name() { 0 } else { bytes }
}

#[test]
fn a_run_that_would_take_more_stays_within_its_budget() {
    const PROMISED: u64 = (8 << 20) * 11 / 10 + 16_000_000;
    let sandbox = Sandbox::new();
    sandbox.write("soup.rle", soup(1800));
    let emulator = emulator_bytes(&sandbox);
    let [free, held] = ["1G", "8M"].map(|budget| {
        let run =
            format!("run soup.rle -g 1e30 --at 1024 --engine hashlife --json --memory {budget}");
        peak(Running::start(&sandbox, &run)) - emulator
    });
    assert!(held <= PROMISED && PROMISED < free, "{held} and {free} bytes");
}

#[test]
fn a_limit_on_address_space_cuts_the_budget() {
    let outcome = Sandbox::new().shell("ulimit -v 307200; life run acorn --gens 5206 --memory 1G");
    assert!(outcome.done().says("cut to 100 MiB").stdout.contains("633"));
}

#[test]
fn a_limit_on_address_space_cuts_the_threads() {
    let sandbox = Sandbox::new();
    let patterns = "block ".to_owned() + &"acorn ".repeat(255);
    let line = format!("ulimit -v 2000000; exec life analyze {patterns} - --threads 256 --json");
    let running = Running::spawn(&sandbox, sandbox.shell_command(&line));
    let threads = std::fs::read_dir(format!("/proc/{}/task", running.child.id())).unwrap().count();
    running.stop(&["TERM"]).exits(143);
    assert!(threads <= 12, "{threads}");
}

#[test]
fn a_file_that_does_not_fit_exits_with_3() {
    let sandbox = Sandbox::new();
    sandbox.write("soup.rle", soup(3000));
    sandbox.life("info soup.rle --memory 1M").refuses(3, "a larger --memory");
}

#[test]
fn a_list_of_parts_may_be_larger_than_the_address_space() {
    // 200 MB, in which every thousandth line is a part.
    let list = r#"awk 'BEGIN { pad = sprintf("%99s", "")
        for (n = 0; n < 2000000; n++) print (n % 1000 ? pad : "block at=" n ",0") }'"#;
    let compose = "ulimit -v 150000; life compose --parts - --memory 32M --json";
    let outcome = Sandbox::new().shell(&format!("{list} | ({compose})")).done();
    assert_eq!(outcome.each("population"), ["8000"]);
}

#[test]
fn a_part_that_does_not_fit_exits_with_3() {
    let sandbox = Sandbox::new();
    sandbox.write("parts.txt", "block\n".to_owned() + &"bo".repeat(1 << 20));
    sandbox.life("compose --parts parts.txt --memory 8M").refuses(3, "parts.txt: line 2");
}

#[test]
fn the_patterns_of_a_command_share_one_budget() {
    let sandbox = Sandbox::new();
    // About 1.4 MB as a tree.
    sandbox.write("soup.rle", soup(3000));
    sandbox.life("diff soup.rle soup.rle --memory 4M").done();
    sandbox.life("info soup.rle --memory 2400K").done();
    sandbox.life("diff soup.rle soup.rle --memory 2400K").refuses(3, "a larger --memory");
}
