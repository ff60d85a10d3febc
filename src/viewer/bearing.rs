//! The way to cells that are out of view.

use std::array::from_fn;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::base::Error;
use crate::geometry::{Point, Rect};
use crate::raster::Viewport;
use crate::universe::Universe;

/// The pixels across a picture that is only searched.
const GLANCE: u32 = 128;

/// The way from the middle of a window to about the nearest live cell.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Bearing {
    /// That cell.
    pub cell: Point,
    /// In king's moves.
    pub distance: BigUint,
    /// In degrees, clockwise from east.
    pub angle: f64,
}

impl Bearing {
    /// `None` if the window has cells, or there are none at all.
    pub fn out_of(window: &Rect, universe: &Universe) -> Result<Option<Self>, Error> {
        let Some(bounds) = universe.bounding_box().filter(|it| !window.contains(it)) else {
            return Ok(None);
        };
        let middle = window.middle();
        let is_in_view = |cell: &Point| window.contains(&Rect::of_cell(cell));
        // A glance sees a little beyond the window, so the cell that it finds may be just outside.
        let near = nearest_cell(universe, Viewport::fit(window, GLANCE, GLANCE), &middle)?;
        let cell = match near {
            Some(cell)
                if is_in_view(&cell) || universe.cropped(window)?.bounding_box().is_some() =>
            {
                None
            }
            Some(cell) => Some(cell),
            None => nearest_cell(
                universe,
                Viewport::fit(&bounds.union(window), GLANCE, GLANCE),
                &middle,
            )?,
        };
        Ok(cell.map(|cell| {
            let way: Point = from_fn(|axis| &cell[axis] - &middle[axis]);
            let distance = way[0].magnitude().max(way[1].magnitude()).clone();
            let [x, y] = way
                .map(|it| (it >> distance.bits().saturating_sub(32)).to_f64().unwrap_or_default());
            Self { cell, distance, angle: y.atan2(x).to_degrees() }
        }))
    }

    /// The nearest of the eight directions, such as `north-east`.
    pub fn compass(&self) -> &'static str {
        const NAMES: [&str; 8] = [
            "east",
            "south-east",
            "south",
            "south-west",
            "west",
            "north-west",
            "north",
            "north-east",
        ];
        NAMES[(self.angle / 45.0).round().rem_euclid(8.0) as usize]
    }
}

/// Closes in on the nearest pixel that has cells, in ever finer pictures.
pub fn nearest_cell(
    universe: &Universe,
    mut viewport: Viewport,
    wanted: &Point,
) -> Result<Option<Point>, Error> {
    const FINER_BITS: u32 = 8;
    loop {
        let (cells, scale, width) = (viewport.area(), viewport.scale(), viewport.width());
        let corner = [cells.left(), cells.top()];
        let [x, y] = from_fn(|axis| {
            let pixel: BigInt = (&wanted[axis] - corner[axis]) >> scale;
            i64::try_from(pixel.clamp(0.into(), u16::MAX.into())).unwrap_or_default()
        });
        let live = (0..).zip(universe.rasterize(&viewport)?).filter(|&(_, density)| density > 0.0);
        let pixels = live.map(|(at, _): (u32, _)| [at % width, at / width].map(i64::from));
        let Some(pixel) = pixels.min_by_key(|[px, py]| (px - x).pow(2) + (py - y).pow(2)) else {
            return Ok(None);
        };
        let [left, top] = from_fn(|axis| corner[axis] + (BigInt::from(pixel[axis]) << scale));
        if scale == 0 {
            return Ok(Some([left, top]));
        }
        let finer = scale.min(FINER_BITS);
        viewport = Viewport::new(left, top, scale - finer, 1 << finer, 1 << finer);
    }
}
