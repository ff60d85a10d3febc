//! `life completions`: a script for a shell, made from the definition of the command line.

use std::io::Write;

use clap_complete::Shell;

use crate::output::stdout::Stdout;
use crate::process::exit::Exit;

pub const EXAMPLES: &str = "\
life completions bash > ~/.local/share/bash-completion/completions/life
life completions zsh > ~/.zfunc/_life
life completions fish > ~/.config/fish/completions/life.fish";

#[derive(clap::Args)]
pub struct Args {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::definition(), "life", &mut script);
    Stdout.write_all(&script)?;
    Ok(Exit::Done)
}
