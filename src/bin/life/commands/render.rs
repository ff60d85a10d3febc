//! `life render`: a picture or an animation, as a file.

use std::path::PathBuf;

use anyhow::bail;
use life_explorer::picture::{ImageFormat, ImageOptions, Theme, Zoom};
use life_explorer::{BigUint, Orientation};

use super::convert::{FLIPS, ROTATIONS};
use crate::args::{number, one_of};
use crate::picture::options::{self, Aim};
use crate::picture::subject::{self, Subject};
use crate::picture::{self, file, refusal};
use crate::process::exit::{Exit, Usage};
use crate::process::stop;
use crate::{output, source};

pub const EXAMPLES: &str = "\
life render gosper --gens 200 --caption -o gun.png
life render acorn --gens 1e30 --fit core --theme dark -o ash.svg
life render big.mc --size 1920x1080 --rotate 90 -o big.png
life render pulsar --periods -o periods.png
life render copperhead -o ship.gif
life render rpentomino --frames 200 --every 5 --fit core -o boil.gif";

const FORMATS: &[ImageFormat] = &[ImageFormat::Png, ImageFormat::Svg, ImageFormat::Gif];
const ANIMATION: &str = "Animation";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Where to write: a .png, .svg or .gif; {gen} and {name} are filled in
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The format to write, whatever the extension
    #[arg(long, value_parser = file::format_parser(FORMATS), ignore_case = true)]
    format: Option<ImageFormat>,
    #[command(flatten)]
    aim: Aim,
    /// The size of the picture in pixels [default: to suit the pattern]
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = options::size)]
    size: Option<[u32; 2]>,
    /// The size of a cell in pixels: 8, 2.5, 1/10, 1/2^40 [default: the largest that fits]
    #[arg(long, value_name = "PIXELS", value_parser = options::cell_size)]
    cell_size: Option<Zoom>,
    /// Cells to add on every side [default: a few, or none with --crop]
    #[arg(long, value_name = "CELLS", value_parser = number::count)]
    margin: Option<BigUint>,
    /// Leave out the grid lines that cells of 6 pixels or more have
    #[arg(long)]
    no_grid: bool,
    /// Colour each cell of a still life or an oscillator by its period
    #[arg(long)]
    periods: bool,
    /// The colours [default: light, or the rule's own if it has more than two states]
    #[arg(long, value_parser = options::theme())]
    theme: Option<Theme>,
    /// Turn the picture clockwise
    #[arg(long, value_name = "DEGREES", value_parser = one_of(ROTATIONS), allow_negative_numbers = true)]
    rotate: Option<Orientation>,
    /// Then mirror it; horizontal swaps left and right
    #[arg(long, value_name = "WAY", value_parser = one_of(FLIPS))]
    flip: Option<Orientation>,
    /// Add the name and the generation below, or TEXT with {name}, {gen}, {pop} and {rule} filled in
    #[arg(long, value_name = "TEXT", num_args = 0..=1, default_missing_value = "{name}, generation {gen}")]
    caption: Option<String>,
    /// The number of frames [default: one period, or 100 if the pattern does not repeat]
    #[arg(long, value_name = "N", value_parser = number::within(1..=100_000), help_heading = ANIMATION)]
    frames: Option<u32>,
    /// Generations from one frame to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = number::positive, help_heading = ANIMATION)]
    every: Option<BigUint>,
    /// Frames a second, up to 50 [default: 10]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=50), help_heading = ANIMATION)]
    fps: Option<u16>,
}

impl Args {
    fn options(&self) -> ImageOptions {
        let mut options = ImageOptions::default();
        (options.part, options.size, options.cell_size) =
            (self.aim.part(), self.size, self.cell_size);
        (options.margin, options.grid_lines) = (self.margin.clone(), !self.no_grid);
        options.periods = self.periods;
        (options.theme, options.caption) = (self.theme, self.caption.clone());
        options.orientation = self.rotate.unwrap_or_default().then(self.flip.unwrap_or_default());
        (options.frames, options.fps) = (self.frames, self.fps.unwrap_or(options.fps));
        options.every = self.every.clone().unwrap_or(options.every);
        options
    }
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let settings = args.subject.begin();
    let format = file::format(&args.output, args.format, FORMATS)?;
    let is_timed = args.frames.is_some() || args.every.is_some() || args.fps.is_some();
    if format != ImageFormat::Gif && is_timed {
        bail!(Usage("--frames, --every and --fps need a .gif".to_owned()));
    }
    let mut options = args.options();
    options.check(&settings).map_err(refusal)?;

    let (mut pattern, target) = args.subject.load(&settings)?;
    if !args.periods {
        pattern.restore_marks()?;
    }
    // A caption is for others to see, so it names a file without its folder.
    let has_no_name = args.caption.is_some() && pattern.name == pattern.origin.label();
    let name =
        if has_no_name { pattern.stem().display().to_string() } else { pattern.name.clone() };
    options.name = Some(name);
    let path = file::destination(&args.output, &pattern, &target)?;
    subject::advance(&mut pattern, &target)?;
    let hints = output::file::write(&path, |sink| {
        let hints = pattern.universe.render_to(sink, format, &options);
        let hints = hints.map_err(refusal)?;
        stop::check()?;
        Ok(hints)
    })?;
    picture::tell(&hints, &args.aim);
    source::leave(pattern);
    Ok(Exit::Done)
}
