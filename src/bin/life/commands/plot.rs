//! `life plot`: population, and the size of the bounding box, against generation.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use life_explorer::picture::{Glyphs, ImageFormat, PlotOptions, Theme};

use crate::args::number;
use crate::output;
use crate::output::stdout::Stdout;
use crate::picture::subject::Subject;
use crate::picture::{file, options, refusal};
use crate::process::exit::{Exit, Usage};

pub const EXAMPLES: &str = "\
life plot rpentomino --gens 1500
life plot acorn --gens 6000 --box -o acorn.svg
life plot gosper --gens 10^100 --log-x --log-y -o gun.png";

const FORMATS: &[ImageFormat] = &[ImageFormat::Svg, ImageFormat::Png];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Write a .svg or .png instead of drawing in the terminal; {gen} and {name} are filled in
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The format to write, whatever the extension
    #[arg(long, value_parser = file::format_parser(FORMATS), ignore_case = true, requires = "output")]
    format: Option<ImageFormat>,
    /// Also plot the width and height of the bounding box
    #[arg(long = "box")]
    with_box: bool,
    /// Put generations on a logarithmic axis
    #[arg(long)]
    log_x: bool,
    /// Put cells on a logarithmic axis
    #[arg(long)]
    log_y: bool,
    /// Take about this many samples; the peaks between them are drawn too, or the plot says so
    #[arg(long, value_name = "N", default_value = "2000", value_parser = number::within(2..=100_000))]
    samples: u32,
    /// The size in pixels, or in characters [default: 800x450, or the terminal]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = options::size)]
    size: Option<[u32; 2]>,
    /// The colours of an image
    #[arg(long, default_value = "light", value_parser = options::theme())]
    theme: Theme,
    /// Draw in the terminal in plain ASCII, not in braille
    #[arg(long, conflicts_with = "output")]
    ascii: bool,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let settings = args.subject.begin();
    if !args.subject.setup.span.is_given() {
        bail!(Usage("say how far to plot, with --gens N or --to G".to_owned()));
    }
    let format = |path| file::format(path, args.format, FORMATS);
    let format = args.output.as_deref().map(format).transpose()?;
    let mut options = PlotOptions::default();
    (options.with_box, options.log_x, options.log_y) = (args.with_box, args.log_x, args.log_y);
    (options.samples, options.size, options.theme) = (args.samples, args.size, args.theme);
    options.glyphs = if args.ascii { Glyphs::Ascii } else { Glyphs::Braille };
    if format.is_none() && args.size.is_none() {
        options.fit_terminal(options::terminal_size());
    }
    options.check(format, &settings).map_err(refusal)?;

    let (mut pattern, target) = args.subject.load(&settings)?;
    if target == *pattern.universe.generation() {
        bail!(Usage("a plot needs at least one generation to run".to_owned()));
    }
    options.name = Some(pattern.name.clone());
    let destination = |output| file::destination(output, &pattern, &target);
    let path = args.output.as_deref().map(destination).transpose()?;
    let generations = target - pattern.universe.generation();
    let chart = pattern.universe.plot(generations, &options);
    let chart = chart.with_context(|| pattern.origin.label())?;
    drop(pattern);

    match path.zip(format) {
        Some((path, format)) => {
            output::file::write(&path, |sink| Ok(sink.write_all(&chart.image(format)?)?))?;
        }
        None => Stdout.write_all(chart.text()?.as_bytes())?,
    }
    Ok(Exit::Done)
}
