use life_explorer::{BigInt, BigUint, Error, Rect};

use super::*;

proptest! {
    #![proptest_config(config(96))]

    #[test]
    fn single_cells_are_set_and_read(
        states in states(),
        start in cells(coordinate(), 0..30),
        edits in prop::collection::vec((coordinate(), coordinate(), prop_oneof![Just(0), any::<u8>()]), 0..40),
    ) {
        let mut expected = within(states, start);
        let mut edited = universe(&expected, states);
        for (x, y, state) in edits {
            prop_assert_eq!(edited.cell(x, y).unwrap(), expected.get(&(x, y)).copied().unwrap_or(0));
            edited.set_cell(x, y, state % states).unwrap();
            expected.insert((x, y), state % states);
        }
        expected.retain(|_, state| *state != 0);
        prop_assert_eq!(&cells_of(&edited), &expected);

        let fresh = universe(&expected, 255);
        prop_assert!(edited.same_cells(&fresh).unwrap());
        prop_assert_eq!(edited.hash_cells().unwrap(), fresh.hash_cells().unwrap());
        let mut counts = BTreeMap::<u8, BigUint>::new();
        expected.values().for_each(|&state| *counts.entry(state).or_default() += 1u8);
        prop_assert_eq!(edited.state_counts().unwrap(), counts);
    }

    #[test]
    fn windows_go_out_and_come_in(
        states in states(),
        (a, b) in (cells(coordinate(), 0..80), cells(coordinate(), 0..80)),
        (left, top, width, height) in (-70..20i64, -70..20i64, 1..110i64, 1..110i64),
    ) {
        let (a, b) = (within(states, a), within(states, b));
        let window = Rect::new(left, top, width, height).unwrap();
        let places: Vec<_> = (0..width * height).map(|at| (left + at % width, top + at / width)).collect();
        let mut bytes = vec![9; places.len()];
        universe(&a, states).export_window(&window, &mut bytes).unwrap();
        prop_assert!(places.iter().zip(&bytes).all(|(at, byte)| a.get(at).unwrap_or(&0) == byte));

        let mut painted = universe(&b, states);
        painted.import_window(&window, &bytes).unwrap();
        let mut expected = b;
        expected.extend(places.into_iter().zip(bytes));
        expected.retain(|_, state| *state != 0);
        prop_assert_eq!(cells_of(&painted), expected);
    }

    #[test]
    fn combinations_agree_with_sets(
        states in states(),
        (a, b) in (cells(coordinate(), 0..80), cells(coordinate(), 0..80)),
        how in prop::sample::select(&COMBINATIONS[..]),
    ) {
        let (a, b) = (within(states, a), within(states, b));
        let (mut ours, theirs) = (universe(&a, states), universe(&b, 255));
        prop_assert_eq!(ours.hash_cells().unwrap() == theirs.hash_cells().unwrap(), a == b);
        ours.combine(&theirs, how).unwrap();
        prop_assert_eq!(cells_of(&ours), combined(&a, &b, how));
    }
}

#[test]
fn the_hash_tells_places_and_states_apart() {
    let one = |x, state| universe(&Cells::from([((x, 0), state)]), 4).hash_cells().unwrap();
    let hashes = [one(0, 1), one(0, 2), one(0, 3), one(1, 1), one(32, 1), one(64, 1), one(0, 0)];
    assert_eq!(std::collections::BTreeSet::from(hashes).len(), hashes.len());
}

#[test]
fn cells_are_reached_at_any_distance() {
    let (mut plane, far) = (empty("Life"), BigInt::from(-10).pow(41));
    plane.set_cell(far.clone(), 7, 1).unwrap();
    let mut bytes = [0; 6];
    plane.export_window(&Rect::new(&far - 1, 6, 3, 2).unwrap(), &mut bytes).unwrap();
    assert_eq!((bytes, plane.cell(far, 7).unwrap()), ([0, 0, 0, 0, 1, 0], 1));
    assert!(matches!(plane.set_cell(BigInt::from(1) << 5000, 0, 1), Err(Error::Limit(_))));
}

#[test]
fn edits_in_a_loop_leave_little_behind() {
    let mut plane = empty("Life");
    for at in 0..120_000u32 {
        plane.set_cell(at % 400, at / 400, u8::from(at.count_ones() % 3 > 0)).unwrap();
    }
    assert!(plane.memory_used() < 8 << 20, "{}", plane.memory_used());
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut board = empty("Life:T4,4");
    board.set_cell(1, 1, 1).unwrap();
    let row = Rect::new(0, 1, 3, 1).unwrap();
    assert!(matches!(board.set_cell(2, 0, 1), Err(Error::OutsideGrid(_))));
    assert!(matches!(board.set_cell(0, 0, 2), Err(Error::Invalid(_))));
    assert!(matches!(board.import_window(&row, &[1, 0, 1]), Err(Error::OutsideGrid(_))));
    assert!(matches!(board.import_window(&row, &[2, 0, 0]), Err(Error::Invalid(_))));
    assert!(matches!(board.import_window(&row, &[1, 0]), Err(Error::Invalid(_))));
    assert!(matches!(
        board.combine(&built_in("glider"), Combination::Union),
        Err(Error::OutsideGrid(_))
    ));
    let decaying = universe(&Cells::from([((0, 0), 2)]), 3);
    assert!(matches!(board.combine(&decaying, Combination::Union), Err(Error::Invalid(_))));
    assert!(matches!(board.set_rule(&rule("Life:T2,2")), Err(Error::OutsideGrid(_))));
    assert_eq!(cells_of(&board), Cells::from([((1, 1), 1)]));
}

#[test]
fn a_new_rule_forgets_what_the_old_one_knew() {
    let mut settings = Settings::default();
    settings.engine = life_explorer::Engine::HashLife;
    let acorn = built_in("acorn");
    let [mut changed, mut fresh] = ["Life", "B36/S23"].map(empty);
    changed.set_settings(&settings).unwrap();
    changed.combine(&acorn, Combination::Union).unwrap();
    changed.advance(256u32).unwrap();
    changed.combine(&empty("Life"), Combination::Intersection).unwrap();
    changed.set_rule(fresh.rule()).unwrap();
    for universe in [&mut changed, &mut fresh] {
        universe.combine(&acorn, Combination::Union).unwrap();
        universe.advance(256u32).unwrap();
    }
    assert!(changed.same_cells(&fresh).unwrap());

    changed.set_rule(&rule_with(9)).unwrap();
    changed.set_cell(900, 0, 8).unwrap();
    assert!(matches!(changed.set_rule(fresh.rule()), Err(Error::Invalid(_))));
    changed.set_cell(900, 0, 0).unwrap();
    changed.set_rule(fresh.rule()).unwrap();
    assert!(changed.same_cells(&fresh).unwrap());
}
