//! Each built-in pattern against what its header claims, by running it.

use std::collections::BTreeSet;

use life_explorer::catalog::{self, Entry};
use life_explorer::{BigInt, Orientation, Rect, Universe};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::built_in;

type Cells = BTreeSet<(i64, i64)>;

const DIRECTIONS: [(i64, i64); 8] =
    [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];

fn of_kinds(kinds: &[&str]) -> Vec<&'static Entry> {
    let entries: Vec<_> = catalog::all().iter().filter(|it| kinds.contains(&it.kind())).collect();
    assert!(!entries.is_empty());
    entries
}

/// The number that follows these words in the claim.
fn claimed(entry: &Entry, words: &str) -> u32 {
    let (_, rest) = entry.behavior().split_once(words).unwrap();
    rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap()
}

fn cells(universe: &Universe) -> Cells {
    universe.cells().unwrap().map(|(x, y)| (small(&x), small(&y))).collect()
}

fn small(number: &BigInt) -> i64 {
    number.to_i64().unwrap()
}

/// A period and a displacement in the words of a header.
fn behavior(period: u32, (dx, dy): (i64, i64)) -> String {
    let (long, short) = (dx.abs().max(dy.abs()), dx.abs().min(dy.abs()));
    let common = long.gcd(&short).gcd(&period.into());
    let (long, short, time) = (long / common, short / common, i64::from(period) / common);
    let cells = if long == 1 { String::new() } else { long.to_string() };
    match short {
        _ if long == 0 => format!("period {period}"),
        0 => format!("period {period}, speed {cells}c/{time} orthogonal"),
        _ if short == long => format!("period {period}, speed {cells}c/{time} diagonal"),
        _ => format!("period {period}, speed ({long},{short})c/{time}"),
    }
}

#[test]
fn every_file_is_built_in_with_a_claim_that_is_checked() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap();
    let names = folder.map(|file| file.unwrap().file_name().into_string().unwrap());
    let files: BTreeSet<_> = names.filter(|name| name.ends_with(".rle")).collect();
    assert_eq!(files, catalog::all().iter().map(|entry| format!("{}.rle", entry.key())).collect());
    let checked =
        ["still life", "oscillator", "spaceship", "gun", "puffer", "spacefiller", "methuselah"];
    assert!(files.len() >= 40 && of_kinds(&checked).len() == files.len());
    for entry in catalog::all() {
        assert_eq!([catalog::find(entry.key()), catalog::find(entry.name())], [Some(entry); 2]);
    }
}

#[test]
fn still_lifes_oscillators_and_spaceships_first_come_back_as_claimed() {
    for entry in of_kinds(&["still life", "oscillator", "spaceship"]) {
        let (start, mut later) = (built_in(entry.key(), 0u8), built_in(entry.key(), 0u8));
        let first_return = (1..=claimed(entry, "period ")).find_map(|period| {
            later.advance(1u8).unwrap();
            let found = start.find_match(&later).unwrap()?;
            (found.orientation == Orientation::Identity)
                .then(|| (period, (small(&found.dx), small(&found.dy))))
        });
        let (period, shift) = first_return.unwrap_or_else(|| panic!("{} does not", entry.key()));
        let kind = match (period, shift) {
            (1, (0, 0)) => "still life",
            (_, (0, 0)) => "oscillator",
            _ => "spaceship",
        };
        assert_eq!(
            (kind, &*behavior(period, shift)),
            (entry.kind(), entry.behavior()),
            "{}",
            entry.key()
        );
    }
}

/// All that lies near the engine repeats, seen from a window that moves with it.
#[test]
fn guns_and_puffers_grow_from_an_engine_with_the_claimed_period_and_speed() {
    const SETTLED: i64 = 12_000;
    const REACH: i64 = 300;
    for entry in of_kinds(&["gun", "puffer"]) {
        let (key, period) = (entry.key(), claimed(entry, "period "));
        let is_gun = entry.kind() == "gun";
        let (directions, time) =
            if is_gun { (&[(0, 0)][..], 1) } else { (&DIRECTIONS[..], claimed(entry, "speed c/")) };
        let travel = |(dx, dy), generations: i64| {
            let cells = generations / i64::from(time);
            (dx * cells, dy * cells)
        };
        let near_engine = |universe: &Universe, direction| -> Cells {
            let (x, y): (i64, i64) = travel(direction, universe.generation().to_i64().unwrap());
            let window = Rect::new(x - REACH, y - REACH, 2 * REACH, 2 * REACH).unwrap();
            cells(&universe.cropped(&window).unwrap())
                .iter()
                .map(|at| (at.0 - x, at.1 - y))
                .collect()
        };
        let (start, mut later) = (built_in(key, SETTLED as u32), built_in(key, SETTLED as u32));
        // The least period divides any other.
        let mut periods = (1..=period).filter(|part| period % part == 0 && part % time == 0);
        let found = periods.find_map(|part| {
            later.advance(start.generation() + part - later.generation()).unwrap();
            let repeats = |&&direction: &&_| {
                let before = near_engine(&start, direction);
                !before.is_empty() && before == near_engine(&later, direction)
            };
            Some(behavior(part, travel(*directions.iter().find(repeats)?, part.into())))
        });
        assert_eq!(found.as_deref(), Some(entry.behavior()), "{key}");
        assert!(later.population() > start.population(), "{key}");
    }
}

#[test]
fn a_spacefiller_has_four_times_the_cells_in_twice_the_time() {
    for entry in of_kinds(&["spacefiller"]) {
        let [early, late] =
            [1u32 << 20, 1 << 21].map(|age| built_in(entry.key(), age).population());
        let growth = late.to_f64().unwrap() / early.to_f64().unwrap();
        assert!(entry.behavior() == "quadratic growth" && (growth - 4.0).abs() < 0.01, "{growth}");
    }
}

/// A pattern has settled if, much later, each of its cells is still there or has flown straight on.
#[test]
fn methuselahs_settle_at_the_claimed_generation_and_no_sooner() {
    const LATER: i64 = 12 << 16;
    let flights = DIRECTIONS.map(|(dx, dy)| {
        let cells = LATER / if dx * dy == 0 { 2 } else { 4 };
        (dx * cells, dy * cells)
    });
    let has_settled = |universe: &Universe| {
        let mut future = universe.try_clone().unwrap();
        future.advance(LATER as u32).unwrap();
        let (now, future) = (cells(universe), cells(&future));
        let persists = |&(x, y): &(i64, i64)| {
            flights.iter().chain(&[(0, 0)]).any(|(dx, dy)| future.contains(&(x + dx, y + dy)))
        };
        now.len() == future.len() && now.iter().all(persists)
    };
    for entry in of_kinds(&["methuselah"]) {
        let mut universe = built_in(entry.key(), claimed(entry, "lifespan ") - 1);
        assert!(!has_settled(&universe), "{}", entry.key());
        universe.advance(1u8).unwrap();
        assert!(has_settled(&universe), "{}", entry.key());
        assert_eq!(
            universe.population(),
            claimed(entry, "final population ").into(),
            "{}",
            entry.key()
        );
    }
}
