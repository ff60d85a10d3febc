//! The memory budget is a promise about the whole process.

use crate::running::{Running, soup};
use crate::sandbox::Sandbox;

/// The most bytes that were resident on the way to the first report.
fn peak(sandbox: &Sandbox, options: &str) -> u64 {
    let run = format!("run soup.rle --gens 1e30 --at 1024 --engine hashlife --json {options}");
    let running = Running::start(sandbox, &run);
    let status = std::fs::read_to_string(format!("/proc/{}/status", running.child.id())).unwrap();
    running.stop(&["KILL"]);
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<u64>().unwrap() * 1024
}

#[test]
fn a_run_that_would_take_more_stays_within_its_budget() {
    const PROMISED: u64 = (8 << 20) * 11 / 10 + 16_000_000;
    let sandbox = Sandbox::new();
    sandbox.write("soup.rle", soup(1800));
    let (free, held) = (peak(&sandbox, "--memory 1G"), peak(&sandbox, "--memory 8M"));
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
