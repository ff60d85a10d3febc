//! How far each level of the tree advances in a step of any size.
//!
//! In a step of t generations a square advances either fully, by the 2^k that its level allows, or
//! partly, by t mod 2^k. A full result is good for ever. A partial one is tagged with its remainder,
//! so a new step size needs no sweep of the store, and sizes that share low bits share results.

use num_bigint::BigUint;

use super::BASE_LEVEL;
use crate::base::bits::ones;
use crate::tree::{Pace, Store};

pub struct Plan {
    /// A square of the base level advances fully by 2^this.
    base_bits: u32,
    base_remainder: u32,
    from_odd: bool,
    /// By level, from the base up: `None` where the remainder is zero. The last holds above too.
    partial: Vec<Option<Pace>>,
    pub step_bits: u32,
}

impl Plan {
    /// `from_odd` is for rules that alternate, and only for a single generation, since full
    /// results are those from an even one.
    pub fn new(generations: &BigUint, from_odd: bool, base_bits: u32, store: &mut Store) -> Self {
        let words = generations.iter_u64_digits().zip((0..).step_by(64));
        let set_bits: Vec<u16> = words
            .flat_map(|(word, first)| ones(word).map(move |bit| (first + bit) as u16))
            .collect();
        let tags = store.tags_for(&set_bits, from_odd);
        let remainder_below = |bits: u32| {
            let count = set_bits.partition_point(|&bit| u32::from(bit) < bits);
            Some(Pace::Partial { tag: tags[count.checked_sub(1)?] })
        };
        let step_bits = generations.bits() as u32;
        Self {
            base_bits,
            base_remainder: generations.iter_u32_digits().next().unwrap_or(0) % (1 << base_bits),
            from_odd,
            partial: (base_bits..=step_bits.max(base_bits)).map(remainder_below).collect(),
            step_bits,
        }
    }

    /// The level to pad a root to. Cells start within the central quarter and move no faster than
    /// light, so they end within the central half, which is what a result holds.
    pub fn root_level(&self, level: u32) -> u32 {
        (level + 2).max(BASE_LEVEL + 1 + self.step_bits - self.base_bits)
    }

    pub fn starts_odd(&self) -> bool {
        self.from_odd
    }

    /// `None` if squares of this level do not move in the partial part of the step.
    #[inline(always)]
    pub fn partial(&self, level: u32) -> Option<Pace> {
        self.partial[((level - BASE_LEVEL) as usize).min(self.partial.len() - 1)]
    }

    /// The paces of the two stages, one level down. The full one comes first, so that it starts at
    /// the same generations as in other steps.
    #[inline(always)]
    pub fn stages(&self, level: u32, pace: Pace) -> (Pace, Option<Pace>) {
        match self.partial(level - 1) {
            _ if pace == Pace::Full => (Pace::Full, Some(Pace::Full)),
            rest if rest == Some(pace) => (pace, None),
            rest => (Pace::Full, rest),
        }
    }

    /// The generations that a square of the base level advances.
    pub fn base_generations(&self, pace: Pace) -> u32 {
        match pace {
            Pace::Full => 1 << self.base_bits,
            Pace::Partial { .. } => self.base_remainder,
        }
    }
}
