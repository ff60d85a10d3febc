//! `life plot`: population, and the size of the bounding box, against generation.

mod axis;
mod chart;
mod figure;
mod samples;
mod terminal;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};

use crate::args::{Resources, TimeLimit, number};
use crate::output::file;
use crate::output::stdout::Stdout;
use crate::picture::glyphs::Glyphs;
use crate::picture::image::{self, ImageFormat};
use crate::picture::size::{self, Size};
use crate::picture::subject::Subject;
use crate::picture::theme::Theme;
use crate::process::exit::{Exit, Usage};
use chart::Chart;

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
    #[arg(long, value_parser = ImageFormat::parser(FORMATS), ignore_case = true, requires = "output")]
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
    /// Measure at up to about this many generations
    #[arg(long, value_name = "N", default_value = "2000", value_parser = number::within(2..=100_000))]
    samples: u32,
    /// The size in pixels, or in characters [default: 800x450, or the terminal]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = size::parse)]
    size: Option<Size>,
    /// The colours of an image
    #[arg(long, default_value = "light")]
    theme: Theme,
    /// Draw in the terminal in plain ASCII, not in braille
    #[arg(long, conflicts_with = "output")]
    ascii: bool,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    if !args.subject.span.is_given() {
        bail!(Usage("say how far to plot, with --gens N or --to G".to_owned()));
    }
    let choose = |path| ImageFormat::choose(path, args.format, FORMATS);
    let format = args.output.as_deref().map(choose).transpose()?;
    let settings = args.resources.settings(1);
    let glyphs = if args.ascii { Glyphs::Ascii } else { Glyphs::Braille };
    let size = match format {
        Some(_) => figure::size(args.size, args.with_box)?,
        None => terminal::size(args.size, args.with_box)?,
    };
    size::memory_for(if format.is_some() { size } else { glyphs.pixels(size) }, &settings)?;

    let (mut pattern, target) = args.subject.load(&settings)?;
    if target == *pattern.universe.generation() {
        bail!(Usage("a plot needs at least one generation to run".to_owned()));
    }
    let destination = |output| image::destination(output, &pattern, &target);
    let path = args.output.as_deref().map(destination).transpose()?;
    let samples = samples::take(&mut pattern.universe, &target, args.samples, args.log_x)
        .with_context(|| pattern.origin.label())?;
    let chart = Chart::new(&pattern.name, &samples, args.with_box, [args.log_x, args.log_y]);
    drop(pattern);

    if let Some((path, format)) = path.zip(format) {
        file::write(&path, |sink| figure::write(sink, &chart, format, size, args.theme))?;
    } else {
        for line in terminal::draw(&chart, size, glyphs) {
            writeln!(Stdout, "{}", line.trim_end())?;
        }
    }
    Ok(Exit::Done)
}
