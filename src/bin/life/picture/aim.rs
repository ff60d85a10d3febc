//! Which part of the plane a picture is of.

use life_explorer::{BigInt, Error, Rect, Universe};

use super::Point;
use super::zoom::Zoom;
use crate::args::{number, one_of};
use crate::process::messages;

/// A bounded grid up to this size is shown whole, however little of it is alive.
const SMALL_GRID: u64 = 256;
/// A core this many times smaller than the whole is only a speck in a picture of the whole.
const SPECK: u32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// Every live cell
    All,
    /// Where most of the cells are, without spaceships that have escaped
    Core,
}

impl Fit {
    pub fn area(self, universe: &Universe) -> Result<Option<Rect>, Error> {
        match self {
            Self::All => Ok(small_grid(universe).or_else(|| universe.bounding_box())),
            Self::Core => universe.core_box(),
        }
    }
}

/// The options that choose the part, to `#[command(flatten)]`.
#[derive(clap::Args)]
#[group(multiple = false)]
pub struct Aim {
    /// Fit all the cells [default], or the core where most are, without escaped spaceships
    #[arg(long, value_name = "PART", value_parser = one_of([("all", Fit::All), ("core", Fit::Core)]))]
    pub fit: Option<Fit>,
    /// Show this window
    #[arg(long, value_name = "LEFT,TOP,WIDTH,HEIGHT", value_parser = number::rectangle, allow_hyphen_values = true)]
    pub crop: Option<Rect>,
}

impl Aim {
    /// `None` if there is nothing to aim at.
    pub fn area(&self, universe: &Universe) -> Result<Option<Rect>, Error> {
        match &self.crop {
            Some(window) => Ok(Some(window.clone())),
            None => self.fit.unwrap_or(Fit::All).area(universe),
        }
    }

    /// Calls `draw` with only the cells in the window, as a picture's edge may reach beyond it.
    pub fn with_cells<T>(
        &self,
        universe: &Universe,
        draw: impl FnOnce(&Universe) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match &self.crop {
            Some(window) => draw(&universe.cropped(window)?),
            None => draw(universe),
        }
    }

    /// Tells a user who has not chosen a part when most of the cells have become a speck.
    pub fn suggest_core(&self, universe: &Universe, zoom: Zoom) -> Result<(), Error> {
        let side = |area: Rect| area.width().max(area.height());
        if self.fit.is_none()
            && self.crop.is_none()
            && zoom.scale() > 0
            && let Some((core, all)) = universe.core_box()?.zip(universe.bounding_box())
            && side(core) * SPECK < side(all)
        {
            messages::note("most of the cells are in one small part; --fit core shows that");
        }
        Ok(())
    }
}

pub fn single_cell([x, y]: &Point) -> Rect {
    Rect::new(x.clone(), y.clone(), 1, 1).expect("it holds a cell")
}

/// The area with this many more cells on every side.
pub fn widened(area: &Rect, margin: impl Into<BigInt>) -> Rect {
    let margin = margin.into();
    let longer = |side| BigInt::from(side) + 2 * &margin;
    let (left, top) = (area.left() - &margin, area.top() - &margin);
    Rect::new(left, top, longer(area.width()), longer(area.height()))
        .unwrap_or_else(|| area.clone())
}

pub fn moved(area: &Rect, [dx, dy]: &Point) -> Rect {
    Rect::new(area.left() + dx, area.top() + dy, area.width(), area.height())
        .expect("it keeps its size")
}

/// The smallest area that holds both.
pub fn union(a: &Rect, b: &Rect) -> Rect {
    let (left, top) = (a.left().min(b.left()), a.top().min(b.top()));
    let (width, height) = (a.right().max(b.right()) - left, a.bottom().max(b.bottom()) - top);
    Rect::new(left.clone(), top.clone(), width + 1, height + 1).expect("it holds both")
}

/// The cells of a bounded grid. Along an infinite side it reaches as far as `view`.
pub fn grid_of(universe: &Universe, view: &Rect) -> Option<Rect> {
    let (width, height) = universe.rule().grid_size()?;
    let span = |size: u64, first: &BigInt, seen| match size {
        0 => (first.clone(), seen),
        _ => (-BigInt::from(size / 2), size.into()),
    };
    let (left, width) = span(width, view.left(), view.width());
    let (top, height) = span(height, view.top(), view.height());
    Rect::new(left, top, width, height)
}

fn small_grid(universe: &Universe) -> Option<Rect> {
    universe.rule().grid_size().filter(|&(width, height)| width.max(height) <= SMALL_GRID)?;
    grid_of(universe, &universe.bounding_box().unwrap_or_else(|| single_cell(&Point::default())))
}
