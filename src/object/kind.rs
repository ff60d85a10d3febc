//! What an object is counted as.

use num_bigint::BigUint;

use crate::geometry::{Motion, Turn};

/// What objects share that are counted together. Those that have no code may differ in speed.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Kind {
    pub apgcode: String,
    pub period: BigUint,
    pub speed: Option<String>,
}

impl Kind {
    /// `prefix` and `suffix` go round the letter and the number of a code: `s4`, `p2`, `q4`.
    pub(super) fn new(prefix: &str, motion: &Motion, population: &BigUint, suffix: &str) -> Self {
        let (letter, number) = match &motion.period {
            period if motion.moves() => ('q', period),
            period if *period == 1u8.into() => ('s', population),
            period => ('p', period),
        };
        let apgcode = format!("{prefix}{letter}{number}{suffix}");
        Self { apgcode, period: motion.period.clone(), speed: motion.speed() }
    }

    pub const GLIDER: &str = "xq4_153";

    pub fn is_glider(&self) -> bool {
        self.apgcode == Self::GLIDER
    }

    /// An object that is too large for a code.
    pub fn oversized(motion: &Motion, population: &BigUint) -> Self {
        Self::new("ov_", motion, population, "")
    }
}

/// The phase of an orbit that has its canonical code.
#[derive(Clone, Copy)]
pub struct Form {
    pub time: u64,
    /// What turns the code's cells into the orbit's at that time.
    pub turn: Turn,
}
