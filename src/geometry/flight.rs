//! A periodic object as a line in space and time.

use std::ops::RangeInclusive;

use super::cell::{Cell, corners};
use super::motion::Motion;

/// What decides whether two objects can act on each other.
#[derive(Clone, Copy)]
pub struct Space {
    /// Cells further apart than this have no neighbour in common.
    pub reach: i64,
    /// Along an axis that is not endless, all objects are taken to be close.
    pub is_endless: [bool; 2],
}

impl Space {
    /// That of a rule of the 3 x 3 block with no grid.
    pub const PLANE: Self = Self { reach: 2, is_endless: [true; 2] };
}

/// A box that moves evenly, by `shift` in each `period`, and always holds all of an object's cells.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Flight {
    pub period: u64,
    pub shift: Cell,
    /// Its corners at the time `epoch`.
    pub hull: [Cell; 2],
    pub epoch: i64,
}

impl Flight {
    /// From the box of each phase, the first at time 0.
    pub fn of_phases(boxes: &[[Cell; 2]], shift: Cell) -> Self {
        let period = boxes.len() as i64;
        let rounded_down =
            |way: Cell| Cell { x: way.x.div_euclid(period), y: way.y.div_euclid(period) };
        let brought_back = boxes.iter().zip(0..).flat_map(|(&[low, high], time)| {
            [low + rounded_down(shift * -time), high - rounded_down(shift * time)]
        });
        Self {
            period: period as u64,
            shift,
            hull: corners(brought_back).unwrap_or_default(),
            epoch: 0,
        }
    }

    /// A box that stays where it is.
    pub fn standing(hull: [Cell; 2]) -> Self {
        Self { period: 1, shift: Cell::ZERO, hull, epoch: 0 }
    }

    pub fn moves(&self) -> bool {
        self.shift != Cell::ZERO
    }

    pub fn motion(&self) -> Motion {
        Motion { period: self.period.into(), dx: self.shift.x.into(), dy: self.shift.y.into() }
    }

    pub fn moved(self, offset: Cell) -> Self {
        Self { hull: self.hull.map(|corner| corner + offset), ..self }
    }

    pub fn keeps_pace_with(&self, other: &Self) -> bool {
        self.way_in_periods_of(other) == other.way_in_periods_of(self)
    }

    /// How far it goes along each axis in the product of the two periods.
    fn way_in_periods_of(&self, other: &Self) -> [i128; 2] {
        self.shift.axes().map(|cells| i128::from(cells) * i128::from(other.period))
    }

    /// The times at which the two hulls are within reach.
    pub fn close_times(&self, other: &Self, space: Space) -> Option<RangeInclusive<i128>> {
        let (ours, theirs) = (self.way_in_periods_of(other), other.way_in_periods_of(self));
        let scale = i128::from(self.period) * i128::from(other.period);
        let (nearest, furthest) = (other.hull[0] - self.hull[1], other.hull[1] - self.hull[0]);
        let (mut first, mut last) = (i128::MIN, i128::MAX);
        for axis in (0..2).filter(|&axis| space.is_endless[axis]) {
            let lead = ours[axis] * i128::from(self.epoch) - theirs[axis] * i128::from(other.epoch);
            let low = i128::from(nearest.axes()[axis] - space.reach) * scale + lead;
            let high = i128::from(furthest.axes()[axis] + space.reach) * scale + lead;
            let (low, high, speed) = match ours[axis] - theirs[axis] {
                0 if low <= 0 && 0 <= high => continue,
                0 => return None,
                speed if speed > 0 => (low, high, speed),
                speed => (-high, -low, -speed),
            };
            (first, last) =
                (first.max(-(-low).div_euclid(speed)), last.min(high.div_euclid(speed)));
        }
        (first <= last).then_some(first..=last)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ship_is_close_while_it_passes() {
        let block = Flight::of_phases(&[[Cell::ZERO, Cell { x: 1, y: 1 }]], Cell::ZERO);
        let ship = Flight { period: 2, shift: Cell { x: -1, y: 0 }, ..block };
        let passing = |y, epoch| Flight { epoch, ..ship.moved(Cell { x: 10, y }) };
        assert_eq!(block.close_times(&passing(3, 0), Space::PLANE), Some(14..=26));
        assert_eq!(passing(3, 100).close_times(&block, Space::PLANE), Some(114..=126));
        assert_eq!(block.close_times(&passing(4, 0), Space::PLANE), None);
        assert_eq!(
            block.close_times(&passing(4, 0), Space { is_endless: [true, false], ..Space::PLANE }),
            Some(14..=26)
        );
    }
}
