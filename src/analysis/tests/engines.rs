//! What is said of guns and puffers beside their verdict, and of what a pattern has lost.

use super::*;
use crate::geometry::Orientation;

fn linear(pattern: &Universe) -> Linear {
    match analyze(pattern) {
        Analysis::Linear(linear) => linear,
        other => panic!("{other:?}"),
    }
}

fn beside(name: &str, turn: Orientation, (dx, dy): (i64, i64)) -> impl Iterator<Item = (i64, i64)> {
    cells_of(name).into_iter().map(move |cell| turn.apply(cell)).map(move |(x, y)| (x + dx, y + dy))
}

fn names(objects: &[Object]) -> Vec<&str> {
    objects.iter().map(|it| it.name.unwrap_or("?")).collect()
}

#[test]
fn every_ship_of_a_gun_or_a_rake_is_on_one_of_its_streams() {
    for (name, count, spacing) in [("gosper", 1, 30u32), ("simkin", 1, 120), ("spacerake", 1, 20)] {
        let mut pattern = read(name, "Life");
        let streams = linear(&pattern).streams;
        assert_eq!((streams.len(), &streams[0].spacing), (count, &spacing.into()), "{name}");
        pattern.advance(3000u32).unwrap();
        let objects = pattern.census(&CensusOptions { objects: true }).unwrap().objects;
        let courses = Vec::from_iter(
            objects.iter().filter(|it| it.name == Some("glider")).filter_map(Object::course),
        );
        let Stream { course, lane_step, .. } = &streams[0];
        let timing_step = &courses[1].timing - &courses[0].timing;
        let is_on = |it: &&Course| {
            let (ships, rest) =
                num_integer::Integer::div_rem(&(&it.timing - &course.timing), &timing_step);
            rest == 0.into()
                && (&it.lane - &course.lane).magnitude() == (ships * lane_step).magnitude()
        };
        assert!(
            courses.iter().filter(is_on).count() + 2 >= courses.len() && courses.len() > 20,
            "{name}"
        );
    }
}

#[test]
fn streams_that_cross_unharmed_are_proved() {
    let guns = |dx| {
        beside("gosper", Orientation::Identity, (0, 0)).chain(beside(
            "newgun",
            Orientation::FlipVertical,
            (dx, -200),
        ))
    };
    assert_eq!(linear(&universe(guns(300), "Life")).streams.len(), 2);
    // Two rakes side by side fire across each other's path, so the crossing moves with them.
    let rakes = |dx| {
        beside("spacerake", Orientation::Identity, (0, 0)).chain(beside(
            "spacerake",
            Orientation::FlipVertical,
            (dx, -121),
        ))
    };
    let kinds =
        Vec::from_iter((0..10).map(|dx| analyze_within(&universe(rakes(dx), "Life"), 3000).kind()));
    assert!(kinds.contains(&"puffer"), "{kinds:?}");
}

#[test]
fn an_engine_repeats_from_when_it_is_whole() {
    assert_eq!(linear(&read("gosper", "Life")).since, BigUint::ZERO);
    let pattern = read("switchengine", "Life");
    let Linear { since, engines, .. } = linear(&pattern);
    let mut later = pattern.try_clone().unwrap();
    later.advance(&since + 1000u32).unwrap();
    assert_eq!(
        (linear(&later).since, since > engines[0].period),
        (later.generation().clone(), true)
    );
}

#[test]
fn what_is_lost_and_gained_is_named_with_its_place() {
    let blocks = || {
        beside("block", Orientation::Identity, (20, 20)).chain(beside(
            "block",
            Orientation::Identity,
            (-9, 40),
        ))
    };
    let changes = |lane| match analyze(&universe(
        blocks().chain(beside("glider", Orientation::Identity, (lane, 0))),
        "Life",
    )) {
        Analysis::Settles(ending) => ending.changes.unwrap(),
        other => panic!("{other:?}"),
    };
    assert_eq!(changes(30), Changes::default());
    let hit = changes(0);
    assert_eq!(
        (names(&hit.lost), hit.lost[0].bounds.corner()),
        (vec!["block"], [20.into(), 20.into()])
    );
    assert!((-4..5).any(|lane| !changes(lane).gained.is_empty()));

    assert_eq!(linear(&read("gosper", "Life")).changes, Some(Changes::default()));
    let mut stream = read("gosper", "Life");
    stream.advance(300u32).unwrap();
    let head = *stream.tree().unwrap().cells().unwrap().last().unwrap();
    let lost = (-3..3).filter_map(|aside| {
        let in_the_way = beside("block", Orientation::Identity, (head.0 + aside, head.1));
        let Analysis::Linear(it) = analyze_within(
            &universe(cells_of("gosper").into_iter().chain(in_the_way), "Life"),
            2000,
        ) else {
            return None;
        };
        Some(names(&it.changes?.lost).join(" "))
    });
    assert!(Vec::from_iter(lost).contains(&"block".to_owned()));
}

#[test]
fn other_families_have_puffers_too() {
    let soup = crate::search::Symmetry::default().soup("k_open3");
    let Linear { engines, gain, .. } = linear(&universe(soup, "/2/3"));
    assert_eq!((engines[0].speed().as_deref(), gain > BigUint::ZERO), (Some("c orthogonal"), true));
}

#[test]
fn strict_volatility_counts_the_cells_of_the_full_period() {
    let both = universe(
        cells_of("pulsar").into_iter().chain(beside("blinker", Orientation::Identity, (30, 0))),
        "Life",
    );
    for (pattern, strict) in [(read("blinker", "Life"), 0.8), (both, 0.0)] {
        let Analysis::Periodic(it) = analyze(&pattern) else { panic!() };
        assert_eq!(it.strict_volatility, Some(strict));
    }
    let periods =
        Vec::from_iter(read("blinker", "Life").cell_periods().unwrap().into_iter().map(|it| it.2));
    assert_eq!(periods, [2, 2, 1, 2, 2]);
}
