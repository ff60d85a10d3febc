//! Two rows to a vector: the portable kernel on x86-64, where compilers vectorise plain Rust badly.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};

use super::lanes::{Lanes, Work};

#[inline(never)]
pub fn run(work: impl Work) {
    work.run::<Vector>();
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Vector(__m128i);

macro_rules! intrinsic {
    ($call:expr) => {{
        // SAFETY: every x86-64 processor has SSE2.
        Vector(unsafe { $call })
    }};
}

impl Lanes for Vector {
    const COUNT: usize = 2;

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        let (a, b) = (block[0].0, block[1].0);
        (block[0], block[1]) =
            (intrinsic!(_mm_unpacklo_epi64(a, b)), intrinsic!(_mm_unpackhi_epi64(a, b)));
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        intrinsic!(_mm_and_si128(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        intrinsic!(_mm_or_si128(self.0, other.0))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        intrinsic!(_mm_xor_si128(self.0, other.0))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        intrinsic!(_mm_andnot_si128(other.0, self.0))
    }

    #[inline(always)]
    fn west(self) -> Self {
        intrinsic!(_mm_slli_epi64::<1>(self.0))
    }

    #[inline(always)]
    fn east(self) -> Self {
        intrinsic!(_mm_srli_epi64::<1>(self.0))
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        intrinsic!(_mm_slli_si128::<8>(self.0))
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        intrinsic!(_mm_srli_si128::<8>(self.0))
    }
}
