//! Finding where most of the cells are, from a series of small pictures.
//!
//! First close in on the smallest window that holds a majority of the cells. That cuts through the
//! cluster, so then widen it for as long as there are more cells nearby.

use num_bigint::BigInt;

use super::viewport::Viewport;
use super::walk::weigh_pixels;
use crate::base::Error;
use crate::geometry::Rect;
use crate::tree::Tree;

/// Pixels along the side of each picture.
const SIDE: u32 = 128;
/// A little over half, so that one of two equal clusters is not taken for the whole.
const MAJORITY: f64 = 0.55;
/// Cells this near are part of the core, however small it is.
const LEAST_REACH: u32 = 24;

pub fn core_box(tree: &Tree) -> Result<Option<Rect>, Error> {
    let Some(bounds) = tree.bounding_box() else {
        return Ok(None);
    };
    let unit = tree.population().bits();
    let survey = |area: &Rect| {
        let viewport = Viewport::fit(area, SIDE, SIDE);
        weigh_pixels(tree, &viewport, unit).map(|weights| Survey { viewport, weights })
    };

    let mut view = survey(&bounds)?;
    let majority = MAJORITY * view.weights.iter().copied().map(f64::from).sum::<f64>();
    let mut core = view.smallest_window(majority);
    while core.longer_side() * 4u8 < view.viewport.area().longer_side() {
        view = survey(&core)?;
        core = view.smallest_window(majority);
    }

    loop {
        let reach = BigInt::from((core.longer_side() / 2u8).max(LEAST_REACH.into()));
        let Some(near) = widen_within(&core, &reach, &bounds) else { break };
        let Some(found) = survey(&near)?.live_cells() else { break };
        // Pixels round outward, so a slight gain is no sign of new cells.
        let has_grown = found.longer_side() * 16u8 > core.longer_side() * 17u8;
        core = found;
        if !has_grown {
            break;
        }
    }
    Ok(widen_within(&core, &BigInt::ZERO, &bounds))
}

fn widen_within(area: &Rect, reach: &BigInt, bounds: &Rect) -> Option<Rect> {
    Rect::from_edges(
        (area.left() - reach).max(bounds.left().clone()),
        (area.top() - reach).max(bounds.top().clone()),
        (area.right() + reach).min(bounds.right().clone()),
        (area.bottom() + reach).min(bounds.bottom().clone()),
    )
}

/// A picture whose pixels are in proportion to their live cells.
struct Survey {
    viewport: Viewport,
    weights: Vec<f32>,
}

impl Survey {
    fn pixels(&self) -> impl Iterator<Item = ([u32; 2], f32)> {
        let width = self.viewport.width();
        (0..).zip(&self.weights).map(move |(at, &weight)| ([at % width, at / width], weight))
    }

    fn live_cells(&self) -> Option<Rect> {
        let live = self.pixels().filter(|&(_, weight)| weight > 0.0).map(|(at, _)| (at, at));
        let (first, last) = live.reduce(|(first, last), ([x, y], _)| {
            ([first[0].min(x), first[1].min(y)], [last[0].max(x), last[1].max(y)])
        })?;
        Some(self.viewport.cells_of(first, last))
    }

    /// The smallest square of pixels, cut to the picture, that weighs this much; or all of them.
    fn smallest_window(&self, weight: f64) -> Rect {
        let (width, height) = (self.viewport.width(), self.viewport.height());
        let at = |x: u32, y: u32| (y * (width + 1) + x) as usize;
        // The weight above and to the left of each corner between pixels.
        let mut sums = vec![0.0; at(width, height) + 1];
        for ([x, y], weight) in self.pixels() {
            sums[at(x + 1, y + 1)] =
                f64::from(weight) + sums[at(x, y + 1)] + sums[at(x + 1, y)] - sums[at(x, y)];
        }
        let window_of = |side: u32| {
            let (w, h) = (side.min(width), side.min(height));
            let mut corners = (0..=height - h).flat_map(|y| (0..=width - w).map(move |x| (x, y)));
            let (x, y) = corners.find(|&(x, y)| {
                sums[at(x + w, y + h)] - sums[at(x, y + h)] - sums[at(x + w, y)] + sums[at(x, y)]
                    >= weight
            })?;
            Some(self.viewport.cells_of([x, y], [x + w - 1, y + h - 1]))
        };
        let sides: Vec<u32> = (1..=SIDE).collect();
        let too_small = sides.partition_point(|&side| window_of(side).is_none());
        window_of(too_small as u32 + 1).unwrap_or_else(|| self.viewport.area())
    }
}
