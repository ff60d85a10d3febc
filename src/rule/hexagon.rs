//! Which symmetries of the hexagon a rule has.

use super::Rule;
use super::family::Family;
use super::table::{CENTRE, HEXAGONAL, Table};
use crate::base::bits::ones;
use crate::geometry::Turn;

/// The cells of a neighbourhood that are on the hexagonal grid.
const HEXAGON: usize = HEXAGONAL | CENTRE;

/// The way from the centre to the cell of this bit.
fn offset(bit: u32) -> (i64, i64) {
    (1 - i64::from(bit % 3), 1 - i64::from(bit / 3))
}

impl Table {
    /// Whether only the hexagon counts, and has the same fate when it is turned.
    pub fn has_hexagonal_symmetry(&self, turn: Turn) -> bool {
        (0..512).all(|cells| {
            let turned = ones((cells & HEXAGON) as u64).map(|bit| turn.apply(offset(bit)));
            self.next(cells) == self.next(turned.map(|(x, y)| 1 << (3 * (1 - y) + 1 - x)).sum())
        })
    }
}

impl Rule {
    /// Its [`orientations`](Self::orientations), and then its other symmetries of the hexagon.
    pub(crate) fn symmetries(&self) -> Vec<Turn> {
        self.definition.symmetries.get_or_init(|| self.find_symmetries()).clone()
    }

    fn find_symmetries(&self) -> Vec<Turn> {
        Turn::symmetries(&self.orientations(), |turn| match self.family() {
            Family::TwoState(base) | Family::Generations { base, .. } => {
                base.written.has_hexagonal_symmetry(turn)
            }
            Family::Marked { base, .. } => {
                base.neighbours == HEXAGONAL && base.written.has_hexagonal_symmetry(turn)
            }
            Family::Tree(tree) => tree.is_symmetric(turn),
            Family::Range { rule, .. } => rule.is_symmetric(turn),
        })
    }

    /// Whether it has a symmetry that only the hexagon has.
    pub(crate) fn is_hexagonal(&self) -> bool {
        self.symmetries().into_iter().any(Turn::is_hexagonal)
    }

    /// The ways from a cell to itself and to those that touch it.
    pub(crate) fn touching(&self) -> Vec<(i64, i64)> {
        ones(if self.is_hexagonal() { HEXAGON as u64 } else { 0o777 }).map(offset).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_has_just_its_own_symmetries() {
        for (rule, count) in [
            ("B3/S23", 8),
            ("B/S", 8),
            ("W110", 1),
            ("B2/S34H", 12),
            ("B2o/S2m34H", 12),
            ("34/2/4H", 12),
            ("R2,C2,S4-6,B4-5,NH", 12),
        ] {
            assert_eq!(rule.parse::<Rule>().unwrap().symmetries().len(), count, "{rule}");
        }
    }
}
