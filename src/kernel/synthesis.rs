//! Finding a small circuit for any rule of the 3 x 3 neighbourhood.
//!
//! It grows like a decision tree. The cases still to be told apart are split by the signal that says
//! most about them for the fewest new gates. On offer are the bits of the count, the features that tell
//! Hensel's letters apart, and every gate made so far. The choices affect only the circuit's size.

use std::sync::LazyLock;

use super::instructions::InstructionSet;
use super::network::Operation::{And, AndNot, Or, Xor};
use super::network::{CENTRE_INPUT, COUNT_INPUTS, Cases, Gate, Literal, Network};
use crate::rule::{CENTRE, Table};

/// Guesses at how many gates it takes to convey one bit of a truth table. None is best for all rules.
const GATES_PER_BIT: [f32; 2] = [1.0, 0.5];
/// Attempts stop once they have made this many gates in all, which takes about a millisecond.
const MOST_GATES_TRIED: usize = 150;

/// The last gate gives the next state. Empty space must stay empty.
pub fn gates_for(table: &Table, instructions: InstructionSet) -> Vec<Gate> {
    static OF_COUNT: LazyLock<Network> = LazyLock::new(|| count_features(true));
    static OF_CELLS: LazyLock<Network> = LazyLock::new(cell_features);
    let attempt = |network: &Network, alive: Cases, gates_per_bit| {
        let mut search = CircuitSearch { network: network.clone(), gates_per_bit, instructions };
        let output = search.separate(alive, !alive);
        search.network.gates_of(output.signal)
    };
    let (alive, totalistic) =
        (Cases::from_fn(|cells| table.next(cells)), nearest_totalistic(table));
    let base = attempt(&OF_COUNT, totalistic, GATES_PER_BIT[0]);
    if totalistic == alive {
        return base;
    }
    // With few exceptions it is best to correct the totalistic rule, and with many to start afresh.
    let mut with_base = OF_CELLS.clone();
    with_base.adopt(&base);
    let mut circuits: Vec<Vec<Gate>> = Vec::new();
    for gates_per_bit in GATES_PER_BIT {
        for network in [&*OF_CELLS, &with_base] {
            if circuits.iter().map(Vec::len).sum::<usize>() < MOST_GATES_TRIED {
                circuits.push(attempt(network, alive, gates_per_bit));
            }
        }
    }
    circuits.into_iter().min_by_key(Vec::len).expect("the first attempt is always made")
}

/// The rule that gives each count and centre the fate that most such neighbourhoods have.
fn nearest_totalistic(table: &Table) -> Cases {
    let class = |cells: usize| 2 * cells.count_ones() as usize + usize::from(cells & CENTRE != 0);
    let mut votes = [0; 20];
    (0..512).for_each(|cells| votes[class(cells)] += if table.next(cells) { 1 } else { -1 });
    Cases::from_fn(|cells| votes[class(cells)] > 0)
}

/// The centre and the count in binary, every gate of two of those, and if `is_deep` another layer.
fn count_features(is_deep: bool) -> Network {
    let mut network = Network::of_inputs();
    let [one, a, b, four] = [0, 1, 2, 3].map(|bit| COUNT_INPUTS + bit);
    let [both, either, two] = symmetric_gates(&mut network, [a, b]);
    let [_eight, _, binary_four] = symmetric_gates(&mut network, [four, both]);
    let bits = [CENTRE_INPUT, one, two, four, binary_four, network.offer(Xor, [four, either])];
    let mut combine = |firsts: &[usize], seconds: &[usize]| {
        let mut made = Vec::new();
        for (a, b) in firsts.iter().flat_map(|&a| seconds.iter().map(move |&b| (a, b))) {
            made.extend(symmetric_gates(&mut network, [a, b]));
            made.extend([[a, b], [b, a]].map(|inputs| network.offer(AndNot, inputs)));
        }
        made.sort_unstable();
        made.dedup();
        made
    };
    let pairs = combine(&bits, &bits);
    if is_deep {
        combine(&pairs, &bits[..3]);
    }
    network
}

/// Adds, of the four edge cells and of the four corners, how many there are and how they lie.
fn cell_features() -> Network {
    let mut network = count_features(false);
    let [se, s, sw, e, _, w, ne, n, nw] = std::array::from_fn(|cell| cell);
    for [a, b, c, d] in [[n, e, s, w], [ne, se, sw, nw]] {
        for adjacent in [[a, b], [b, c], [c, d], [d, a]] {
            symmetric_gates(&mut network, adjacent);
        }
        let [first, second] =
            [[a, c], [b, d]].map(|opposite| symmetric_gates(&mut network, opposite));
        for axes in first.into_iter().zip(second) {
            symmetric_gates(&mut network, axes.into());
        }
    }
    network
}

fn symmetric_gates(network: &mut Network, inputs: [usize; 2]) -> [usize; 3] {
    [And, Or, Xor].map(|operation| network.offer(operation, inputs))
}

struct CircuitSearch {
    network: Network,
    gates_per_bit: f32,
    instructions: InstructionSet,
}

/// How to begin a signal that is 1 in the cases `on` and 0 in the cases `off`.
#[derive(Clone, Copy)]
enum Choice {
    Ready(Literal),
    /// The and of two signals, inverted or not.
    And([Literal; 2], bool),
    /// This signal is nearly right, and another will correct it.
    Correct(Literal),
    /// Treat the cases in which this signal is 0, and then the others.
    Split(Literal),
}

impl CircuitSearch {
    /// About how many gates it takes to tell so many cases from so many others.
    #[inline(always)]
    fn guess(&self, on: usize, off: usize) -> f32 {
        static LOG_FACTORIALS: LazyLock<[f32; 513]> = LazyLock::new(|| {
            let mut sum = 0.0;
            std::array::from_fn(|n| {
                sum += (n.max(1) as f32).log2();
                sum
            })
        });
        let logs = &*LOG_FACTORIALS;
        if on == 0 || off == 0 {
            0.0
        } else {
            1.0 + self.gates_per_bit * (logs[on + off] - logs[on] - logs[off])
        }
    }

    /// A signal that is 1 in the cases `on` and 0 in the cases `off`.
    fn separate(&mut self, on: Cases, off: Cases) -> Literal {
        if on.is_empty() || off.is_empty() {
            return self
                .network
                .xor(CENTRE_INPUT.into(), CENTRE_INPUT.into())
                .inverted_if(off.is_empty());
        }
        let choice = self.instructions.vectorised(
            #[inline(always)]
            || self.choose(on, off),
        );
        match choice {
            Choice::Ready(literal) => self.network.take(literal),
            Choice::And([a, b], inverts) => self.network.and(a, b).inverted_if(inverts),
            Choice::Correct(guess) => {
                self.network.take(guess);
                let wrong = self.network.truth(guess) ^ on;
                let correction = self.separate(wrong & (on | off), !wrong & (on | off));
                self.network.xor(guess, correction)
            }
            Choice::Split(literal) => self.split(literal, on, off),
        }
    }

    fn split(&mut self, by: Literal, on: Cases, off: Cases) -> Literal {
        self.network.take(by);
        let inside = self.network.truth(by);
        for (on, off, inverts) in [(on, off, false), (off, on, true)] {
            if (on & !inside).is_empty() {
                let rest = self.separate(on, off & inside);
                return self.network.and(by, rest).inverted_if(inverts);
            }
        }
        let outer = self.separate(on & !inside, off & !inside);
        let (on, off) = (on & inside, off & inside);
        let wrong = (self.network.truth(outer) ^ on) & (on | off);
        let right = (on | off) & !wrong;
        // Correcting the outer signal saves a gate, unless it makes the inner cases harder.
        if self.guess(wrong.count(), right.count()) < self.guess(on.count(), off.count()) + 2.0 {
            let correction = self.separate(wrong, right);
            let correction = self.network.and(by, correction);
            return self.network.xor(outer, correction);
        }
        let inner = self.separate(on, off);
        let sides = [self.network.and(by, inner), self.network.and(by.inverted_if(true), outer)];
        self.network.xor(sides[0], sides[1])
    }

    #[inline(always)]
    fn choose(&self, on: Cases, off: Cases) -> Choice {
        let (all_on, all_off, costs) = (on.count(), off.count(), self.network.costs());
        let mut best = (f32::INFINITY, Choice::Ready(CENTRE_INPUT.into()));
        let mut consider = |gates: f32, choice| {
            if gates < best.0 {
                best = (gates, choice);
            }
        };
        // The signals that are 1 in all of `on`, and in all of `off`, with how many others they rule out.
        let mut covers = [Vec::new(), Vec::new()];
        for (signal, (&truth, &cost)) in self.network.truths.iter().zip(&costs).enumerate() {
            let set = [(truth & on).count(), (truth & off).count()];
            let clear = [all_on - set[0], all_off - set[1]];
            if set == [0, 0] || clear == [0, 0] {
                continue;
            }
            for (is_inverted, inside, outside) in [(false, set, clear), (true, clear, set)] {
                let literal = Literal { signal, is_inverted };
                let wrong = outside[0] + inside[1];
                if wrong == 0 {
                    consider(cost, Choice::Ready(literal));
                } else if wrong < all_on.min(all_off) {
                    consider(
                        cost + 1.0 + self.guess(wrong, all_on + all_off - wrong),
                        Choice::Correct(literal),
                    );
                }
                let (inner, outer) =
                    (self.guess(inside[0], inside[1]), self.guess(outside[0], outside[1]));
                if let Some(side) = outside.iter().position(|&cases| cases == 0) {
                    covers[side].push((outside[1 - side], literal));
                    consider(cost + 1.0 + inner, Choice::Split(literal));
                } else if inner > 0.0 && outer >= inner {
                    consider(cost + 2.0 + inner + outer, Choice::Split(literal));
                }
            }
        }
        for (mut covers, (others, inverts)) in covers.into_iter().zip([(off, false), (on, true)]) {
            covers.sort_by_key(|&(ruled_out, _)| std::cmp::Reverse(ruled_out));
            let all = others.count();
            for (at, &(ruled_out, a)) in covers.iter().enumerate() {
                let left = others & self.network.truth(a);
                for &(_, b) in
                    covers[at + 1..].iter().take_while(|(more, _)| ruled_out + more >= all)
                {
                    if (left & self.network.truth(b)).is_empty() {
                        consider(
                            costs[a.signal] + costs[b.signal] + 1.0,
                            Choice::And([a, b], inverts),
                        );
                    }
                }
            }
        }
        best.1
    }
}
