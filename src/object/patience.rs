//! Limits on a survey, which end it at the same place on every machine.

use crate::geometry::Cell;

/// How long restless groups are followed.
#[derive(Clone, Copy)]
pub struct Patience {
    pub generations: u64,
    /// In cells, summed over the generations.
    pub work: u64,
    /// A way and its time, if the groups are expected to keep that pace. Then one that follows
    /// another is not taken to touch it.
    pub drift: (Cell, u64),
    /// If all have to repeat: the first that is given up ends it, as does one of more cells than this.
    pub all_within: Option<usize>,
}

impl Patience {
    /// Enough for the longest periods that are built of so many cells.
    pub fn ample(cells: usize) -> Self {
        Self {
            generations: u32::MAX.into(),
            work: (30_000_000 + 400 * cells as u64).min(200_000_000),
            drift: (Cell::ZERO, 1),
            all_within: None,
        }
    }

    /// Enough for common oscillators and ships.
    pub fn brief(cells: usize) -> Self {
        Self {
            generations: 512,
            work: 20_000 + 256 * cells as u64,
            drift: (Cell::ZERO, 1),
            all_within: None,
        }
    }
}
