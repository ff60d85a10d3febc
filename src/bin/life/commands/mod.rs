//! The commands. Each has a module with its `Args`, its `EXAMPLES` and a function `run`.

mod analyze;
mod built;
mod census;
mod circuit;
mod collide;
mod completions;
mod compose;
mod convert;
mod diff;
mod each;
mod find;
mod info;
mod manpages;
mod metafy;
mod patterns;
mod plot;
mod render;
mod rules;
mod run;
mod search;
mod show;
mod synthesis;
mod view;

use std::sync::LazyLock;

use clap::builder::styling::Style;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use life_explorer::{Kernel, Source};

use crate::process::exit::{self, Exit};
use crate::text::{printable, shell_word};

const EXAMPLES: &str = "\
life run rpentomino --gens 100000
life analyze 'b2o$2o$bo!'
life view gosper
life help run";

/// A fast, exact explorer for Game of Life patterns
#[derive(Parser)]
#[command(name = "life", bin_name = "life", version = version(), before_help = examples(EXAMPLES))]
#[command(after_help = section("Exit codes", exit::MEANINGS))]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// Print no progress and no notes
    #[arg(short, long, global = true, display_order = 900)]
    pub quiet: bool,
}

#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Command {
    /// Advance a pattern, report on it and save it
    #[command(before_help = examples(run::EXAMPLES))]
    Run(run::Args),
    /// Report on a pattern as it is
    #[command(before_help = examples(info::EXAMPLES))]
    Info(info::Args),
    /// Save a pattern in another format; crop, rotate, flip and shift it, in that order
    #[command(before_help = examples(convert::EXAMPLES))]
    Convert(convert::Args),
    /// Say whether two patterns have the same cells, or the same but moved or turned
    #[command(before_help = examples(diff::EXAMPLES))]
    Diff(diff::Args),
    /// Say what a pattern is, or what it becomes
    #[command(before_help = examples(analyze::EXAMPLES))]
    Analyze(analyze::Args),
    /// Split a pattern as it stands into named objects and active parts
    #[command(before_help = examples(census::EXAMPLES))]
    Census(census::Args),
    /// Put parts together: each advanced, turned, placed and repeated
    #[command(before_help = examples(compose::EXAMPLES))]
    Compose(compose::Args),
    /// List, count or replace the places of an object in a pattern
    #[command(before_help = examples(find::EXAMPLES))]
    Find(find::Args),
    /// Try every way in which two or three objects can meet
    #[command(before_help = examples(collide::EXAMPLES))]
    Collide(collide::Args),
    /// Say what a reflector or a conduit does with its signal, and how soon it takes the next
    #[command(before_help = examples(circuit::EXAMPLES))]
    Circuit(circuit::Args),
    /// Check a step of a glider synthesis, and say what it makes
    #[command(before_help = examples(synthesis::EXAMPLES))]
    Synthesis(synthesis::Args),
    /// Replace each cell by a tile, such as a metapixel
    #[command(before_help = examples(metafy::EXAMPLES))]
    Metafy(metafy::Args),
    /// Draw a pattern in the terminal
    #[command(before_help = examples(show::EXAMPLES))]
    Show(show::Args),
    /// Explore a pattern in the terminal or a browser: play, jump, zoom and edit
    #[command(before_help = examples(view::EXAMPLES))]
    View(view::Args),
    /// Draw a pattern as a PNG, an SVG or an animated GIF
    #[command(before_help = examples(render::EXAMPLES))]
    Render(render::Args),
    /// Plot population against generation, in the terminal or as an SVG or PNG
    #[command(before_help = examples(plot::EXAMPLES))]
    Plot(plot::Args),
    /// Run random soups, and count the objects that they leave
    #[command(before_help = examples(search::EXAMPLES))]
    Search(search::Args),
    /// List the built-in patterns
    #[command(before_help = examples(patterns::EXAMPLES))]
    Patterns(patterns::Args),
    /// List the rules that are known by name, and the rule files in reach
    #[command(before_help = examples(rules::EXAMPLES))]
    Rules(rules::Args),
    /// Print a script of completions for a shell
    #[command(before_help = examples(completions::EXAMPLES))]
    Completions(completions::Args),
    /// Write the manual pages into a folder
    #[command(before_help = examples(manpages::EXAMPLES))]
    Manpages(manpages::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<Exit> {
        match self {
            Self::Run(args) => run::run(args),
            Self::Info(args) => info::run(args),
            Self::Convert(args) => convert::run(args),
            Self::Diff(args) => diff::run(args),
            Self::Analyze(args) => analyze::run(args),
            Self::Census(args) => census::run(args),
            Self::Compose(args) => compose::run(args),
            Self::Find(args) => find::run(args),
            Self::Collide(args) => collide::run(args),
            Self::Circuit(args) => circuit::run(args),
            Self::Synthesis(args) => synthesis::run(args),
            Self::Rules(args) => rules::run(args),
            Self::Metafy(args) => metafy::run(args),
            Self::Show(args) => show::run(args),
            Self::View(args) => view::run(args),
            Self::Render(args) => render::run(args),
            Self::Plot(args) => plot::run(args),
            Self::Search(args) => search::run(args),
            Self::Patterns(args) => patterns::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Manpages(args) => manpages::run(args),
        }
    }
}

/// The command line, or else help or a complaint and the end of the program.
pub fn parse() -> Cli {
    let mut definition = definition();
    let matches = definition.try_get_matches_from_mut(std::env::args_os());
    let mut matches = matches.unwrap_or_else(|error| with_commands_for_a_pattern(error).exit());
    let parsed = Cli::from_arg_matches_mut(&mut matches);
    let cli = parsed.unwrap_or_else(|error| error.format(&mut definition).exit());
    // Freeing it would take a noticeable part of a short run.
    std::mem::forget(definition);
    cli
}

/// Where a pattern stands in place of a command, suggests commands that take one.
fn with_commands_for_a_pattern(mut error: clap::Error) -> clap::Error {
    if error.kind() == ErrorKind::InvalidSubcommand
        && let Some(ContextValue::String(word)) = error.get(ContextKind::InvalidSubcommand)
        && Source::resolve(word).is_ok()
    {
        let word = printable(&shell_word(word)).into_owned();
        let tip = format!(
            "try `life run {word} --gens 100`, `life analyze {word}` or `life view {word}`"
        );
        error.remove(ContextKind::SuggestedSubcommand);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

/// Every command and option, for parsing, help, completions and manual pages.
fn definition() -> clap::Command {
    const LAYOUT: &str =
        "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";
    let laid_out = |command: clap::Command| command.help_template(LAYOUT).max_term_width(100);
    laid_out(Cli::command()).mut_subcommands(laid_out)
}

fn examples(commands: &str) -> String {
    section("Examples", commands)
}

fn section(heading: &str, lines: &str) -> String {
    let style = Style::new().bold().underline();
    format!("{style}{heading}:{style:#}\n  {}", lines.replace('\n', "\n  "))
}

fn version() -> &'static str {
    static VERSION: LazyLock<String> = LazyLock::new(|| {
        let kernel = Kernel::available().first().copied().unwrap_or(Kernel::Portable);
        format!("{} ({} kernel)", env!("CARGO_PKG_VERSION"), kernel.name())
    });
    &VERSION
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_definition_is_consistent() {
        definition().debug_assert();
    }

    #[test]
    fn every_command_has_examples_of_itself() {
        for command in definition().get_subcommands() {
            let examples = command.get_before_help().map(ToString::to_string).unwrap_or_default();
            assert!(examples.contains(&format!("life {}", command.get_name())), "{examples}");
        }
    }
}
