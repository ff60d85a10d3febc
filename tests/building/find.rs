use life_explorer::{BigInt, BigUint, Error, FindOptions, Placement};

use super::*;

fn options(any_phase: bool, any_orientation: bool) -> FindOptions {
    let mut options = FindOptions::default();
    (options.any_phase, options.any_orientation) = (any_phase, any_orientation);
    options
}

/// The top, left and orientation of each match, in reading order.
fn matches(pattern: &Cells, object: &Cells, turns: &[Orientation]) -> Vec<(i64, i64, Orientation)> {
    let (mut forms, mut found) = (Vec::new(), Vec::new());
    for &turn in turns {
        let form = put_at(&turned(object, turn), (0, 0));
        if forms.contains(&form) {
            continue;
        }
        let first = *form.keys().next().unwrap();
        for (left, top) in pattern.keys().map(|(x, y)| (x - first.0, y - first.1)) {
            let mut near = form.keys().flat_map(|&at| around(at));
            if near.all(|(x, y)| form.get(&(x, y)) == pattern.get(&(left + x, top + y))) {
                found.push((top, left, turn));
            }
        }
        forms.push(form);
    }
    found.sort_by_key(|&(top, left, _)| (top, left));
    found
}

/// Objects that fit a leaf, that just do or do not, and that are far larger.
fn object() -> impl Strategy<Value = Cells> {
    prop_oneof![
        cells(0..3i64, 1..6),
        cells(prop_oneof![0..2i64, 28..33i64], 2..7),
        cells(prop_oneof![0..2i64, 61..65i64], 2..7),
        cells(coordinate(), 2..6),
    ]
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn finding_and_replacing_agree_with_sets(
        states in states(),
        (object, replacement, noise) in (object(), cells(coordinate(), 0..4), cells(coordinate(), 0..12)),
        copies in prop::collection::vec((orientation(), coordinate(), coordinate()), 0..8),
        any_orientation in any::<bool>(),
        offset in (coordinate(), coordinate()),
    ) {
        let (object, mut pattern) = (within(states, object), within(states, noise));
        let replacement: Cells = replacement.into_keys().map(|at| (at, states - 1)).collect();
        for (turn, x, y) in copies {
            pattern.extend(put_at(&turned(&object, turn), (x, y)));
        }
        let expected = matches(&pattern, &object, &Orientation::ALL[..if any_orientation { 8 } else { 1 }]);
        let mut options = options(false, any_orientation);
        options.offset = (offset.0.into(), offset.1.into());
        let (mut searched, sought) = (universe(&pattern, states), universe(&object, states));
        let found = searched.find(&sought, &options).unwrap();
        let listed = found.iter().map(|it| (it.top.to_i64().unwrap(), it.left.to_i64().unwrap(), it.orientation));
        prop_assert_eq!(&listed.collect::<Vec<_>>(), &expected);
        prop_assert_eq!(found.count(), expected.len().into());

        let count = searched.replace(&sought, &universe(&replacement, states), &options).unwrap();
        let mut drawn = Cells::new();
        for &(top, left, turn) in &expected {
            let old = turned(&put_at(&object, (0, 0)), turn);
            let by = (left - corner(&old).0, top - corner(&old).1);
            pattern = combined(&pattern, &moved(&old, by), Combination::Difference);
            drawn.extend(moved(&turned(&put_at(&replacement, offset), turn), by));
        }
        pattern.extend(drawn);
        prop_assert_eq!((count, cells_of(&searched)), (expected.len().into(), pattern));
    }
}

#[test]
fn an_object_that_fills_the_root_is_found() {
    let corners = universe(&Cells::from([((-32, -31), 1), ((31, 32), 1)]), 2);
    assert_eq!(corners.find(&corners, &options(false, true)).unwrap().count(), 1u8.into());
}

#[test]
fn a_cell_in_another_state_is_no_match() {
    let pair = |state| universe(&Cells::from([((0, 0), 1), ((1, 0), state)]), 6);
    for state in 1..6 {
        let count = pair(state).find(&pair(3), &options(false, false)).unwrap().count();
        assert_eq!(count, u8::from(state == 3).into());
    }
}

#[test]
fn what_is_listed_can_be_placed_again() {
    let (mut ash, glider) = (built_in("acorn"), built_in("glider"));
    ash.advance(6001u32).unwrap();
    let (mut rebuilt, anywhere) = (ash.try_clone().unwrap(), options(true, true));
    assert_eq!(rebuilt.replace(&glider, &empty("Life"), &anywhere).unwrap(), 13u8.into());
    assert_eq!(rebuilt.population() + 13 * 5u8, ash.population());
    for found in ash.find(&glider, &anywhere).unwrap().iter() {
        let mut placement = Placement::default();
        (placement.generations, placement.orientation) = (found.phase.into(), found.orientation);
        placement.at = Some((found.left, found.top));
        rebuilt.place(&glider, &placement).unwrap();
    }
    assert!(rebuilt.same_cells(&ash).unwrap());
    // A replacement that repeats takes the phase of what it replaces.
    rebuilt.replace(&glider, &glider, &anywhere).unwrap();
    assert!(rebuilt.same_cells(&ash).unwrap());
}

#[test]
fn a_vast_stream_is_counted_listed_and_replaced() {
    let (mut gun, glider, many) =
        (built_in("gosper"), built_in("glider"), BigUint::from(10u8).pow(30));
    gun.advance(&many * 30u8).unwrap();
    let found = gun.find(&glider, &options(true, false)).unwrap();
    assert_eq!(found.count(), many);
    assert!(found.iter().take(20).all(|it| it.top < BigInt::from(200)));
    gun.replace(&glider, &"o!".parse().unwrap(), &options(true, false)).unwrap();
    assert_eq!(gun.population(), many + 36u8);
}

#[test]
fn an_object_needs_cells_and_for_any_phase_a_period() {
    let gun = built_in("gosper");
    assert!(matches!(gun.find(&empty("Life"), &options(false, false)), Err(Error::Invalid(_))));
    assert!(matches!(
        gun.find(&built_in("diehard"), &options(true, false)),
        Err(Error::Invalid(_))
    ));
}

#[test]
fn replacing_an_object_by_itself_changes_nothing_where_cells_or_generations_alternate() {
    for object in [
        "#CXRLE Pos=2,1\nx = 2, y = 2, rule = R1,C2,S4-6,B3-4,NL\nbo$2o!",
        "x = 3, y = 3, rule = B013567/S12\nb2o$o$bo!",
    ] {
        let object: Universe = object.parse().unwrap();
        let mut later = object.try_clone().unwrap();
        later.advance(1u8).unwrap();
        let before = cells_of(&later);
        assert_eq!(later.replace(&object, &object, &options(true, false)).unwrap(), 1u8.into());
        assert_eq!(cells_of(&later), before);
    }
}

#[test]
fn a_replacement_on_the_other_background_is_refused() {
    let even: Universe = "x = 3, y = 3, rule = B013567/S12\nb2o$o$bo!".parse().unwrap();
    let mut odd = even.try_clone().unwrap();
    odd.advance(1u8).unwrap();
    let replaced = odd.try_clone().unwrap().replace(&odd, &even, &FindOptions::default());
    assert!(matches!(replaced, Err(Error::Invalid(_))));
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn a_torus_has_no_seam(
        (object, replacement) in (cells(0..4i64, 1..4), cells(0..5i64, 0..4)),
        noise in cells(0..12i64, 0..6),
        copies in prop::collection::vec((orientation(), 0..12i64, 0..12i64), 1..4),
        (width, height) in (9..80i64, 9..13i64),
    ) {
        let torus = rule(&format!("B3/S23:T{width},{height}"));
        let wrapped = |cells: &Cells| -> Cells {
            let wrap = |at: i64, size: i64| (at + size / 2).rem_euclid(size) - size / 2;
            cells.keys().map(|&(x, y)| ((wrap(x, width), wrap(y, height)), 1)).collect()
        };
        let (object, mut pattern) = (within(2, object), noise);
        for (turn, x, y) in copies {
            pattern.extend(put_at(&turned(&object, turn), (x + width / 2 - 6, y)));
        }
        let pattern = wrapped(&pattern);
        let laps = (0..9).map(|at| ((at % 3 - 1) * width, (at / 3 - 1) * height));
        let tiled: Cells = laps.flat_map(|by| moved(&pattern, by)).collect();
        let mut expected = matches(&tiled, &object, &Orientation::ALL);
        expected.retain(|&(y, x, _)| wrapped(&Cells::from([((x, y), 1)])).contains_key(&(x, y)));

        let (mut searched, sought) = (universe(&pattern, 2), universe(&object, 2));
        searched.set_rule(&torus).unwrap();
        let found = searched.find(&sought, &options(false, true)).unwrap();
        let listed = found.iter().map(|it| (it.top.to_i64().unwrap(), it.left.to_i64().unwrap(), it.orientation));
        prop_assert_eq!(&listed.collect::<Vec<_>>(), &expected);

        let replacement = within(2, replacement);
        let count = searched.replace(&sought, &universe(&replacement, 2), &options(false, true)).unwrap();
        let (mut left_over, mut drawn) = (pattern, Cells::new());
        for &(top, left, turn) in &expected {
            let old = turned(&put_at(&object, (0, 0)), turn);
            let by = (left - corner(&old).0, top - corner(&old).1);
            left_over = combined(&left_over, &wrapped(&moved(&old, by)), Combination::Difference);
            drawn.extend(wrapped(&moved(&turned(&put_at(&replacement, (0, 0)), turn), by)));
        }
        left_over.extend(drawn);
        prop_assert_eq!((count, cells_of(&searched)), (expected.len().into(), left_over));
    }
}

#[test]
fn a_glider_is_found_once_wherever_it_crosses_an_edge() {
    for grid in ["T12+3,10", "T0,9", "K12*,10", "K12,10*+1", "C30,12", "S20"] {
        let (glider, mut pattern) = (built_in("glider"), built_in("glider"));
        pattern.shift(&(-4).into(), &2.into()).unwrap();
        pattern.set_rule(&rule(&format!("B3/S23:{grid}"))).unwrap();
        for time in 0..44 {
            let count = pattern.find(&glider, &options(true, true)).unwrap().count();
            assert_eq!(count, 1u8.into(), "{grid} at {time}");
            pattern.advance(1u8).unwrap();
        }
    }
}

#[test]
fn a_hexagonal_object_is_found_and_replaced_in_its_twelve_orientations() {
    let ship: Universe = "x = 5, y = 5, rule = B2o/S2m34H\n2bo$o$bo$2bo$3b2o!".parse().unwrap();
    let mut later = ship.try_clone().unwrap();
    later.advance(1u8).unwrap();
    let mut fleet = ship.cleared().unwrap();
    for (turn, at) in life_explorer::Turn::all().zip(0..) {
        let mut placement = Placement::default();
        (placement.hex_rotation, placement.orientation) = (turn.hex_rotation, turn.orientation);
        placement.at = Some(((30 * at).into(), 0.into()));
        fleet.place(&ship, &placement).unwrap();
    }
    // Four of the square's orientations make something else of it.
    let mut ships = ship.cleared().unwrap();
    for found in fleet.find(&ship, &options(false, true)).unwrap().iter() {
        let mut placement = Placement::default();
        (placement.hex_rotation, placement.orientation) = (found.hex_rotation, found.orientation);
        placement.at = Some((found.left, found.top));
        ships.place(&ship, &placement).unwrap();
    }
    assert_eq!(ships.population(), 12u8 * ship.population());

    let mut options = options(false, true);
    let corner = later.bounding_box().unwrap();
    options.offset = (corner.left().clone(), corner.top().clone());
    let mut replaced = ships.try_clone().unwrap();
    assert_eq!(replaced.replace(&ship, &later, &options).unwrap(), 12u8.into());
    ships.advance(1u8).unwrap();
    assert_eq!(cells_of(&replaced), cells_of(&ships));
}
