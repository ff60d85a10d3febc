//! [Table look-up](super::lookup) on AVX-512 with byte permutes.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::lookup::{self, ColumnBytes, pair_tables};
use crate::rule::Table;

#[derive(Clone)]
pub struct Lookup {
    tables: [Vector; 2],
}

impl Lookup {
    /// A circuit of about this many gates takes as long.
    pub const COST_IN_GATES: usize = 16;

    /// `None` if the processor lacks the instructions.
    pub fn new(table: &Table) -> Option<Self> {
        let is_present =
            is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("avx512vbmi");
        is_present.then(|| Self { tables: bytemuck::cast(pair_tables(table)) })
    }

    #[inline(always)]
    pub fn advance(&self, stack: &mut [u64], rows: Range<usize>, generations: u32) {
        // SAFETY: `new` saw the features.
        unsafe { self.advance_pairs(stack, rows, generations) }
    }

    #[inline(never)]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    fn advance_pairs(&self, stack: &mut [u64], rows: Range<usize>, generations: u32) {
        lookup::advance(self.tables, stack, rows, generations);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Vector(__m512i);

macro_rules! intrinsic {
    ($call:expr) => {{
        // SAFETY: `Vector` is private and used only under `advance_pairs`, which has the features.
        unsafe { $call }
    }};
}

impl ColumnBytes for Vector {
    #[inline(always)]
    fn spread(row: u64, starts: Self) -> Self {
        Self(intrinsic!(_mm512_multishift_epi64_epi8(starts.0, _mm512_set1_epi64(row as i64))))
    }

    #[inline(always)]
    fn merge(low: Self, high: Self) -> Self {
        Self(intrinsic!(_mm512_ternarylogic_epi64::<0xca>(_mm512_set1_epi8(7), low.0, high.0)))
    }

    #[inline(always)]
    fn look_up(self, table: Self) -> Self {
        Self(intrinsic!(_mm512_permutexvar_epi8(self.0, table.0)))
    }

    #[inline(always)]
    fn overlap(self, other: Self) -> u64 {
        intrinsic!(_mm512_test_epi8_mask(self.0, other.0))
    }
}
