use std::ops::ControlFlow;

use life_explorer::{BigInt, BigUint, Contact, Error, Placement, Rect};

use super::*;

fn contact(a: &Cells, b: &Cells) -> Contact {
    if a.keys().any(|at| b.contains_key(at)) {
        Contact::Overlapping
    } else if a.keys().flat_map(|&at| around(at)).any(|at| b.contains_key(&at)) {
        Contact::Touching
    } else {
        Contact::Apart
    }
}

fn aged(generations: impl Into<BigInt>) -> Placement {
    let mut placement = Placement::default();
    placement.generations = generations.into();
    placement
}

fn placed(part: &Universe, placement: &Placement) -> Result<Universe, Error> {
    let mut whole = Universe::empty(part.rule(), part.settings())?;
    whole.place(part, placement).map(|_| whole)
}

proptest! {
    #![proptest_config(config(160))]

    #[test]
    fn placing_agrees_with_sets(
        states in states(),
        (whole, part) in (cells(coordinate(), 0..30), cells(prop_oneof![4 => -3..3i64, 1 => coordinate()], 0..6)),
        turn in orientation(),
        at in prop::option::of((coordinate(), coordinate())),
        repeats in prop::collection::vec((1..7u8, (coordinate(), coordinate())), 0..3),
        (how, clears_box) in (prop::sample::select(&COMBINATIONS[..]), any::<bool>()),
    ) {
        let (mut whole, part) = (within(states, whole), within(states, part));
        let mut placement = Placement::default();
        (placement.orientation, placement.combination, placement.clears_box) = (turn, how, clears_box);
        placement.at = at.map(|(x, y)| (x.into(), y.into()));
        placement.repeats = repeats.iter().map(|&(count, (x, y))| (count.into(), (x.into(), y.into()))).collect();
        let mut built = universe(&whole, states);
        let found = built.place(&universe(&part, states), &placement).unwrap();

        let (mut copies, mut closest) = (put_at(&turned(&part, turn), at.unwrap_or(corner(&part))), Contact::Apart);
        for (count, (dx, dy)) in repeats {
            let one = copies.clone();
            for steps in 1..i64::from(count) {
                let next = moved(&one, (steps * dx, steps * dy));
                closest = closest.max(contact(&copies, &next));
                copies.extend(next);
            }
        }
        if clears_box && !copies.is_empty() {
            let (low, high) = (corner(&copies), corner(&turned(&copies, Orientation::Rotate180)));
            whole.retain(|(x, y), _| !((low.0..=-high.0).contains(x) && (low.1..=-high.1).contains(y)));
        }
        prop_assert_eq!(cells_of(&built), combined(&whole, &copies, how));
        let adds_cells = matches!(how, Combination::Union | Combination::ExclusiveOr);
        prop_assert_eq!(found, if adds_cells { closest.max(contact(&whole, &copies)) } else { Contact::Apart });
    }

    #[test]
    fn metafying_agrees_with_sets(
        states in states(),
        pattern in cells(-8..8i64, 0..60),
        (on, off) in (cells(-20..50i64, 0..8), cells(-20..50i64, 0..4)),
        (left, top, width, height) in (-9..2i64, -9..2i64, 1..12i64, 1..12i64),
        pitch in prop_oneof![1..70i64, Just(64), Just(2048)],
    ) {
        // Which of two states stands where tiles overlap is not promised.
        let tile = |cells: Cells| -> Cells { cells.into_keys().map(|at| (at, states - 1)).collect() };
        let (pattern, on, off) = (within(3, pattern), tile(on), tile(off));
        let window = Rect::new(left, top, width, height).unwrap();
        let [on_tile, off_tile] = [&on, &off].map(|tile| universe(tile, states));
        let large = universe(&pattern, 3).metafy(&window, &on_tile, &off_tile, &pitch.unsigned_abs().into());

        let places = (0..width * height).map(|at| (left + at % width, top + at / width));
        let copy = |(x, y)| moved(if pattern.contains_key(&(x, y)) { &on } else { &off }, (x * pitch, y * pitch));
        prop_assert_eq!(cells_of(&large.unwrap()), places.flat_map(copy).collect::<Cells>());
    }
}

#[test]
fn ships_and_oscillators_wind_back() {
    for name in ["glider", "lwss", "pentadecathlon", "block"] {
        for generations in [BigInt::from(1), 7.into(), 60.into(), BigInt::from(10).pow(30) + 1] {
            let mut earlier = placed(&built_in(name), &aged(-&generations)).unwrap();
            earlier.advance(generations.magnitude().clone()).unwrap();
            assert!(earlier.same_cells(&built_in(name)).unwrap(), "{name} {generations}");
        }
    }
    assert!(matches!(placed(&built_in("gosper"), &aged(-1)), Err(Error::Invalid(_))));
}

#[test]
fn vast_grids_cost_their_distinct_squares() {
    let (many, mut grid) = (BigUint::from(10u8).pow(12), Placement::default());
    grid.repeats = vec![(many.clone(), (5.into(), 0.into())), (many.clone(), (0.into(), 3.into()))];
    let field = placed(&built_in("block"), &grid).unwrap();
    assert_eq!(field.population(), &many * &many * 4u8);

    let window = field.bounding_box().unwrap();
    let large =
        field.metafy(&window, &built_in("glider"), &empty("Life"), &2048u32.into()).unwrap();
    assert_eq!(large.population(), field.population() * 5u8);
}

#[test]
fn a_part_that_does_not_belong_is_refused() {
    let glider = built_in("glider");
    assert!(matches!(empty("B36/S23").place(&glider, &aged(0)), Err(Error::Invalid(_))));
    let (mut whole, mut part) = (empty("B0/S2"), empty("B0/S2"));
    part.set_cell(0, 0, 1).unwrap();
    whole.place(&part, &aged(1)).unwrap();
    assert_eq!(*whole.generation(), 1u8.into());
    assert!(matches!(whole.place(&part, &aged(2)), Err(Error::Invalid(_))));
    assert!(whole.place(&part, &aged(3)).is_ok());
}

#[test]
fn a_grid_with_too_many_distinct_squares_stops_at_the_limits() {
    let (many, mut grid) = (BigUint::from(10u8).pow(9), Placement::default());
    grid.repeats =
        vec![(many.clone(), (100_003.into(), 1.into())), (many, (1.into(), 99_991.into()))];
    let (glider, mut settings) = (built_in("glider"), Settings::default());
    settings.memory = 2 << 20;
    let mut whole = Universe::from_cells([(0, 0)], glider.rule(), &settings).unwrap();
    assert!(matches!(whole.place(&glider, &grid), Err(Error::OutOfMemory)));
    assert_eq!(cells_of(&whole), Cells::from([((0, 0), 1)]));
    let stopped = empty("Life").place_with(&glider, &grid, |_| ControlFlow::Break(()));
    assert!(matches!(stopped, Err(Error::Cancelled)));
}
