//! A rule as the next state for each of the 512 neighbourhoods.

use crate::geometry::Orientation;

/// The centre cell's bit in a neighbourhood.
pub const CENTRE: usize = 0o020;

// The cells that count as neighbours.
pub const MOORE: usize = 0o757;
pub const HEXAGONAL: usize = 0o653;
pub const VON_NEUMANN: usize = 0o252;

/// A neighbourhood is nine bits, NW N NE W C E SW S SE from bit 8 down: in octal, a digit a row.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Table([u64; 8]);

impl Table {
    pub fn from_fn(next: impl Fn(usize) -> bool) -> Self {
        let word =
            |at: usize| (0..64).fold(0, |word, bit| word | u64::from(next(64 * at + bit)) << bit);
        Self(std::array::from_fn(word))
    }

    /// B3/S23.
    pub fn life() -> Self {
        Self::from_fn(|cells| (cells & !CENTRE).count_ones() == 3 || cells.count_ones() == 3)
    }

    #[inline]
    pub fn next(&self, neighbourhood: usize) -> bool {
        self.0[neighbourhood / 64] >> (neighbourhood % 64) & 1 != 0
    }

    /// Whether a turned neighbourhood always has the same fate.
    pub fn is_symmetric(&self, turn: Orientation) -> bool {
        let mut images = [0; 512];
        for bit in (0..9).map(|at| 1 << at) {
            let image = oriented(bit, turn);
            (0..bit).for_each(|lower| images[bit | lower] = image | images[lower]);
        }
        (0..512).all(|cells| self.next(cells) == self.next(images[cells]))
    }
}

/// A neighbourhood turned or mirrored about its centre.
pub fn oriented(neighbourhood: usize, orientation: Orientation) -> usize {
    crate::base::bits::ones(neighbourhood as u64).fold(0, |image, bit| {
        let (x, y) = orientation.apply((1 - i64::from(bit % 3), 1 - i64::from(bit / 3)));
        image | 1 << (3 * (1 - y) + 1 - x)
    })
}
