//! The adder and Life in instructions that give any function of three inputs, as AVX-512 has.

use super::lanes::{Count, Lanes, RowSums, block_sum};

pub trait Ternary: Lanes {
    /// Bit `4a + 2b + c` of `TRUTH`, for each cell.
    fn logic<const TRUTH: i32>(a: Self, b: Self, c: Self) -> Self;
}

/// See [`Lanes::add`](super::lanes::Lanes::add).
#[inline(always)]
pub fn add<V: Ternary>(a: V, b: V, c: V) -> [V; 2] {
    [V::logic::<0x96>(a, b, c), V::logic::<0xe8>(a, b, c)]
}

/// See [`Lanes::life`](super::lanes::Lanes::life).
#[inline(always)]
pub fn life<V: Ternary>([above, upper, lower, below]: RowSums<V>, cells: [V; 2]) -> [V; 2] {
    [
        lives(block_sum(upper, lower, above), cells[0]),
        lives(block_sum(upper, lower, below), cells[1]),
    ]
}

#[inline(always)]
fn lives<V: Ternary>(count: Count<V>, centre: V) -> V {
    // Found by trying every circuit of three instructions.
    let Count { one, twos: [a, b], four } = count;
    let just_one_bit = V::logic::<0x16>(one, a, four);
    let cannot_live = V::logic::<0xd6>(b, four, just_one_bit);
    V::logic::<0x54>(one, centre, cannot_live)
}
