//! The numbers that stand for states. lifelib has its own for Generations and History rules.

use crate::rule::{Family, Marks, Rule};

#[derive(Clone, Copy)]
pub enum Numbering {
    Golly,
    /// The dying states count down, in fours, to 2 for the last.
    LifelibGenerations {
        states: u32,
    },
    /// A bit each, from the lowest, for alive, ever alive, alive from the start, and marked.
    LifelibHistory,
}

impl Numbering {
    pub fn of_lifelib(rule: &Rule) -> Self {
        match rule.family() {
            Family::Generations { .. } | Family::Range { has_history: false, .. }
                if rule.states() > 2 =>
            {
                Self::LifelibGenerations { states: rule.states() as u32 }
            }
            Family::Marked { marks: Marks::History, .. } => Self::LifelibHistory,
            _ => Self::Golly,
        }
    }

    /// That of the layers of an apgcode. Marks keep their own states, since lifelib has fewer.
    pub fn of_apgcodes(rule: &Rule) -> Self {
        if rule.has_marks() { Self::Golly } else { Self::of_lifelib(rule) }
    }

    /// The number for a state, under [`Self::of_apgcodes`].
    #[inline]
    pub fn number(self, state: u8) -> u32 {
        match (self, u32::from(state)) {
            (Self::LifelibGenerations { states }, state @ 2..) => 2 + 4 * (states - 1 - state),
            (_, state) => state,
        }
    }

    /// The state that a number stands for, or why there is none.
    #[inline]
    pub fn state(self, number: u32) -> Result<u32, String> {
        match (self, number) {
            (Self::Golly, _) | (_, 0 | 1) | (Self::LifelibHistory, 2) => Ok(number),
            (Self::LifelibGenerations { states }, _)
                if number % 4 == 2 && number / 4 < states - 2 =>
            {
                Ok(states - 1 - number / 4)
            }
            (Self::LifelibHistory, 3) => Ok(1),
            (Self::LifelibHistory, 4..16) if number.is_multiple_of(2) => Ok(4),
            (Self::LifelibHistory, 4..16) => Ok(if number & 4 == 0 { 3 } else { 5 }),
            _ => Err(format!("{number} is no state of this rule in lifelib's numbering")),
        }
    }
}
