//! The `format` of a haul, which says how its soups were laid out and its objects named.
//!
//! Release 0.2.0 wrote format 1. Its soups were Catagolue's mirrored left to right, and it knew only
//! the orientations of the square. Where neither changes a census, format 1 is still right and is
//! still written. So two hauls of one rule and symmetry add up just if their formats are equal.

use super::soup::{Symmetry, mirror};
use crate::geometry::Orientation;
use crate::rule::{Rule, Topology};

pub const FIRST: u32 = 1;
pub const LATEST: u32 = 2;

/// The format of a new haul.
pub fn of(rule: &Rule, symmetry: Option<Symmetry>) -> u32 {
    let differs = rule.is_hexagonal() || symmetry.is_some_and(|it| mirroring_matters(rule, it));
    if differs { LATEST } else { FIRST }
}

/// Whether a soup and its mirror image can have different fates.
pub fn mirroring_matters(rule: &Rule, symmetry: Symmetry) -> bool {
    let soup = symmetry.soup("any");
    let mut image = soup.clone();
    mirror(&mut image);
    let is_unnoticed = |turn: &Orientation| match rule.grid() {
        Some(grid) if *turn != Orientation::Identity => {
            // Elsewhere it counts that a soup's centre can be half a cell from the grid's.
            grid.topology == Topology::Torus { shift_x: 0, shift_y: 0 }
                && (grid.width == grid.height || !turn.reflections().transpose)
        }
        _ => true,
    };
    let mut turns = rule.orientations().into_iter().filter(is_unnoticed);
    !turns.any(|turn| shape(&soup, turn) == shape(&image, Orientation::Identity))
}

/// The cells turned, in order, and counted from the first.
fn shape(cells: &[(i64, i64)], turn: Orientation) -> Vec<(i64, i64)> {
    let mut cells = Vec::from_iter(cells.iter().map(|&cell| turn.apply(cell)));
    cells.sort_unstable();
    cells.iter().map(|cell| (cell.0 - cells[0].0, cell.1 - cells[0].1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_format_stands_where_the_census_is_the_same() {
        for (rule, symmetry, format) in [
            ("B3/S23", "C1", 1),
            ("B3/S2-i34q", "D2_x", 1),
            ("B3/S23:T30,20", "C2_2", 1),
            ("B3/S23:P31,31", "C1", 2),
            ("B3/S23:P41,41", "D8_4", 1),
            ("W110", "C1", 2),
            ("W110", "D4_+1", 1),
            ("W110", "stdin", 1),
            ("B2/S34H", "C1", 2),
            ("B2/S34H", "stdin", 2),
        ] {
            assert_eq!(
                of(&rule.parse().unwrap(), symmetry.parse().ok()),
                format,
                "{rule} {symmetry}"
            );
        }
    }
}
