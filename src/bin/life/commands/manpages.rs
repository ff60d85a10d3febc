//! `life manpages`: a manual page for each command, made from the definition of the command line.

use std::io::Write;
use std::path::PathBuf;

use anyhow::Context;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, roman};

use crate::output::file;
use crate::process::exit::{self, Exit};
use crate::process::messages;

pub const EXAMPLES: &str = "life manpages ~/.local/share/man/man1";

#[derive(clap::Args)]
pub struct Args {
    /// Where to write life.1, life-run.1 and the others; it is made if missing
    folder: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    std::fs::create_dir_all(&args.folder).with_context(|| file::cannot_write(&args.folder))?;
    let mut life = super::definition().disable_help_subcommand(true);
    life.build();
    for command in [&life].into_iter().chain(life.get_subcommands()) {
        let page = Man::new(command.clone()).source(concat!("life ", env!("CARGO_PKG_VERSION")));
        file::write(&args.folder.join(page.get_filename()), |sink| {
            Ok(render(&page, command, sink)?)
        })?;
    }
    messages::note(format_args!("wrote the manual pages into {}", args.folder.display()));
    Ok(Exit::Done)
}

fn render(page: &Man, command: &clap::Command, sink: &mut dyn Write) -> std::io::Result<()> {
    page.render_title(sink)?;
    page.render_name_section(sink)?;
    page.render_synopsis_section(sink)?;
    let help = command.get_before_help().map(ToString::to_string).unwrap_or_default();
    verbatim_section("EXAMPLES", help.lines().skip(1)).to_writer(sink)?;
    page.render_options_section(sink)?;
    if command.has_subcommands() {
        page.render_subcommands_section(sink)?;
    }
    verbatim_section("EXIT STATUS", exit::MEANINGS.lines()).to_writer(sink)
}

fn verbatim_section<'a>(heading: &str, lines: impl Iterator<Item = &'a str>) -> Roff {
    let mut section = Roff::new();
    section.control("SH", [heading]).control("nf", []);
    for line in lines {
        section.text([roman(line.trim())]);
    }
    section.control("fi", []);
    section
}
