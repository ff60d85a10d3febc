//! What is the same whenever a pattern is back.

use num_bigint::{BigInt, BigUint};

use crate::geometry::{Motion, Point, Rect};
use crate::rule::Rule;

/// It is cheap to measure, and equal ones only suggest what to compare.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Signature {
    size: [BigUint; 2],
    population: BigUint,
    /// Along the axes that are not free.
    position: [Option<BigInt>; 2],
    /// Some rules tell odd generations from even ones, and some odd cells.
    parities: [bool; 2],
}

/// A pattern as it was seen at one generation.
pub struct Sighting {
    pub signature: Signature,
    generation: BigUint,
    corner: Point,
}

impl Sighting {
    /// Along the `free_axes`, x and y, it counts as back even if it has moved.
    pub fn new(
        rule: &Rule,
        free_axes: [bool; 2],
        generation: &BigUint,
        bounds: Option<Rect>,
        population: BigUint,
    ) -> Self {
        let (size, corner) =
            bounds.map(|it| ([it.width(), it.height()], it.corner())).unwrap_or_default();
        let position = [0, 1].map(|axis| (!free_axes[axis]).then(|| corner[axis].clone()));
        let parities = [rule.is_odd_time(generation), rule.is_odd_place(&corner[0], &corner[1])];
        let signature = Signature { size, population, position, parities };
        Self { signature, generation: generation.clone(), corner }
    }

    /// The only motion with which the pattern can be back.
    pub fn motion_since(&self, earlier: &Self) -> Option<Motion> {
        (self.signature == earlier.signature).then(|| Motion {
            period: &self.generation - &earlier.generation,
            dx: &self.corner[0] - &earlier.corner[0],
            dy: &self.corner[1] - &earlier.corner[1],
        })
    }
}
