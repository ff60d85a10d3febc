//! HashLife on a bounded grid. It knows no edges, so it may only take steps that cannot reach one.

use num_bigint::{BigInt, BigUint};

use crate::geometry::Rect;
use crate::rule::Grid;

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
