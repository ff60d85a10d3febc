//! A vector of cells in one 256-bit register.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::vector::{Bytes, LANES, Work};
use crate::base::Kernel;
use crate::kernel::InstructionSet;

/// Gives the work back if the instructions do not include AVX2.
#[inline(always)]
pub fn try_run<W: Work>(instructions: InstructionSet, work: W) -> Result<W::Output, W> {
    match instructions.kernel() {
        // SAFETY: an `InstructionSet` has been detected, and both of these have the features.
        Kernel::Avx512 | Kernel::Avx2 => Ok(unsafe { run(work) }),
        _ => Err(work),
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn run<W: Work>(work: W) -> W::Output {
    work.run::<Vector>()
}

#[derive(Clone, Copy)]
struct Vector(__m256i);

macro_rules! intrinsic {
    ($call:expr) => {{
        // SAFETY: `Vector` is private and used only under `run`, which has the features.
        unsafe { $call }
    }};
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
    fn splat(byte: u8) -> Self {
        Self(intrinsic!(_mm256_set1_epi8(byte as i8)))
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
    fn add(self, other: Self) -> Self {
        Self(intrinsic!(_mm256_add_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn equals(self, other: Self) -> Self {
        Self(intrinsic!(_mm256_cmpeq_epi8(self.0, other.0)))
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self(intrinsic!(_mm256_blendv_epi8(if_clear.0, if_set.0, self.0)))
    }

    #[inline(always)]
    fn high_nibbles(self) -> Self {
        Self(intrinsic!(_mm256_srli_epi16::<4>(self.0))).masked(15)
    }

    #[inline(always)]
    fn look_up(self, table: &[u8; 16]) -> Self {
        let table = intrinsic!(_mm256_broadcastsi128_si256(bytemuck::cast(*table)));
        Self(intrinsic!(_mm256_shuffle_epi8(table, self.0)))
    }

    #[inline(always)]
    fn bits(self) -> u32 {
        intrinsic!(_mm256_movemask_epi8(self.0)) as u32
    }

    #[inline(always)]
    fn prefix_sums(self) -> Self {
        // Shifts stay within each half, so the total of the first is then added to the second.
        let sums = self.add(Self(intrinsic!(_mm256_slli_si256::<1>(self.0))));
        let sums = sums.add(Self(intrinsic!(_mm256_slli_si256::<2>(sums.0))));
        let sums = sums.add(Self(intrinsic!(_mm256_slli_si256::<4>(sums.0))));
        let sums = sums.add(Self(intrinsic!(_mm256_slli_si256::<8>(sums.0))));
        let totals = intrinsic!(_mm256_shuffle_epi8(sums.0, Self::splat(15).0));
        sums.add(Self(intrinsic!(_mm256_permute2x128_si256::<0x08>(totals, totals))))
    }
}
