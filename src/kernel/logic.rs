//! Generations of a window, by the cheapest logic that the rule allows.

use super::circuit::Circuit;
use super::lanes::{Count, Lanes, load_window, store_window};
#[cfg(target_arch = "x86_64")]
use super::lookup::Lookup;
use super::{Kernel, Window};
use crate::rule::{CENTRE, Table};

#[derive(Clone)]
pub enum Logic {
    Life,
    Totalistic(Fates),
    Circuit(Circuit),
    #[cfg(target_arch = "x86_64")]
    Lookup(Lookup),
}

/// For each count of live cells in a 3 x 3 block: bit 0 is birth and bit 1 is survival.
#[derive(Clone, Copy)]
pub struct Fates([u8; 10]);

impl Logic {
    pub fn of(table: &Table, kernel: Kernel) -> Self {
        if *table == Table::life() {
            Self::Life
        } else if let Some(fates) = Fates::of(table) {
            Self::Totalistic(fates)
        } else {
            Self::of_any(table, kernel)
        }
    }

    #[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
    fn of_any(table: &Table, kernel: Kernel) -> Self {
        #[cfg(target_arch = "x86_64")]
        if kernel == Kernel::Avx512
            && let Some(lookup) = Lookup::new(table)
        {
            return Self::Lookup(lookup);
        }
        Self::Circuit(Circuit::compile(table))
    }

    /// `N` vectors hold a window.
    #[inline(always)]
    pub fn advance<V: Lanes, const N: usize>(&mut self, window: &mut Window, generations: u32) {
        const { assert!(N * V::COUNT == Window::SIDE) };
        match self {
            Self::Life => advance_by_count::<V, N>(window, generations, Life),
            Self::Totalistic(fates) => {
                advance_by_count::<V, N>(window, generations, ByFate::new(*fates))
            }
            Self::Circuit(circuit) => circuit.advance::<V, N>(window, generations),
            #[cfg(target_arch = "x86_64")]
            Self::Lookup(lookup) => lookup.advance(window, generations),
        }
    }
}

/// The last stage of a totalistic rule: from the count of each block to the next state.
trait Decision<V> {
    fn next(&mut self, count: Count<V>, centre: V) -> V;
}

/// Adds each cell to its two neighbours in the row once, and uses that sum for three rows.
#[inline(always)]
fn advance_by_count<V: Lanes, const N: usize>(
    window: &mut Window,
    generations: u32,
    mut decision: impl Decision<V>,
) {
    let mut rows = load_window::<V, N>(window);
    for _ in 0..generations {
        let (first, last) = (row_sum(rows[0]), row_sum(rows[N - 1]));
        let mut above = [last[0].previous_lanes(), last[1].previous_lanes()];
        let mut upper = first;
        for pair in 0..N / 2 {
            let at = 2 * pair;
            let (lower, below) = if at + 2 < N {
                (row_sum(rows[at + 1]), row_sum(rows[at + 2]))
            } else {
                (last, [first[0].next_lanes(), first[1].next_lanes()])
            };
            rows[at] = decision.next(block_sum(upper, lower, above), rows[at]);
            rows[at + 1] = decision.next(block_sum(upper, lower, below), rows[at + 1]);
            (above, upper) = (lower, below);
        }
    }
    store_window(rows, window);
}

#[inline(always)]
fn row_sum<V: Lanes>(row: V) -> [V; 2] {
    V::add(row.west(), row.east(), row)
}

#[inline(always)]
fn block_sum<V: Lanes>(a: [V; 2], b: [V; 2], c: [V; 2]) -> Count<V> {
    let ([one, carry], [two, four]) = (V::add(a[0], b[0], c[0]), V::add(a[1], b[1], c[1]));
    Count { one, twos: [carry, two], four }
}

struct Life;

impl<V: Lanes> Decision<V> for Life {
    #[inline(always)]
    fn next(&mut self, count: Count<V>, centre: V) -> V {
        V::life(count, centre)
    }
}

impl Fates {
    /// `None` unless the next state depends on the centre and the count alone.
    fn of(table: &Table) -> Option<Self> {
        let bit = |cells: usize| 1 << u8::from(cells & CENTRE != 0);
        let mut fates = [0; 10];
        for cells in (0..512).filter(|&cells| table.next(cells)) {
            fates[cells.count_ones() as usize] |= bit(cells);
        }
        let by_count = Table::from_fn(|cells| fates[cells.count_ones() as usize] & bit(cells) != 0);
        (by_count == *table).then_some(Self(fates))
    }
}

/// A fate picks one of four outcomes from memory, which costs a load but no arithmetic.
struct ByFate<V> {
    fates: Fates,
    /// Dead, the centre inverted, the centre, alive.
    outcomes: [V; 4],
}

impl<V: Lanes> ByFate<V> {
    #[inline(always)]
    fn new(fates: Fates) -> Self {
        Self { fates, outcomes: [V::splat(0), V::splat(0), V::splat(0), V::splat(!0)] }
    }

    /// The next state where the count is `2 * pairs + one`.
    #[inline(always)]
    fn given(&self, pairs: usize, one: V) -> V {
        let (even, odd) = (self.fates.0[2 * pairs] & 3, self.fates.0[2 * pairs + 1] & 3);
        one.select(self.outcomes[usize::from(odd)], self.outcomes[usize::from(even)])
    }
}

impl<V: Lanes> Decision<V> for ByFate<V> {
    #[inline(always)]
    fn next(&mut self, count: Count<V>, centre: V) -> V {
        let Count { one, twos: [a, b], four } = count;
        (self.outcomes[1], self.outcomes[2]) = (centre.not(), centre);
        let two_pairs = self.given(2, one);
        let neither = four.select(two_pairs, self.given(0, one));
        let either = four.select(self.given(3, one), self.given(1, one));
        let both = four.select(self.given(4, one), two_pairs);
        a.xor(b).select(either, a.select(both, neither))
    }
}
