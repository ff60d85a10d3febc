//! The symmetry of a pattern as it lies.

use num_integer::Integer;

use crate::base::{Error, Monitor};
use crate::geometry::Orientation::*;
use crate::universe::Universe;

/// Catagolue's name for the symmetry of a pattern. The suffix says whether the centre or the axis
/// lies on a cell (1), on an edge (2) or on a corner (4).
pub fn symmetry(pattern: &Universe, monitor: &mut Monitor) -> Result<&'static str, Error> {
    let mut has = |turn| monitor.poll().and_then(|()| pattern.becomes(pattern, turn));
    let sides = pattern.bounding_box().map(|bounds| [bounds.width(), bounds.height()]);
    let [even_width, even_height] =
        sides.unwrap_or_default().map(|side| usize::from(side.is_even()));
    let centre = even_width + even_height;
    Ok(if has(Rotate180)? {
        match (has(Rotate90)?, has(FlipHorizontal)?, has(FlipDiagonal)?) {
            (true, true, _) => ["D8_1", "D8_4"][even_width],
            (true, false, _) => ["C4_1", "C4_4"][even_width],
            (false, true, _) => ["D4_+1", "D4_+2", "D4_+4"][centre],
            (false, false, true) => ["D4_x1", "D4_x4"][even_width],
            (false, false, false) => ["C2_1", "C2_2", "C2_4"][centre],
        }
    } else if has(FlipHorizontal)? {
        ["D2_+1", "D2_+2"][even_width]
    } else if has(FlipVertical)? {
        ["D2_+1", "D2_+2"][even_height]
    } else if has(FlipDiagonal)? || has(FlipAntidiagonal)? {
        "D2_x"
    } else {
        "C1"
    })
}
