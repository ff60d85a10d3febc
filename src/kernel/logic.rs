//! Generations of a band of rows, by the cheapest logic that the rule allows.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::circuit::Circuit;
use super::lanes::{Band, Lanes, for_each_count};
use super::{InstructionSet, Kernel, Window, synthesis};
#[cfg(target_arch = "x86_64")]
use super::{lookup::Lookup, shuffle::Shuffle};
use crate::rule::Table;

#[derive(Clone)]
pub enum Logic {
    Life,
    Circuit(Circuit),
    #[cfg(target_arch = "x86_64")]
    Shuffle(Shuffle),
    #[cfg(target_arch = "x86_64")]
    Lookup(Lookup),
}

impl Logic {
    pub fn of(table: &Table, instructions: InstructionSet) -> Self {
        /// Finding a circuit takes far longer than most runs of a small pattern.
        static RECENT: Mutex<VecDeque<(Table, Kernel, Logic)>> = Mutex::new(VecDeque::new());
        const MOST_RECENT: usize = 16;
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (*table, instructions.kernel());
        if let Some((.., logic)) = recent().iter().find(|known| (known.0, known.1) == key) {
            return logic.clone();
        }
        let logic = Self::cheapest(table, instructions);
        let mut recent = recent();
        recent.push_front((key.0, key.1, logic.clone()));
        recent.truncate(MOST_RECENT);
        logic
    }

    fn cheapest(table: &Table, instructions: InstructionSet) -> Self {
        if *table == Table::life() {
            return Self::Life;
        }
        let gates = synthesis::gates_for(table, instructions);
        #[cfg(target_arch = "x86_64")]
        if instructions.kernel() == Kernel::Avx512
            && gates.len() > Lookup::COST_IN_GATES
            && let Some(lookup) = Lookup::new(table)
        {
            return Self::Lookup(lookup);
        } else if instructions.kernel() != Kernel::Portable
            && gates.len() > Shuffle::COST_IN_GATES
            && let Some(shuffle) = Shuffle::new(table)
        {
            return Self::Shuffle(shuffle);
        }
        Self::Circuit(Circuit::new(&gates, instructions.kernel()))
    }

    /// Steps `rows`, and perhaps more, with dead cells above and below.
    #[inline(always)]
    pub fn advance<V: Lanes>(&mut self, window: &mut Window, rows: Range<usize>, generations: u32) {
        match self {
            Self::Life => {
                // Short bands stay in registers if their size is known.
                let band = Band::around::<V>(rows);
                match band.vectors {
                    4 => advance_life::<V>(window, Band { vectors: 4, ..band }, generations),
                    6 => advance_life::<V>(window, Band { vectors: 6, ..band }, generations),
                    8 => advance_life::<V>(window, Band { vectors: 8, ..band }, generations),
                    _ => advance_life::<V>(window, band, generations),
                }
            }
            Self::Circuit(circuit) => circuit.advance::<V>(window, rows, generations),
            #[cfg(target_arch = "x86_64")]
            Self::Shuffle(shuffle) => shuffle.advance(window, rows, generations),
            #[cfg(target_arch = "x86_64")]
            Self::Lookup(lookup) => lookup.advance(window, generations),
        }
    }
}

#[inline(always)]
fn advance_life<V: Lanes>(window: &mut Window, band: Band, generations: u32) {
    let mut memory = Window::EMPTY;
    let vectors = &mut bytemuck::cast_slice_mut::<_, V>(&mut memory.rows)[..band.vectors];
    band.load(window, vectors);
    for _ in 0..generations {
        for_each_count(
            vectors.as_chunks_mut().0,
            #[inline(always)]
            |_, _, count, cells| *cells = V::life(count, *cells),
        );
    }
    band.store(vectors, window);
}
