//! Which part of the plane a picture is of.

use super::hint::Hint;
use super::zoom::Zoom;
use crate::base::Error;
use crate::geometry::Rect;
use crate::universe::Universe;

/// A bounded grid up to this size is shown whole, however little of it is alive.
const SMALL_GRID: u64 = 256;
/// A core this many times smaller than the whole is only a speck in a picture of the whole.
const SPECK: u32 = 16;

/// A part of the plane to draw.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Part {
    /// Every live cell, or the whole of a small bounded grid.
    #[default]
    All,
    /// Where most of the cells are, without spaceships that have escaped.
    Core,
    /// These cells and no others.
    Window(Rect),
}

impl Part {
    /// Where it lies, or `None` if there is nothing to aim at.
    pub fn area(&self, universe: &Universe) -> Result<Option<Rect>, Error> {
        match self {
            Self::All => Ok(small_grid(universe).or_else(|| universe.bounding_box())),
            Self::Core => universe.core_box(),
            Self::Window(window) => Ok(Some(window.clone())),
        }
    }

    pub(super) fn window(&self) -> Option<&Rect> {
        if let Self::Window(window) = self { Some(window) } else { None }
    }

    /// Calls `draw` with only the cells in the window, as a picture's edge may reach beyond it.
    pub(super) fn with_cells<T>(
        &self,
        universe: &Universe,
        draw: impl FnOnce(&Universe) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.window() {
            Some(window) => draw(&universe.cropped(window)?),
            None => draw(universe),
        }
    }

    pub(super) fn hint(&self, universe: &Universe, zoom: Zoom) -> Result<Option<Hint>, Error> {
        if *self != Self::All || !zoom.is_reduced() {
            return Ok(None);
        }
        let side = |area: Rect| area.longer_side();
        let boxes = universe.core_box()?.zip(universe.bounding_box());
        Ok(boxes
            .and_then(|(core, all)| (side(core) * SPECK < side(all)).then_some(Hint::SmallCore)))
    }
}

pub fn origin() -> Rect {
    Rect::new(0, 0, 1, 1).expect("it holds a cell")
}

fn small_grid(universe: &Universe) -> Option<Rect> {
    universe.rule().grid_size().filter(|&(width, height)| width.max(height) <= SMALL_GRID)?;
    Rect::of_grid(universe.rule(), &universe.bounding_box().unwrap_or_else(origin))
}
