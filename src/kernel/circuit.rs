//! Any rule of the 3 x 3 neighbourhood, as a decision diagram run on whole windows.
//!
//! The diagram has four layers of gates. A gate picks one of four signals from below by two of
//! the nine cells; the signals under the lowest layer are the four functions of the ninth. Equal
//! gates are merged, so rules with structure need few, and none needs more than 85.

use super::Window;
use super::lanes::{Lanes, load_window, store_window};
use crate::rule::Table;

/// Dead, the ninth cell inverted, the ninth cell, alive: numbered as their truth tables.
const BASE_SIGNALS: usize = 4;

#[derive(Clone)]
pub struct Circuit {
    /// Cells are numbered as the bits of a neighbourhood.
    ninth: usize,
    layers: Vec<Layer>,
    output: usize,
    /// Scratch space: a window for each signal.
    signals: Vec<Window>,
}

#[derive(Clone)]
struct Layer {
    cells: [usize; 2],
    /// The signal for each value of the two cells, the first being the low bit.
    gates: Vec<[u8; 4]>,
}

/// What is left to decide: a signal for each value of the cells in a mask.
#[derive(Clone)]
struct Residue {
    signals: [u8; 512],
    cells: usize,
}

impl Residue {
    /// Takes two cells out, with the gates that this needs, numbered from `first_gate`.
    fn without(&self, cells: [usize; 2], first_gate: usize) -> (Self, Layer) {
        let [low, high] = cells.map(|cell| 1 << cell);
        let mut rest = Self { signals: [0; 512], cells: self.cells & !(low | high) };
        let mut gates = Vec::new();
        let subsets = std::iter::successors(Some(rest.cells), |&at| {
            Some(at.checked_sub(1)? & self.cells & !(low | high))
        });
        for at in subsets {
            let gate = [0, low, high, low | high].map(|values| self.signals[at | values]);
            rest.signals[at] = if gate == [gate[0]; 4] {
                gate[0]
            } else {
                let known = gates.iter().position(|known| *known == gate);
                gates.extend(known.is_none().then_some(gate));
                (first_gate + known.unwrap_or(gates.len() - 1)) as u8
            };
        }
        (rest, Layer { cells, gates })
    }
}

impl Circuit {
    pub fn compile(table: &Table) -> Self {
        let circuits = (0..9).map(|ninth| Self::starting_from(table, ninth));
        let mut circuit = circuits.min_by_key(Self::signal_count).expect("there are nine cells");
        circuit.signals = vec![Window::EMPTY; circuit.signal_count()];
        circuit.signals[BASE_SIGNALS - 1].rows = [!0; Window::SIDE];
        circuit
    }

    /// Builds upward, each layer from the two cells that need the fewest gates.
    fn starting_from(table: &Table, ninth: usize) -> Self {
        let bit = 1 << ninth;
        let signal =
            |at: usize| u8::from(table.next(at & !bit)) | u8::from(table.next(at | bit)) << 1;
        let mut rest = Residue { signals: std::array::from_fn(signal), cells: 511 & !bit };
        let mut circuit = Self { ninth, layers: Vec::new(), output: 0, signals: Vec::new() };
        loop {
            let pairs = (0..9).flat_map(|high| (0..high).map(move |low| [low, high]));
            let cheapest = pairs
                .filter(|pair| pair.iter().all(|cell| rest.cells >> cell & 1 != 0))
                .map(|pair| rest.without(pair, circuit.signal_count()))
                .min_by_key(|(_, layer)| layer.gates.len());
            let Some((smaller, layer)) = cheapest else { break };
            rest = smaller;
            circuit.layers.push(layer);
        }
        circuit.output = rest.signals[0].into();
        circuit
    }

    fn signal_count(&self) -> usize {
        BASE_SIGNALS + self.layers.iter().map(|layer| layer.gates.len()).sum::<usize>()
    }

    #[inline(always)]
    pub fn advance<V: Lanes, const N: usize>(&mut self, window: &mut Window, generations: u32) {
        let mut rows = load_window::<V, N>(window);
        for _ in 0..generations {
            self.step(&mut rows);
        }
        store_window(rows, window);
    }

    #[inline(always)]
    fn step<V: Lanes, const N: usize>(&mut self, rows: &mut [V; N]) {
        let (base, ninth) = (&mut self.signals[..BASE_SIGNALS], neighbours(rows, self.ninth));
        for (at, cell) in ninth.iter().enumerate() {
            cell.not().store(&mut base[1].rows[at * V::COUNT..]);
            cell.store(&mut base[2].rows[at * V::COUNT..]);
        }
        let mut next_signal = BASE_SIGNALS;
        for layer in &self.layers {
            let (low, high) = (neighbours(rows, layer.cells[0]), neighbours(rows, layer.cells[1]));
            let (inputs, outputs) = self.signals.split_at_mut(next_signal);
            for (gate, output) in layer.gates.iter().zip(outputs) {
                let input = |at: usize| &inputs[usize::from(gate[at])].rows;
                let (a, b, c, d) = (input(0), input(1), input(2), input(3));
                for at in 0..N {
                    let row = at * V::COUNT;
                    let if_clear = low[at].select(V::load(&b[row..]), V::load(&a[row..]));
                    let if_set = low[at].select(V::load(&d[row..]), V::load(&c[row..]));
                    high[at].select(if_set, if_clear).store(&mut output.rows[row..]);
                }
            }
            next_signal += layer.gates.len();
        }
        let output = &self.signals[self.output].rows;
        for (at, row) in rows.iter_mut().enumerate() {
            *row = V::load(&output[at * V::COUNT..]);
        }
    }
}

/// For every cell, one cell of its neighbourhood.
#[inline(always)]
fn neighbours<V: Lanes, const N: usize>(rows: &[V; N], cell: usize) -> [V; N] {
    let mut moved = *rows;
    if cell / 3 == 2 {
        for at in 0..N {
            moved[at] = if at == 0 { rows[N - 1].previous_lanes() } else { rows[at - 1] };
        }
    } else if cell / 3 == 0 {
        for at in 0..N {
            moved[at] = if at == N - 1 { rows[0].next_lanes() } else { rows[at + 1] };
        }
    }
    if cell % 3 == 2 {
        for row in &mut moved {
            *row = row.west();
        }
    } else if cell.is_multiple_of(3) {
        for row in &mut moved {
            *row = row.east();
        }
    }
    moved
}
