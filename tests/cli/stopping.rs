//! Signals, time limits and checkpoints: however a run ends, its work can be continued.

use std::io::Write;

use crate::running::{CHAOS, Running, soup};
use crate::sandbox::{GLIDER, Outcome, Sandbox};

/// Asserts that a file holds some generation of the endless run, past its start.
#[track_caller]
fn assert_is_chaos(sandbox: &Sandbox, file: &str) {
    let generation = &sandbox.life(&format!("info {file} --json")).done().each("generation")[0];
    assert_ne!(generation, "0");
    sandbox.assert_holds(file, &format!("{CHAOS} --gens {generation}"));
}

#[test]
fn a_signal_saves_beside_the_output_and_leaves_it_alone() {
    let signals = [("INT", 130, "interrupt"), ("TERM", 143, "terminate"), ("HUP", 129, "hangup")];
    for (signal, code, reason) in signals {
        let sandbox = Sandbox::new();
        sandbox.write("out.rle", GLIDER);
        let outcome = Running::endless(&sandbox, "-o out.rle").stop(&[signal]).exits(code);
        let outcome = outcome.says("life run out.partial.mc --to 1e30 --output out.rle --json");
        assert_eq!(outcome.json()["stopped"], reason);
        assert_eq!(sandbox.list("."), ["out.partial.mc", "out.rle"]);
        assert_eq!(sandbox.read("out.rle"), GLIDER);
        assert_is_chaos(&sandbox, "out.partial.mc");
    }
}

#[test]
fn a_hang_up_during_a_write_leaves_no_temporary_file() {
    let sandbox = Sandbox::new();
    let run = "run gosper --gens 1e10 -o out.rle.gz --max-size 1T";
    let mut child = sandbox.command(run).spawn().unwrap();
    let has_bytes = |name: &String| sandbox.path(name).metadata().is_ok_and(|it| it.len() > 0);
    while !sandbox.list(".").iter().any(has_bytes) {
        assert_eq!(child.try_wait().unwrap(), None);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    sandbox.shell(&format!("kill -HUP {}", child.id()));
    Outcome::from(child.wait_with_output().unwrap()).exits(129).says("hang-up");
    assert_eq!(sandbox.list("."), ["out.partial.mc"]);
}

#[test]
fn a_signal_that_was_inherited_as_ignored_stays_ignored() {
    let sandbox = Sandbox::new();
    let line = format!("trap '' INT HUP; exec life run {CHAOS} --gens 1e30 --every 1 --json");
    let mut running = Running::spawn(&sandbox, sandbox.shell_command(&line));
    running.send(&["INT", "HUP"]);
    // These are more than the pipe and the buffer held when the signals were sent.
    (0..2000).for_each(|_| running.await_report());
    running.stop(&["TERM"]).exits(143);
}

#[test]
fn a_doubled_signal_is_one_request() {
    let sandbox = Sandbox::new();
    let running = Running::endless(&sandbox, "--checkpoint state.mc");
    running.stop(&["TERM", "TERM"]).exits(143).says("life run state.mc --to 1e30");
    assert_is_chaos(&sandbox, "state.mc");
}

#[test]
fn a_second_signal_does_not_wait_for_the_state_to_be_saved() {
    let sandbox = Sandbox::new();
    sandbox.write("large.rle", soup(3000));
    let interrupt_repeatedly = || {
        sandbox.write("state.mc.gz", GLIDER);
        let run = "run large.rle --gens 1e30 --at 0 --checkpoint state.mc.gz --json --quiet";
        let mut running = Running::start(&sandbox, run);
        // The signals come far apart, but the program runs for only a moment after each.
        let id = running.child.id();
        running.send(&["STOP"]);
        while running.child.try_wait().unwrap().is_none() {
            sandbox.shell(&format!(
                "sleep 0.3; kill -INT {id}; kill -CONT {id}; sleep 0.02; kill -STOP {id}"
            ));
        }
        running.stop(&[]).exits(130).stderr
    };
    // On a busy machine a moment can be long enough for the save to win.
    let mut attempts = std::iter::repeat_with(interrupt_repeatedly).take(10);
    let cut_short =
        attempts.find(|_| std::fs::read(sandbox.path("state.mc.gz")).unwrap() == GLIDER.as_bytes());
    assert_eq!(cut_short.as_deref(), Some("stopped by Ctrl-C\n"));
    assert_eq!(sandbox.list("."), ["large.rle", "state.mc.gz"]);
}

#[test]
fn with_nowhere_to_save_it_says_how_to_keep_the_work() {
    let sandbox = Sandbox::new();
    Running::endless(&sandbox, "").stop(&["INT"]).exits(130).says("add --checkpoint FILE");
    assert_eq!(sandbox.list("."), [""; 0]);
}

#[test]
fn the_partial_file_of_another_run_is_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("out.partial.mc", GLIDER);
    Running::endless(&sandbox, "-o out.rle").stop(&["INT"]).says("out.partial-2.mc");
    assert_eq!(sandbox.read("out.partial.mc"), GLIDER);
}

#[test]
fn a_run_blocked_on_a_full_pipe_stops_and_its_command_continues_it() {
    let sandbox = Sandbox::new();
    let options = "--gens 6000 --crop -20,-20,40,40";
    let mut running =
        Running::start(&sandbox, &format!("run {CHAOS} {options} --every 1 -o it's.rle --json"));
    (0..10).for_each(|_| running.await_report());
    let stderr = running.stop(&["INT"]).exits(130).stderr;
    let continued = sandbox.shell(stderr.lines().last().unwrap()).done().each("generation");
    assert!(continued.len() < 6000 && continued.last().unwrap() == "6000", "{stderr}");
    sandbox.assert_holds("it's.rle", &format!("{CHAOS} {options}"));
}

#[test]
fn only_the_last_row_of_a_stopped_run_has_a_reason() {
    for series in ["", "--every 1", "--at 0"] {
        let run = format!("run {CHAOS} --gens 1e30 {series} --timeout 300ms --csv");
        let csv = Sandbox::new().life(&run).exits(3).stdout;
        let column = Vec::from_iter(csv.lines().map(|row| row.rsplit(',').next().unwrap()));
        let ["stopped", on_the_way @ .., "timeout"] = &column[..] else { panic!("{csv}") };
        assert!(on_the_way.iter().all(|reason| reason.is_empty()), "{csv}");
    }
}

#[test]
fn a_timeout_exits_with_3_and_skips_the_other_patterns() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.life(&format!("run {CHAOS} block --gens 1e30 --timeout 300ms --json"));
    outcome.exits(3).says("--timeout").says("not run: ").says("block");
}

#[test]
fn a_timeout_stops_the_drawing_commands_too() {
    let sandbox = Sandbox::new();
    for command in ["show", "render -o out.png", "plot -o out.svg"] {
        let line = format!("{command} {CHAOS} --gens 1e30 --timeout 100ms");
        sandbox.life(&line).refuses(3, "stopped by --timeout");
    }
    assert_eq!(sandbox.list("."), [""; 0]);
}

#[test]
fn a_timeout_ends_a_wait_for_input_or_for_a_reader() {
    let sandbox = Sandbox::new();
    for command in ["run --gens 1", "info", "convert -o out.rle", "diff glider"] {
        let mut child = sandbox.command(&format!("{command} - --timeout 100ms")).spawn().unwrap();
        let _kept_open = child.stdin.take();
        Outcome::from(child.wait_with_output().unwrap()).refuses(3, "--timeout");
    }

    sandbox.shell("mkfifo pipe; life run glider --gens 1 -o pipe --timeout 100ms").exits(3);
}

#[test]
fn a_signal_ends_a_read() {
    let sandbox = Sandbox::new();
    let mut running = Running::start(&sandbox, "run block - --gens 1 --json");
    let mut stdin = running.child.stdin.take().unwrap();
    stdin.write_all(b"x = 3, y = 3\nbo$2bo").unwrap();
    assert_eq!(running.stop(&["TERM"]).exits(143).stdout, "");
}

#[test]
fn a_signal_ends_a_write_and_the_state_is_kept() {
    let sandbox = Sandbox::new();
    let run = "run gosper --gens 1e8 -o - --checkpoint state.mc";
    Running::start(&sandbox, run).stop(&["INT"]).exits(130).says("life run state.mc --to 1e8");
    sandbox.assert_holds("state.mc", "gosper --gens 1e8");
}

#[test]
fn a_kill_during_checkpoints_leaves_a_whole_one() {
    for rewrites in [1, 2, 5] {
        let sandbox = Sandbox::new();
        let mut running =
            Running::endless(&sandbox, "--checkpoint state.mc --checkpoint-every 1ms");
        let mut seen = std::collections::HashSet::new();
        while seen.len() < rewrites {
            assert_eq!(running.child.try_wait().unwrap(), None);
            seen.extend(std::fs::read(sandbox.path("state.mc")));
            std::thread::yield_now();
        }
        assert_eq!(running.stop(&["KILL"]).code, None);
        // What a reader saw at any moment is what a kill at that moment would have left.
        for content in seen {
            sandbox.write("seen.mc", content);
            assert_is_chaos(&sandbox, "seen.mc");
        }
        assert_is_chaos(&sandbox, "state.mc");
    }
}
