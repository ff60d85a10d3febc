//! Two rows to a vector, on 64-bit Arm.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use bytemuck::{Pod, Zeroable};

use super::lanes::{Lanes, Work};

#[inline(never)]
pub fn run(work: impl Work) {
    work.run::<Vector>();
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Vector(uint64x2_t);

macro_rules! intrinsic {
    ($call:expr) => {{
        // SAFETY: this module is compiled only for targets that have NEON.
        Vector(unsafe { $call })
    }};
}

impl Lanes for Vector {
    const COUNT: usize = 2;

    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        let odd = a.xor(b);
        [odd.xor(c), intrinsic!(vbslq_u64(odd.0, c.0, a.0))]
    }

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        let (a, b) = (block[0].0, block[1].0);
        (block[0], block[1]) = (intrinsic!(vzip1q_u64(a, b)), intrinsic!(vzip2q_u64(a, b)));
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        intrinsic!(vandq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        intrinsic!(vorrq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        intrinsic!(veorq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        intrinsic!(vbicq_u64(self.0, other.0))
    }

    #[inline(always)]
    fn west(self) -> Self {
        intrinsic!(vshlq_n_u64::<1>(self.0))
    }

    #[inline(always)]
    fn east(self) -> Self {
        intrinsic!(vshrq_n_u64::<1>(self.0))
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        intrinsic!(vextq_u64::<1>(vdupq_n_u64(0), self.0))
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        intrinsic!(vextq_u64::<1>(self.0, vdupq_n_u64(0)))
    }
}
