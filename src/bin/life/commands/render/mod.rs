//! `life render`: a picture or an animation, as a file.

mod animation;
mod gif;
mod layout;
mod svg;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, bail};
use life_explorer::{Settings, Universe};

use crate::args::{Resources, TimeLimit};
use crate::output::file;
use crate::picture::aim::Aim;
use crate::picture::image::{self, ImageFormat};
use crate::picture::shot::Shot;
use crate::picture::size;
use crate::picture::subject::Subject;
use crate::picture::theme::Theme;
use crate::process::exit::{Exit, Usage};
use crate::process::{progress, stop};
use crate::source::{self, Pattern};
use animation::{Film, Timing};
use layout::Layout;

pub const EXAMPLES: &str = "\
life render gosper --gens 200 -o gun.png
life render acorn --gens 1e30 --fit core --theme dark -o ash.svg
life render big.mc --size 1920x1080 -o big.png
life render copperhead -o ship.gif
life render rpentomino --frames 200 --every 5 --fit core -o boil.gif";

const FORMATS: &[ImageFormat] = &[ImageFormat::Png, ImageFormat::Svg, ImageFormat::Gif];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    subject: Subject,
    /// Where to write: a .png, .svg or .gif; {gen} and {name} are filled in
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The format to write, whatever the extension
    #[arg(long, value_parser = ImageFormat::parser(FORMATS), ignore_case = true)]
    format: Option<ImageFormat>,
    #[command(flatten)]
    aim: Aim,
    #[command(flatten)]
    layout: Layout,
    /// The colours
    #[arg(long, default_value = "light")]
    theme: Theme,
    #[command(flatten)]
    timing: Timing,
    #[command(flatten)]
    resources: Resources,
    #[command(flatten)]
    time_limit: TimeLimit,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    args.time_limit.enforce();
    let format = ImageFormat::choose(&args.output, args.format, FORMATS)?;
    if format != ImageFormat::Gif && args.timing.is_given() {
        bail!(Usage("--frames, --every and --fps need a .gif".to_owned()));
    }
    let settings = args.resources.settings(1);
    if let Some(size) = args.layout.size_from_options(&args.aim)? {
        size::memory_for(size, &settings)?;
    }

    let (mut pattern, target) = args.subject.load(&settings)?;
    let path = image::destination(&args.output, &pattern, &target)?;
    progress::advance_to(&mut pattern.universe, &target).with_context(|| pattern.origin.label())?;

    let film = match format {
        ImageFormat::Gif => {
            // Planning runs ahead on a copy.
            pattern.universe.set_settings(&args.resources.settings(2))?;
            Film::plan(&pattern.universe, &args.timing, &args.aim)?
        }
        _ => Film::still(args.aim.area(&pattern.universe)?),
    };
    let shot = args.layout.shot(&pattern.universe, film.area.as_ref(), &args.aim, format)?;
    make_room(&mut pattern.universe, &shot, settings)?;
    args.aim.suggest_core(&pattern.universe, shot.zoom)?;
    file::write(&path, |sink| match format {
        ImageFormat::Gif => write_animation(sink, &mut pattern.universe, &film, &shot, &args),
        _ => write_still(sink, &pattern, format, &shot, &args),
    })?;
    source::leave(pattern);
    Ok(Exit::Done)
}

/// Takes the memory for the pixels out of the pattern's share.
fn make_room(universe: &mut Universe, shot: &Shot, mut settings: Settings) -> anyhow::Result<()> {
    settings.memory -= size::memory_for(shot.size, &settings)?;
    Ok(universe.set_settings(&settings)?)
}

fn write_still(
    sink: &mut dyn Write,
    pattern: &Pattern,
    format: ImageFormat,
    shot: &Shot,
    args: &Args,
) -> anyhow::Result<()> {
    let squares = args.aim.with_cells(&pattern.universe, |cells| shot.squares(cells, &mut 0.0))?;
    let grid_lines = args.layout.has_grid_lines(shot);
    if format == ImageFormat::Svg {
        svg::write(sink, &pattern.name, shot, &squares, grid_lines, args.theme)?;
    } else {
        let pixels = shot.enlarge(squares, grid_lines);
        image::write_png(sink, pixels.size, Some(args.theme.palette()), &pixels.inks)?;
    }
    Ok(stop::check()?)
}

fn write_animation(
    sink: &mut dyn Write,
    universe: &mut Universe,
    film: &Film,
    first: &Shot,
    args: &Args,
) -> anyhow::Result<()> {
    let mut writer = gif::Writer::new(sink, first.size, args.theme, args.timing.fps())?;
    // One measure of density for all frames, or the shading would flicker.
    let mut densest = 0.0;
    film.run(universe, "drawing", |universe, elapsed| {
        let shot = film.shot_after(first, elapsed);
        let squares = args.aim.with_cells(universe, |cells| shot.squares(cells, &mut densest))?;
        Ok(writer.add(shot.enlarge(squares, args.layout.has_grid_lines(&shot)))?)
    })?;
    Ok(writer.finish()?)
}
