//! What tiles promise beyond the right cells: sleep, skipped cycles, and their limit.

use num_bigint::BigUint;

use super::layout::Layout;
use super::*;
use crate::base::{Budget, Engine, Error, Pool, Settings};
use crate::engine::naive;
use crate::kernel::{InstructionSet, Stepper};
use crate::rule::Rule;
use crate::tree::Tree;
use crate::universe::Universe;

const MEMORY: usize = 1 << 28;

fn cells_of(pattern: &str) -> Vec<(i64, i64)> {
    Universe::open(pattern).unwrap().tree().unwrap().cells().unwrap()
}

fn tiles_of(cells: &[(i64, i64)], rule: &Rule) -> TileEngine<Bits> {
    let tree = Tree::from_cells(cells.iter().copied(), MEMORY).unwrap();
    let stepper = Stepper::new(rule.tables(), InstructionSet::default());

    TileEngine::new(&tree, Bits::new(&stepper, rule.grid()), 1, &Budget::from(MEMORY / 2)).unwrap()
}

/// Returns the number of bursts.
fn advance(tiles: &mut impl Tiles, generations: u64) -> usize {
    let (mut left, mut bursts) = (BigUint::from(generations), 0);
    while left != BigUint::ZERO && bursts < 1000 {
        left -= tiles.burst(&left, false, Pool::new(1)).unwrap();
        bursts += 1;
    }
    bursts
}

fn assert_holds(tiles: &impl Tiles, mut expected: Vec<(i64, i64)>) {
    let mut tree = Tree::empty(MEMORY).unwrap();
    tree.rebuild(|store, _| tiles.to_square(store)).unwrap();
    let mut cells = tree.cells().unwrap();
    cells.sort_unstable();
    expected.sort_unstable();
    assert_eq!(cells, expected);
}

#[test]
fn the_pieces_of_a_tile_show_just_what_the_grid_does_at_every_size() {
    let flat = ["P{w},{h}", "P0,{h}", "T{w},{h}", "T{w},0", "T{w}+3,{h}", "T{w},{h}-5"];
    let twisted = ["K{w}*,{h}", "K{w},{h}*+1", "C{w},{h}", "S{w}"];
    let flat = flat.into_iter().flat_map(|grid| [1, 3, 11].map(|reach| (grid, reach)));
    for (grid, reach) in flat.chain(twisted.map(|grid| (grid, 1))) {
        for (w, h) in (1..28).flat_map(|w| [(w, w), (w, 28 - w)]) {
            let grid = grid.replace("{w}", &w.to_string()).replace("{h}", &h.to_string());
            let grid = format!("Life:{grid}").parse::<Rule>().unwrap().grid().unwrap();
            let layout = Layout { grid: Some(grid), side: 8, reach, origin: (-4, -3) };
            for position in (0..25).map(|at| (at % 5 - 2, at / 5 - 2)) {
                let inside = layout.inside(position, layout.whole_tile());
                if inside.is_empty() {
                    continue;
                }
                let ((left, top), mut cells) = (layout.corner(position), 0);
                for piece in layout.pieces(position) {
                    let (area, (dx, dy)) = (piece.area, piece.shift);
                    for (x, y) in (area.top..area.bottom)
                        .flat_map(|y| (area.left..area.right).map(move |x| (x, y)))
                    {
                        let seen = grid.seen_at(left + i64::from(x), top + i64::from(y));
                        let shown = piece.source.map(|source| (source, (x + dx, y + dy)));
                        assert_eq!(
                            shown,
                            seen.map(|(x, y)| layout.locate(x, y)),
                            "{grid}, reach {reach}"
                        );
                        cells += 1;
                    }
                }
                assert_eq!(cells, inside.grown(reach).width() * inside.grown(reach).height());
            }
        }
    }
}

#[test]
fn oscillators_of_the_commonest_periods_sleep() {
    for (name, sleeps) in
        [("blinker", true), ("pulsar", true), ("mold", true), ("unix", true), ("octagon", false)]
    {
        let mut tiles = tiles_of(&cells_of(name), &Rule::default());
        let stepped: Vec<_> = (0..4).map(|_| tiles.step(false, Pool::new(1)).unwrap()).collect();
        assert_eq!(stepped[3] == 0, sleeps, "{name}: {stepped:?}");
    }
}

#[test]
fn a_cycle_that_never_sleeps_is_skipped() {
    // The glider is back after 4 * 70 generations.
    let (cells, rule) = (cells_of("glider"), "B3/S23:T70,70".parse().unwrap());
    let mut tiles = tiles_of(&cells, &rule);
    let bursts = advance(&mut tiles, 280 * 10u64.pow(15) + 123);
    assert!(bursts < 20, "{bursts} bursts");
    assert_holds(&tiles, naive::step_cells(&cells, &rule, false, 123));
}

#[test]
fn rows_that_are_skipped_keep_the_right_cells_at_every_stride() {
    let mut random = fastrand::Rng::with_seed(1);
    for (rule, stride) in ["B3/S23", "B3/S2-i34q", "B2-a/S12"]
        .into_iter()
        .flat_map(|rule| (1..=6).map(move |stride| (rule, stride)))
    {
        let mut cells = Vec::new();
        for _ in 0..25 {
            let (left, top) = (random.i64(-80..80), random.i64(-80..80));
            cells.extend((0..25).map(|at| (left + at % 5, top + at / 5)).filter(|_| random.bool()));
        }
        let rule = rule.parse().unwrap();
        let mut tiles = tiles_of(&cells, &rule);
        (0..180 / stride).for_each(|_| assert_eq!(advance(&mut tiles, stride), 1));
        cells.sort_unstable();
        cells.dedup();
        assert_holds(&tiles, naive::step_cells(&cells, &rule, false, 180));
    }
}

#[test]
fn cells_that_grow_past_the_limit_stay_right_and_end_only_a_forced_run() {
    let near = (1 << (HIGHEST_LEVEL - 1)) - 20;
    let glider = |at: i64| [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|(x, y)| (at + x, at + y));
    let mut tiles = tiles_of(&glider(near), &Rule::default());
    advance(&mut tiles, 400);
    assert_holds(&tiles, glider(near + 100).to_vec());

    let run = |engine| {
        let far_apart = [glider(-near - 100), glider(near + 100)].concat();
        let tree = Tree::from_cells(far_apart, MEMORY).unwrap();
        let settings = Settings { engine, ..Settings::default() };
        Universe::from_tree(tree, Rule::default(), BigUint::ZERO, &settings)
            .unwrap()
            .advance(400u32)
    };
    assert!(matches!(run(Engine::Tiles), Err(Error::Limit(_))));
    run(Engine::Auto).unwrap();
}
