//! Building and finding, held to plain sets of cells.

mod cells;
mod circuits;
mod collide;
mod compose;
mod find;
mod rewind;
mod three_ships;
mod until;

use std::collections::BTreeMap;

use life_explorer::{Combination, Orientation, Rule, Settings, Universe, catalog};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The state at each `(x, y)` that is not 0.
type Cells = BTreeMap<(i64, i64), u8>;

const COMBINATIONS: [Combination; 4] = [
    Combination::Union,
    Combination::Intersection,
    Combination::Difference,
    Combination::ExclusiveOr,
];

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(17),
        failure_persistence: None,
        ..Default::default()
    }
}

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

/// Life, or a Generations rule.
fn rule_with(states: u8) -> Rule {
    if states == 2 { Rule::default() } else { rule(&format!("23/3/{states}")) }
}

fn universe(cells: &Cells, states: u8) -> Universe {
    let cells = cells.iter().map(|(&(x, y), &state)| (x, y, state));
    Universe::from_states(cells, &rule_with(states), &Settings::default()).unwrap()
}

fn empty(rule_text: &str) -> Universe {
    Universe::empty(&rule(rule_text), &Settings::default()).unwrap()
}

fn built_in(name: &str) -> Universe {
    catalog::find(name).unwrap().rle().parse().unwrap()
}

fn cells_of(universe: &Universe) -> Cells {
    let cells = universe.states().unwrap();
    cells.map(|(x, y, state)| ((x.to_i64().unwrap(), y.to_i64().unwrap()), state)).collect()
}

/// Some built-ins, each advanced a little, turned and put anywhere within a range.
fn scene(
    names: &'static [&'static str],
    count: std::ops::Range<usize>,
    reach: i64,
) -> impl Strategy<Value = Cells> {
    let part = (prop::sample::select(names), 0..4u8, orientation(), (-reach..reach, -reach..reach));
    prop::collection::vec(part, count).prop_map(|parts| {
        let cells = parts.into_iter().flat_map(|(name, phase, orientation, at)| {
            let mut part = built_in(name);
            part.advance(phase).unwrap();
            put_at(&turned(&cells_of(&part), orientation), at)
        });
        cells.collect()
    })
}

fn naive(pattern: &Universe) -> Universe {
    let (mut copy, mut settings) = (pattern.try_clone().unwrap(), Settings::default());
    settings.engine = life_explorer::Engine::Naive;
    copy.set_settings(&settings).unwrap();
    copy
}

fn states() -> impl Strategy<Value = u8> {
    prop::sample::select(&[2, 2, 3, 6, 255][..])
}

fn orientation() -> impl Strategy<Value = Orientation> {
    prop::sample::select(&Orientation::ALL[..])
}

/// Near the origin, on the edges of leaves, and further out.
fn coordinate() -> impl Strategy<Value = i64> {
    prop_oneof![3 => -12..12i64, 2 => (-4..4i64, -1..2i64).prop_map(|(n, by)| 32 * n + by), 1 => -3000..3000i64]
}

/// Cells of any state, to be brought into a rule by [`within`].
fn cells(
    coordinate: impl Strategy<Value = i64>,
    count: std::ops::Range<usize>,
) -> impl Strategy<Value = Cells> {
    let coordinate = std::rc::Rc::new(coordinate);
    prop::collection::btree_map((coordinate.clone(), coordinate), any::<u8>(), count)
}

fn within(states: u8, cells: Cells) -> Cells {
    cells.into_iter().map(|(at, state)| (at, 1 + state % (states - 1))).collect()
}

fn corner(cells: &Cells) -> (i64, i64) {
    let least = |axis: fn(&(i64, i64)) -> i64| cells.keys().map(axis).min().unwrap_or(0);
    (least(|cell| cell.0), least(|cell| cell.1))
}

fn moved(cells: &Cells, (dx, dy): (i64, i64)) -> Cells {
    cells.iter().map(|(&(x, y), &state)| ((x + dx, y + dy), state)).collect()
}

fn put_at(cells: &Cells, (left, top): (i64, i64)) -> Cells {
    let (x, y) = corner(cells);
    moved(cells, (left - x, top - y))
}

/// About the origin.
fn turned(cells: &Cells, orientation: Orientation) -> Cells {
    let image = |(x, y): (i64, i64)| match orientation {
        Orientation::Identity => (x, y),
        Orientation::Rotate90 => (-y, x),
        Orientation::Rotate180 => (-x, -y),
        Orientation::Rotate270 => (y, -x),
        Orientation::FlipHorizontal => (-x, y),
        Orientation::FlipVertical => (x, -y),
        Orientation::FlipDiagonal => (y, x),
        Orientation::FlipAntidiagonal => (-y, -x),
    };
    cells.iter().map(|(&at, &state)| (image(at), state)).collect()
}

fn around((x, y): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1))
}

fn combined(a: &Cells, b: &Cells, how: Combination) -> Cells {
    let state = |at: &(i64, i64)| match (how, a.get(at), b.get(at)) {
        (Combination::Intersection, ours, theirs) => theirs.and(ours),
        (Combination::Difference, ours, theirs) => ours.filter(|_| theirs.is_none()),
        (Combination::ExclusiveOr, ours, theirs) if ours == theirs => None,
        (_, ours, theirs) => theirs.or(ours),
    };
    a.keys().chain(b.keys()).filter_map(|at| Some((*at, *state(at)?))).collect()
}
