//! Any rule by table look-up, a byte for each cell, on AVX-512 with byte permutes.
//!
//! Its cost is the same for every rule. Rows go in pairs.
//! The six cells that a pair has around a column pick a byte from a table, and the three cells in
//! the row beyond pick one bit of that byte.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::Window;
use crate::rule::Table;

#[derive(Clone)]
pub struct Lookup {
    tables: [__m512i; 2],
}

fn bytes(byte: impl Fn(usize) -> usize) -> __m512i {
    bytemuck::cast::<[u8; 64], _>(std::array::from_fn(|at| byte(at) as u8))
}

/// For the upper and the lower row of a pair: by the pair's six cells, with the upper row in the low
/// bits, a bit for each value of the three cells beyond.
pub fn pair_tables(table: &Table) -> [[u8; 64]; 2] {
    // A row has its western cell in the low bit, and a neighbourhood in the high one.
    let mirrored = |row: usize| (row & 1) << 2 | row & 2 | row >> 2;
    let next =
        |rows: [usize; 3]| table.next(rows.iter().fold(0, |all, &row| all << 3 | mirrored(row)));
    let by_third_row = |rows: &dyn Fn(usize) -> [usize; 3]| {
        (0..8).map(|row| u8::from(next(rows(row))) << row).sum()
    };
    [
        std::array::from_fn(|pair| by_third_row(&|above| [above, pair % 8, pair / 8])),
        std::array::from_fn(|pair| by_third_row(&|below| [pair % 8, pair / 8, below])),
    ]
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
    pub fn advance(&self, window: &mut Window, generations: u32) {
        // SAFETY: `new` saw the features.
        unsafe { self.advance_pairs(window, generations) }
    }

    #[inline(never)]
    #[target_feature(enable = "avx512f,avx512bw,avx512vbmi")]
    fn advance_pairs(&self, window: &mut Window, generations: u32) {
        // Byte x gets columns x - 1 to x + 1: at bit 0 for an upper row, at bit 3 for a lower one.
        let (at_bit_0, at_bit_3) = (bytes(|x| x + 63), bytes(|x| x + 60));
        let spread = |row: u64, at| _mm512_multishift_epi64_epi8(at, _mm512_set1_epi64(row as i64));
        let (bit_for_upper, bit_for_lower) = (bytes(|at| 1 << (at % 8)), bytes(|at| 1 << (at / 8)));
        let look_up = _mm512_permutexvar_epi8;
        let (pairs, _) = window.rows.as_chunks_mut::<2>();
        for generation in 0..generations as usize {
            // Rows that the edge has spoilt are left as they are.
            let spoilt = generation.div_ceil(2).min(pairs.len() / 2);
            let mut above = spread(pairs[spoilt.saturating_sub(1)][1], at_bit_3);
            let mut upper = spread(pairs[spoilt][0], at_bit_0);
            for at in spoilt..pairs.len() - spoilt {
                let lower = spread(pairs[at][1], at_bit_3);
                let below = spread(pairs[(at + 1) % pairs.len()][0], at_bit_0);
                let pair = _mm512_ternarylogic_epi64::<0xca>(_mm512_set1_epi8(7), upper, lower);
                pairs[at] = [
                    _mm512_test_epi8_mask(
                        look_up(pair, self.tables[0]),
                        look_up(above, bit_for_lower),
                    ),
                    _mm512_test_epi8_mask(
                        look_up(pair, self.tables[1]),
                        look_up(below, bit_for_upper),
                    ),
                ];
                (above, upper) = (lower, below);
            }
        }
    }
}
