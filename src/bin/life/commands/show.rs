//! `life show`: draw a pattern in the terminal.

use std::io::{self, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::bail;
use life_explorer::BigUint;
use life_explorer::picture::TextOptions;

use crate::args::number;
use crate::output::stdout::Stdout;
use crate::picture::options::{self, Aim, GlyphChoice};
use crate::picture::subject::{self, Subject};
use crate::picture::{self, refusal};
use crate::process::exit::{Exit, Usage};
use crate::source;

pub const EXAMPLES: &str = "\
life show gosper --gens 100
life show glider --gens 4 --every 1
life show acorn --gens 1e30 --fit core
life show big.mc --crop -40,-20,80,40
life show glider --ascii";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Draw every Nth generation on the way, side by side
    #[arg(long, value_name = "N", value_parser = number::positive)]
    every: Option<BigUint>,
    #[command(flatten)]
    aim: Aim,
    #[command(flatten)]
    glyphs: GlyphChoice,
    /// The most characters to take [default: the terminal]
    #[arg(long, value_name = "COLUMNSxLINES", value_parser = options::size)]
    size: Option<[u32; 2]>,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let settings = args.subject.begin();
    if args.every.is_some() && !args.subject.setup.span.is_given() {
        bail!(Usage("--every needs --gens N or --to G".to_owned()));
    }
    let mut options = TextOptions::default();
    (options.part, options.glyphs) = (args.aim.part(), args.glyphs.chosen());
    options.size = args.size.unwrap_or_else(options::terminal_size);
    options.colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    options.check(&settings).map_err(refusal)?;

    let (mut pattern, target) = args.subject.load(&settings)?;
    pattern.restore_marks()?;
    options.name = Some(pattern.name.clone());
    if let Some(every) = args.every {
        (options.generations, options.every) = (target - pattern.universe.generation(), every);
    } else {
        subject::advance(&mut pattern, &target)?;
    }
    let (text, hints) = pattern.universe.show_and_hint(&options).map_err(refusal)?;
    Stdout.write_all(text.as_bytes())?;
    picture::tell(&hints, &args.aim);
    source::leave(pattern);
    Ok(Exit::Done)
}
