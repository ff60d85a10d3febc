//! An empty folder to run `life` in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const LIFE: &str = env!("CARGO_BIN_EXE_life");

pub const GLIDER: &str = "x = 3, y = 3\nbo$2bo$3o!\n";

pub struct Sandbox(TempDir);

/// How a command ended.
#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in a folder of the sandbox, hidden ones too, in order.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// `life` with these arguments, split at spaces, and with pipes for its three streams.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(LIFE);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn life(&self, arguments: &str) -> Outcome {
        self.life_reading(arguments, "")
    }

    pub fn life_reading(&self, arguments: &str, input: &str) -> Outcome {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        command.write_stdin(input).output().unwrap().into()
    }

    /// A line of shell, in which `life` is the program under test.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Outcome {
        self.shell_command(line).output().unwrap().into()
    }

    #[cfg(unix)]
    pub fn shell_command(&self, line: &str) -> Command {
        let mut command = self.program("sh");
        command.args(["-c", line]).env("PATH", search_path());
        command
    }

    /// Asserts that a file holds the cells and the generation that `life run` gives.
    #[track_caller]
    pub fn assert_holds(&self, file: &str, run: &str) {
        let expected = self.life(&format!("run {run} -o expected.mc --json")).done().json();
        let found = self.life(&format!("info {file} --json")).done().json();
        assert_eq!(
            (&found["generation"], &found["rule"]),
            (&expected["generation"], &expected["rule"])
        );
        self.life(&format!("diff {file} expected.mc")).done();
        fs::remove_file(self.path("expected.mc")).unwrap();
    }

    fn program(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.current_dir(self.0.path()).env_remove("CLICOLOR_FORCE").env_remove("LIFE_RULES");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        #[cfg(unix)]
        heed_signals(&mut command);
        command
    }
}

/// Tests that run in the background or under `nohup` would hand down signals as ignored.
#[cfg(unix)]
#[allow(unsafe_code, reason = "a shell cannot undo that")]
fn heed_signals(command: &mut Command) {
    let reset = || {
        for signal in [libc::SIGINT, libc::SIGHUP] {
            // SAFETY: the default action runs no code of ours.
            unsafe { libc::signal(signal, libc::SIG_DFL) };
        }
        Ok(())
    };
    // SAFETY: `signal` may be called between `fork` and `exec`.
    unsafe { std::os::unix::process::CommandExt::pre_exec(command, reset) };
}

/// A `PATH` on which `life` is the program under test.
#[cfg(unix)]
pub fn search_path() -> String {
    let folder = Path::new(LIFE).parent().unwrap().display();
    format!("{folder}:{}", std::env::var("PATH").unwrap())
}

impl From<Output> for Outcome {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Outcome {
    #[track_caller]
    pub fn done(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}", self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.stderr.contains(words), "no {words:?} in {:?}", self.stderr);
        self
    }

    /// Asserts a failure that names its cause and gives no result.
    #[track_caller]
    pub fn refuses(self, code: i32, words: &str) {
        assert_eq!(self.exits(code).says(words).stdout, "");
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// One field of each line of JSON.
    #[track_caller]
    pub fn each(&self, field: &str) -> Vec<String> {
        let field_of = |line| serde_json::from_str::<Value>(line).unwrap()[field].take();
        self.stdout.lines().map(|line| field_of(line).as_str().unwrap().to_owned()).collect()
    }
}
