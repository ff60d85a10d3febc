//! Progress and colour, which only a terminal gets.

use std::io::{Read, Write};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::running::CHAOS;
use crate::sandbox::{Sandbox, search_path};

/// A line of shell on a terminal, with all that it has printed so far.
struct Shell {
    child: Box<dyn Child + Send + Sync>,
    terminal: Box<dyn MasterPty + Send>,
    output: Box<dyn Read + Send>,
    printed: Vec<u8>,
}

impl Shell {
    fn start(sandbox: &Sandbox, line: &str) -> Self {
        let pair = native_pty_system().openpty(PtySize::default()).unwrap();
        let mut command = CommandBuilder::new("/bin/sh");
        command.args(["-c", line]);
        command.cwd(sandbox.path("."));
        command.env_clear();
        command.env("TERM", "xterm");
        command.env("PATH", search_path());
        let child = pair.slave.spawn_command(command).unwrap();
        let output = pair.master.try_clone_reader().unwrap();
        Self { child, terminal: pair.master, output, printed: Vec::new() }
    }

    fn screen(&self) -> String {
        let mut terminal = vt100::Parser::default();
        terminal.process(&self.printed);
        terminal.screen().contents()
    }

    /// Whether there was any more to read.
    fn read(&mut self) -> bool {
        let mut bytes = [0; 4096];
        let count = self.output.read(&mut bytes).unwrap_or(0);
        self.printed.extend(&bytes[..count]);
        count > 0
    }

    /// The exit code.
    fn finish(&mut self) -> u32 {
        while self.read() {}
        self.child.wait().unwrap().exit_code()
    }
}

#[test]
fn a_long_run_shows_a_bar_which_ctrl_c_takes_away() {
    let sandbox = Sandbox::new();
    for series in ["", "--every 1 --csv >/dev/null"] {
        let line = format!("exec life run {CHAOS} --gens 1e30 --timeout 1m {series}");
        let mut shell = Shell::start(&sandbox, &line);
        while !["] gen ", " pop ", "iB"].iter().all(|part| shell.screen().contains(part)) {
            assert!(shell.read(), "{}", shell.screen());
        }
        let mut keyboard = shell.terminal.take_writer().unwrap();
        keyboard.write_all(b"\x03").unwrap();
        shell.finish();
        let screen = shell.screen();
        assert!(screen.contains("stopped by Ctrl-C") && !screen.contains("] gen "), "{screen}");
    }
}

/// bash leaves a loop only if its child died of the signal, which is what is asserted here.
#[test]
fn after_ctrl_c_at_the_terminal_it_saves_and_dies_of_the_signal() {
    let sandbox = Sandbox::new();
    let line = format!("exec life run {CHAOS} --gens 1e30 --at 100 -o out.rle --timeout 1m");
    let mut shell = Shell::start(&sandbox, &line);
    while !shell.screen().contains("generation") {
        assert!(shell.read(), "{}", shell.screen());
    }
    let mut keyboard = shell.terminal.take_writer().unwrap();
    keyboard.write_all(b"\x03").unwrap();
    while shell.read() {}
    let status = shell.child.wait().unwrap();
    assert!(status.signal().is_some_and(|name| name.starts_with("Interrupt")), "{status}");
    assert_eq!(sandbox.list("."), ["out.partial.mc"]);
}

#[test]
fn a_slow_read_shows_the_bytes_done() {
    let sandbox = Sandbox::new();
    let line = "while echo '#C more'; do sleep 0.05; done | life run - --gens 1 --timeout 1m";
    let mut shell = Shell::start(&sandbox, line);
    while !shell.screen().contains("reading standard input: ") {
        assert!(shell.read(), "{}", shell.screen());
    }
    shell.terminal.take_writer().unwrap().write_all(b"\x03").unwrap();
    shell.finish();
}

#[test]
fn there_is_no_bar_in_a_pipe_or_with_quiet() {
    let (sandbox, run) = (Sandbox::new(), format!("run {CHAOS} --gens 1e30 --timeout 900ms"));
    let mut shell = Shell::start(&sandbox, &format!("life {run} --quiet"));
    let piped = sandbox.life(&run).exits(3).stderr;
    assert_eq!(shell.finish(), 3);
    assert!(!piped.contains('[') && !shell.printed.contains(&b'['), "{piped}");
}

#[test]
fn colour_honours_no_color() {
    let sandbox = Sandbox::new();
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let mut shell =
            Shell::start(&sandbox, &format!("NO_COLOR={no_color} life info missing.rle"));
        assert_eq!(shell.finish(), 1);
        assert_eq!(shell.printed.contains(&0x1b), is_coloured);
    }
}
