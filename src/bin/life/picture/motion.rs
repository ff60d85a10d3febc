//! Keeping up with a spaceship.

use life_explorer::BigInt;
use life_explorer::analysis::Motion;
use num_integer::Integer;

use super::Point;

/// How far ahead to look for a pattern's return.
pub const LONGEST_PERIOD: u64 = 2000;

/// The cells covered in this many generations at an even pace, rounded down.
pub fn travel(motion: &Motion, generations: &BigInt) -> Point {
    let period = BigInt::from(motion.period.clone());
    [&motion.dx, &motion.dy].map(|cells| (cells * generations).div_floor(&period))
}
