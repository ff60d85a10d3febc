//! The walk from the root down to the squares that are pixels.
//!
//! Only the few squares near the root that touch the viewport need big coordinates. Below them the
//! walk counts in pixels, in machine words.

use ahash::AHashMap;
use num_bigint::BigInt;

use super::states::{StateLayer, commonest};
use super::viewport::Viewport;
use crate::base::Error;
use crate::tree::{Id, Leaf, Store, Tree, descend};

/// The side of a square, as a power of two in pixels, from which on positions fit an `i64`.
const NEAR_LEVELS: u32 = 32;

/// The live cells of each pixel in units of 2^`unit`, but never rounded to zero.
pub fn weigh_pixels(tree: &Tree, viewport: &Viewport, unit: u64) -> Result<Vec<f32>, Error> {
    Ok(walk(tree, viewport, unit, false)?.0)
}

/// The same, and if they are wanted, the states that stand for the pixels.
pub fn walk(
    tree: &Tree,
    viewport: &Viewport,
    unit: u64,
    with_states: bool,
) -> Result<(Vec<f32>, Option<Vec<u8>>), Error> {
    let count = (viewport.width() as usize).saturating_mul(viewport.height() as usize);
    let mut pixels = Vec::new();
    pixels.try_reserve_exact(count).map_err(|_| Error::OutOfMemory)?;
    pixels.resize(count, 0.0);
    let mut walk = Walk {
        store: &tree.store,
        scale: viewport.scale(),
        width: viewport.width().into(),
        height: viewport.height().into(),
        unit: unit as f64,
        cell_weight: (-(unit as f64)).exp2(),
        large_populations: AHashMap::new(),
        pixels,
        states: with_states.then(|| StateLayer::new(count)),
    };
    descend(tree.root.level, || walk.approach(tree, viewport));
    Ok((walk.pixels, walk.states.map(|states| states.pixels)))
}

struct Walk<'a> {
    store: &'a Store,
    scale: u32,
    width: i64,
    height: i64,
    unit: f64,
    cell_weight: f64,
    /// The logarithms of the populations that are too large for a node to keep.
    large_populations: AHashMap<Id, f64>,
    pixels: Vec<f32>,
    states: Option<StateLayer>,
}

impl Walk<'_> {
    /// Finds the squares that touch the viewport and are small enough to `descend` into. The root
    /// is always split, because only its quadrants lie on the lattice of pixels.
    fn approach(&mut self, tree: &Tree, viewport: &Viewport) {
        let (right, bottom) =
            (BigInt::from(self.width) << self.scale, BigInt::from(self.height) << self.scale);
        let (left, top) = tree.corner();
        let mut pending =
            vec![(tree.root.id, tree.root.level, left - &viewport.left, top - &viewport.top)];
        while let Some((parent, parent_level, left, top)) = pending.pop() {
            let level = parent_level - 1;
            let side = BigInt::from(1) << level;
            let before = -&side;
            for (at, id) in self.store.children(parent).into_iter().enumerate() {
                if id.is_empty() {
                    continue;
                }
                let (x, y) = (&left + &side * (at % 2), &top + &side * (at / 2));
                if x <= before || y <= before || x >= right || y >= bottom {
                    continue;
                }
                if level > self.scale + NEAR_LEVELS {
                    pending.push((id, level, x, y));
                } else if let (Ok(x), Ok(y)) =
                    (i64::try_from(x >> self.scale), i64::try_from(y >> self.scale))
                {
                    self.descend(id, level, x, y);
                }
            }
        }
    }

    /// Draws a square that touches the viewport, with its corner in the pixel `(x, y)`.
    fn descend(&mut self, id: Id, level: u32, x: i64, y: i64) {
        if level <= self.scale {
            let weight = match self.store.capped_population(id) {
                u32::MAX => (self.log_population(id) - self.unit).exp2(),
                count => f64::from(count) * self.cell_weight,
            };
            let store = self.store;
            return self.add(x, y, weight, |states| states.state_of(store, id));
        }
        if level == Leaf::LEVEL {
            return self.split_leaf(id, x, y);
        }
        let side = 1 << (level - 1 - self.scale);
        let children = self.store.children(id);
        children.into_iter().for_each(|child| self.store.prefetch(child));
        for (at, child) in (0..).zip(children) {
            let (x, y) = (x + side * (at % 2), y + side * (at / 2));
            if !child.is_empty() && x > -side && y > -side && x < self.width && y < self.height {
                self.descend(child, level - 1, x, y);
            }
        }
    }

    /// Draws a leaf that spans several pixels.
    fn split_leaf(&mut self, id: Id, left: i64, top: i64) {
        let is_inside = left >= 0
            && top >= 0
            && left + Leaf::SIDE as i64 <= self.width
            && top + Leaf::SIDE as i64 <= self.height;
        if self.scale == 0 && self.states.is_none() && is_inside {
            let rows =
                self.pixels[(top * self.width + left) as usize..].chunks_mut(self.width as usize);
            for (pixels, &cells) in rows.zip(&self.store.leaf(id).rows) {
                let weight = (self.cell_weight as f32).max(f32::MIN_POSITIVE);
                pixels[..Leaf::SIDE]
                    .iter_mut()
                    .enumerate()
                    .for_each(|(x, pixel)| *pixel = if cells >> x & 1 != 0 { weight } else { 0.0 });
            }
            return;
        }
        let (side, cells) = (1 << self.scale, self.states.as_ref().map(|_| self.store.states(id)));
        for (y, rows) in self.store.leaf(id).rows.chunks_exact(side).enumerate() {
            let mut columns = rows.iter().fold(0, |any, row| any | row);
            while columns != 0 {
                let pixel = columns.trailing_zeros() >> self.scale;
                let mask = ((1 << side) - 1) << (pixel << self.scale);
                columns &= !mask;
                let count: u32 = rows.iter().map(|row| (row & mask).count_ones()).sum();
                let corner = [pixel as usize * side, y * side];
                let state = |_: &mut _| cells.as_ref().map_or(1, |it| commonest(it, corner, side));
                let weight = f64::from(count) * self.cell_weight;
                self.add(left + i64::from(pixel), top + y as i64, weight, state);
            }
        }
    }

    fn add(&mut self, x: i64, y: i64, weight: f64, state: impl FnOnce(&mut StateLayer) -> u8) {
        if (0..self.width).contains(&x) && (0..self.height).contains(&y) {
            let at = (y * self.width + x) as usize;
            self.pixels[at] = (weight as f32).max(f32::MIN_POSITIVE);
            if let Some(states) = &mut self.states {
                states.pixels[at] = state(states);
            }
        }
    }

    /// In base 2. A population can be far beyond the range of an `f64`.
    fn log_population(&mut self, id: Id) -> f64 {
        let capped = self.store.capped_population(id);
        if capped < u32::MAX {
            return f64::from(capped).log2();
        }
        if let Some(&known) = self.large_populations.get(&id) {
            return known;
        }
        let mut logs = [0.0; 4];
        for (log, child) in logs.iter_mut().zip(self.store.children(id)) {
            *log = self.log_population(child);
        }
        let log = log_of_sum(logs);
        self.large_populations.insert(id, log);
        log
    }
}

fn log_of_sum(logs: [f64; 4]) -> f64 {
    let largest = logs.into_iter().fold(0.0, f64::max);
    largest + logs.into_iter().map(|log| (log - largest).exp2()).sum::<f64>().log2()
}
