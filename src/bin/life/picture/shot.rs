//! A picture's place on the plane, and the drawing of what lies there.

use std::array::from_fn;

use life_explorer::{BigInt, Error, Rect, Universe, Viewport};
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::bitmap::{self, Bitmap, GRID_LINE, OUTSIDE};
use super::size::Size;
use super::zoom::Zoom;
use super::{Point, aim};

#[derive(Clone, PartialEq, Eq)]
pub struct Shot {
    pub zoom: Zoom,
    /// The top-left pixel, as the zoom numbers them.
    pub corner: Point,
    pub size: Size,
}

impl Shot {
    /// The shot with `area` in its middle.
    pub fn around(area: &Rect, zoom: Zoom, size: Size) -> Self {
        let (first, extent) = zoom.extent(area);
        let corner = from_fn(|axis| &first[axis] - ((size[axis] - &extent[axis]) >> 1));
        Self { zoom, corner, size: size.map(|side| side.max(1)) }
    }

    /// The pixels of the first column and row of cells that lie outside the picture.
    pub fn overhang(&self) -> Size {
        let pixels = BigInt::from(self.zoom.pixels());
        from_fn(|axis| self.corner[axis].mod_floor(&pixels).to_u32().unwrap_or_default())
    }

    /// The squares of cells that the shot touches.
    pub fn viewport(&self) -> Viewport {
        let ([x, y], overhang) = (self.zoom.cell_at(&self.corner), self.overhang());
        let count = |axis: usize| (self.size[axis] + overhang[axis]).div_ceil(self.zoom.pixels());
        Viewport::new(x, y, self.zoom.scale(), count(0), count(1))
    }

    /// An ink for each square of the viewport. `densest` is the density that gets full ink; if it
    /// is 0, it becomes the greatest in this picture.
    pub fn squares(&self, universe: &Universe, densest: &mut f32) -> Result<Bitmap, Error> {
        let viewport = self.viewport();
        let densities = universe.rasterize(&viewport)?;
        if *densest == 0.0 {
            *densest = densities.iter().copied().fold(0.0, f32::max);
        }
        let inks = densities.iter().map(|&density| bitmap::shade(density, *densest)).collect();
        let mut squares = Bitmap { size: [viewport.width(), viewport.height()], inks };
        if let Some(grid) = aim::grid_of(universe, &viewport.area()) {
            mark_outside(&mut squares, &viewport, &grid);
        }
        Ok(squares)
    }

    /// The pixels of these squares. A grid line takes the last row and column of each.
    pub fn enlarge(&self, squares: Bitmap, grid_lines: bool) -> Bitmap {
        let side = self.zoom.pixels() as usize;
        if side == 1 {
            return squares;
        }
        let [width, height] = self.size.map(|pixels| pixels as usize);
        let [left, top] = self.overhang().map(|pixels| pixels as usize);
        let rows: Vec<_> = squares.rows().collect();
        let is_line = |at: usize| grid_lines && at % side == side - 1;
        let mut inks = Vec::with_capacity(width * height);
        for y in top..top + height {
            inks.extend((left..left + width).map(|x| {
                if is_line(x) || is_line(y) { GRID_LINE } else { rows[y / side][x / side] }
            }));
        }
        Bitmap { size: self.size, inks }
    }

    /// The pixels, without grid lines.
    pub fn draw(&self, universe: &Universe) -> Result<Bitmap, Error> {
        Ok(self.enlarge(self.squares(universe, &mut 0.0)?, false))
    }
}

fn mark_outside(squares: &mut Bitmap, viewport: &Viewport, grid: &Rect) {
    let cells = viewport.area();
    let square = |cell: &BigInt, first: &BigInt| {
        let square: BigInt = (cell - first) >> viewport.scale();
        square.clamp((-1).into(), u32::MAX.into()).to_i64().unwrap_or_default()
    };
    let columns = square(grid.left(), cells.left())..=square(grid.right(), cells.left());
    let rows = square(grid.top(), cells.top())..=square(grid.bottom(), cells.top());
    for (y, row) in (0..).zip(squares.inks.chunks_mut(viewport.width() as usize)) {
        for (x, ink) in (0..).zip(row) {
            if !columns.contains(&x) || !rows.contains(&y) {
                *ink = OUTSIDE;
            }
        }
    }
}
