//! `life metafy`: a tile for each cell.

use std::ffi::OsString;

use anyhow::{Context, bail};
use life_explorer::{BigUint, Rect, Universe};

use super::built::{Destination, Outputs};
use crate::args::{Input, Resources, TimeLimit, Window, number};
use crate::process::exit::Exit;
use crate::source;

pub const EXAMPLES: &str = "\
life metafy glider --on on.mc --off off.mc --pitch 2048 --margin 10 -o meta.mc
life metafy 'bo$2bo$3o!' --on block --pitch 4 -o -";

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "PATTERN", help = source::HELP)]
    pattern: OsString,
    /// The tile for a live cell; --rule applies to the tiles
    #[arg(long, value_name = "PATTERN")]
    on: OsString,
    /// The tile for a dead cell [default: none]
    #[arg(long, value_name = "PATTERN")]
    off: Option<OsString>,
    /// The distance from one tile to the next
    #[arg(long, value_name = "N", value_parser = number::positive, allow_negative_numbers = true)]
    pitch: BigUint,
    /// Add this many dead cells on each side of the pattern's box, its grid, or --crop
    #[arg(long, value_name = "N", value_parser = number::count, default_value = "0")]
    margin: BigUint,
    #[command(flatten)]
    window: Window,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    input: Input,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    source::check_one_stdin([&args.pattern, &args.on].into_iter().chain(&args.off))?;

    let settings = args.resources.settings();
    let mut pattern = source::load_in_rule(&args.pattern, &args.input, &settings, None)?;
    let destination = Destination::new(&args.outputs, &pattern.stem())?;
    let on = source::load_part(&args.on, &args.input, &settings)?.universe;
    let off = match &args.off {
        Some(off) => source::load_part(off, &args.input, &settings)?.universe,
        None => on.cleared()?,
    };
    if let Some(window) = &args.window.crop {
        pattern.crop(window)?;
    }
    let cells = &pattern.universe;
    let whole =
        cells.bounding_box().map(|bounds| Rect::of_grid(cells.rule(), &bounds).unwrap_or(bounds));
    let Some(window) = args.window.crop.or(whole) else {
        bail!("{} has no cells; --crop gives a window of dead ones", pattern.origin.label());
    };
    let window = window.widened(args.margin);
    let lay = |on: &Universe, off: &Universe| {
        let tiled = cells.metafy(&window, on, off, &args.pitch);
        tiled.context("cannot lay the tiles")
    };
    let mut tiled = lay(&on, &off)?;
    let marks = match (on.marked()?, off.marked()?) {
        (Some(on), Some(off)) => Some(lay(&on, &off)?),
        (Some(on), None) => Some(lay(&on, &on.cleared()?)?),
        (None, Some(off)) => Some(lay(&off.cleared()?, &off)?),
        (None, None) => None,
    };
    marks.map_or(Ok(()), |marks| tiled.take_marks_of(&marks))?;
    destination.deliver(&tiled, &format!("metafied {}", pattern.name))
}
