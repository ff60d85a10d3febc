use std::collections::BTreeSet;

use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::Settings;
use crate::tree::{MAX_LEVEL, Square};

type Cells = BTreeSet<(i64, i64)>;

fn universe(cells: impl IntoIterator<Item = (i64, i64)>, rule: &str) -> Universe {
    let settings = Settings::default();
    let tree = Tree::from_cells(cells, settings.budget()).unwrap();
    Universe::from_tree(tree, rule.parse().unwrap(), BigUint::ZERO, &settings).unwrap()
}

fn cells_of(universe: &Universe) -> Cells {
    universe.tree().unwrap().cells().unwrap().into_iter().collect()
}

fn coordinate() -> impl Strategy<Value = i64> {
    prop_oneof![-70..70i64, (-8..8i64).prop_map(|n| 32 * n), -5000..5000i64]
}

fn cells() -> impl Strategy<Value = Cells> {
    prop::collection::btree_set((coordinate(), coordinate()), 0..60)
}

fn corner(cells: &Cells) -> (i64, i64) {
    let least = |axis: fn(&(i64, i64)) -> i64| cells.iter().map(axis).min().unwrap_or(0);
    (least(|cell| cell.0), least(|cell| cell.1))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), ..Default::default() })]

    #[test]
    fn moves_agree_with_moving_each_cell(
        cells in cells(),
        turn in prop::sample::select(&Orientation::ALL[..]),
        (dx, dy) in (coordinate(), coordinate()),
    ) {
        let original = universe(cells.clone(), "Life");
        let mut moved = original.try_clone().unwrap();
        moved.orient(turn).unwrap();
        moved.shift(&dx.into(), &dy.into()).unwrap();

        let turned: Cells = cells.iter().map(|&cell| turn.apply(cell)).collect();
        let (from, to) = (corner(&turned), corner(&cells));
        let expected: Cells =
            turned.iter().map(|(x, y)| (x - from.0 + to.0 + dx, y - from.1 + to.1 + dy)).collect();
        prop_assert_eq!(&cells_of(&moved), &expected);

        let first = cells.symmetric_difference(&expected).min_by_key(|&&(x, y)| (y, x));
        let first = first.map(|&(x, y)| (x.into(), y.into()));
        prop_assert_eq!(original.first_difference(&moved).unwrap(), first);

        let found = original.find_match(&moved).unwrap().unwrap();
        let mut again = original;
        again.orient(found.orientation).unwrap();
        again.shift(&found.dx, &found.dy).unwrap();
        prop_assert!(again.same_cells(&universe(expected, "Life")).unwrap());
    }

    #[test]
    fn crops_agree_with_testing_each_cell(
        cells in cells(),
        (left, top) in (coordinate(), coordinate()),
        (width, height) in (coordinate(), coordinate()),
    ) {
        let (width, height) = (width.abs() + 1, height.abs() + 1);
        let window = Rect::new(left, top, width, height).unwrap();
        let inside = |(x, y): &(i64, i64)| {
            (left..left + width).contains(x) && (top..top + height).contains(y)
        };
        let expected = universe(cells.iter().copied().filter(inside), "Life");
        let mut whole = universe(cells, "Life");
        prop_assert_eq!(cells_of(&whole.cropped(&window).unwrap()), cells_of(&expected));
        whole.crop(&window).unwrap();
        prop_assert!(whole.same_cells(&expected).unwrap());
    }
}

#[test]
fn a_quarter_turn_is_clockwise_and_orientations_compose() {
    let mut hook = universe([(0, 0), (1, 0), (2, 0), (0, 1)], "Life");
    hook.orient(Orientation::Rotate90).unwrap();
    assert_eq!(cells_of(&hook), Cells::from([(0, 0), (1, 0), (1, 1), (1, 2)]));
    assert_eq!(Orientation::Rotate90.then(Orientation::FlipHorizontal), Orientation::FlipDiagonal);
}

#[test]
fn different_patterns_of_one_size_do_not_match() {
    let [a, b] = [1, 2].map(|x| universe([(0, 0), (x, 0), (4, 0)], "Life"));
    assert_eq!(a.find_match(&b).unwrap(), None);
}

#[test]
fn a_moved_pattern_must_match_in_every_cell() {
    let with = |(x, y): (i64, i64), (dx, dy): (i64, i64)| {
        let cells = [(-200, -190), (210, 180), (x, y)];
        universe(cells.map(|(x, y)| (x + dx, y + dy)), "Life")
    };
    for shift in [(0, 0), (1, -33), (-32, 64), (-45, 7)] {
        let original = with((5, 70), (0, 0));
        assert!(original.find_match(&with((5, 70), shift)).unwrap().is_some());
        for other in [(6, 70), (5, 38), (-123, 70)] {
            assert_eq!(original.find_match(&with(other, shift)).unwrap(), None);
        }
    }
}

#[test]
fn an_edit_that_leaves_the_grid_or_the_plane_changes_nothing() {
    let row = Cells::from([(-2, 0), (-1, 0), (0, 0), (1, 0)]);
    let mut bounded = universe(row.clone(), "Life:T4,4");
    assert!(matches!(bounded.orient(Orientation::Rotate90), Err(Error::OutsideGrid(_))));
    assert!(matches!(bounded.shift(&1.into(), &0.into()), Err(Error::OutsideGrid(_))));
    let mut unbounded = universe(row.clone(), "Life");
    let too_far = BigInt::from(-3) << 1_000_000;
    assert!(matches!(unbounded.shift(&too_far, &0.into()), Err(Error::Limit(_))));
    assert_eq!([cells_of(&bounded), cells_of(&unbounded)], [row.clone(), row]);
}

#[test]
fn the_deepest_tree_is_edited_by_its_distinct_squares() {
    let mut carpet = universe([(0, 0), (5, 7), (-20, 9)], "Life");
    let triple = |store: &mut crate::tree::Store, mut root: Square| {
        while root.level < MAX_LEVEL - 1 {
            let id = store.join([root.id, root.id, Default::default(), root.id])?;
            root = Square { id, level: root.level + 1 };
        }
        Ok(root)
    };
    carpet.tree_mut().unwrap().rebuild(triple).unwrap();
    let (dx, dy) = (BigInt::from(3).pow(2500), BigInt::from(-77));
    let mut moved = carpet.try_clone().unwrap();
    moved.orient(Orientation::Rotate270).unwrap();
    moved.shift(&dx, &dy).unwrap();
    let found = carpet.find_match(&moved).unwrap();
    assert_eq!(
        found,
        Some(Match {
            orientation: Orientation::Rotate270,
            hex_rotation: HexRotation::None,
            dx,
            dy
        })
    );
    assert!(carpet.first_difference(&moved).unwrap().is_some());

    let all = carpet.bounding_box().unwrap();
    let halves = [all.left().clone(), all.left() + BigInt::from(all.width() / 3u8)];
    let widths = [all.width() / 3u8, all.width()];
    let population = |at: usize| {
        let window =
            Rect::new(halves[at].clone(), all.top().clone(), widths[at].clone(), all.height());
        carpet.cropped(&window.unwrap()).unwrap().population()
    };
    assert_eq!(population(0) + population(1), carpet.population());
}
