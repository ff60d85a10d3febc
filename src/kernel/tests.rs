//! Every kernel and kind of logic against the rule's table.

use std::ops::Range;

use fastrand::Rng;

use super::circuit::Circuit;
use super::logic::{Advance, Logic};
use super::lookup::{self, ColumnBytes};
use super::{InstructionSet, Stepper, Window, portable, strict, synthesis};
use crate::base::Kernel;
use crate::rule::{CENTRE, Rule, Table};

fn instruction_sets() -> impl Iterator<Item = InstructionSet> {
    Kernel::available().into_iter().filter_map(InstructionSet::detect)
}

fn table_of(rule: &str) -> Table {
    rule.parse::<Rule>().unwrap().tables()[0]
}

/// A random totalistic rule, with some neighbourhoods given the other fate.
fn random_table(random: &mut Rng, exceptions: usize) -> Table {
    let fates = random.u32(..);
    let flipped: Vec<_> = (0..exceptions).map(|_| random.usize(..512)).collect();
    let class = |cells: usize| 2 * cells.count_ones() + u32::from(cells & CENTRE != 0);
    Table::from_fn(|cells| {
        cells != 0 && (fates >> class(cells) & 1 != 0) != flipped.contains(&cells)
    })
}

fn tables(random: &mut Rng) -> Vec<Table> {
    let named = ["B3/S23", "B/S", "B/S012345678", "B12345678/S012345678", "B3/S2-i34q", "B2/S34H"];
    let shifts = (0..9).map(|cell| Table::from_fn(|cells| cells >> cell & 1 != 0));
    let exceptions = [0, 0, 0, 0, 1, 3, 10, 30, 400].repeat(6);
    let random = exceptions.into_iter().map(|count| random_table(random, count));
    named.map(table_of).into_iter().chain(shifts).chain(random).collect()
}

/// Cell by cell, with dead cells all round.
fn by_table(tables: &[Table; 2], window: &Window, generations: u32, from_odd: bool) -> Window {
    (0..generations as usize).fold(*window, |window, generation| {
        let table = &tables[(generation + usize::from(from_odd)) % 2];
        let row = |y: usize| u128::from(*window.rows.get(y).unwrap_or(&0)) << 1;
        let rows = std::array::from_fn(|y| {
            let three_rows = [row(y.wrapping_sub(1)), row(y), row(y + 1)];
            let cells = |x| {
                three_rows
                    .iter()
                    .fold(0, |all, row| all << 3 | ((row >> x) as u8).reverse_bits() as usize >> 5)
            };
            (0..Window::SIDE).map(|x| u64::from(table.next(cells(x))) << x).sum()
        });
        Window { rows }
    })
}

/// The cells of some rows that are at least `border` from the sides.
fn inside(window: &Window, rows: Range<usize>, border: usize) -> Vec<u64> {
    window.rows[rows].iter().map(|row| row << border >> (2 * border)).collect()
}

impl ColumnBytes for [u8; 64] {
    fn spread(row: u64, starts: Self) -> Self {
        starts.map(|start| row.rotate_right(start.into()) as u8)
    }

    fn merge(low: Self, high: Self) -> Self {
        std::array::from_fn(|x| low[x] & 7 | high[x] & !7)
    }

    fn look_up(self, table: Self) -> Self {
        self.map(|index| table[usize::from(index % 64)])
    }

    fn overlap(self, other: Self) -> u64 {
        (0..64).map(|x| u64::from(self[x] & other[x] != 0) << x).sum()
    }
}

type Step = Box<dyn FnMut(&mut [u64], Range<usize>, u32)>;

/// Each way to run a rule, whether or not it is the cheapest: on the processor's own vectors, and
/// in plain Rust at every width.
fn ways(table: &Table) -> Vec<(String, Step)> {
    let gates = synthesis::gates_for(table, InstructionSet::default());
    let logics = |lanes| {
        let circuit = Circuit::new(&gates, lanes);
        let life = (*table == Table::life()).then(Logic::life);
        [Logic::Circuit(circuit.clone().interpreted()), Logic::Circuit(circuit)]
            .into_iter()
            .chain(life)
    };
    let mut ways: Vec<(String, Step)> = Vec::new();
    for set in instruction_sets() {
        let all = logics(set.kernel().lanes());
        #[cfg(target_arch = "x86_64")]
        let all = all
            .chain(super::shuffle::Shuffle::new(table).map(Logic::Shuffle))
            .chain(super::vbmi::Lookup::new(table).map(Logic::Lookup));
        for (kind, mut logic) in all.enumerate() {
            let step = move |stack: &mut [u64], rows, count| logic.advance(set, stack, rows, count);
            ways.push((format!("{set:?}, logic {kind}"), Box::new(step)));
        }
    }
    for lanes in [2, 4, 8] {
        for (kind, mut logic) in logics(lanes).enumerate() {
            let step = move |stack: &mut [u64], rows, generations| {
                let advance = Advance { logic: &mut logic, stack, rows, generations };
                match lanes {
                    2 => portable::run::<2>(advance),
                    4 => portable::run::<4>(advance),
                    _ => portable::run::<8>(advance),
                }
            };
            ways.push((format!("{lanes} plain lanes, logic {kind}"), Box::new(step)));
        }
    }
    let tables = lookup::pair_tables(table);
    let step = move |stack: &mut [u64], rows, count| lookup::advance(tables, stack, rows, count);
    ways.push(("plain look-up".into(), Box::new(step)));
    ways
}

/// The cells that the contract leaves in doubt: those that are spoilt, and those that see them.
fn doubtful(table: &Table, window: &Window, rows: &Range<usize>, generations: u32) -> Window {
    let (mut cells, mut doubts) = (*window, Window::EMPTY);
    let spread = Table::from_fn(|cells| cells != 0);
    let union =
        |a: Window, b: Window| Window { rows: std::array::from_fn(|y| a.rows[y] | b.rows[y]) };
    for _ in 0..generations {
        let spoilt = strict::spoilt(&union(cells, doubts).rows, rows);
        let spoilt = Window { rows: spoilt.try_into().unwrap() };
        doubts = union(by_table(&[spread; 2], &doubts, 1, false), spoilt);
        cells = by_table(&[*table; 2], &cells, 1, false);
    }
    doubts
}

#[test]
fn every_way_of_stepping_keeps_the_contract() {
    let mut random = Rng::with_seed(1);
    for table in tables(&mut random) {
        let dense = Window { rows: std::array::from_fn(|_| random.u64(..)) };
        let top = random.usize(..40);
        // A soup that has just room to spread for six generations, in the top or bottom corner.
        let (first, shift) = if random.bool() { (6, 7) } else { (Window::SIDE - 10, 51) };
        let mut cornered = Window::EMPTY;
        cornered.rows[first..first + 4].fill_with(|| random.u64(..64) << shift);
        let cases = [
            (dense, 0..Window::SIDE, 1),
            (dense, top..random.usize(top + 8..=Window::SIDE), 3),
            (cornered, first - 6..first + 10, 6),
            (cornered, first - 1..first + 5, 1),
        ];
        let mut ways = ways(&table);
        for (window, rows, generations) in cases {
            let doubts = doubtful(&table, &window, &rows, generations);
            assert!(window == dense || doubts == Window::EMPTY);
            let promised =
                |it: &Window| Vec::from_iter((0..64).map(|y| it.rows[y] & !doubts.rows[y]));
            let expected = promised(&by_table(&[table; 2], &window, generations, false));
            for (name, step) in &mut ways {
                let mut stepped = window;
                step(&mut stepped.rows, rows.clone(), generations);
                assert_eq!(promised(&stepped), expected, "{name}, rows {rows:?}, {table:?}");
            }
        }
    }
}

#[test]
fn a_tall_stack_steps_as_its_windows_do() {
    let mut random = Rng::with_seed(4);
    for table in [Table::life(), table_of("B3/S2-i34q"), random_table(&mut random, 400)] {
        for (name, mut step) in ways(&table) {
            let start: [u64; Window::TALLEST] = std::array::from_fn(|_| random.u64(..));
            let (mut stack, height) = (start, random.usize(Window::SIDE..=Window::TALLEST));
            step(&mut stack, 0..height, 4);
            for top in (0..height - Window::SIDE).step_by(48).chain([height - Window::SIDE]) {
                let window = |rows: &[u64]| Window { rows: *rows[top..].first_chunk().unwrap() };
                let expected = by_table(&[table; 2], &window(&start), 4, false);
                assert_eq!(
                    inside(&window(&stack), 4..60, 4),
                    inside(&expected, 4..60, 4),
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn the_centre_is_right_however_little_is_happening() {
    let mut random = Rng::with_seed(2);
    let named =
        ["B3/S23", "B3/S23", "B3/S2-i34q", "B2/S", "B1/S1", "B/S0"].map(|rule| [table_of(rule); 2]);
    let alternating = [table_of("B3/S23"), table_of("B36/S125")];
    for tables in named.into_iter().chain([alternating, [random_table(&mut random, 400); 2]]) {
        for generations in (0..=16).chain([16; 15]) {
            // Small soups, of which some have had time to settle.
            let mut window = Window::EMPTY;
            for _ in 0..random.usize(..6) {
                window = by_table(&tables, &window, random.u32(..2) * 6, false);
                let (x, y) = (random.usize(..61), random.usize(..61));
                window.rows[y..y + 4].iter_mut().for_each(|row| *row |= random.u64(..16) << x);
            }
            let from_odd = random.bool();
            let expected = inside(&by_table(&tables, &window, generations, from_odd), 16..48, 16);
            for instructions in instruction_sets() {
                let mut stepped = window;
                Stepper::new(&tables, instructions).advance_centre(
                    &mut stepped,
                    generations,
                    from_odd,
                );
                assert_eq!(
                    inside(&stepped, 16..48, 16),
                    expected,
                    "{instructions:?}, {generations} of {window:?}"
                );
            }
        }
    }
}

#[test]
fn rules_near_a_totalistic_one_need_few_gates() {
    let gates = |table: &Table| synthesis::gates_for(table, InstructionSet::default()).len();
    let mut random = Rng::with_seed(3);
    let most = (0..100).map(|_| gates(&random_table(&mut random, 0))).max().unwrap();
    assert!(most <= 20, "{most} gates for a totalistic rule");
    for rule in ["B3/S2-i34q", "B2n3/S23-q", "B2-a/S12", "B34j/S23", "B2in3/S123a"] {
        assert!(gates(&table_of(rule)) <= 28, "{rule}");
    }
}
