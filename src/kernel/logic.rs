//! Generations of a band of rows, by the cheapest logic that the rule allows.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::circuit::Circuit;
use super::instructions::InstructionSet;
use super::lanes::{Band, Lanes, Work, for_each_pair};
use super::synthesis;
use super::window::Window;
use crate::base::Kernel;
use crate::rule::Table;

#[cfg(target_arch = "x86_64")]
use super::{shuffle::Shuffle, vbmi::Lookup};

#[derive(Clone)]
pub enum Logic {
    /// With room for a tall band.
    Life(Box<[Window; Window::TALLEST / Window::SIDE]>),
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

    pub fn life() -> Self {
        Self::Life(Box::new([Window::EMPTY; _]))
    }

    fn cheapest(table: &Table, instructions: InstructionSet) -> Self {
        if *table == Table::life() {
            return Self::life();
        }
        let gates = synthesis::gates_for(table, instructions);
        #[cfg(target_arch = "x86_64")]
        if instructions.kernel() == Kernel::Avx512
            && gates.len() > Lookup::COST_IN_GATES
            && let Some(lookup) = Lookup::new(table)
        {
            return Self::Lookup(lookup);
        } else if matches!(instructions.kernel(), Kernel::Avx512 | Kernel::Avx2)
            && gates.len() > Shuffle::COST_IN_GATES
            && let Some(shuffle) = Shuffle::new(table)
        {
            return Self::Shuffle(shuffle);
        }
        Self::Circuit(Circuit::new(&gates, instructions.kernel().lanes()))
    }

    /// See [`Stepper::advance_rows`](super::Stepper::advance_rows).
    #[inline(always)]
    pub fn advance(
        &mut self,
        instructions: InstructionSet,
        stack: &mut [u64],
        rows: Range<usize>,
        generations: u32,
    ) {
        #[cfg(test)]
        if instructions.kernel() == Kernel::Strict {
            return super::strict::advance(stack, rows, generations, |stack| {
                let rows = 0..stack.len();
                instructions.run(Advance { logic: self, stack, rows, generations: 1 });
            });
        }
        instructions.run(Advance { logic: self, stack, rows, generations });
    }
}

/// The arguments of [`Logic::advance`], on their way to a kernel's vectors.
pub struct Advance<'a> {
    pub logic: &'a mut Logic,
    pub stack: &'a mut [u64],
    pub rows: Range<usize>,
    pub generations: u32,
}

impl Work for Advance<'_> {
    #[inline(always)]
    fn run<V: Lanes>(self) {
        let Self { logic, stack, rows, generations } = self;
        match logic {
            Logic::Life(room) => {
                // Short bands stay in registers if their size is known.
                let band = Band::around::<V>(rows, stack.len());
                let of = |vectors| Band { vectors, ..band };
                match band.vectors {
                    4 => advance_life(stack, of(4), generations, &mut [V::zeroed(); 4]),
                    6 => advance_life(stack, of(6), generations, &mut [V::zeroed(); 6]),
                    8 => advance_life(stack, of(8), generations, &mut [V::zeroed(); 8]),
                    _ => advance_life::<V>(
                        stack,
                        band,
                        generations,
                        bytemuck::cast_slice_mut(&mut room[..]),
                    ),
                }
            }
            Logic::Circuit(circuit) => circuit.advance::<V>(stack, rows, generations),
            #[cfg(target_arch = "x86_64")]
            Logic::Shuffle(shuffle) => shuffle.advance(stack, rows, generations),
            #[cfg(target_arch = "x86_64")]
            Logic::Lookup(lookup) => lookup.advance(stack, rows, generations),
        }
    }
}

#[inline(always)]
fn advance_life<V: Lanes>(stack: &mut [u64], band: Band, generations: u32, room: &mut [V]) {
    let vectors = &mut room[..band.vectors];
    band.load(stack, vectors);
    for _ in 0..generations {
        for_each_pair(
            vectors.as_chunks_mut().0,
            #[inline(always)]
            |_, sums, cells| *cells = V::life(sums, *cells),
        );
    }
    band.store(vectors, stack);
}
