//! Two rows to a vector, in plain Rust.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::Window;
use super::lanes::Lanes;
use super::logic::Logic;

#[inline(never)]
pub fn advance(logic: &mut Logic, window: &mut Window, rows: Range<usize>, generations: u32) {
    logic.advance::<Vector>(window, rows, generations);
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
struct Vector([u64; 2]);

impl Lanes for Vector {
    const COUNT: usize = 2;

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        (block[0].0[1], block[1].0[0]) = (block[1].0[0], block[0].0[1]);
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self([self.0[0] & other.0[0], self.0[1] & other.0[1]])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self([self.0[0] ^ other.0[0], self.0[1] ^ other.0[1]])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self([self.0[0] & !other.0[0], self.0[1] & !other.0[1]])
    }

    #[inline(always)]
    fn west(self) -> Self {
        Self([self.0[0] << 1, self.0[1] << 1])
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self([self.0[0] >> 1, self.0[1] >> 1])
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        Self([0, self.0[0]])
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        Self([self.0[1], 0])
    }
}
