//! Any rule by table look-up, a byte for each cell, at a cost that is the same for every rule.
//!
//! Rows go in pairs. The six cells that a pair has around a column pick a byte from a table, and the
//! three cells in the row beyond pick one bit of that byte.

use std::ops::Range;

use bytemuck::Pod;

use crate::rule::Table;

/// A byte for each column of a row.
pub trait ColumnBytes: Pod {
    /// Each byte takes eight bits of the row, from the one that `starts` names and round the end.
    fn spread(row: u64, starts: Self) -> Self;
    /// The low three bits of each byte from `low`, and the others from `high`.
    fn merge(low: Self, high: Self) -> Self;
    /// The entries for the low six bits of each byte.
    fn look_up(self, table: Self) -> Self;
    /// A bit for each column whose bytes have a bit in common.
    fn overlap(self, other: Self) -> u64;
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

/// See [`Stepper::advance_rows`](super::Stepper::advance_rows).
#[inline(always)]
pub fn advance<B: ColumnBytes>(
    tables: [B; 2],
    stack: &mut [u64],
    rows: Range<usize>,
    generations: u32,
) {
    // Byte x gets columns x - 1 to x + 1: at bit 0 for an upper row, at bit 3 for a lower one.
    let (at_bit_0, at_bit_3) = (bytes::<B>(|x| x + 63), bytes::<B>(|x| x + 60));
    let (bit_for_upper, bit_for_lower) = (bytes(|at| 1 << (at % 8)), bytes(|at| 1 << (at / 8)));
    let pairs = &mut stack.as_chunks_mut::<2>().0[rows.start / 2..rows.end.div_ceil(2)];
    let upper_row = |pairs: &[[u64; 2]], at: usize| pairs.get(at).map_or(0, |pair| pair[0]);
    for _ in 0..generations {
        let (mut above, mut upper) = (B::zeroed(), B::spread(upper_row(pairs, 0), at_bit_0));
        for at in 0..pairs.len() {
            let lower = B::spread(pairs[at][1], at_bit_3);
            let below = B::spread(upper_row(pairs, at + 1), at_bit_0);
            let pair = B::merge(upper, lower);
            pairs[at] = [
                pair.look_up(tables[0]).overlap(above.look_up(bit_for_lower)),
                pair.look_up(tables[1]).overlap(below.look_up(bit_for_upper)),
            ];
            (above, upper) = (lower, below);
        }
    }
}

#[inline(always)]
fn bytes<B: Pod>(byte: impl Fn(usize) -> usize) -> B {
    bytemuck::cast::<[u8; 64], _>(std::array::from_fn(|at| byte(at) as u8))
}
