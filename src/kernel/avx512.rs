//! Eight rows to a vector, and any logic of three inputs in one instruction.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use bytemuck::{Pod, Zeroable};

use super::lanes::{Lanes, RowSums, Work};
use super::ternary::{self, Ternary};

pub fn is_present() -> bool {
    is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("avx512vl")
        && super::avx2::is_present()
}

#[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[inline(never)]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
pub fn run(work: impl Work) {
    work.run::<Vector>();
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Vector(__m512i);

macro_rules! intrinsic {
    ($call:expr) => {{
        // SAFETY: `Vector` is private and used only under `run`, which has the features.
        unsafe { $call }
    }};
}

impl Lanes for Vector {
    const COUNT: usize = 8;

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        // Each of three perfect shuffles moves one bit of the index from lane to vector.
        let even = Self::load(&[0, 2, 4, 6, 8, 10, 12, 14]).0;
        let odd = Self::load(&[1, 3, 5, 7, 9, 11, 13, 15]).0;
        for _ in 0..3 {
            let mut shuffled = [block[0]; 8];
            for at in 0..4 {
                let (a, b) = (block[2 * at].0, block[2 * at + 1].0);
                shuffled[at].0 = intrinsic!(_mm512_permutex2var_epi64(a, even, b));
                shuffled[at + 4].0 = intrinsic!(_mm512_permutex2var_epi64(a, odd, b));
            }
            block.copy_from_slice(&shuffled);
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(intrinsic!(_mm512_and_si512(self.0, other.0)))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(intrinsic!(_mm512_or_si512(self.0, other.0)))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(intrinsic!(_mm512_xor_si512(self.0, other.0)))
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(intrinsic!(_mm512_andnot_si512(other.0, self.0)))
    }

    #[inline(always)]
    fn west(self) -> Self {
        Self(intrinsic!(_mm512_slli_epi64::<1>(self.0)))
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self(intrinsic!(_mm512_srli_epi64::<1>(self.0)))
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        Self(intrinsic!(_mm512_alignr_epi64::<7>(self.0, _mm512_setzero_si512())))
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        Self(intrinsic!(_mm512_alignr_epi64::<1>(_mm512_setzero_si512(), self.0)))
    }

    #[inline(always)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        ternary::add(a, b, c)
    }

    #[inline(always)]
    fn life(sums: RowSums<Self>, cells: [Self; 2]) -> [Self; 2] {
        ternary::life(sums, cells)
    }
}

impl Ternary for Vector {
    #[inline(always)]
    fn logic<const TRUTH: i32>(a: Self, b: Self, c: Self) -> Self {
        Self(intrinsic!(_mm512_ternarylogic_epi64::<TRUTH>(a.0, b.0, c.0)))
    }
}
