//! A circuit as a loop of AVX2 or SSE2 instructions, made at run time so that signals stay in registers.
//!
//! The loop gets a pointer into the planes in `rdi` and a count of words in `rsi`. A signal that has no
//! register is in memory, at its place counted from `rdi`.
#![allow(unsafe_code)]

use memmap2::{Mmap, MmapMut};

use super::avx2::{self, Vector};
use super::lanes::Lanes;
use super::network::{Gate, INPUTS, Operation};

const REGISTERS: usize = 16;
const RDI: u8 = 7;

/// Opcodes after `66 0F`, or after a VEX prefix that stands for those bytes.
const MOVDQA_LOAD: u8 = 0x6f;
const MOVDQA_STORE: u8 = 0x7f;
const PAND: u8 = 0xdb;
const PANDN: u8 = 0xdf;
const POR: u8 = 0xeb;
const PXOR: u8 = 0xef;

const ENDBR64: [u8; 4] = [0xf3, 0x0f, 0x1e, 0xfa];
const ADD_TO_RDI: [u8; 3] = [0x48, 0x83, 0xc7];
const SUBTRACT_FROM_RSI: [u8; 3] = [0x48, 0x83, 0xee];
const JA: [u8; 2] = [0x0f, 0x87];
const RET: u8 = 0xc3;

/// Never writable while it is executable.
pub struct MachineCode {
    memory: Mmap,
    /// In words.
    last_place: usize,
}

#[derive(Clone, Copy)]
enum Operand {
    Register(u8),
    /// Bytes from `rdi`.
    Memory(u32),
}

impl MachineCode {
    /// `places` are counted in words, and aligned for the vectors. `None` if the processor lacks the
    /// instructions or the system refuses executable memory.
    pub fn new(gates: &[Gate], places: &[usize], is_avx2: bool) -> Option<Self> {
        let mut emitter = Emitter {
            code: ENDBR64.to_vec(),
            is_avx2,
            places,
            ahead: gates,
            holders: [None; REGISTERS],
        };
        let last_register = (INPUTS..places.len()).map(|signal| emitter.gate(signal)).last()?;
        emitter.copy(MOVDQA_STORE, last_register, places.len() - 1);
        let (mut code, words) = (emitter.code, if is_avx2 { 4 } else { 2 });
        code.extend(
            ADD_TO_RDI
                .into_iter()
                .chain([8 * words])
                .chain(SUBTRACT_FROM_RSI)
                .chain([words])
                .chain(JA),
        );
        let to_first_gate = ENDBR64.len() as i32 - (code.len() + size_of::<i32>()) as i32;
        code.extend(to_first_gate.to_le_bytes());
        code.push(RET);

        let mut memory =
            MmapMut::map_anon(code.len()).ok().filter(|_| !is_avx2 || avx2::is_present())?;
        memory.copy_from_slice(&code);
        Some(Self { memory: memory.make_exec().ok()?, last_place: *places.iter().max()? })
    }

    /// Runs the gates on the first `words` words of each place.
    #[inline(always)]
    pub fn run(&self, planes: &mut [Vector], words: usize) {
        assert!(
            words > 0
                && self.last_place + words.next_multiple_of(Vector::COUNT)
                    <= planes.len() * Vector::COUNT
        );
        // SAFETY: `new` wrote a function of this type and saw the features. It changes only registers that a
        // caller saves, and touches memory only at the places, which are inside `planes`.
        unsafe {
            let function: unsafe extern "sysv64" fn(*mut Vector, usize) =
                std::mem::transmute(self.memory.as_ptr());
            function(planes.as_mut_ptr(), words);
        }
    }
}

struct Emitter<'a> {
    code: Vec<u8>,
    is_avx2: bool,
    places: &'a [usize],
    /// The gates that are still to come.
    ahead: &'a [Gate],
    /// The signal in each register.
    holders: [Option<usize>; REGISTERS],
}

impl Emitter<'_> {
    /// Emits the next gate, and returns the register of its signal.
    fn gate(&mut self, signal: usize) -> u8 {
        let Gate { operation, inputs: [a, b] } = self.ahead[0];
        // Only the second operand can be in memory, and `pandn` inverts the first.
        let is_worth_register =
            |input| self.register_of(input).is_some() || self.next_read(input, 1).is_some();
        let swaps = operation == Operation::AndNot || !is_worth_register(a);
        let (first, second) = if swaps { (b, a) } else { (a, b) };
        let second = if is_worth_register(second) {
            Operand::Register(self.load(second))
        } else {
            self.memory(second)
        };
        let is_read_again = self.next_read(first, 1).is_some();
        let first = self.load(first);
        let target = if is_read_again { self.take_register(signal) } else { first };
        self.holders[usize::from(target)] = Some(signal);
        self.ahead = &self.ahead[1..];
        if target != first && !self.is_avx2 {
            self.emit(MOVDQA_LOAD, target, 0, Operand::Register(first));
        }
        let opcode = match operation {
            Operation::And => PAND,
            Operation::Or => POR,
            Operation::Xor => PXOR,
            Operation::AndNot => PANDN,
        };
        self.emit(opcode, target, first, second);
        target
    }

    fn register_of(&self, signal: usize) -> Option<u8> {
        self.holders
            .iter()
            .position(|&holder| holder == Some(signal))
            .map(|register| register as u8)
    }

    /// How many gates ahead a signal is read, not counting the first `skipped`.
    fn next_read(&self, signal: usize, skipped: usize) -> Option<usize> {
        self.ahead[skipped..].iter().position(|gate| gate.inputs.contains(&signal))
    }

    fn load(&mut self, signal: usize) -> u8 {
        self.register_of(signal).unwrap_or_else(|| {
            let register = self.take_register(signal);
            self.copy(MOVDQA_LOAD, register, signal);
            register
        })
    }

    /// Takes the register whose signal is needed last, and saves that if it has to.
    fn take_register(&mut self, signal: usize) -> u8 {
        let wait = |&register: &usize| {
            self.holders[register].and_then(|held| self.next_read(held, 0)).unwrap_or(usize::MAX)
        };
        let register = (0..REGISTERS).max_by_key(wait).expect("there are registers");
        if let Some(held) = self.holders[register].replace(signal)
            && held >= INPUTS
            && self.next_read(held, 0).is_some()
        {
            self.copy(MOVDQA_STORE, register as u8, held);
        }
        register as u8
    }

    fn memory(&self, signal: usize) -> Operand {
        Operand::Memory((self.places[signal] * size_of::<u64>()) as u32)
    }

    fn copy(&mut self, opcode: u8, register: u8, signal: usize) {
        self.emit(opcode, register, 0, self.memory(signal));
    }

    /// `first` is 0 for a move. SSE2 has no room for it, and reads `target` instead.
    fn emit(&mut self, opcode: u8, target: u8, first: u8, second: Operand) {
        let (mode, base, displacement) = match second {
            Operand::Register(register) => (0b11, register, None),
            Operand::Memory(bytes) => (0b10, RDI, Some(bytes.to_le_bytes())),
        };
        // Either prefix holds the high bits of two registers. VEX has them, and `first`, inverted.
        let high_bits = target >> 3 << 2 | base >> 3;
        let (vex, rex) = (
            [0xc4, 0b1110_0001 ^ high_bits << 5, 0b0111_1101 ^ first << 3],
            [0x66, 0x40 | high_bits, 0x0f],
        );
        self.code.extend(if self.is_avx2 { vex } else { rex });
        self.code.extend([opcode, mode << 6 | (target & 7) << 3 | base & 7]);
        self.code.extend(displacement.into_iter().flatten());
    }
}
