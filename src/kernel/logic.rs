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

/// By half the count of live cells in a 3 x 3 block: the next state as a truth table, whose index is
/// twice the count's low bit plus the centre.
#[derive(Clone, Copy)]
pub struct Fates([u8; 5]);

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
            Self::Life => advance_by_count::<V, N, 2>(
                window,
                generations,
                #[inline(always)]
                |counts, cells| [V::life(counts[0], cells[0]), V::life(counts[1], cells[1])],
            ),
            Self::Totalistic(fates) => {
                let fates = *fates;
                advance_by_count::<V, N, 4>(
                    window,
                    generations,
                    #[inline(always)]
                    |counts, cells| fates.decide(counts, cells),
                )
            }
            Self::Circuit(circuit) => circuit.advance::<V, N>(window, generations),
            #[cfg(target_arch = "x86_64")]
            Self::Lookup(lookup) => lookup.advance(window, generations),
        }
    }
}

/// Adds each cell to its two neighbours in the row once, and uses that sum for three rows.
/// `decide` turns `G` vectors of cells into their next state, from the count of each block.
#[inline(always)]
fn advance_by_count<V: Lanes, const N: usize, const G: usize>(
    window: &mut Window,
    generations: u32,
    decide: impl Fn(&[Count<V>; G], [V; G]) -> [V; G],
) {
    let mut rows = load_window::<V, N>(window);
    for _ in 0..generations {
        let (first, last) = (row_sum(rows[0]), row_sum(rows[N - 1]));
        let mut above = [last[0].previous_lanes(), last[1].previous_lanes()];
        let mut upper = first;
        for group in 0..N / G {
            let mut counts = [Count { one: first[0], twos: first, four: first[0] }; G];
            for pair in 0..G / 2 {
                let at = group * G + 2 * pair;
                let (lower, below) = if at + 2 < N {
                    (row_sum(rows[at + 1]), row_sum(rows[at + 2]))
                } else {
                    (last, [first[0].next_lanes(), first[1].next_lanes()])
                };
                counts[2 * pair] = block_sum(upper, lower, above);
                counts[2 * pair + 1] = block_sum(upper, lower, below);
                (above, upper) = (lower, below);
            }
            let cells = &mut rows.as_chunks_mut().0[group];
            *cells = decide(&counts, *cells);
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

impl Fates {
    /// `None` unless the next state depends on the centre and the count alone.
    fn of(table: &Table) -> Option<Self> {
        let half = |cells: usize| cells.count_ones() as usize / 2;
        let bit = |cells: usize| 1 << (cells.count_ones() % 2 * 2 + u32::from(cells & CENTRE != 0));
        let mut fates = [0; 5];
        for cells in (0..512).filter(|&cells| table.next(cells)) {
            fates[half(cells)] |= bit(cells);
        }
        let by_count = Table::from_fn(|cells| fates[half(cells)] & bit(cells) != 0);
        (by_count == *table).then_some(Self(fates))
    }

    #[inline(always)]
    fn decide<V: Lanes, const G: usize>(self, counts: &[Count<V>; G], centres: [V; G]) -> [V; G] {
        let mut next = [V::splat(0); G];
        self.add_half::<V, G, 0>(counts, &centres, &mut next);
        self.add_half::<V, G, 1>(counts, &centres, &mut next);
        self.add_half::<V, G, 2>(counts, &centres, &mut next);
        self.add_half::<V, G, 3>(counts, &centres, &mut next);
        self.add_half::<V, G, 4>(counts, &centres, &mut next);
        next
    }

    /// Adds the cells that are alive next and have this half count. The jump to the code for a truth
    /// table goes the same way each time, and is far cheaper than reading the table in vectors.
    #[inline(always)]
    fn add_half<V: Lanes, const G: usize, const HALF: usize>(
        self,
        counts: &[Count<V>; G],
        centres: &[V; G],
        next: &mut [V; G],
    ) {
        macro_rules! by_truth_table {
            ($($truth:literal)*) => {
                match self.0[HALF] & 15 {
                    $($truth => for at in 0..G {
                        let given = |bit: u8| V::splat(if $truth >> bit & 1 == 0 { 0 } else { !0 });
                        let Count { one, twos: [a, b], four } = counts[at];
                        let is_alive = one.select(centres[at].select(given(3), given(2)), centres[at].select(given(1), given(0)));
                        let is_half = match HALF {
                            0 => a.or(b).or(four).not(),
                            1 => a.xor(b).and(four.not()),
                            2 => a.xor(b).not().and(a.xor(four)),
                            3 => a.xor(b).and(four),
                            _ => a.and(b).and(four),
                        };
                        next[at] = next[at].or(is_half.and(is_alive));
                    },)*
                    _ => {}
                }
            };
        }
        if self.0[HALF] != 0 {
            by_truth_table!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        }
    }
}
