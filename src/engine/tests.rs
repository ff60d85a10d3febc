//! Every engine, kernel, thread count and budget against the naive stepper.

mod faults;
mod jumps;
mod states;

use std::num::NonZeroUsize;
use std::ops::ControlFlow;

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::naive;
use crate::base::{Engine, Error, Kernel, Progress, Settings};
use crate::rule::Rule;
use crate::tree::Tree;
use crate::universe::Universe;

type Cell = (i64, i64);

const ENGINES: [Engine; 4] = [Engine::Auto, Engine::HashLife, Engine::Tiles, Engine::Streams];
const AMPLE: usize = 1 << 30;
const GLIDER_TO_SOUTH_EAST: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const SHIP_TO_WEST: [Cell; 9] =
    [(1, 0), (4, 0), (0, 1), (0, 2), (4, 2), (0, 3), (1, 3), (2, 3), (3, 3)];

fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1970),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::default()
    }
}

fn settings(engine: Engine, threads: usize, memory: usize) -> Settings {
    Settings { engine, threads: NonZeroUsize::new(threads), memory, ..Settings::default() }
}

fn universe(cells: &[Cell], rule: &Rule, generation: u64, settings: &Settings) -> Universe {
    let tree = Tree::from_cells(cells.iter().copied(), settings.memory).unwrap();
    Universe::from_tree(tree, rule.clone(), generation.into(), settings).unwrap()
}

fn sorted(mut cells: Vec<Cell>) -> Vec<Cell> {
    cells.sort_unstable();
    cells
}

fn cells_of(universe: &Universe) -> Vec<Cell> {
    sorted(universe.tree().unwrap().cells().unwrap())
}

fn collections(universe: &Universe) -> u64 {
    universe.tree().unwrap().store.epoch()
}

/// A square of density one half.
fn soup(seed: u64, side: i64, (left, top): Cell) -> Vec<Cell> {
    let mut state = seed | 1;
    let mut is_alive = move || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        state >> 63 == 1
    };
    (0..side * side).map(|at| (left + at % side, top + at / side)).filter(|_| is_alive()).collect()
}

fn any_rule() -> impl Strategy<Value = String> {
    let digits = |bits: u16| {
        (0..9).filter(|n| bits >> n & 1 != 0).map(|n| n.to_string()).collect::<String>()
    };
    let named = [
        "B36/S23",
        "B3/S2-i34q",
        "B2-a/S12",
        "B2/S34H",
        "B13/S012V",
        "W110",
        "B03/S23",
        "B0123478/S01234678",
    ];
    prop_oneof![
        3 => Just("B3/S23".to_owned()),
        2 => select(named.to_vec()).prop_map(str::to_owned),
        2 => (0..512u16, 0..512u16).prop_map(move |(b, s)| format!("B{}/S{}", digits(b), digits(s))),
        1 => "MAP[A-Za-z0-9+/]{85}[AQgw]",
    ]
}

fn any_grid() -> impl Strategy<Value = String> {
    let size = || prop_oneof![1..12i64, 40..60i64, 94..106i64];
    (0..13, size(), size(), -9..10i64).prop_map(|(kind, w, h, shift)| match kind {
        0 => format!(":P{w},{h}"),
        1 => format!(":P{w},0"),
        2 => format!(":T{w},{h}"),
        3 => format!(":T0,{h}"),
        4 => format!(":T{w},0"),
        5 => format!(":T{w}{shift:+},{h}"),
        6 => format!(":T{w},{h}{shift:+}"),
        7 => format!(":K{w}*,{h}"),
        8 => format!(":K{w}*+1,{h}"),
        9 => format!(":K{w},{h}*"),
        10 => format!(":K{w},{h}*+1"),
        11 => format!(":C{w},{h}"),
        _ => format!(":S{w}"),
    })
}

fn any_settings() -> impl Strategy<Value = Settings> {
    (
        select(ENGINES.to_vec()),
        select(Kernel::available()),
        select(vec![1, 2, 5]),
        select(vec![1 << 20, AMPLE]),
    )
        .prop_map(|(engine, kernel, threads, memory)| Settings {
            kernel: Some(kernel),
            ..settings(engine, threads, memory)
        })
}

/// Advances, each with new settings or with the engines as the last one left them.
fn any_legs() -> impl Strategy<Value = Vec<(u64, Option<Settings>)>> {
    prop::collection::vec(
        (prop_oneof![0..4u64, 0..40u64], prop::option::weighted(0.3, any_settings())),
        1..6,
    )
}

fn follow_naive(
    mut cells: Vec<Cell>,
    rule: &Rule,
    mut generation: u64,
    first: &Settings,
    legs: Vec<(u64, Option<Settings>)>,
) -> Result<(), TestCaseError> {
    let mut universe = universe(&cells, rule, generation, first);
    for (generations, settings) in legs {
        if let Some(settings) = settings {
            universe.set_settings(&settings)?;
        }
        universe.advance(generations)?;
        cells = naive::step_cells(&cells, rule, generation % 2 == 1, generations);
        generation += generations;
        // Measured first, while the cells may still be on tiles only.
        prop_assert_eq!(universe.population(), cells.len().into());
        prop_assert_eq!(
            universe.bounding_box(),
            Tree::from_cells(cells.iter().copied(), AMPLE)?.bounding_box()
        );
        prop_assert_eq!(cells_of(&universe), sorted(cells.clone()));
        prop_assert_eq!(universe.generation(), &generation.into());
    }
    Ok(())
}

/// Two files of ships at uneven distances, heading past each other `gap` lanes apart, along one of
/// the four axes.
fn opposed_streams(seed: u64, axis: u8, gap: i64) -> Vec<Cell> {
    let is_diagonal = axis < 2;
    let (ship, (dx, dy)) = if is_diagonal {
        (&GLIDER_TO_SOUTH_EAST[..], (1, 1))
    } else {
        (&SHIP_TO_WEST[..], (-1, 0))
    };
    let mut cells = Vec::new();
    for number in 0..24 {
        let behind = 20 * number + (seed >> (2 * number) & 7) as i64 + 12;
        for (x, y) in ship.iter().map(|(x, y)| (x - dx * behind, y - dy * behind)) {
            let turned = |(x, y): Cell| if axis.is_multiple_of(2) { (x, y) } else { (-y, x) };
            cells.extend([(x, y), (-x, gap - y)].map(turned));
        }
    }
    cells
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_plane_follows_the_naive_stepper(
        rule in any_rule(), seed: u64, side in 1..50i64,
        corner in prop_oneof![(-70..70i64, -70..70i64), (-1i64 << 40..1 << 40, -1i64 << 40..1 << 40)],
        generation in 0..2u64, first in any_settings(), legs in any_legs(),
    ) {
        follow_naive(soup(seed, side, corner), &rule.parse()?, generation, &first, legs)?;
    }

    #[test]
    fn every_grid_follows_the_naive_stepper(
        rule in any_rule(), grid in any_grid(), seed: u64, side in 8..110i64, corner in (-56..-4i64, -56..-4i64),
        generation in 0..2u64, first in any_settings(), legs in any_legs(),
    ) {
        let rule: Rule = format!("{rule}{grid}").parse()?;
        let mut cells = soup(seed, side, corner);
        cells.retain(|&(x, y)| rule.grid().is_some_and(|grid| grid.contains(x, y)));
        follow_naive(cells, &rule, generation, &first, legs)?;
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn two_advances_equal_their_sum(seed: u64, a in 0..1u128 << 90, b in 0..1u128 << 90, shift in 0..90, streams: bool) {
        let (a, cells) = (a >> shift, soup(seed, 12, (0, 0)));
        let engine = if streams { Engine::Streams } else { Engine::Auto };
        let mut parts = universe(&cells, &Rule::default(), 0, &settings(engine, 2, AMPLE));
        let mut whole = universe(&cells, &Rule::default(), 0, &settings(Engine::HashLife, 1, AMPLE));
        parts.advance(a)?;
        parts.advance(b)?;
        whole.advance(a + b)?;
        prop_assert!(parts.same_cells(&whole)?);
    }

    #[test]
    fn streams_pass_or_collide_as_on_tiles(
        seed: u64, axis in 0..4u8, gap in prop_oneof![0..30i64, 30..90i64], generations in 900..2600u64,
        memory in select(vec![1 << 20, AMPLE]),
    ) {
        let cells = opposed_streams(seed, axis, gap);
        let mut layered = universe(&cells, &Rule::default(), 0, &settings(Engine::Streams, 3, memory));
        let mut tiled = universe(&cells, &Rule::default(), 0, &settings(Engine::Tiles, 1, AMPLE));
        layered.advance(generations)?;
        tiled.advance(generations)?;
        prop_assert_eq!(cells_of(&layered), cells_of(&tiled));
    }

    #[test]
    fn skipping_a_cycle_lands_on_the_same_cells(rule in any_rule(), grid in select(vec![":T7,5", ":K6*,5", ":C5,6", ":S6", ":P6,7"]), seed: u64) {
        let (rule, cells) = (format!("{rule}{grid}").parse()?, soup(seed, 5, (-2, -2)));
        let mut at_once = universe(&cells, &rule, 0, &Settings::default());
        let mut by_steps = universe(&cells, &rule, 0, &Settings::default());
        at_once.advance(21_003u32)?;
        for _ in 0..7001 {
            by_steps.advance(3u8)?;
        }
        prop_assert_eq!(cells_of(&at_once), cells_of(&by_steps));
    }
}

#[test]
fn many_threads_agree_with_the_naive_stepper_under_constant_collection() {
    let cells = soup(7, 400, (-130, -250));
    let expected = sorted(naive::step_cells(&cells, &Rule::default(), false, 333));
    for engine in ENGINES {
        let mut universe = universe(&cells, &Rule::default(), 0, &settings(engine, 16, AMPLE));
        let mut cramped = universe.try_clone().unwrap();
        cramped.set_settings(&settings(engine, 16, 512 << 10)).unwrap();
        for universe in [&mut universe, &mut cramped] {
            universe.advance(333u32).unwrap();
            assert!(cells_of(universe) == expected, "{engine:?}");
        }
        assert!(cramped.memory_used() <= 512 << 10);
        assert!(collections(&cramped) > 0 || matches!(engine, Engine::Tiles | Engine::Auto));
    }
}

#[test]
fn a_tiny_budget_only_costs_time() {
    let acorn = [(1, 0), (3, 1), (0, 2), (1, 2), (4, 2), (5, 2), (6, 2)];
    for engine in [Engine::HashLife, Engine::Streams] {
        let mut universe = universe(&acorn, &Rule::default(), 0, &settings(engine, 2, 120 << 10));
        universe.advance(6000u32).unwrap();
        assert_eq!(universe.population(), 633u32.into());
        assert!(collections(&universe) > 10);
    }
}

#[test]
fn a_pattern_that_outgrows_memory_is_left_whole() {
    let (rule, cells) = ("B2/S".parse().unwrap(), soup(3, 20, (0, 0)));
    for engine in ENGINES {
        let mut cramped = universe(&cells, &rule, 0, &settings(engine, 2, 300 << 10));
        assert!(matches!(cramped.advance(1_000_000u32), Err(Error::OutOfMemory)), "{engine:?}");
        let mut roomy = universe(&cells, &rule, 0, &Settings::default());
        roomy.advance(cramped.generation().clone()).unwrap();
        assert!(*cramped.generation() > 50u8.into());
        assert!(cramped.same_cells(&roomy).unwrap());
    }
}

#[test]
fn a_cancelled_advance_goes_on_to_the_same_cells() {
    let (cells, target) = (soup(5, 700, (0, 0)), BigUint::from(3000u32));
    let mut unbroken = universe(&cells, &Rule::default(), 0, &settings(Engine::Tiles, 1, AMPLE));
    unbroken.advance(target.clone()).unwrap();
    for engine in [Engine::HashLife, Engine::Streams] {
        let (mut broken, mut stops) =
            (universe(&cells, &Rule::default(), 0, &settings(engine, 2, AMPLE)), 0);
        while stops < 5 && *broken.generation() < target {
            let mut answers = [ControlFlow::Continue(())].into_iter();
            let observer = |_: &Progress| answers.next().unwrap_or(ControlFlow::Break(()));
            let outcome = broken.advance_with(&target - broken.generation(), observer);
            stops += usize::from(matches!(outcome, Err(Error::Cancelled)));
        }
        broken.advance(&target - broken.generation()).unwrap();
        assert!(stops > 0 && broken.same_cells(&unbroken).unwrap());
    }
}

#[test]
fn a_glider_circles_any_torus_for_ever() {
    let far = BigUint::from(10u8).pow(30);
    for side in [20u32, 1000, 2_000_000_000] {
        let rule = format!("B3/S23:T{side},{side}").parse().unwrap();
        let mut universe =
            universe(&GLIDER_TO_SOUTH_EAST, &rule, 0, &settings(Engine::Auto, 1, 8 << 20));
        universe.advance(&far + 4u8).unwrap();
        assert_eq!(
            cells_of(&universe),
            sorted(GLIDER_TO_SOUTH_EAST.map(|(x, y)| (x + 1, y + 1)).to_vec())
        );
    }
}

#[test]
fn the_deepest_tree_fits_the_stack_and_one_deeper_is_refused() {
    let mut universe = universe(&GLIDER_TO_SOUTH_EAST, &Rule::default(), 0, &Settings::default());
    let jump = BigUint::from(1u8) << 4094u32;
    for _ in 0..7 {
        universe.advance(jump.clone()).unwrap();
    }
    assert_eq!(universe.bounding_box().unwrap().left().magnitude(), &(&jump / 4u8 * 7u8));
    assert!(matches!(universe.advance(jump), Err(Error::Limit(_))));
    assert_eq!(universe.population(), 5u8.into());
}

#[test]
fn results_of_one_step_size_are_not_taken_for_another_after_an_edit() {
    let cells = soup(9, 30, (0, 0));
    let mut universe = universe(&cells, &Rule::default(), 0, &settings(Engine::HashLife, 1, AMPLE));
    let start = universe.tree().unwrap().root;
    universe.advance(3u8).unwrap();
    universe.tree_mut().unwrap().root = start;
    universe.advance(2u8).unwrap();
    assert_eq!(cells_of(&universe), sorted(naive::step_cells(&cells, &Rule::default(), false, 2)));
}
