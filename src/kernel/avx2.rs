//! Four rows to a vector.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};

use super::lanes::{Lanes, Work};

pub fn is_present() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(never)]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub fn run(work: impl Work) {
    work.run::<Vector>();
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Vector(pub __m256i);

macro_rules! intrinsic {
    ($call:expr) => {{
        // SAFETY: `Vector` is private to the kernels, which use it only where they have AVX2.
        unsafe { $call }
    }};
}

impl Lanes for Vector {
    const COUNT: usize = 4;

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        let [a, b, c, d] = [block[0].0, block[1].0, block[2].0, block[3].0];
        let even = intrinsic!([_mm256_unpacklo_epi64(a, b), _mm256_unpacklo_epi64(c, d)]);
        let odd = intrinsic!([_mm256_unpackhi_epi64(a, b), _mm256_unpackhi_epi64(c, d)]);
        for (at, &[upper, lower]) in [even, odd].iter().enumerate() {
            block[at].0 = intrinsic!(_mm256_permute2x128_si256::<0x20>(upper, lower));
            block[at + 2].0 = intrinsic!(_mm256_permute2x128_si256::<0x31>(upper, lower));
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(intrinsic!(_mm256_and_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(intrinsic!(_mm256_or_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(intrinsic!(_mm256_xor_si256(self.0, other.0)))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(intrinsic!(_mm256_andnot_si256(other.0, self.0)))
    }

    #[inline(always)]
    fn west(self) -> Self {
        Self(intrinsic!(_mm256_slli_epi64::<1>(self.0)))
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self(intrinsic!(_mm256_srli_epi64::<1>(self.0)))
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        let halves_moved = intrinsic!(_mm256_permute2x128_si256::<0x08>(self.0, self.0));
        Self(intrinsic!(_mm256_alignr_epi8::<8>(self.0, halves_moved)))
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        let halves_moved = intrinsic!(_mm256_permute2x128_si256::<0x81>(self.0, self.0));
        Self(intrinsic!(_mm256_alignr_epi8::<8>(halves_moved, self.0)))
    }
}
