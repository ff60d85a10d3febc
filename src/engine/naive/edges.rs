//! What a cell reads across the edge of a grid.

use super::Cell;
use crate::rule::{Grid, Topology};

/// The 3 x 3 block around a cell, row by row.
pub fn block((x, y): Cell) -> impl Iterator<Item = Cell> {
    (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| (x + dx, y + dy)))
}

/// The cell that is read at a place in the grid or next to it, or anywhere around a torus
/// with no shift; `None` for the background.
pub fn read_at(grid: Grid, (x, y): Cell) -> Option<Cell> {
    let (w, h) = (grid.width, grid.height);
    let (x, y) = (x + w / 2, y + h / 2);
    let (left, right) = (w > 0 && x < 0, w > 0 && x >= w);
    let (above, below) = (h > 0 && y < 0, h > 0 && y >= h);
    let (beside, beyond) = (left || right, above || below);
    let mod_w = |x: i64| if w > 0 { x.rem_euclid(w) } else { x };
    let mod_h = |y: i64| if h > 0 { y.rem_euclid(h) } else { y };
    let (x, y) = match grid.topology {
        _ if !beside && !beyond => (x, y),
        Topology::Plane => return None,
        Topology::Torus { shift_x: s, shift_y: 0 } if above => (mod_w(x - s), mod_h(y)),
        Topology::Torus { shift_x: s, shift_y: 0 } if below => (mod_w(x + s), mod_h(y)),
        Topology::Torus { shift_y: s, .. } if left => (mod_w(x), mod_h(y - s)),
        Topology::Torus { shift_y: s, .. } if right => (mod_w(x), mod_h(y + s)),
        Topology::Klein { mirrors_x: true, shift: s } if beyond => (mod_w(w - 1 - x - s), mod_h(y)),
        Topology::Klein { mirrors_x: false, shift: s } if beside => {
            (mod_w(x), mod_h(h - 1 - y - s))
        }
        Topology::Torus { .. } | Topology::Klein { .. } => (mod_w(x), mod_h(y)),
        Topology::CrossSurface | Topology::Sphere if beside && beyond => {
            (if left { 0 } else { w - 1 }, if above { 0 } else { h - 1 })
        }
        Topology::CrossSurface if beyond => (w - 1 - x, mod_h(y)),
        Topology::CrossSurface => (mod_w(x), h - 1 - y),
        Topology::Sphere if above => (0, x),
        Topology::Sphere if left => (y, 0),
        Topology::Sphere if below => (w - 1, x),
        Topology::Sphere => (y, h - 1),
    };
    Some((x - w / 2, y - h / 2))
}
