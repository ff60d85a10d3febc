//! How far each level of the tree advances in a step of any size.
//!
//! In a step of t generations a square of level k advances either fully, by 2^(k-2), or partly, by
//! t mod 2^(k-2). A full result is good for ever. A partial one is tagged with its remainder, so a
//! new step size needs no sweep of the store, and sizes that share low bits share results.

use std::sync::atomic::Ordering::Relaxed;

use ahash::AHashMap;
use num_bigint::BigUint;

use super::BASE_LEVEL;
use crate::tree::{Memo, Node, Store};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pace {
    Full,
    Partial { tag: u16 },
}

impl Pace {
    #[inline(always)]
    pub fn memo(self, node: &Node) -> &Memo {
        match self {
            Self::Full => &node.full,
            Self::Partial { .. } => &node.partial,
        }
    }

    /// Whether [`Self::claim`] would leave the node as it is and return false. It does not branch.
    #[inline(always)]
    pub fn is_settled(self, node: &Node) -> bool {
        let has_tag = match self {
            Self::Full => true,
            Self::Partial { tag } => node.partial_tag.load(Relaxed) == tag,
        };
        has_tag & self.memo(node).get().is_some() & node.reused.load(Relaxed)
    }

    /// True if the node has no result at this pace and the caller is to work it out.
    #[inline(always)]
    pub fn claim(self, node: &Node) -> bool {
        if let Self::Partial { tag } = self
            && node.partial_tag.load(Relaxed) != tag
        {
            node.partial.forget();
            node.partial_tag.store(tag, Relaxed);
        }
        let is_claimed = self.memo(node).claim();
        node.reused.store(node.reused.load(Relaxed) | !is_claimed, Relaxed);
        is_claimed
    }
}

#[derive(Default)]
pub struct Plan {
    generations: BigUint,
    from_odd: bool,
    /// By level, from the base up: `None` where the remainder is zero. The last holds above too.
    partial: Vec<Option<Pace>>,
    tags: AHashMap<(BigUint, bool), u16>,
}

impl Plan {
    /// `from_odd` is for rules that alternate, and only for a single generation, since full
    /// results are those from an even one.
    pub fn set(&mut self, generations: &BigUint, from_odd: bool, store: &mut Store) {
        if self.generations == *generations && self.from_odd == from_odd {
            return;
        }
        let bits = generations.bits().max(base_bits());
        if self.tags.len() as u64 + bits >= MOST_TAGS {
            self.tags.clear();
            store.forget_partial_results();
        }
        (self.generations, self.from_odd) = (generations.clone(), from_odd);
        self.partial.clear();
        let (mut remainder, mut pace) = (BigUint::ZERO, None);
        for bit in 0..bits {
            if generations.bit(bit) {
                remainder.set_bit(bit, true);
                let unused = self.tags.len() as u16 + 1;
                let tag = *self.tags.entry((remainder.clone(), from_odd)).or_insert(unused);
                pace = Some(Pace::Partial { tag });
            }
            if bit + 1 >= base_bits() {
                self.partial.push(pace);
            }
        }
    }

    pub fn starts_odd(&self) -> bool {
        self.from_odd
    }

    /// `None` if squares of this level do not move in the partial part of the step.
    pub fn partial(&self, level: u32) -> Option<Pace> {
        self.partial[((level - BASE_LEVEL) as usize).min(self.partial.len() - 1)]
    }

    /// The paces of the two stages, one level down. The full one comes first, so that it starts at
    /// the same generations as in other steps.
    pub fn stages(&self, level: u32, pace: Pace) -> (Pace, Option<Pace>) {
        let rest = self.partial(level - 1);
        match (pace, rest) {
            (Pace::Full, _) => (Pace::Full, Some(Pace::Full)),
            (_, Some(rest)) if !self.generations.bit(u64::from(level) - 3) => (rest, None),
            _ => (Pace::Full, rest),
        }
    }

    /// The generations that a square of the base level advances.
    pub fn base_generations(&self, pace: Pace) -> u32 {
        let full = 1 << base_bits();
        match pace {
            Pace::Full => full,
            Pace::Partial { .. } => self.generations.iter_u32_digits().next().unwrap_or(0) % full,
        }
    }
}

/// Fewer than a tag could tell apart, since each costs the memory of its remainder.
const MOST_TAGS: u64 = 10_000;

const fn base_bits() -> u64 {
    BASE_LEVEL as u64 - 2
}
