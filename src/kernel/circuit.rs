//! Running the gates of any rule.
//!
//! A generation takes two passes over a band. The first leaves each input of the gates in a plane of
//! memory. The second runs the gates: as machine code where that can be made, and else one gate at a
//! time on eight vectors.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::lanes::{Band, Lanes, block_sum, for_each_pair};
use super::network::{CENTRE_INPUT, COUNT_INPUTS, Gate, INPUTS, Operation};
use super::window::Window;

#[cfg(target_arch = "x86_64")]
use std::sync::Arc;

#[cfg(target_arch = "x86_64")]
use super::emitter::MachineCode;

/// Words before and after the band in a plane: room for the widest vector.
const MARGIN: usize = 8;
const PLANE_WORDS: usize = Window::TALLEST + 2 * MARGIN;
/// The planes are: the band; every cell's east neighbour, itself and its west neighbour; the four
/// bits of the count; and then those for the outputs of gates.
const NEIGHBOUR_PLANES: usize = 1;
const COUNT_PLANES: usize = NEIGHBOUR_PLANES + 3;
const GATE_PLANES: usize = COUNT_PLANES + 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Plane([u64; PLANE_WORDS]);

impl Plane {
    #[inline(always)]
    fn vectors<V: Lanes>(&mut self) -> &mut [V] {
        bytemuck::cast_slice_mut(&mut self.0)
    }

    /// A band of so many vectors, without the margins.
    #[inline(always)]
    fn pairs<V: Lanes>(&mut self, vectors: usize) -> &mut [[V; 2]] {
        &mut self.vectors()[MARGIN / V::COUNT..].as_chunks_mut().0[..vectors / 2]
    }
}

/// A gate for the interpreter, which keeps the last result in registers. Places are counted in words
/// from the start of the planes.
#[derive(Clone, Copy)]
struct Instruction {
    /// Where the first input is, unless it is the last result.
    load: Option<usize>,
    operation: Operation,
    /// The inputs have changed places.
    is_swapped: bool,
    operand: usize,
    /// Where the result goes, unless only the next gate reads it.
    store: Option<usize>,
}

#[derive(Clone)]
pub struct Circuit {
    program: Vec<Instruction>,
    #[cfg(target_arch = "x86_64")]
    code: Option<Arc<MachineCode>>,
    /// False if the centre and the count decide.
    reads_neighbours: bool,
    planes: Vec<Plane>,
}

impl Circuit {
    /// For vectors of so many `lanes`. The last gate gives the next state.
    pub fn new(gates: &[Gate], lanes: usize) -> Self {
        let last_readers = last_readers(gates);
        let places = places(&last_readers, lanes);
        let instruction = |(&Gate { operation, inputs }, signal): (&Gate, usize)| {
            let is_last_result = |input: usize| input >= INPUTS && input + 1 == signal;
            let is_swapped = is_last_result(inputs[1]);
            let (first, second) =
                (inputs[usize::from(is_swapped)], inputs[usize::from(!is_swapped)]);
            let is_kept =
                gates.get(signal + 1 - INPUTS).is_none_or(|next| next.inputs == [signal; 2])
                    || last_readers[signal] > signal + 1;
            Instruction {
                load: (!is_last_result(first)).then_some(places[first]),
                operation,
                is_swapped,
                operand: places[second],
                store: is_kept.then_some(places[signal]),
            }
        };
        let mut signals = gates.iter().flat_map(|gate| gate.inputs);
        Self {
            #[cfg(target_arch = "x86_64")]
            code: MachineCode::new(gates, &places, lanes > 2).map(Arc::new),
            program: gates.iter().zip(INPUTS..).map(instruction).collect(),
            reads_neighbours: signals.any(|signal| signal < COUNT_INPUTS && signal != CENTRE_INPUT),
            planes: vec![
                Plane::zeroed();
                places.iter().max().map_or(0, |last| last / PLANE_WORDS + 1)
            ],
        }
    }

    /// As where the system refuses executable memory.
    #[cfg(test)]
    pub fn interpreted(self) -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            code: None,
            ..self
        }
    }

    #[inline(always)]
    pub fn advance<V: Lanes>(&mut self, stack: &mut [u64], rows: Range<usize>, generations: u32) {
        let band = Band::around::<V>(rows, stack.len());
        band.load::<V>(stack, bytemuck::cast_slice_mut(&mut self.planes[0].0[MARGIN..]));
        for _ in 0..generations {
            if self.reads_neighbours {
                self.write_inputs::<V, true>(band.vectors);
            } else {
                self.write_inputs::<V, false>(band.vectors);
            }
            #[cfg(target_arch = "x86_64")]
            if let Some(code) = &self.code {
                code.run(bytemuck::cast_slice_mut(&mut self.planes), band.vectors * V::COUNT);
                continue;
            }
            self.interpret::<V>(band.vectors);
        }
        band.store::<V>(bytemuck::cast_slice(&self.planes[0].0[MARGIN..]), stack);
    }

    #[inline(always)]
    fn write_inputs<V: Lanes, const NEIGHBOURS: bool>(&mut self, vectors: usize) {
        let [band, east, middle, west, ones, carries, twos, fours] =
            self.planes.first_chunk_mut::<GATE_PLANES>().expect("`new` made them");
        if NEIGHBOURS {
            let (band, before) = (band.vectors::<V>(), MARGIN / V::COUNT - 1);
            let after = before + vectors + 1;
            for (at, cells) in
                [(before, band[after - 1].previous_lanes()), (after, band[before + 1].next_lanes())]
            {
                (east.vectors()[at], middle.vectors()[at], west.vectors()[at]) =
                    (cells.east(), cells, cells.west());
            }
        }
        let [band, east, middle, west] = [
            band.pairs::<V>(vectors),
            east.pairs(vectors),
            middle.pairs(vectors),
            west.pairs(vectors),
        ];
        let [ones, carries, twos, fours] = [
            ones.pairs(vectors),
            carries.pairs(vectors),
            twos.pairs(vectors),
            fours.pairs(vectors),
        ];
        for_each_pair(
            band,
            #[inline(always)]
            |pair, [above, upper, lower, below], cells| {
                for (at, outer) in [(0, above), (1, below)] {
                    let (count, cells) = (block_sum(upper, lower, outer), cells[at]);
                    (ones[pair][at], fours[pair][at]) = (count.one, count.four);
                    [carries[pair][at], twos[pair][at]] = count.twos;
                    if NEIGHBOURS {
                        (east[pair][at], middle[pair][at], west[pair][at]) =
                            (cells.east(), cells, cells.west());
                    }
                }
            },
        );
    }

    #[inline(always)]
    fn interpret<V: Lanes>(&mut self, vectors: usize) {
        const AT_ONCE: usize = 8;
        let memory = bytemuck::cast_slice_mut::<_, V>(&mut self.planes);
        for first in (0..vectors).step_by(AT_ONCE) {
            let at = |place: usize| first + place / V::COUNT..first + place / V::COUNT + AT_ONCE;
            let mut result = [V::zeroed(); AT_ONCE];
            for gate in &self.program {
                if let Some(place) = gate.load {
                    result.copy_from_slice(&memory[at(place)]);
                }
                let pairs = result.iter_mut().zip(&memory[at(gate.operand)]);
                match (gate.operation, gate.is_swapped) {
                    (Operation::And, _) => pairs.for_each(|(a, &b)| *a = a.and(b)),
                    (Operation::Or, _) => pairs.for_each(|(a, &b)| *a = a.or(b)),
                    (Operation::Xor, _) => pairs.for_each(|(a, &b)| *a = a.xor(b)),
                    (Operation::AndNot, false) => pairs.for_each(|(a, &b)| *a = a.and_not(b)),
                    (Operation::AndNot, true) => pairs.for_each(|(a, &b)| *a = b.and_not(*a)),
                }
                if let Some(place) = gate.store {
                    memory[at(place)].copy_from_slice(&result);
                }
            }
        }
    }
}

/// For each signal, the signal of the last gate that reads it.
fn last_readers(gates: &[Gate]) -> Vec<usize> {
    let mut readers = vec![0; INPUTS + gates.len()];
    for (gate, signal) in gates.iter().zip(INPUTS..) {
        gate.inputs.into_iter().for_each(|input| readers[input] = signal);
    }
    readers
}

/// For each signal, the word at which it is kept for the first vector of the band.
fn places(last_readers: &[usize], lanes: usize) -> Vec<usize> {
    let start = |plane: usize| plane * PLANE_WORDS + MARGIN;
    let cells =
        (0..COUNT_INPUTS).map(|cell| start(NEIGHBOUR_PLANES + cell % 3) + lanes - cell / 3 * lanes);
    let mut places: Vec<_> = cells.chain((COUNT_PLANES..GATE_PLANES).map(start)).collect();
    places[CENTRE_INPUT] = start(0);
    // For each plane of gates, the last reader of what it holds.
    let mut busy_until = Vec::new();
    for (signal, &last_reader) in
        last_readers[..last_readers.len() - 1].iter().enumerate().skip(INPUTS)
    {
        let plane =
            busy_until.iter().position(|&reader| reader <= signal).unwrap_or(busy_until.len());
        busy_until.resize(busy_until.len().max(plane + 1), 0);
        busy_until[plane] = last_reader;
        places.push(start(GATE_PLANES + plane));
    }
    places.push(start(0));
    places
}
