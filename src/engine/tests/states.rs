//! The same for rules with more states or a greater range.

use fastrand::Rng;
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::select;

use super::{AMPLE, Cell, ENGINES, any_grid, any_legs, any_settings, seeded, settings};
use crate::base::{Engine, Error, Settings};
use crate::engine::naive;
use crate::rule::{Family, Origin, Rule, RuleFinder};
use crate::tree::{Tree, each_state};
use crate::universe::Universe;

type Cells = Vec<(i64, i64, u8)>;

/// A name, and the text of its rule file if it has one.
type Spelling = (String, String);

fn rule_of((name, file): &Spelling, grid: &str) -> Rule {
    let origin = Origin { embedded: std::slice::from_ref(file), folder: None };
    RuleFinder::built_in().find(&format!("{name}{grid}"), &origin).unwrap()
}

fn named(name: &str) -> Rule {
    rule_of(&(name.to_owned(), String::new()), "")
}

fn universe(cells: &Cells, rule: &Rule, generation: u64, settings: &Settings) -> Universe {
    let tree = Tree::from_states(cells.iter().copied(), settings.memory, rule.states()).unwrap();
    Universe::from_tree(tree, rule.clone(), generation.into(), settings).unwrap()
}

/// In reading order.
fn cells_of(universe: &Universe) -> Cells {
    let mut cells: Cells = each_state(universe.tree().unwrap()).collect();
    cells.sort_unstable_by_key(|&(x, y, _)| (y, x));
    cells
}

/// A square, cut to the grid. Half its cells are 0, and a share of the others that depends on the
/// seed are not 1.
fn soup(rule: &Rule, seed: u64, side: i64, (left, top): Cell) -> Cells {
    let (mut random, highest) = (Rng::with_seed(seed), (rule.states() - 1) as u8);
    let rarity = 1 << (seed % 4);
    let mut state = || match (random.bool(), random.u8(..rarity)) {
        (false, _) => 0,
        (true, 0) => random.u8(1..=highest),
        (true, _) => 1,
    };
    let cells = (0..side * side).map(|at| (left + at % side, top + at / side, state()));
    cells
        .filter(|&(x, y, state)| state != 0 && rule.grid().is_none_or(|grid| grid.contains(x, y)))
        .collect()
}

/// Each line has a few fixed states, most of them low, and lets the other cells be anything.
fn table(seed: u64, states: usize, (neighbourhood, neighbours): (&str, usize)) -> Spelling {
    let mut random = Rng::with_seed(seed);
    let all: Vec<String> = (0..states).map(|state| state.to_string()).collect();
    let mut text = format!(
        "@RULE Random\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:none\n"
    );
    (0..=neighbours).for_each(|at| text += &format!("var v{at}={{{}}}\n", all.join(",")));
    for _ in 0..2 + seed % 7 {
        let mut line: Vec<String> = (0..=neighbours).map(|at| format!("v{at}")).collect();
        for least in [0, 0, 1] {
            let most = if random.bool() { 3 } else { states };
            line[random.usize(..=neighbours)] = random.usize(least..most).to_string();
        }
        text += &format!("{},{}\n", line.join(","), random.usize(..states));
    }
    ("Random".to_owned(), text)
}

fn any_near_rule() -> impl Strategy<Value = Spelling> {
    let bases = ["Life", "B36/S23", "B2-a/S12", "B2/S34H", "B13/S012V", "B0123478/S01234678"];
    let neighbourhoods = [("oneDimensional", 2), ("vonNeumann", 4), ("hexagonal", 6), ("Moore", 8)];
    let names = prop_oneof![
        "[1-8]{0,4}/[23][4-8]{0,2}/(3|4|17|255|256)",
        "(12-k3ej/2-a3n/3|34/2/4H|1/2/3V|MAPA[A-Za-z0-9+]{84}A/5)",
        (select(bases.to_vec()), "History|Super|Investigator")
            .prop_map(|(base, marks)| format!("{base}{marks}")),
        "JvN29|Nobili32|Hutton32|WireWorld|Langtons-Ant",
    ];
    let tables = (any::<u64>(), select(vec![3, 5, 20, 140, 256]), select(neighbourhoods.to_vec()));
    prop_oneof![
        3 => names.prop_map(|name| (name, String::new())),
        1 => tables.prop_map(|(seed, states, neighbourhood)| table(seed, states, neighbourhood)),
    ]
}

/// A range rule whose lists are parts of the greatest count, in hundredths, so that soups live on.
fn ranged(range: u32, states: u32, shape: &str, birth: [i64; 2], survival: [i64; 2]) -> String {
    let blank = named(&format!("R{range},C{states},S,B,N{shape}"));
    let Family::Range { rule, .. } = blank.family() else { panic!("{blank} has no range") };
    let most: i64 = rule.neighbours().map(|(.., weight)| i64::from(weight.max(0))).sum();
    let list =
        |[from, to]: [i64; 2]| format!("{}-{}", (most * from + 99) / 100, (most * to + 99) / 100);
    format!("R{range},C{states},S{},B{},N{shape}", list(survival), list(birth))
}

fn any_range_rule() -> impl Strategy<Value = String> {
    let shaped =
        (prop_oneof![2..4u32, 2..10u32], 2..5u32, "[MNC2BD+X*#HA3LG]", 10..35i64, 10..35i64);
    prop_oneof![
        4 => shaped.prop_map(|(range, states, shape, birth, survival)| {
            let marks = if states == 2 && birth % 2 == 0 { "History" } else { "" };
            ranged(range, states, &shape, [birth, birth + 15], [survival, survival + 30]) + marks
        }),
        1 => prop_oneof![
            "R5,C0,M1,S34\\.\\.58,B34\\.\\.45,NM",
            "R[129],C2,S(2-7|3-8),B0-3,N[ML]",
            "R2,C0,M1,S(9\\.\\.25,B0\\.\\.7,NM(History)?|9\\.\\.20,B0\\.\\.7,NM|20\\.\\.70,B0\\.\\.30,NG)",
            "R2,C2,S3-20,B0-6,15-22,NW[1-3][0-39a]{23}3(,[0-2][23]|,30)?",
            "R2,C2,S3,5-9,B4,6-8,N@[1-9a-f]{2}ff[1-9a-f]{2}L?",
            "R1,C3,S1-6,B2,4,7,NW3[0-39a]{7}4",
            "R1,C3,S1-90,B20-70,NW7f([0-79][0-9a-f]){8}",
            "R1,C3,S9-14,B3-6,14-17,NW111111111,(021|132|102)",
        ],
    ]
}

fn follow_naive(
    mut cells: Cells,
    rule: &Rule,
    mut generation: u64,
    first: &Settings,
    legs: Vec<(u64, Option<Settings>)>,
) -> Result<(), TestCaseError> {
    // A tile of bytes is larger than one of bits.
    let roomier =
        |settings: &Settings| Settings { memory: settings.memory.max(2 << 20), ..settings.clone() };
    let mut universe = universe(&cells, rule, generation, &roomier(first));
    for (generations, settings) in legs {
        if let Some(settings) = settings {
            universe.set_settings(&roomier(&settings))?;
        }
        let generations = generations.div_ceil(rule.range().pow(2) as u64);
        universe.advance(generations)?;
        cells = naive::step_states(&cells, rule, generation % 2 == 1, generations);
        generation += generations;
        // Measured first, while the cells may still be in another form.
        prop_assert_eq!(universe.population(), cells.len().into());
        let tree = Tree::from_states(cells.iter().copied(), AMPLE, rule.states())?;
        prop_assert_eq!(universe.bounding_box(), tree.bounding_box());
        prop_assert!(cells_of(&universe) == cells, "{rule} at {generation}");
    }
    Ok(())
}

fn any_corner() -> impl Strategy<Value = Cell> {
    prop_oneof![(-70..70i64, -70..70i64), (-1i64 << 40..1 << 40, -1i64 << 40..1 << 40)]
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn more_states_on_the_plane_follow_the_naive_stepper(
        rule in any_near_rule(), seed: u64, side in 1..40i64, corner in any_corner(),
        first in any_settings(), legs in any_legs(),
    ) {
        let rule = rule_of(&rule, "");
        follow_naive(soup(&rule, seed, side, corner), &rule, 0, &first, legs)?;
    }

    #[test]
    fn more_states_on_every_grid_follow_the_naive_stepper(
        rule in any_near_rule(), grid in any_grid(), seed: u64, side in 8..110i64,
        corner in (-56..-4i64, -56..-4i64), first in any_settings(), legs in any_legs(),
    ) {
        let rule = rule_of(&rule, &grid);
        follow_naive(soup(&rule, seed, side, corner), &rule, 0, &first, legs)?;
    }

    #[test]
    fn range_rules_follow_the_naive_stepper(
        rule in any_range_rule(), grid in "|:[TP][1-9][0-9]?,[1-9]?[0-9]|:T900[01],9000", seed: u64,
        side in 8..60i64, corner in (-50..-4i64, -50..-4i64), generation in 0..2u64,
        first in any_settings(), legs in any_legs(),
    ) {
        let rule = named(&format!("{rule}{grid}"));
        follow_naive(soup(&rule, seed, side, corner), &rule, generation, &first, legs)?;
    }
}

/// Checks a few generations of cells that are strewn along the edges of the grid.
fn follow_naive_at_the_edges(rule: &Rule, seed: u64) {
    let (grid, mut random) = (rule.grid().unwrap(), Rng::with_seed(seed));
    let mut near_edge = |first: i64, size: i64| match (size, random.i64(0..4).min(size - 1)) {
        (0, _) => random.i64(-40..40),
        (_, depth) => first + [depth, size - 1 - depth, random.i64(0..size)][random.usize(..3)],
    };
    let mut cell = || (near_edge(grid.left(), grid.width), near_edge(grid.top(), grid.height), 1);
    let mut cells: Cells = (0..24).map(|_| cell()).collect();
    cells.sort_unstable();
    cells.dedup();
    let generations = if rule.range() == 1 { 7 } else { 2 };
    let mut universe = universe(&cells, rule, 0, &settings(Engine::Tiles, 1, AMPLE));
    universe.advance(generations).unwrap();
    assert!(cells_of(&universe) == naive::step_states(&cells, rule, false, generations), "{rule}");
}

#[test]
fn every_kind_of_grid_follows_the_naive_stepper_at_every_size_across_the_tiles() {
    let flat = ["P{w},{h}", "T{w},{h}", "P{w},0", "T0,{h}"];
    let joined = ["T{w}+5,{h}", "T{w},{h}-7", "K{w}*,{h}", "K{w},{h}*+1", "C{w},{h}", "S{w}"];
    let near = [&flat[..], &joined].concat();
    for (rule, grids) in
        [("B1e2/S1", &near[..]), ("/1/3", &near), ("R2,C2,S,B1", &flat), ("R9,C3,S,B1,N+", &flat)]
    {
        for (grid, w) in grids.iter().flat_map(|grid| (1..=212).map(move |w| (grid, w))) {
            let h = if w % 2 == 0 { 213 - w } else { w + 1 };
            let grid = grid.replace("{w}", &w.to_string()).replace("{h}", &h.to_string());
            follow_naive_at_the_edges(&named(&format!("{rule}:{grid}")), w);
        }
    }
}

fn population_after(cells: &Cells, rule: &Rule, generations: u32) -> BigUint {
    let mut universe = universe(cells, rule, 0, &Settings::default());
    universe.advance(generations).unwrap();
    universe.population()
}

#[test]
fn a_cell_in_the_corner_of_a_plane_is_seen_from_every_tile() {
    assert_eq!(population_after(&vec![(-33, -32, 1)], &named("R2,C2,S,B1:P66,64"), 1), 8u8.into());
}

#[test]
fn a_torus_smaller_than_the_range_has_the_size_asked_for() {
    // The 11 x 11 block covers five of six columns and rows twice, and the cell's own once.
    let rule = named("R5,C2,S,B4:T6,6");
    assert_eq!(rule.grid_size(), Some((6, 6)));
    assert_eq!(population_after(&vec![(0, 0, 1)], &rule, 1), 25u8.into());
}

#[test]
fn b0_with_a_counted_middle_stores_the_cells_that_differ_from_the_background() {
    let block: Cells = (0..9).map(|at| (at % 3, at / 3, 1)).collect();
    let spread: Cells = block.iter().map(|&(x, y, _)| (2 * x, 2 * y, 1)).collect();
    for (name, cells) in [
        ("B012/S345678", &block),
        ("R1,C0,M1,S4..9,B0..2,NM", &block),
        ("R2,C0,M1,S4..9,B0..2,N@a82415", &spread),
    ] {
        let populations =
            [1, 2, 3].map(|generations| population_after(cells, &named(name), generations));
        assert_eq!(populations, [8u8, 9, 8].map(BigUint::from), "{name}");
    }
}

#[test]
fn a_table_in_which_empty_space_changes_runs_on_a_finite_grid() {
    let text = |states: usize| {
        let (_, random) = table(states as u64, states.max(3), ("vonNeumann", 4));
        let random = if states == 2 {
            "@RULE Random\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\nvar v0=1\n1,1,1,1,1,0\n".into()
        } else {
            random
        };
        ("Random".to_owned(), random.replacen("var v0", "0,0,0,0,0,1\nvar v0", 1))
    };
    for (states, grid) in
        [(2, ":T70,9"), (3, ":T130,67"), (5, ":P65,70"), (20, ":K66*,5"), (140, ":S7")]
    {
        let rule = rule_of(&text(states), grid);
        let (width, height) = rule.grid_size().unwrap();
        assert_eq!(population_after(&Vec::new(), &rule, 1), (width * height).into());
        let legs = vec![(1, None), (2, None), (9, None)];
        follow_naive(soup(&rule, 1, 5, (-2, -2)), &rule, 0, &Settings::default(), legs).unwrap();
    }
    let blinking = rule_of(&text(2), ":T70,9");
    assert_eq!(population_after(&Vec::new(), &blinking, 1_000_000_001), 630u32.into());
}

#[test]
fn every_shape_of_a_great_range_follows_the_naive_stepper() {
    let shapes = "MNC2BD+X*#HA3LG".chars().map(|shape| (if shape == 'L' { 9 } else { 17 }, shape));
    for (range, shape) in shapes.chain([(16, 'N'), (60, '+'), (130, 'X')]) {
        let rule = named(&ranged(range, 3, &shape.to_string(), [2, 9], [3, 15]));
        let cells = soup(&rule, 3, 24, (50, -70));
        let expected = naive::step_states(&cells, &rule, false, 2);
        assert!(!expected.is_empty());
        let mut universe = universe(&cells, &rule, 0, &settings(Engine::HashLife, 2, AMPLE));
        universe.advance(2u8).unwrap();
        assert!(cells_of(&universe) == expected, "{rule}");
    }
}

#[test]
fn counts_beyond_sixteen_bits_are_exact() {
    // Every cell of a filled square sees all of it, and a cell far outside only its nearest column.
    let cells: Cells = (0..260 * 260).map(|at| (at % 260, at / 260, 1)).collect();
    for (count, population) in [(260 * 260, 260 * 260), (260 * 260 - (1 << 16), 0u32)] {
        let rule = named(&format!("R259,C0,M1,S{count}..{count},B70000..70001,NM"));
        let mut universe = universe(&cells, &rule, 0, &settings(Engine::Auto, 2, 16 << 20));
        universe.advance(1u8).unwrap();
        assert_eq!(universe.population(), population.into());
    }
}

#[test]
fn engines_agree_on_long_runs_with_many_threads_and_little_memory() {
    let runs = [
        ("345/2/4", 90, 150u32),
        ("LifeSuper", 200, 300),
        ("R5,C0,M1,S34..58,B34..45,NM", 260, 60),
    ];
    for (name, side, generations) in runs {
        let rule = named(name);
        let cells = soup(&rule, 7, side, (-100, -30));
        let run = |engine, threads, memory| {
            let mut universe = universe(&cells, &rule, 0, &settings(engine, threads, memory));
            universe.advance(generations).unwrap();
            assert!(universe.memory_used() <= memory);
            cells_of(&universe)
        };
        let expected = run(Engine::Tiles, 1, AMPLE);
        assert!(expected.len() > 1000);
        for engine in ENGINES {
            assert!(run(engine, 7, 2 << 20) == expected, "{name} on {engine:?}");
        }
    }
}

#[test]
fn skipping_a_cycle_lands_on_the_same_cells() {
    for name in [
        "/2/3:T9,7",
        "345/2/4:K8*,7",
        "Langtons-Ant:T3,3",
        "R2,C2,S6-9,B0-3,NM:T7,7",
        "WireWorld:P30,30",
    ] {
        let rule = named(name);
        let cells = soup(&rule, 4, 12, (-6, -6));
        let mut at_once = universe(&cells, &rule, 0, &Settings::default());
        at_once.advance(9001u32).unwrap();
        assert_eq!(cells_of(&at_once), naive::step_states(&cells, &rule, false, 9001), "{name}");
        at_once.advance(BigUint::from(10u8).pow(30)).unwrap();
    }
}

#[test]
fn ships_go_as_far_as_they_should_in_any_time() {
    let far = BigUint::from(10u8).pow(30);
    // One of Brian's Brain, and Life's glider on every other cell.
    let brain = vec![(0, 0, 2), (1, 0, 1), (0, 1, 2), (1, 1, 1)];
    let glider = vec![(2, 0, 1), (4, 2, 1), (0, 4, 1), (2, 4, 1), (4, 4, 1)];
    for (name, ship, period) in [("/2/3", brain, 1u8), ("R2,C2,S2-3,B3,N@a82415", glider, 2)] {
        let mut universe = universe(&ship, &named(name), 0, &Settings::default());
        universe.advance(far.clone()).unwrap();
        assert_eq!(universe.population(), ship.len().into());
        assert_eq!(universe.bounding_box().unwrap().left().magnitude(), &(&far / period));
    }
}

#[test]
fn a_pattern_that_outgrows_memory_is_left_whole() {
    let rule = named("12/2/3");
    let cells = soup(&rule, 3, 20, (0, 0));
    for engine in [Engine::Auto, Engine::HashLife, Engine::Tiles] {
        let mut cramped = universe(&cells, &rule, 0, &settings(engine, 2, 500 << 10));
        assert!(matches!(cramped.advance(1_000_000u32), Err(Error::OutOfMemory)), "{engine:?}");
        let mut roomy = universe(&cells, &rule, 0, &Settings::default());
        roomy.advance(cramped.generation().clone()).unwrap();
        assert!(*cramped.generation() > 50u8.into());
        assert!(cramped.same_cells(&roomy).unwrap(), "{engine:?}");
    }
}
