//! Every kernel and kind of logic against the rule's table.

use std::ops::Range;

use fastrand::Rng;

use super::circuit::Circuit;
use super::logic::Logic;
use super::{InstructionSet, Kernel, Stepper, Window, portable, synthesis};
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

/// Each kind of logic that can run a rule, whether or not it is the cheapest.
fn logics(table: &Table, instructions: InstructionSet) -> Vec<Logic> {
    let circuit = Circuit::new(&synthesis::gates_for(table, instructions), instructions.kernel());
    let mut logics = vec![Logic::Circuit(circuit.clone().interpreted()), Logic::Circuit(circuit)];
    logics.push(Logic::of(table, instructions));
    #[cfg(target_arch = "x86_64")]
    {
        logics.extend(super::shuffle::Shuffle::new(table).map(Logic::Shuffle));
        logics.extend(super::lookup::Lookup::new(table).map(Logic::Lookup));
    }
    logics
}

#[test]
fn every_logic_follows_the_table_in_any_band() {
    let mut random = Rng::with_seed(1);
    for table in tables(&mut random) {
        let window = Window { rows: std::array::from_fn(|_| random.u64(..)) };
        let top = random.usize(..50);
        let bands = [(0..Window::SIDE, 1), (top..random.usize(top + 8..=Window::SIDE), 3)];
        for instructions in instruction_sets() {
            for (kind, mut logic) in logics(&table, instructions).into_iter().enumerate() {
                for (rows, generations) in bands.clone() {
                    let border = generations as usize;
                    let sound = |window: &Window| {
                        inside(window, rows.start + border..rows.end - border, border)
                    };
                    let expected = sound(&by_table(&[table; 2], &window, generations, false));
                    let mut stepped = window;
                    instructions.advance(&mut logic, &mut stepped, rows.clone(), generations);
                    assert_eq!(
                        sound(&stepped),
                        expected,
                        "{instructions:?}, logic {kind}, {table:?}"
                    );
                    if instructions.kernel() == Kernel::Portable {
                        stepped = window;
                        portable::advance(&mut logic, &mut stepped, rows.clone(), generations);
                        assert_eq!(
                            sound(&stepped),
                            expected,
                            "plain Rust, logic {kind}, {table:?}"
                        );
                    }
                }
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
