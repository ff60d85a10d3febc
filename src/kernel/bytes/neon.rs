//! A vector of cells in two 128-bit registers.
#![allow(unsafe_code)]

use std::arch::aarch64::*;

use super::vector::{Bytes, LANES, Work};

#[inline(never)]
pub fn run<W: Work>(work: W) -> W::Output {
    work.run::<Vector>()
}

#[derive(Clone, Copy)]
struct Vector([uint8x16_t; 2]);

macro_rules! intrinsic {
    ($call:expr) => {{
        // SAFETY: this module is compiled only for targets that have NEON.
        unsafe { $call }
    }};
}

impl Vector {
    #[inline(always)]
    fn by_halves(half: impl Fn(usize) -> uint8x16_t) -> Self {
        Self([half(0), half(1)])
    }
}

impl Bytes for Vector {
    #[inline(always)]
    fn from_array(bytes: [u8; LANES]) -> Self {
        Self(bytemuck::cast(bytes))
    }

    #[inline(always)]
    fn to_array(self) -> [u8; LANES] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::by_halves(|at| intrinsic!(vandq_u8(self.0[at], other.0[at])))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self::by_halves(|at| intrinsic!(vorrq_u8(self.0[at], other.0[at])))
    }

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::by_halves(|at| intrinsic!(vaddq_u8(self.0[at], other.0[at])))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self::by_halves(|at| intrinsic!(vceqq_u8(self.0[at], other.0[at])))
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self::by_halves(|at| intrinsic!(vbslq_u8(self.0[at], if_set.0[at], if_clear.0[at])))
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self::by_halves(|at| intrinsic!(vshrq_n_u8::<4>(self.0[at])))
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        // An index beyond the table gives 0.
        let indices = self.masked(0x8f);
        Self::by_halves(|at| intrinsic!(vqtbl1q_u8(bytemuck::cast(*table), indices.0[at])))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        // Each byte keeps a bit of its own, and three rounds of adding pairs gather eight of them.
        let [low, high] = self.and(Self::from_array(std::array::from_fn(|lane| 1 << (lane % 8)))).0;
        let twos = intrinsic!(vpaddq_u8(low, high));
        let fours = intrinsic!(vpaddq_u8(twos, twos));
        intrinsic!(vgetq_lane_u32::<0>(vreinterpretq_u32_u8(vpaddq_u8(fours, fours))))
    }

    #[inline(always)]
    fn prefix_sums(self) -> Self {
        let zeros = Self::splat(0).0[0];
        let Self([low, high]) = Self::by_halves(|at| {
            let sums = intrinsic!(vaddq_u8(self.0[at], vextq_u8::<15>(zeros, self.0[at])));
            let sums = intrinsic!(vaddq_u8(sums, vextq_u8::<14>(zeros, sums)));
            let sums = intrinsic!(vaddq_u8(sums, vextq_u8::<12>(zeros, sums)));
            intrinsic!(vaddq_u8(sums, vextq_u8::<8>(zeros, sums)))
        });
        Self([low, intrinsic!(vaddq_u8(high, vdupq_laneq_u8::<15>(low)))])
    }
}
