//! Any rule by byte shuffles on AVX2, at a cost that is the same for every rule.
//!
//! Each of eight passes decides one cell in every byte. Rows go in pairs. The six cells that a pair has
//! around a column pick a byte from a table, and the three cells in the row beyond pick one bit of it.
#![allow(unsafe_code)]

use std::arch::x86_64::*;
use std::ops::Range;

use super::avx2::{self, Vector};
use super::lanes::{Band, Lanes};
use super::lookup::pair_tables;
use super::window::Window;
use crate::rule::Table;

#[derive(Clone)]
pub struct Shuffle {
    /// For the upper and the lower row of a pair, with a bit set for a dead cell. A shuffle reads only
    /// 16 bytes, so a table is in quarters, each the exclusive or with the quarter before.
    tables: [[[u8; 16]; 4]; 2],
}

impl Shuffle {
    /// A circuit of this many gates takes as long.
    pub const COST_IN_GATES: usize = 100;

    /// `None` if the processor lacks the instructions.
    pub fn new(table: &Table) -> Option<Self> {
        let differences = |bytes: [u8; 64]| -> [u8; 64] {
            std::array::from_fn(|at| {
                bytes[at] ^ at.checked_sub(16).map_or(!0, |before| bytes[before])
            })
        };
        avx2::is_present()
            .then(|| Self { tables: bytemuck::cast(pair_tables(table).map(differences)) })
    }

    #[inline(always)]
    pub fn advance(&self, stack: &mut [u64], rows: Range<usize>, generations: u32) {
        // SAFETY: `new` saw the features.
        unsafe {
            if stack.len() == Window::SIDE {
                self.advance_pairs::<{ Window::SIDE / Vector::COUNT + 2 }>(stack, rows, generations)
            } else {
                self.advance_pairs::<{ Window::TALLEST / Vector::COUNT + 2 }>(
                    stack,
                    rows,
                    generations,
                )
            }
        }
    }

    #[inline(never)]
    #[target_feature(enable = "avx2")]
    fn advance_pairs<const VECTORS: usize>(
        &self,
        stack: &mut [u64],
        rows: Range<usize>,
        generations: u32,
    ) {
        let tables = self.tables.map(|table| table.map(|quarter| bytemuck::cast([quarter; 2])));
        let (zero, bits) =
            (_mm256_setzero_si256(), _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64));
        let band = Band::around::<Vector>(rows, stack.len());
        // The band, between the rows above and below it.
        let mut cells = [Vector(zero); VECTORS];
        band.load(stack, &mut cells[1..]);
        for _ in 0..generations {
            (cells[0], cells[band.vectors + 1]) =
                (cells[band.vectors].previous_lanes(), cells[1].next_lanes());
            let mut next = [zero; VECTORS];
            for column in 0..8 {
                let shift = _mm_cvtsi32_si128(column);
                let three_cells = |row: Vector| {
                    _mm256_and_si256(_mm256_srl_epi64(row.0, shift), _mm256_set1_epi8(7))
                };
                let (mut above, mut upper) = (three_cells(cells[0]), three_cells(cells[1]));
                for (next, &[lower, below]) in next
                    .as_chunks_mut::<2>()
                    .0
                    .iter_mut()
                    .zip(cells[2..band.vectors + 2].as_chunks().0)
                {
                    let (lower, below) = (three_cells(lower), three_cells(below));
                    let pair = _mm256_or_si256(upper, _mm256_slli_epi64::<3>(lower));
                    for (row, beyond) in [above, below].into_iter().enumerate() {
                        // A negative index picks 0, so the quarters up to the pair's own take part.
                        let mut dead = zero;
                        for (quarter, &table) in tables[row].iter().enumerate() {
                            let index = _mm256_sub_epi8(pair, _mm256_set1_epi8(16 * quarter as i8));
                            dead = _mm256_xor_si256(dead, _mm256_shuffle_epi8(table, index));
                        }
                        let dead = _mm256_and_si256(dead, _mm256_shuffle_epi8(bits, beyond));
                        // The average with 0 or 255 shifts the new cell in at the top of its byte.
                        next[row] = _mm256_avg_epu8(next[row], _mm256_cmpeq_epi8(dead, zero));
                    }
                    (above, upper) = (lower, below);
                }
            }
            // Each result lies at the first of its three columns.
            for (cells, &next) in cells[1..].iter_mut().zip(&next) {
                *cells = Vector(next).west();
            }
        }
        band.store(&cells[1..], stack);
    }
}
