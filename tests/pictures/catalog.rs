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
    let checked = [
        "still life",
        "oscillator",
        "spaceship",
        "gun",
        "puffer",
        "spacefiller",
        "methuselah",
        "eater",
        "reflector",
        "conduit",
        "turmite",
        "builder",
    ];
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
        let settled: u32 = if is_gun { 2000 } else { 12_000 };
        let (start, mut later) = (built_in(key, settled), built_in(key, settled));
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

/// The cells of a line such as `#C Input at 0,22: bo$b2o$obo!`.
fn signal(entry: &Entry, role: &str) -> Cells {
    let (_, line) = entry.rle().split_once(&format!("#C {role} at ")).unwrap();
    let (corner, runs) = line.lines().next().unwrap().split_once(": ").unwrap();
    cells(&format!("#CXRLE Pos={corner}\n{runs}").parse().unwrap())
}

fn run(start: &Cells, generations: u32) -> Cells {
    let list: String = start.iter().map(|(x, y)| format!("{x} {y}\n")).collect();
    let mut universe: Universe = format!("#Life 1.06\n{list}").parse().unwrap();
    universe.advance(generations).unwrap();
    cells(&universe)
}

fn moved(cells: &Cells, (dx, dy): (i64, i64)) -> Cells {
    cells.iter().map(|(x, y)| (x + dx, y + dy)).collect()
}

fn heading(gliders: &Cells) -> (i64, i64) {
    let later = run(gliders, 4);
    DIRECTIONS.into_iter().find(|&step| moved(gliders, step) == later).unwrap()
}

/// Where a glider was so many generations ago.
fn rewound(glider: &Cells, generations: u32) -> Cells {
    let ((dx, dy), cycles) = (heading(glider), generations.div_ceil(4));
    let back = -i64::from(cycles);
    run(&moved(glider, (dx * back, dy * back)), 4 * cycles - generations)
}

/// What else is there long after the signal came, if the part itself is whole again.
fn beside(part: &Cells, signal: &Cells) -> Option<Cells> {
    let later = run(&(part | signal), 1200);
    later.is_superset(part).then(|| &later - part)
}

#[test]
fn reflectors_turn_gliders_that_are_the_repeat_time_apart_and_no_closer() {
    for entry in of_kinds(&["reflector"]) {
        let (part, glider) = (cells(&built_in(entry.key(), 0u8)), signal(entry, "Input"));
        let output = beside(&part, &glider).unwrap_or_else(|| panic!("{}", entry.key()));
        let turns_both = |gap| {
            let both = &output | &rewound(&output, gap);
            beside(&part, &(&glider | &rewound(&glider, gap))) == Some(both)
        };
        let time = claimed(entry, "repeat time ");
        // An oscillator takes gliders only in step with itself.
        let stride = if run(&part, 1) == part { 1 } else { time };
        assert!(!turns_both(time - 1), "{}", entry.key());
        assert!((0..8).all(|more| turns_both(time + more * stride)), "{}", entry.key());
        let ((ax, ay), (bx, by)) = (heading(&glider), heading(&output));
        let degrees = 90 - 45 * (ax * bx + ay * by);
        assert_eq!(format!("{degrees} degrees, repeat time {time}"), entry.behavior());
    }
}

#[test]
fn eaters_swallow_gliders_on_as_many_lanes_as_claimed() {
    for entry in of_kinds(&["eater"]) {
        let (part, glider) = (cells(&built_in(entry.key(), 0u8)), signal(entry, "Input"));
        let eats = |glider: &Cells| beside(&part, glider) == Some(Cells::new());
        let lanes = (-9..9).filter(|&dx| eats(&moved(&rewound(&glider, 40), (dx, 0)))).count();
        assert!(eats(&glider) && run(&part, 1) == part, "{}", entry.key());
        assert!(entry.behavior().starts_with(&format!("{lanes} lane")), "{}", entry.key());
    }
}

#[test]
fn conduits_move_a_herschel_in_the_claimed_time_and_mend() {
    let herschel = built_in("herschel", 0u8);
    for entry in of_kinds(&["conduit"]) {
        let part = cells(&built_in(entry.key(), 0u8));
        let [input, output] = ["Input", "Output"].map(|role| signal(entry, role));
        for line in entry.rle().lines().filter(|line| line.contains("put at ")) {
            let shape: Universe = line.split_once(": ").unwrap().1.parse().unwrap();
            assert!(herschel.find_match(&shape).unwrap().is_some(), "{line}");
        }
        let arrived = run(&(&part | &input), claimed(entry, ""));
        assert!(arrived.is_superset(&output), "{}", entry.key());
        // The input has let go of one glider, as every Herschel does.
        let rest = beside(&Cells::new(), &(&arrived - &output)).unwrap();
        assert!(rest.is_superset(&part) && rest.len() == part.len() + 5, "{}", entry.key());
    }
}

#[test]
fn a_turmite_ends_on_a_highway_of_the_claimed_period_and_speed() {
    for entry in of_kinds(&["turmite"]) {
        let period = claimed(entry, "period ");
        let mut universe = built_in(entry.key(), 12_000u32);
        let tip = |universe: &Universe| {
            let cells = cells(universe);
            let (x, y) = *cells.iter().max_by_key(|(x, y)| x.abs() + y.abs()).unwrap();
            let near = universe.cropped(&Rect::new(x - 8, y - 8, 17, 17).unwrap()).unwrap();
            (near, (x, y))
        };
        let (before, from) = tip(&universe);
        universe.advance(period).unwrap();
        let (after, to) = tip(&universe);
        assert_eq!(before.find_match(&after).unwrap().unwrap().orientation, Orientation::Identity);
        assert_eq!(behavior(period, (to.0 - from.0, to.1 - from.1)), entry.behavior());
    }
}

#[test]
fn a_builder_gains_a_cell_in_each_claimed_interval() {
    for entry in of_kinds(&["builder"]) {
        let interval = claimed(entry, "a cell every ");
        let [early, late] =
            [10, 110].map(|laps| built_in(entry.key(), laps * interval).population());
        assert_eq!(late - early, 100u8.into(), "{}", entry.key());
    }
}
