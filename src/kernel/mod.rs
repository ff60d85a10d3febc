//! Stepping a window of 64 x 64 cells, a bit per cell and many rows per instruction.
//!
//! The logic is written once, over `Lanes`; each instruction set adds a thin file. A window knows
//! nothing beyond its edges, so each generation spoils one more cell along every side.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod centre;
mod circuit;
mod dispatch;
#[cfg(target_arch = "x86_64")]
mod emitter;
mod lanes;
mod logic;
#[cfg(target_arch = "x86_64")]
mod lookup;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod network;
#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable;
#[cfg(target_arch = "x86_64")]
mod shuffle;
#[cfg(target_arch = "x86_64")]
mod sse2;
mod synthesis;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub mod bytes;

pub use dispatch::{InstructionSet, Kernel};

use crate::rule::Table;
use logic::Logic;

/// Row `y` is `rows[y]`, and column `x` is its bit `x`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, align(64))]
pub struct Window {
    pub rows: [u64; Window::SIDE],
}

impl Window {
    pub const SIDE: usize = 64;
    pub const EMPTY: Self = Self { rows: [0; Self::SIDE] };
}

/// A rule made ready for one instruction set. Each thread needs its own.
#[derive(Clone)]
pub struct Stepper {
    instructions: InstructionSet,
    /// For even generations, and for odd ones if they differ.
    logic: Logic,
    odd_logic: Option<Logic>,
}

impl Stepper {
    /// In both tables, empty space must stay empty.
    pub fn new([even, odd]: &[Table; 2], instructions: InstructionSet) -> Self {
        let odd_logic = (even != odd).then(|| Logic::of(odd, instructions));
        Self { instructions, logic: Logic::of(even, instructions), odd_logic }
    }

    #[inline(always)]
    pub fn instructions(&self) -> InstructionSet {
        self.instructions
    }

    /// Whether even and odd generations step differently.
    pub fn alternates(&self) -> bool {
        self.odd_logic.is_some()
    }

    #[inline(always)]
    pub fn advance(&mut self, window: &mut Window, generations: u32, from_odd: bool) {
        self.advance_rows(window, 0..Window::SIDE, generations, from_odd);
    }

    /// Steps only `rows`, or a few more. Their top and bottom are edges like the window's, but spoil
    /// nothing if no live cell is within `generations` rows of them on either side.
    #[inline(always)]
    pub fn advance_rows(
        &mut self,
        window: &mut Window,
        rows: Range<usize>,
        generations: u32,
        from_odd: bool,
    ) {
        let Some(odd_logic) = &mut self.odd_logic else {
            return self.instructions.advance(&mut self.logic, window, rows, generations);
        };
        for generation in 0..generations {
            let is_odd = (generation % 2 == 1) != from_odd;
            let logic = if is_odd { &mut *odd_logic } else { &mut self.logic };
            self.instructions.advance(logic, window, rows.clone(), 1);
        }
    }
}
