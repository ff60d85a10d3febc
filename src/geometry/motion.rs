//! Period, displacement and speed.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Zero};

use super::Point;

/// The way in which something repeats: after `period` generations it is back, moved by `(dx, dy)`.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Motion {
    /// In generations.
    pub period: BigUint,
    /// Cells to the right in each period.
    pub dx: BigInt,
    /// Cells down in each period.
    pub dy: BigInt,
}

impl Motion {
    /// The cells covered to the right and down in this many generations at an even pace, rounded
    /// down: how far a camera moves that follows it.
    pub fn travel(&self, generations: &BigInt) -> Point {
        let period = BigInt::from(self.period.clone());
        [&self.dx, &self.dy].map(|cells| (cells * generations).div_floor(&period))
    }

    pub(crate) fn standing(period: u64) -> Self {
        Self { period: period.into(), dx: BigInt::ZERO, dy: BigInt::ZERO }
    }

    /// Whether the displacement is not zero.
    pub fn moves(&self) -> bool {
        !self.dx.is_zero() || !self.dy.is_zero()
    }

    /// The speed in lowest terms, if it moves: `c/4 diagonal`, `2c/7 orthogonal`, `(2,1)c/6`.
    pub fn speed(&self) -> Option<String> {
        let (x, y) = (self.dx.magnitude(), self.dy.magnitude());
        let common = x.gcd(y).gcd(&self.period);
        let (long, short) = (x.max(y) / &common, x.min(y) / &common);
        let unless_one = |before: &str, number: &BigUint| match number.is_one() {
            true => String::new(),
            false => format!("{before}{number}"),
        };
        let (cells, time) = (unless_one("", &long), unless_one("/", &(&self.period / &common)));
        self.moves().then(|| match short {
            _ if short.is_zero() => format!("{cells}c{time} orthogonal"),
            _ if short == long => format!("{cells}c{time} diagonal"),
            _ => format!("({long},{short})c{time}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn speeds_are_in_lowest_terms() {
        let speed = |period: u8, dx: i8, dy: i8| {
            Motion { period: period.into(), dx: dx.into(), dy: dy.into() }.speed()
        };
        assert_eq!(speed(2, 0, 0), None);
        assert_eq!(speed(96, -8, 8).unwrap(), "c/12 diagonal");
        assert_eq!(speed(7, 0, -2).unwrap(), "2c/7 orthogonal");
        assert_eq!(speed(1, 1, 0).unwrap(), "c orthogonal");
        assert_eq!(speed(158, 10, -46).unwrap(), "(23,5)c/79");
    }
}
