//! A picture's place on the plane, and the drawing of what lies there.

use std::array::from_fn;
use std::ops::Range;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::bitmap::{Bitmap, GRID_LINE, OUTSIDE, nonzero_bytes};
use super::palette::Palette;
use super::size::Size;
use super::zoom::Zoom;
use crate::base::Error;
use crate::base::bits::ones;
use crate::geometry::{Point, Rect};
use crate::raster::Viewport;
use crate::universe::Universe;

/// There are more squares than dots, so they are measured in bands of about this many.
const BAND: usize = 1 << 18;

#[derive(Clone, PartialEq, Eq, Debug)]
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

    /// The pixels of the first column and row of dots that lie outside the picture.
    pub fn overhang(&self) -> Size {
        let dot = BigInt::from(self.zoom.dot());
        from_fn(|axis| self.corner[axis].mod_floor(&dot).to_u32().unwrap_or_default())
    }

    /// The cells that the shot touches.
    pub fn window(&self) -> Rect {
        let [(left, width), (top, height)] = from_fn(|axis| {
            let (first, end) = (&self.corner[axis], &self.corner[axis] + self.size[axis]);
            let first = self.zoom.square_at(first);
            let end = self.zoom.square_at(&end).max(self.zoom.square_at(&(end - 1)) + 1);
            let first = self.zoom.cell_of(first, axis);
            (first.clone(), self.zoom.cell_of(end, axis) - first)
        });
        Rect::new(left, top, width, height).expect("a pixel holds a cell")
    }

    /// The columns and rows of the pixels that show a part of `area`.
    pub fn pixels_over(&self, area: &Rect) -> [Range<u32>; 2] {
        let (first, extent) = self.zoom.extent(area);
        from_fn(|axis| {
            let start = &first[axis] - &self.corner[axis];
            let within = |at: BigInt| at.clamp(0.into(), self.size[axis].into()).to_u32();
            within(start.clone()).unwrap_or(0)..within(start + &extent[axis]).unwrap_or(0)
        })
    }

    /// An ink for each dot. `densest` is the density that gets full ink; if it is 0, it becomes
    /// the greatest in this picture.
    pub fn dots(
        &self,
        universe: &Universe,
        palette: &Palette,
        densest: &mut f32,
    ) -> Result<Bitmap, Error> {
        let (dot, overhang) = (self.zoom.dot(), self.overhang());
        let dots = Self {
            zoom: self.zoom.of_dots(),
            corner: self.corner.each_ref().map(|pixel| pixel.div_floor(&dot.into())),
            size: from_fn(|axis| (self.size[axis] + overhang[axis]).div_ceil(dot)),
        };
        let (densities, states) = dots.measure(universe)?;
        if *densest == 0.0 {
            // Their bits are in the same order, and far quicker to compare.
            *densest = f32::from_bits(densities.iter().fold(0, |most, it| most.max(it.to_bits())));
        }
        let mut bitmap = Bitmap { size: dots.size, inks: states };
        // State 0 is the ink of dead cells already, and most dots have it.
        let per_density = 1.0 / f64::from(*densest);
        for (inks, densities) in bitmap.inks.chunks_mut(64).zip(densities.chunks(64)) {
            for at in ones(nonzero_bytes(inks)) {
                inks[at as usize] = palette.ink(
                    inks[at as usize],
                    (f64::from(densities[at as usize]) * per_density) as f32,
                );
            }
        }
        if let Some(grid) = Rect::of_grid(universe.rule(), &dots.window()) {
            let [columns, rows] = dots.pixels_over(&grid);
            for (y, row) in (0..).zip(bitmap.inks.chunks_mut(dots.size[0] as usize)) {
                let outside =
                    (0..).zip(row).filter(|(x, _)| !columns.contains(x) || !rows.contains(&y));
                outside.for_each(|(_, ink)| *ink = OUTSIDE);
            }
        }
        Ok(bitmap)
    }

    /// For each pixel, the mean density of its squares and the state of the densest.
    fn measure(&self, universe: &Universe) -> Result<(Vec<f32>, Vec<u8>), Error> {
        let [(left, columns), (top, rows)] = from_fn(|axis| self.squares_along(axis));
        let width = columns[columns.len() - 1].end;
        if self.zoom.is_square_for_pixel() {
            let (x, y) = (self.zoom.cell_of(left, 0), self.zoom.cell_of(top, 1));
            return universe.rasterize_states(&Viewport::new(
                x,
                y,
                self.zoom.scale(),
                self.size[0],
                self.size[1],
            ));
        }
        let count = columns.len() * rows.len();
        let (mut densities, mut states) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for band in rows.chunks((BAND / width).max(1)) {
            let (first, end) = (band[0].start, band[band.len() - 1].end);
            let (x, y) = (self.zoom.cell_of(left.clone(), 0), self.zoom.cell_of(&top + first, 1));
            let viewport =
                Viewport::new(x, y, self.zoom.scale(), width as u32, (end - first) as u32);
            let (shares, shown) = universe.rasterize_states(&viewport)?;
            for (row, column) in band.iter().flat_map(|row| columns.iter().map(move |it| (row, it)))
            {
                let (mut sum, mut densest) = (0.0, (row.start - first) * width + column.start);
                for at in
                    row.clone().flat_map(|y| column.clone().map(move |x| (y - first) * width + x))
                {
                    sum += shares[at];
                    densest = if shares[at] > shares[densest] { at } else { densest };
                }
                densities.push(sum / (row.len() * column.len()) as f32);
                states.push(shown[densest]);
            }
        }
        Ok((densities, states))
    }

    /// The first square along an axis, and the squares of each pixel, counted from it.
    fn squares_along(&self, axis: usize) -> (BigInt, Vec<Range<usize>>) {
        let first = self.zoom.square_at(&self.corner[axis]);
        let start = |pixel: u32| self.zoom.square_at(&(&self.corner[axis] + pixel)) - &first;
        let starts: Vec<_> = (0..=self.size[axis]).filter_map(|it| start(it).to_usize()).collect();
        (first, starts.windows(2).map(|pair| pair[0]..pair[1].max(pair[0] + 1)).collect())
    }

    /// The pixels of these dots. A grid line takes the last row and column of each.
    pub fn enlarge(&self, dots: Bitmap, grid_lines: bool) -> Bitmap {
        let side = self.zoom.dot() as usize;
        if side == 1 {
            return dots;
        }
        let [width, height] = self.size.map(|pixels| pixels as usize);
        let [left, top] = self.overhang().map(|pixels| pixels as usize);
        let rows: Vec<_> = dots.rows().collect();
        let is_line = |at: usize| grid_lines && at % side == side - 1;
        let mut inks = Vec::with_capacity(width * height);
        for y in top..top + height {
            inks.extend((left..left + width).map(|x| {
                if is_line(x) || is_line(y) { GRID_LINE } else { rows[y / side][x / side] }
            }));
        }
        Bitmap { size: self.size, inks }
    }
}
