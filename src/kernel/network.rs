//! Gates of two inputs over a 3 x 3 neighbourhood, each with its truth table.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use crate::rule::CENTRE;

/// Signals are numbered: the nine cells as the bits of a neighbourhood, the four bits of a
/// [`Count`](super::lanes::Count), and then the gates.
pub const CENTRE_INPUT: usize = CENTRE.ilog2() as usize;
pub const COUNT_INPUTS: usize = 9;
pub const INPUTS: usize = COUNT_INPUTS + 4;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Operation {
    And,
    Or,
    Xor,
    /// The first input and not the second.
    AndNot,
}

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub operation: Operation,
    pub inputs: [usize; 2],
}

/// A set of neighbourhoods, such as those in which a signal is 1.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cases([u64; 8]);

impl Cases {
    pub fn from_fn(holds: impl Fn(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| {
            (0..64).map(|bit| u64::from(holds(64 * word + bit)) << bit).sum()
        }))
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }
}

macro_rules! word_by_word {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Cases {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word = word.$method(other));
                self
            }
        }
    )*};
}
word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl Not for Cases {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([!0; 8])
    }
}

/// A signal or its inverse. Inverting costs nothing, since the next gate can absorb it.
#[derive(Clone, Copy)]
pub struct Literal {
    pub signal: usize,
    pub is_inverted: bool,
}

impl Literal {
    pub fn inverted_if(self, inverts: bool) -> Self {
        Self { is_inverted: self.is_inverted != inverts, ..self }
    }
}

impl From<usize> for Literal {
    fn from(signal: usize) -> Self {
        Self { signal, is_inverted: false }
    }
}

/// Signals that are on offer. Only those that get used become part of the circuit.
#[derive(Clone)]
pub struct Network {
    pub truths: Vec<Cases>,
    gates: Vec<Gate>,
    is_used: Vec<bool>,
}

impl Network {
    pub fn of_inputs() -> Self {
        let sum = |cells: usize, bit: u32| {
            (0..3).map(|row| (cells >> (3 * row) & 7).count_ones() >> bit & 1).sum::<u32>()
        };
        let cells = (0..COUNT_INPUTS).map(|cell| Cases::from_fn(|cells| cells >> cell & 1 != 0));
        let count =
            (0..4).map(|bit| Cases::from_fn(|cells| sum(cells, bit / 2) >> (bit % 2) & 1 != 0));
        Self {
            truths: cells.chain(count).collect(),
            gates: Vec::new(),
            is_used: vec![true; INPUTS],
        }
    }

    #[inline(always)]
    pub fn truth(&self, literal: Literal) -> Cases {
        if literal.is_inverted { !self.truths[literal.signal] } else { self.truths[literal.signal] }
    }

    /// The signal of this gate, or an older one that is always equal to it.
    pub fn offer(&mut self, operation: Operation, inputs: [usize; 2]) -> usize {
        let [a, b] = inputs.map(|signal| self.truths[signal]);
        let truth = match operation {
            Operation::And => a & b,
            Operation::Or => a | b,
            Operation::Xor => a ^ b,
            Operation::AndNot => a & !b,
        };
        let is_same = |known: &Cases| known.0[3] == truth.0[3] && *known == truth;
        self.truths.iter().position(is_same).unwrap_or_else(|| {
            self.truths.push(truth);
            self.gates.push(Gate { operation, inputs });
            self.is_used.push(false);
            self.truths.len() - 1
        })
    }

    pub fn and(&mut self, a: Literal, b: Literal) -> Literal {
        let signal = match (a.is_inverted, b.is_inverted) {
            (false, false) => self.offer(Operation::And, [a.signal, b.signal]),
            (false, true) => self.offer(Operation::AndNot, [a.signal, b.signal]),
            (true, false) => self.offer(Operation::AndNot, [b.signal, a.signal]),
            (true, true) => self.offer(Operation::Or, [a.signal, b.signal]),
        };
        self.take(Literal { signal, is_inverted: a.is_inverted && b.is_inverted })
    }

    pub fn xor(&mut self, a: Literal, b: Literal) -> Literal {
        let signal = self.offer(Operation::Xor, [a.signal, b.signal]);
        self.take(Literal { signal, is_inverted: a.is_inverted != b.is_inverted })
    }

    /// Uses all the gates of a circuit.
    pub fn adopt(&mut self, gates: &[Gate]) {
        let mut signals: Vec<_> = (0..INPUTS).collect();
        for gate in gates {
            let signal = self.offer(gate.operation, gate.inputs.map(|input| signals[input]));
            signals.push(self.take(signal.into()).signal);
        }
    }

    /// Marks a signal and all that it needs as used.
    pub fn take(&mut self, literal: Literal) -> Literal {
        if !std::mem::replace(&mut self.is_used[literal.signal], true) {
            for input in self.gates[literal.signal - INPUTS].inputs {
                self.take(input.into());
            }
        }
        literal
    }

    /// For each signal, about how many more gates it would take to use it.
    pub fn costs(&self) -> Vec<f32> {
        let mut costs = vec![0.0; self.truths.len()];
        for (&Gate { inputs: [a, b], .. }, signal) in self.gates.iter().zip(INPUTS..) {
            costs[signal] = if self.is_used[signal] { 0.0 } else { 1.0 + costs[a] + costs[b] };
        }
        costs
    }

    /// The gates that a signal needs, numbered afresh, with its own gate last.
    pub fn gates_of(&self, output: usize) -> Vec<Gate> {
        if output < INPUTS {
            return vec![Gate { operation: Operation::And, inputs: [output; 2] }];
        }
        let mut numbers: Vec<_> =
            (0..self.truths.len()).map(|signal| (signal < INPUTS).then_some(signal)).collect();
        let mut gates = Vec::new();
        self.list(output, &mut numbers, &mut gates);
        gates
    }

    fn list(&self, signal: usize, numbers: &mut [Option<usize>], gates: &mut Vec<Gate>) -> usize {
        numbers[signal].unwrap_or_else(|| {
            let Gate { operation, inputs: [a, b] } = self.gates[signal - INPUTS];
            // The newer input is mostly the deeper, and doing it first keeps fewer signals waiting.
            self.list(a.max(b), numbers, gates);
            let inputs = [a, b].map(|input| self.list(input, numbers, gates));
            gates.push(Gate { operation, inputs });
            *numbers[signal].insert(INPUTS + gates.len() - 1)
        })
    }
}
