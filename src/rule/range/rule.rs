//! A range rule as it is written, for true cells.

use super::counts::Counts;
use super::shape::Shape;
use crate::geometry::Turn;
use crate::rule::table::{CENTRE, HEXAGONAL, MOORE, Table, VON_NEUMANN};

#[derive(Clone, Debug)]
pub struct RangeRule {
    /// The `R` of the name. See also [`Self::reach`].
    pub radius: i32,
    pub shape: Shape,
    /// Whether y turns into -y for cells whose x + y is odd, counted from the origin of the plane
    /// or from the top-left cell of a grid.
    pub mirrored: bool,
    /// One for each state. Unless the name gives them, 1 for state 1 and 0 for the rest. State 0
    /// may weigh something, beyond the edge of a grid too.
    pub state_weights: Vec<u8>,
    pub birth: Counts,
    /// Without the 1 that `M1` adds.
    pub survival: Counts,
}

impl RangeRule {
    pub fn states(&self) -> usize {
        self.state_weights.len()
    }

    /// The greatest x or y of an offset: the radius, or twice that in a triangular neighbourhood.
    pub fn reach(&self) -> usize {
        self.shape.half_width(self.radius) as usize
    }

    /// The weight of an offset as an even cell sees it; 0 outside the neighbourhood.
    pub fn weight(&self, x: i32, y: i32) -> i32 {
        self.shape.weight(self.radius, x, y)
    }

    /// Each `(x, y, weight)` that counts, but for the centre.
    pub fn neighbours(&self) -> impl Iterator<Item = (i32, i32, i32)> {
        let offsets = self.shape.offsets(self.radius).filter(|&offset| offset != (0, 0));
        offsets.map(|(x, y)| (x, y, self.weight(x, y))).filter(|&(.., weight)| weight != 0)
    }

    /// A mirrored neighbourhood is never taken for symmetric, since that depends on the place.
    pub fn is_symmetric(&self, turn: impl Into<Turn>) -> bool {
        let turn = turn.into();
        !self.mirrored
            && self.neighbours().all(|(x, y, weight)| {
                let (x, y) = turn.apply((i64::from(x), i64::from(y)));
                weight == self.weight(x as i32, y as i32)
            })
    }

    /// The table and the neighbours, if this only spells a two-state or Generations rule of the
    /// 3 x 3 block in another way.
    pub fn as_table(&self) -> Option<(Table, usize)> {
        let bit = |x: i32, y: i32| 1 << (4 - 3 * y - x);
        let near =
            self.neighbours().map(|(x, y, _)| (x.abs().max(y.abs()) == 1).then(|| bit(x, y)));
        let used: usize = near.sum::<Option<_>>()?;
        let dying_count_as_dead =
            self.state_weights[2..].iter().all(|&it| it == self.state_weights[0]);
        let next = |cells: usize| {
            let weight = |(x, y)| {
                let state = usize::from(cells & bit(x, y) != 0);
                i64::from(self.weight(x, y)) * i64::from(self.state_weights[state])
            };
            let counts = if cells & CENTRE == 0 { &self.birth } else { &self.survival };
            counts.contains(Shape::Moore.offsets(1).map(weight).sum())
        };
        let neighbours =
            [VON_NEUMANN, HEXAGONAL, MOORE].into_iter().find(|all| used & !all == 0)?;
        (dying_count_as_dead && !self.mirrored).then(|| (Table::from_fn(next), neighbours))
    }
}

impl PartialEq for RangeRule {
    /// It does not matter how the neighbourhood was named.
    fn eq(&self, other: &Self) -> bool {
        (self.mirrored, &self.state_weights, &self.birth, &self.survival, self.weight(0, 0))
            == (
                other.mirrored,
                &other.state_weights,
                &other.birth,
                &other.survival,
                other.weight(0, 0),
            )
            && self.neighbours().eq(other.neighbours())
    }
}

impl Eq for RangeRule {}
