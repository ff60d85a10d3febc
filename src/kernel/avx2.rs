//! Four rows to a vector.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::Window;
use super::lanes::Lanes;
use super::logic::Logic;

pub fn is_present() -> bool {
    is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

#[target_feature(enable = "avx2,popcnt")]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(never)]
#[target_feature(enable = "avx2,popcnt")]
pub fn advance(logic: &mut Logic, window: &mut Window, generations: u32) {
    logic.advance::<Vector, 16>(window, generations);
}

#[derive(Clone, Copy)]
struct Vector(__m256i);

macro_rules! intrinsic {
    ($call:expr) => {{
        // SAFETY: `Vector` is private and used only under `advance`, which has the features.
        unsafe { $call }
    }};
}

impl Lanes for Vector {
    const COUNT: usize = 4;

    #[inline(always)]
    fn splat(row: u64) -> Self {
        Self(bytemuck::cast([row; 4]))
    }

    #[inline(always)]
    fn load(rows: &[u64]) -> Self {
        Self(bytemuck::pod_read_unaligned(bytemuck::cast_slice(&rows[..4])))
    }

    #[inline(always)]
    fn store(self, rows: &mut [u64]) {
        rows[..4].copy_from_slice(&bytemuck::cast::<_, [u64; 4]>(self.0));
    }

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
    fn west(self) -> Self {
        Self(intrinsic!(_mm256_slli_epi64::<1>(self.0)))
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self(intrinsic!(_mm256_srli_epi64::<1>(self.0)))
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        Self(intrinsic!(_mm256_permute4x64_epi64::<0b10_01_00_11>(self.0)))
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        Self(intrinsic!(_mm256_permute4x64_epi64::<0b00_11_10_01>(self.0)))
    }
}
