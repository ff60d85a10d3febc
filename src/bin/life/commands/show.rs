//! `life show`: draw a pattern in the terminal.

use std::io::Write;

use anyhow::Context;
use life_explorer::{Error, Rect, Universe};

use crate::args::{Resources, TimeLimit};
use crate::output::stdout::Stdout;
use crate::picture::aim::Aim;
use crate::picture::glyphs::{GlyphChoice, Glyphs};
use crate::picture::shot::Shot;
use crate::picture::size::{self, Size};
use crate::picture::subject::Subject;
use crate::picture::zoom::Zoom;
use crate::process::exit::Exit;
use crate::process::progress;
use crate::source;
use crate::text::{self, abridged, printable};

pub const EXAMPLES: &str = "\
life show gosper --gens 100
life show acorn --gens 1e30 --fit core
life show big.mc --crop -40,-20,80,40
life show glider --ascii";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    aim: Aim,
    #[command(flatten)]
    glyphs: GlyphChoice,
    /// The most characters to take [default: the terminal]
    #[arg(long, value_name = "COLUMNSxLINES", value_parser = size::parse)]
    size: Option<Size>,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    let settings = args.resources.settings(1);
    let room = args.size.unwrap_or_else(size::of_terminal);
    size::memory_for(args.glyphs.chosen().unwrap_or(Glyphs::Braille).pixels(room), &settings)?;
    let (mut pattern, target) = args.subject.load(&settings)?;
    progress::advance_to(&mut pattern.universe, &target).with_context(|| pattern.origin.label())?;

    let (name, population) = (printable(&pattern.name), abridged(pattern.universe.population()));
    writeln!(Stdout, "{name}, generation {}, population {population}", abridged(&target))?;
    if let Some(area) = args.aim.area(&pattern.universe)? {
        let (glyphs, shot) = compose(&area, args.glyphs.chosen(), room)?;
        for line in args.aim.with_cells(&pattern.universe, |cells| draw(cells, &shot, glyphs))? {
            writeln!(Stdout, "{line}")?;
        }
        writeln!(Stdout, "{}, scale {}", place(&shot.viewport().area()), shot.zoom)?;
        args.aim.suggest_core(&pattern.universe, shot.zoom)?;
    }
    source::leave(pattern);
    Ok(Exit::Done)
}

/// The characters and the shot that show the most of `area`.
fn compose(area: &Rect, chosen: Option<Glyphs>, room: Size) -> anyhow::Result<(Glyphs, Shot)> {
    const CAPTIONS: u32 = 2;
    let zoom_in = |glyphs: Glyphs| {
        let border = if glyphs == Glyphs::Ascii { 0 } else { 2 };
        Zoom::fit(area, glyphs.pixels([room[0] - border, room[1] - border - CAPTIONS]), 1)
    };
    let glyphs = chosen.unwrap_or_else(|| match zoom_in(Glyphs::Blocks).scale() {
        0 => Glyphs::Blocks,
        _ => Glyphs::Braille,
    });
    let zoom = zoom_in(glyphs);
    Ok((glyphs, Shot::around(area, zoom, size::of_image(&zoom.extent(area).1)?)))
}

/// ASCII marks its dead cells, and so needs no border.
fn draw(universe: &Universe, shot: &Shot, glyphs: Glyphs) -> Result<Vec<String>, Error> {
    let lines = glyphs.lines(&shot.draw(universe)?);
    if glyphs == Glyphs::Ascii {
        return Ok(lines);
    }
    let rule = "─".repeat(lines[0].chars().count());
    let sides = lines.iter().map(|line| format!("│{line}│"));
    Ok([format!("┌{rule}┐")].into_iter().chain(sides).chain([format!("└{rule}┘")]).collect())
}

/// Exact, unless the picture is so vast that the last digits would mean nothing.
fn place(cells: &Rect) -> String {
    const VAST_BITS: u64 = 40;
    if cells.width().bits() < VAST_BITS {
        return text::bounding_box(Some(cells));
    }
    let [width, height] = [cells.width(), cells.height()].map(abridged);
    let [left, top] = [cells.left(), cells.top()].map(abridged);
    format!("{width} x {height} from ({left}, {top})")
}
