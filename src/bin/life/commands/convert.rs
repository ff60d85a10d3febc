//! `life convert`: another format, window, orientation or position.

use std::path::PathBuf;

use anyhow::Context;
use life_explorer::{BigInt, Error, Orientation, Turn};

use crate::args::{Memory, TimeLimit, Window, number, one_of};
use crate::batch::{Batch, PerPattern};
use crate::output::pattern::{Saver, Saving};
use crate::output::{file, template};
use crate::process::exit::{self, Exit};
use crate::source::Pattern;

pub const EXAMPLES: &str = "\
life convert pasted.txt -o clean.rle
life convert glider --rotate 90 --shift 100,-20 -o - --format cells
life convert huge.mc.gz --crop -500,-500,1000,1000 -o middle.rle
life convert finds/*.rle -o 'small/{name}.mc.gz'
life convert haul.rle --all -o 'find-{index}.rle'";

pub const ROTATIONS: [(&str, Orientation); 5] = [
    ("0", Orientation::Identity),
    ("90", Orientation::Rotate90),
    ("180", Orientation::Rotate180),
    ("270", Orientation::Rotate270),
    ("-90", Orientation::Rotate270),
];

pub const FLIPS: [(&str, Orientation); 4] = [
    ("horizontal", Orientation::FlipHorizontal),
    ("vertical", Orientation::FlipVertical),
    ("diagonal", Orientation::FlipDiagonal),
    ("antidiagonal", Orientation::FlipAntidiagonal),
];

/// The rotations of cells, which in a hexagonal rule are more than those of a picture.
pub fn rotations() -> impl Iterator<Item = (&'static str, Turn)> {
    ROTATIONS.map(|(name, it)| (name, it.into())).into_iter().chain(Turn::HEXAGONAL_ROTATIONS)
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    batch: Batch,
    /// Where to save; the extension picks the format, and {gen}, {name} and {index} are filled in
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    saving: Saving,
    #[command(flatten)]
    window: Window,
    /// Turn clockwise, keeping the top-left corner of the bounding box; a board turns as a whole
    #[arg(long, value_name = "DEGREES", value_parser = one_of(rotations()))]
    #[arg(allow_negative_numbers = true)]
    rotate: Option<Turn>,
    /// Mirror, keeping that corner; horizontal swaps left and right
    #[arg(long, value_name = "WAY", value_parser = one_of(FLIPS))]
    flip: Option<Orientation>,
    /// Move X cells to the right and Y cells down
    #[arg(long, value_name = "X,Y", value_parser = number::offset, allow_hyphen_values = true)]
    shift: Option<(BigInt, BigInt)>,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let mut files = PerPattern::new(&args.output, "-o", &args.batch)?;
    let mut saver = Saver::new(&args.output, &args.saving)?;
    args.time_limit.enforce();
    let settings = args.memory.settings();
    Ok(exit::for_each(args.batch.items(&settings), |item| {
        let mut pattern = item.load()?;
        let generation = pattern.universe.generation();
        let path = template::with_generation(&files.claim(&pattern)?, generation, generation);
        files.prepare(&path, &pattern)?;
        file::check(&path)?;
        pattern.restore_marks()?;
        edit(&mut pattern, &args).with_context(|| pattern.label())?;
        saver.save(&pattern.universe, &path, true)?;
        Ok(Exit::Done)
    }))
}

fn edit(pattern: &mut Pattern, args: &Args) -> Result<(), Error> {
    if let Some(window) = &args.window.crop {
        pattern.crop(window)?;
    }
    let universe = &mut pattern.universe;
    universe.turn(args.rotate.unwrap_or_default().then(args.flip.unwrap_or_default()))?;
    args.shift.as_ref().map_or(Ok(()), |(dx, dy)| universe.shift(dx, dy))
}
