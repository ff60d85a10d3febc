//! Where each final object is, and the lane and timing of each spaceship.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::geometry::{Cell, HexRotation, Motion, Orientation, Rect, Turn};

/// A still life, an oscillator or a spaceship, at one generation.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Object {
    /// As in a [`Tally`](super::Tally).
    pub apgcode: String,
    /// Its common name in B3/S23.
    pub name: Option<&'static str>,
    /// Its least period, and its displacement.
    pub motion: Motion,
    /// The generation that the other fields describe.
    pub generation: BigUint,
    /// The box around its cells.
    pub bounds: Rect,
    /// Its cells are those of the apgcode, turned like this and advanced by [`phase`](Self::phase).
    /// It is the first of [`Orientation::ALL`] that serves. There is none on a grid, or without a code.
    pub orientation: Option<Orientation>,
    /// What comes before that orientation, in a hexagonal rule.
    pub hex_rotation: HexRotation,
    /// Below the period. Without an orientation it is 0.
    pub phase: u64,
    /// The way from the corner of its box to where that was in phase 0.
    pub(crate) to_phase_0: Cell,
}

/// The path of a spaceship. It is taken from the top-left corner (x, y) of the ship's box in phase 0,
/// and is the same at whichever generation the ship is seen.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Course {
    /// `N`, `NE`, `E` and so on, north being up; `NNE` or `ENE` for an oblique ship.
    pub direction: &'static str,
    /// x for N and S, y for E and W, x - y for NW and SE, and x + y for NE and SW. For an oblique ship
    /// it is bx - ay, where (a, b) is its direction in lowest terms, or the opposite, with b > 0.
    pub lane: BigInt,
    /// The generation at which, had it always flown, x would be [`offset`](Self::offset). For N and S
    /// that is y.
    pub timing: BigInt,
    /// From 0 to below the cells that it moves along that axis in a period. For a glider it is 0.
    pub offset: BigInt,
}

impl Object {
    pub(crate) fn new(apgcode: String, motion: Motion, generation: &BigUint, bounds: Rect) -> Self {
        let (generation, to_phase_0) = (generation.clone(), Cell::ZERO);
        Self {
            apgcode,
            name: None,
            motion,
            generation,
            bounds,
            orientation: None,
            hex_rotation: HexRotation::None,
            phase: 0,
            to_phase_0,
        }
    }

    pub(crate) fn reading_order(&self, other: &Self) -> std::cmp::Ordering {
        (self.bounds.top(), self.bounds.left()).cmp(&(other.bounds.top(), other.bounds.left()))
    }

    /// Its rotation and its orientation together.
    pub fn turn(&self) -> Option<Turn> {
        self.orientation.map(|orientation| Turn { hex_rotation: self.hex_rotation, orientation })
    }

    /// The corner of its box when it was last in phase 0, and that generation.
    pub(crate) fn in_phase_0(&self) -> ([BigInt; 2], BigInt) {
        let corner =
            [self.bounds.left() + self.to_phase_0.x, self.bounds.top() + self.to_phase_0.y];
        (corner, BigInt::from(self.generation.clone()) - self.phase)
    }

    /// Its path, if it is a spaceship.
    pub fn course(&self) -> Option<Course> {
        let ([x, y], timing) = self.in_phase_0();
        let Motion { dx, dy, .. } = Some(&self.motion).filter(|motion| motion.moves())?;
        let through_origin =
            Course { direction: direction(dx, dy), lane: 0.into(), timing, offset: 0.into() };
        Some(through_origin.translated(&self.motion, [&x, &y]))
    }
}

impl Course {
    /// That of the same ship, moved by `(x, y)`.
    pub(crate) fn translated(
        &self,
        Motion { period, dx, dy }: &Motion,
        [x, y]: [&BigInt; 2],
    ) -> Self {
        let is_flipped = dy.is_negative() || (dy.is_zero() && dx.is_positive());
        let lane = &self.lane + (dy * x - dx * y) / dx.gcd(dy) * if is_flipped { -1 } else { 1 };
        let (along, step) = if dx.is_zero() { (y, dy) } else { (x, dx) };
        let (periods, offset) = (along + &self.offset).div_mod_floor(&step.abs());
        let timing = &self.timing - periods * step.signum() * BigInt::from(period.clone());
        Self { direction: self.direction, lane, timing, offset }
    }
}

fn direction(dx: &BigInt, dy: &BigInt) -> &'static str {
    // The steep, the diagonal and the flat one of each quarter.
    let names = match (dx.sign(), dy.sign()) {
        (Sign::NoSign, Sign::Minus) => ["N"; 3],
        (Sign::NoSign, _) => ["S"; 3],
        (Sign::Plus, Sign::NoSign) => ["E"; 3],
        (Sign::Minus, Sign::NoSign) => ["W"; 3],
        (Sign::Plus, Sign::Minus) => ["NNE", "NE", "ENE"],
        (Sign::Plus, Sign::Plus) => ["SSE", "SE", "ESE"],
        (Sign::Minus, Sign::Plus) => ["SSW", "SW", "WSW"],
        (Sign::Minus, Sign::Minus) => ["NNW", "NW", "WNW"],
    };
    names[(dx.magnitude().cmp(dy.magnitude()) as i8 + 1) as usize]
}
