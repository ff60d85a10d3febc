//! The speed of `life render` and `life view`, measured on the program itself.
//!
//! `cargo bench --bench pictures -- PATTERN...` renders those patterns; without any it renders a
//! spacefiller, which is built in and leaves few pixels empty.

#[cfg(unix)]
#[allow(dead_code)]
#[path = "../tests/pictures/terminal.rs"]
mod terminal;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const RUNS: usize = 5;

fn main() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let mut patterns: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let picture = folder.path().join("picture.png").display().to_string();
    if patterns.is_empty() {
        patterns.push(folder.path().join("spacefiller.mc").display().to_string());
        time(&["run", "spacefiller", "--gens", "1e6", "-o", &patterns[0]]);
    }
    for pattern in &patterns {
        let loading = time(&["run", pattern, "--gens", "0"]);
        let all = time(&["render", pattern, "--size", "1920x1080", "-o", &picture]);
        let beyond = all.saturating_sub(loading);
        println!("{pattern}: 1920 x 1080 PNG in {all:.0?}, {beyond:.0?} beyond loading");
    }
    #[cfg(unix)]
    viewer::measure(folder.path());
}

/// The median of several runs.
fn time(arguments: &[&str]) -> Duration {
    let mut times = [(); RUNS].map(|()| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_life"));
        let start = Instant::now();
        let status = command.args(arguments).arg("--quiet").stdout(Stdio::null()).status();
        assert!(status.is_ok_and(|status| status.success()), "life {arguments:?} failed");
        start.elapsed()
    });
    times.sort();
    times[RUNS / 2]
}

#[cfg(unix)]
mod viewer {
    use std::path::Path;

    use super::terminal::Terminal;
    use super::{Duration, Instant};

    const WATCHED: Duration = Duration::from_secs(4);

    pub fn measure(folder: &Path) {
        for options in ["gosper", "gosper --fps 1000"] {
            let rate = frames_a_second(open(options, folder).press(" "));
            println!("view {options}: {rate:.1} frames a second at 200 x 50");
        }
        let mut busy = open("rpentomino --rule B34/S234 --gens 1e9", folder);
        println!("view in a long step: the slowest key took {:.1?}", slowest_key(&mut busy));
    }

    fn open(options: &str, folder: &Path) -> Terminal {
        let mut terminal = Terminal::run(&format!("view {options}"), folder);
        terminal.wait_for("q quit").resize(200, 50);
        terminal.wait_until("the new size", |screen| {
            screen.lines().nth(49).is_some_and(|line| line.contains("q quit"))
        });
        terminal
    }

    /// Counts the generations that are seen on the screen, so a skipped frame would not count.
    fn frames_a_second(terminal: &mut Terminal) -> f64 {
        let generation = |screen: &str| {
            let (_, rest) = screen.split_once("Generation ")?;
            rest.split(' ').next().map(str::to_owned)
        };
        let mut next_frame = || {
            let before = generation(&terminal.text());
            terminal.wait_until("another generation", |screen| generation(screen) != before);
        };
        next_frame();
        next_frame();
        let (start, mut frames) = (Instant::now(), 0);
        while start.elapsed() < WATCHED {
            next_frame();
            frames += 1;
        }
        f64::from(frames) / start.elapsed().as_secs_f64()
    }

    fn slowest_key(terminal: &mut Terminal) -> Duration {
        terminal.wait_for("Esc cancels");
        let (start, mut slowest) = (Instant::now(), Duration::ZERO);
        for (key, scale) in [("-", "Scale 2:1"), ("+", "Scale 4:1")].into_iter().cycle() {
            let pressed = Instant::now();
            terminal.press(key).wait_for(scale);
            slowest = slowest.max(pressed.elapsed());
            if start.elapsed() > WATCHED {
                break;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        slowest
    }
}
