//! A two-state rule made ready to step windows, and what every kernel promises.

use std::ops::Range;

use super::instructions::InstructionSet;
use super::logic::Logic;
use super::window::Window;
use crate::rule::Table;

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
        self.advance_rows(&mut window.rows, 0..Window::SIDE, generations, from_odd);
    }

    /// Steps `rows` of a stack, as part of a plane that is dead outside it. The stack is a window, or
    /// has [`Window::TALLEST`] rows.
    ///
    /// # Contract
    ///
    /// Kernels may step more rows than these, and may wrap round the sides. So a generation leaves
    /// these cells *spoilt*, alive or dead as the kernel pleases:
    ///
    /// - a cell with a live one in its 3 x 3 block, if either of them lies outside `rows`;
    /// - a cell of the first or last column, if its row or one beside it has a live cell within
    ///   [`Window::QUIET_COLUMNS`] of either side.
    ///
    /// All other cells are right. So after `generations`, those are right that lie so far from the
    /// ends of `rows` and from the sides; and an edge spoils nothing if the pattern keeps off it.
    /// The tests' strict kernel gets every spoilt cell wrong, to catch a caller that asks for more.
    #[inline(always)]
    pub fn advance_rows(
        &mut self,
        stack: &mut [u64],
        rows: Range<usize>,
        generations: u32,
        from_odd: bool,
    ) {
        let Some(odd_logic) = &mut self.odd_logic else {
            return self.logic.advance(self.instructions, stack, rows, generations);
        };
        for generation in 0..generations {
            let is_odd = (generation % 2 == 1) != from_odd;
            let logic = if is_odd { &mut *odd_logic } else { &mut self.logic };
            logic.advance(self.instructions, stack, rows.clone(), 1);
        }
    }
}
