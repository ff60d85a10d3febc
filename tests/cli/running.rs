//! A `life` that is still running, to send signals to.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command};

use crate::sandbox::{Outcome, Sandbox};

/// Chaos on a small torus, which takes little memory and never repeats.
pub const CHAOS: &str = "acorn --rule B2/S23:T61,67";

/// A run that has printed its first report.
pub struct Running<'a> {
    sandbox: &'a Sandbox,
    pub child: Child,
    stdout: BufReader<ChildStdout>,
}

impl<'a> Running<'a> {
    pub fn start(sandbox: &'a Sandbox, arguments: &str) -> Self {
        Self::spawn(sandbox, sandbox.command(arguments))
    }

    pub fn spawn(sandbox: &'a Sandbox, mut command: Command) -> Self {
        let mut child = command.spawn().unwrap();
        let stdout = BufReader::new(child.stdout.take().unwrap());
        let mut running = Self { sandbox, child, stdout };
        running.await_report();
        running
    }

    pub fn await_report(&mut self) {
        assert_ne!(self.stdout.read_line(&mut String::new()).unwrap(), 0);
    }

    pub fn endless(sandbox: &'a Sandbox, options: &str) -> Self {
        Self::start(sandbox, &format!("run {CHAOS} --gens 1e30 --at 100 --json {options}"))
    }

    pub fn send(&self, signals: &[&str]) {
        let kills = signals.iter().map(|signal| format!("kill -{signal} {};", self.child.id()));
        self.sandbox.shell(&kills.collect::<String>());
    }

    /// Sends the signals, and reads no more of standard output until the program has ended.
    pub fn stop(self, signals: &[&str]) -> Outcome {
        self.send(signals);
        let outcome = Outcome::from(self.child.wait_with_output().unwrap());
        Outcome { stdout: std::io::read_to_string(self.stdout).unwrap(), ..outcome }
    }
}

/// The RLE of a random square, always the same one.
pub fn soup(side: usize) -> String {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut cell = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        if state >> 63 == 0 { 'b' } else { 'o' }
    };
    let rows = (0..side).map(|_| (0..side).map(|_| cell()).collect::<String>() + "$\n");
    format!("x = {side}, y = {side}\n{}!", rows.collect::<String>())
}
