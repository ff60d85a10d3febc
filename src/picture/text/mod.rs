//! A pattern in characters, at one generation or at several side by side.

pub(super) mod glyphs;
mod screen;

use std::fmt::Write;

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

pub use glyphs::{Character, Glyphs};
pub use screen::Screen;

use super::film::Film;
use super::hint::Hint;
use super::part::Part;
use super::shot::Shot;
use super::size;
use super::title::title;
use super::zoom::Zoom;
use crate::base::text::abridged;
use crate::base::{Error, Monitor, Settings};
use crate::geometry::Rect;
use crate::universe::Universe;

const MOST_PANELS: u32 = 1000;
/// Panels that cannot have a dot for each cell are made small enough for this many to a row.
const PANELS_IN_A_ROW: u32 = 3;
const GAP: usize = 2;
const LEAST_SIDE: u32 = 8;

/// Choices for [`Universe::show`]. Start from the default and set fields.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct TextOptions {
    /// What to draw.
    pub part: Part,
    /// The most columns and lines to take. The default is 80 by 23.
    pub size: [u32; 2],
    /// The default is half blocks where each cell can have a dot, and else braille.
    pub glyphs: Option<Glyphs>,
    /// Whether to give more than two states their colours, by a terminal's escape sequences.
    pub colour: bool,
    /// What to call the pattern. The default is the name in its metadata.
    pub name: Option<String>,
    /// With more than the default of 0, later generations up to this far on are drawn beside it.
    pub generations: BigUint,
    /// Generations from one of those drawings to the next. The default is 1.
    pub every: BigUint,
}

impl Default for TextOptions {
    fn default() -> Self {
        let (generations, every) = (BigUint::ZERO, 1u8.into());
        Self {
            part: Part::All,
            size: [80, 23],
            glyphs: None,
            colour: false,
            name: None,
            generations,
            every,
        }
    }
}

impl TextOptions {
    /// Refuses what cannot be made of any pattern with these settings, before one is read or run.
    pub fn check(&self, settings: &Settings) -> Result<(), Error> {
        let size = size::at_least(self.size, [LEAST_SIDE; 2], "drawing")?;
        size::memory_for(self.glyphs.unwrap_or(Glyphs::Braille).dots(size), settings)?;
        self.times().map(drop)
    }

    /// The last is drawn even if it comes early.
    fn times(&self) -> Result<Vec<BigUint>, Error> {
        let steps = (self.every > BigUint::ZERO).then(|| self.generations.div_ceil(&self.every));
        let steps = steps.and_then(|it| it.to_u32()).filter(|&steps| steps <= MOST_PANELS);
        let steps = steps.ok_or_else(|| {
            let most = abridged(MOST_PANELS);
            Error::Limit(format!("at most {most} steps are drawn; choose longer steps"))
        })?;
        Ok((0..=steps).map(|step| (&self.every * step).min(self.generations.clone())).collect())
    }
}

impl Universe {
    /// Lines of text with a drawing of the pattern, and its name, population and place.
    pub fn show(&self, options: &TextOptions) -> Result<String, Error> {
        Ok(self.show_and_hint(options)?.0)
    }

    /// Like [`show`](Self::show), with hints for a better picture.
    pub fn show_and_hint(&self, options: &TextOptions) -> Result<(String, Vec<Hint>), Error> {
        show(self, options, &mut self.monitor())
    }
}

fn show(
    universe: &Universe,
    options: &TextOptions,
    monitor: &mut Monitor,
) -> Result<(String, Vec<Hint>), Error> {
    options.check(universe.settings())?;
    let (part, times) = (&options.part, options.times()?);
    let name = title(options.name.as_deref(), universe);
    let first = abridged(universe.generation());
    let (mut lines, film) = if let [_] = times[..] {
        let population = abridged(universe.population());
        let heading = format!("{name}, generation {first}, population {population}");
        (vec![heading], Film::still(universe, part)?)
    } else {
        let last = abridged(universe.generation() + &options.generations);
        let heading = format!("{name}, generations {first} to {last}");
        (vec![heading], Film::at_times(universe, part, times, monitor)?)
    };
    let mut hints = Vec::new();
    if let Some(area) = &film.area {
        let screen = fit(universe, area, film.times.len() as u32, options)?;
        lines.extend(match film.times.len() {
            1 => panel(universe, &screen, options)?,
            _ => side_by_side(universe, &film, &screen, options, monitor)?,
        });
        lines.push(format!("{}, scale {}", place(&screen.window()), screen.shot.zoom));
        hints.extend(part.hint(universe, screen.shot.zoom)?);
    }
    Ok((lines.join("\n") + "\n", hints))
}

/// The characters and the zoom that show the most of `area` in each of so many panels.
fn fit(
    universe: &Universe,
    area: &Rect,
    panels: u32,
    options: &TextOptions,
) -> Result<Screen, Error> {
    let [columns, lines] = options.size;
    let captions = if panels > 1 { 4 } else { 2 };
    let zoom_in = |glyphs: Glyphs, panels: u32| {
        let columns = ((columns + GAP as u32) / panels).saturating_sub(GAP as u32).max(LEAST_SIDE);
        let room = [columns, lines - captions].map(|side| side - border(glyphs));
        (glyphs, Zoom::fit(area, glyphs.dots(room), 1))
    };
    // Without colours, only letters tell the states apart.
    let letters = (universe.rule().states() > 2 && !options.colour).then_some(Glyphs::Ascii);
    let exact = letters.into_iter().chain([Glyphs::Blocks]).map(|it| options.glyphs.unwrap_or(it));
    let exact = exact.map(|it| zoom_in(it, panels.min(2))).find(|(_, zoom)| !zoom.is_reduced());
    let finest = options.glyphs.unwrap_or(Glyphs::Braille);
    let (glyphs, zoom) = exact.unwrap_or_else(|| zoom_in(finest, panels.min(PANELS_IN_A_ROW)));
    let size = size::of_image(&zoom.extent(area).1)?;
    Ok(Screen { shot: Shot::around(area, zoom, size), glyphs })
}

/// The characters that the border adds. ASCII marks its dead cells, and so needs none.
fn border(glyphs: Glyphs) -> u32 {
    if glyphs == Glyphs::Ascii { 0 } else { 2 }
}

fn panel(
    universe: &Universe,
    screen: &Screen,
    options: &TextOptions,
) -> Result<Vec<String>, Error> {
    let rows = options.part.with_cells(universe, |cells| screen.draw(cells))?;
    let lines = rows.iter().map(|row| line(row, options.colour));
    if border(screen.glyphs) == 0 {
        return Ok(lines.collect());
    }
    let rule = "─".repeat(rows[0].len());
    let sides = lines.map(|line| format!("│{line}│"));
    Ok([format!("┌{rule}┐")].into_iter().chain(sides).chain([format!("└{rule}┘")]).collect())
}

fn line(row: &[Character], colour: bool) -> String {
    let mut line = String::new();
    for run in row.chunk_by(|a, b| a.colours == b.colours) {
        let glyphs = String::from_iter(run.iter().map(|character| character.glyph));
        let _ = match run[0]
            .colours
            .filter(|_| colour)
            .map(|it| it.map(|[r, g, b]| format!("{r};{g};{b}")))
        {
            Some([fore, back]) => write!(line, "\x1b[38;2;{fore};48;2;{back}m{glyphs}\x1b[0m"),
            None => line.write_str(&glyphs),
        };
    }
    line
}

/// Rows of panels, each under its generation and population.
fn side_by_side(
    start: &Universe,
    film: &Film,
    screen: &Screen,
    options: &TextOptions,
    monitor: &mut Monitor,
) -> Result<Vec<String>, Error> {
    let (mut universe, mut panels) = (start.working_copy(0)?, Vec::new());
    for frame in 0..film.times.len() {
        film.advance(&mut universe, frame, "drawing", monitor)?;
        let labels = [("gen", universe.generation()), ("pop", &universe.population())];
        let labels = labels.map(|(label, count)| format!("{label} {}", abridged(count)));
        panels.push((labels, panel(&universe, screen, options)?));
    }
    let drawn = (screen.size()[0] + border(screen.glyphs)) as usize;
    let labels = panels.iter().flat_map(|(labels, _)| labels);
    let width = labels.map(String::len).fold(drawn, usize::max) + GAP;
    let mut lines = Vec::new();
    for row in panels.chunks(((options.size[0] as usize + GAP) / width).max(1)) {
        let mut joined = vec![String::new(); 2 + row[0].1.len()];
        for (labels, drawing) in row {
            // Escape sequences take no room, so a drawing's lines cannot be measured.
            let labels = labels.iter().map(|label| format!("{label:width$}"));
            let drawing = drawing.iter().map(|line| line.clone() + &" ".repeat(width - drawn));
            joined.iter_mut().zip(labels.chain(drawing)).for_each(|(all, more)| *all += &more);
        }
        lines.extend(joined.iter().map(|line| line.trim_end().to_owned()));
    }
    Ok(lines)
}

/// Exact, unless the picture is so vast that the last digits would mean nothing.
fn place(cells: &Rect) -> String {
    const VAST_BITS: u64 = 40;
    if cells.width().bits() < VAST_BITS {
        return cells.to_string();
    }
    let [width, height] = [cells.width(), cells.height()].map(abridged);
    let [left, top] = [cells.left(), cells.top()].map(abridged);
    format!("{width} x {height} from ({left}, {top})")
}
