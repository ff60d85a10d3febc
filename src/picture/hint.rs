//! What a picture that has been made tells of itself.

use std::fmt;

use num_bigint::BigUint;

use crate::base::text::grouped;

/// Something that would make a picture better.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Hint {
    /// Most of the cells are only a speck in it, which [`Part::Core`](super::Part::Core) would show.
    SmallCore,
    /// The animation does not loop, as no period was found.
    #[non_exhaustive]
    NoPeriod {
        /// The longest period that was looked for.
        generations: BigUint,
        /// The frames that it got instead.
        frames: u32,
    },
}

impl fmt::Display for Hint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::SmallCore => formatter.write_str("most of the cells are in one small part"),
            Self::NoPeriod { generations, frames } => write!(
                formatter,
                "the picture does not repeat within {} generations, so it gets {frames} frames",
                grouped(generations)
            ),
        }
    }
}
