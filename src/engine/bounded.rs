//! HashLife on a bounded grid. It knows no edges, so it may only take steps that cannot reach one.

use num_bigint::{BigInt, BigUint};

use crate::rect::Rect;
use crate::rule::Grid;
use crate::tree::Tree;

/// The generations for which a pattern cannot tell the grid from the plane; `None` is for ever.
pub fn margin(grid: Grid, reach: u32, bounds: Option<&Rect>) -> Option<BigUint> {
    let bounds = bounds?;
    let axes = [
        (bounds.left(), bounds.right(), grid.left(), grid.width),
        (bounds.top(), bounds.bottom(), grid.top(), grid.height),
    ];
    let margins = axes
        .into_iter()
        .filter(|&(.., size)| size != 0)
        .flat_map(|(low, high, first, size)| [low - first, BigInt::from(first + size - 1) - high]);
    margins.min().map(|margin| margin.to_biguint().unwrap_or_default() / reach)
}

/// Notices a vast grid's return to an earlier state between steps, by Brent's method.
#[derive(Default)]
pub struct Recurrence {
    steps: u64,
    copy: Option<(BigUint, Tree)>,
}

impl Recurrence {
    /// A copy takes memory that the budget does not know of.
    const LARGEST_COPY: u32 = 20_000;

    /// The generations, an even number, since the tree was last seen like this.
    pub fn period(&mut self, tree: &Tree, generation: &BigUint) -> Option<BigUint> {
        if let Some((then, copy)) = &self.copy
            && copy.same_cells(tree)
        {
            let period = generation - then;
            // Under a rule that alternates, equal cells at odd and even times are not the same state.
            if !period.bit(0) {
                return Some(period);
            }
        }
        self.steps += 1;
        if self.steps.is_power_of_two() {
            let is_small = tree.store.capped_population(tree.root.id) <= Self::LARGEST_COPY;
            self.copy =
                is_small.then(|| Some((generation.clone(), tree.try_clone().ok()?))).flatten();
        }
        None
    }
}
