//! The `life` program: parse the command line, run one command, choose an exit code.
//!
//! Commands are built from the other modules. `args` turns flags into values, `source` a PATTERN
//! into a universe and `batch` several, `output` results into text and files, and `process` deals with what belongs
//! to the process as a whole: signals, memory, the standard streams and the exit code.

mod args;
mod batch;
mod commands;
mod output;
mod picture;
mod process;
mod source;
mod text;

use process::exit;
use process::exit::Exit;

fn main() {
    let cli = commands::parse();
    process::stop::listen(process::watchdog::run);
    process::messages::set_quiet(cli.quiet);
    let outcome = cli.command.run().unwrap_or_else(|error| exit::report(&error));
    let flushed =
        process::stdio::finish().map_or_else(|error| exit::report(&error.into()), |()| Exit::Done);
    outcome.max(flushed).now()
}
