//! Vectors in plain Rust. Two rows to a vector serve any processor. With four and eight, the tests
//! run the logic of AVX2 and AVX-512 on machines that lack them.

use bytemuck::{Pod, Zeroable};

use super::lanes::{Lanes, Work};

#[cfg(test)]
use super::{lanes::RowSums, ternary};

#[inline(never)]
pub fn run<const N: usize>(work: impl Work) {
    work.run::<Vector<N>>();
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Vector<const N: usize>([u64; N]);

impl<const N: usize> Vector<N> {
    #[inline(always)]
    fn by_lanes(row: impl Fn(usize) -> u64) -> Self {
        Self(std::array::from_fn(row))
    }
}

impl<const N: usize> Lanes for Vector<N> {
    const COUNT: usize = N;

    #[inline(always)]
    fn transpose(block: &mut [Self]) {
        for a in 0..N {
            for b in 0..a {
                (block[a].0[b], block[b].0[a]) = (block[b].0[a], block[a].0[b]);
            }
        }
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self::by_lanes(|at| self.0[at] & other.0[at])
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self::by_lanes(|at| self.0[at] | other.0[at])
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self::by_lanes(|at| self.0[at] ^ other.0[at])
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self::by_lanes(|at| self.0[at] & !other.0[at])
    }

    #[inline(always)]
    fn west(self) -> Self {
        Self::by_lanes(|at| self.0[at] << 1)
    }

    #[inline(always)]
    fn east(self) -> Self {
        Self::by_lanes(|at| self.0[at] >> 1)
    }

    #[inline(always)]
    fn previous_lanes(self) -> Self {
        Self::by_lanes(|at| if at == 0 { 0 } else { self.0[at - 1] })
    }

    #[inline(always)]
    fn next_lanes(self) -> Self {
        Self::by_lanes(|at| if at + 1 == N { 0 } else { self.0[at + 1] })
    }

    #[cfg(test)]
    fn add(a: Self, b: Self, c: Self) -> [Self; 2] {
        if N == 8 { ternary::add(a, b, c) } else { super::lanes::add(a, b, c) }
    }

    #[cfg(test)]
    fn life(sums: RowSums<Self>, cells: [Self; 2]) -> [Self; 2] {
        if N == 8 { ternary::life(sums, cells) } else { super::lanes::life(sums, cells) }
    }
}

#[cfg(test)]
impl<const N: usize> ternary::Ternary for Vector<N> {
    fn logic<const TRUTH: i32>(a: Self, b: Self, c: Self) -> Self {
        let as_in = |case: i32, row: u64| if case == 0 { !row } else { row };
        Self::by_lanes(|at| {
            let cases = (0..8).filter(|case| TRUTH >> case & 1 != 0);
            let cells =
                |it| as_in(it & 4, a.0[at]) & as_in(it & 2, b.0[at]) & as_in(it & 1, c.0[at]);
            cases.fold(0, |any, case| any | cells(case))
        })
    }
}
