//! Patterns whose answers are published, or can be worked out by hand.

use super::*;
use crate::catalog;
use crate::object::{Classifier, names};

const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn periodic(pattern: &Universe) -> Periodic {
    match analyze(pattern) {
        Analysis::Periodic(periodic) => periodic,
        other => panic!("{other:?}"),
    }
}

fn ending(pattern: &Universe) -> Ending {
    match analyze(pattern) {
        Analysis::Settles(ending) | Analysis::Dies(ending) => ending,
        other => panic!("{other:?}"),
    }
}

/// A glider that heads south-east from the origin, and a block.
fn glider_and_block(x: i64, y: i64) -> Universe {
    universe(GLIDER.into_iter().chain([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]), "Life")
}

#[test]
fn built_in_patterns_are_what_their_files_say() {
    let slow = ["puffertrain", "spacefiller"];
    let of_motion = |motion: &Motion| match motion.speed() {
        Some(speed) => format!("period {}, speed {speed}", motion.period),
        None => format!("period {}", motion.period),
    };
    let is_plain_life = |entry: &&catalog::Entry| {
        entry.rle().contains("rule = B3/S23\n") && !entry.rle().contains("#C Input")
    };
    for entry in catalog::all().iter().filter(is_plain_life).filter(|it| !slow.contains(&it.key()))
    {
        let analysis = analyze(&entry.rle().parse().unwrap());
        let kind = analysis.kind().replace('_', " ");
        let found = match &analysis {
            Analysis::Periodic(it) if it.name.is_some() => (&*kind, of_motion(&it.motion)),
            Analysis::Linear(it) => (&*kind, of_motion(&it.engines[0])),
            Analysis::Settles(it) | Analysis::Dies(it) => (
                "methuselah",
                format!("lifespan {}, final population {}", it.lifespan, it.population),
            ),
            other => panic!("{}: {other:?}", entry.key()),
        };
        assert_eq!(found, (entry.kind(), entry.behavior().to_owned()), "{}", entry.key());
    }
}

#[test]
fn every_named_code_is_canonical() {
    for (apgcode, name) in names::all() {
        assert_eq!(periodic(&apgcode.parse().unwrap()).name, Some(name), "{apgcode}");
    }
}

#[test]
fn the_measures_are_the_published_ones() {
    for (name, measures) in [
        ("beacon", "mod 2, heat 2.00, volatility Some(0.25), D4_x4, 6..=8"),
        ("glider", "mod 2, heat 4.00, volatility None, C1, 5..=5"),
        ("pulsar", "mod 3, heat 42.67, volatility Some(0.73), D8_1, 48..=72"),
        ("pentadecathlon", "mod 15, heat 22.40, volatility Some(1.00), D4_+2, 12..=40"),
        ("tumbler", "mod 7, heat 10.29, volatility Some(1.00), D2_+1, 16..=22"),
        ("pinwheel", "mod 1, heat 4.00, volatility Some(0.20), C1, 35..=35"),
    ] {
        let it = periodic(&read(name, "Life"));
        let (modulus, heat, range) =
            (it.modulus.unwrap(), it.heat.unwrap(), it.population_range.unwrap());
        let (volatility, symmetry) = (it.volatility, it.symmetry.unwrap());
        assert_eq!(
            format!(
                "mod {modulus}, heat {heat:.2}, volatility {volatility:.2?}, {symmetry}, {range:?}"
            ),
            measures
        );
    }
}

#[test]
fn the_r_pentomino_has_its_peak_ash_and_census() {
    let it = ending(&read("rpentomino", "Life"));
    assert_eq!((it.peak.generation, it.peak.population), (821u32.into(), 319u32.into()));
    assert_eq!(it.ash.map(|ash| (ash.width(), ash.height())), Some((109u8.into(), 51u8.into())));
    assert_eq!(
        words(&it.census),
        "8 block, 6 glider, 4 beehive, 4 blinker, 1 boat, 1 loaf, 1 ship"
    );
}

#[test]
fn objects_are_split_as_far_as_their_parts_allow() {
    for (apgcode, counts) in [
        ("xs8_rr", &[2][..]),
        ("xs12_raar", &[1]),
        ("xp2_318c", &[1]),
        ("xs24_g8o653wggz11wokc321", &[2]),
    ] {
        let census = periodic(&apgcode.parse().unwrap()).census;
        assert_eq!(census.iter().map(|it| it.count).collect::<Vec<_>>(), counts, "{apgcode}");
    }
    for (apgcode, least) in [("xs32_bd0mk2sgz1785d0mq", 3), ("xs34_4aar0rq1e8gzx64260bd", 4)] {
        let census = periodic(&apgcode.parse().unwrap()).census;
        assert!(census.iter().map(|it| it.count).sum::<u64>() >= least, "{census:?}");
    }
}

#[test]
fn a_collision_however_far_off_is_waited_for() {
    assert_eq!(ending(&read("bo$2bo$3o40$42b3o!", "Life")).lifespan, 162u8.into());
    let near = ending(&glider_and_block(20, 20));
    let far = glider_and_block(1_000_000_020, 1_000_000_020);
    let Analysis::Undecided(undecided) = analyze_within(&far, 1_000_000) else { panic!() };
    assert_eq!(undecided.meeting.unwrap() / 1000u32, 4_000_000u32.into());
    let far = ending(&far);
    assert_eq!((far.lifespan, far.census), (near.lifespan + 4_000_000_000u32, near.census));
}

#[test]
fn a_near_miss_is_no_event() {
    let mut misses = 0;
    for lane in 4..12 {
        let near = ending(&glider_and_block(30 + lane, 30));
        let far = ending(&glider_and_block(100_030 + lane, 100_030));
        let is_miss = near.lifespan == BigUint::ZERO;
        assert_eq!(far.lifespan, near.lifespan + if is_miss { 0u32 } else { 400_000 });
        misses += u32::from(is_miss);
    }
    assert!((1..8).contains(&misses));
}

#[test]
fn a_gun_is_not_taken_at_its_word_while_something_lies_in_its_stream() {
    let gun = cells_of("gosper");
    let mut stream = read("gosper", "Life");
    stream.advance(3000u32).unwrap();
    let head = *stream.tree().unwrap().cells().unwrap().last().unwrap();
    let block = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(x, y)| (head.0 + x, head.1 + y));
    assert_eq!(analyze_within(&universe(gun.clone(), "Life"), 2000).kind(), "gun");
    assert_eq!(
        analyze_within(&universe(gun.into_iter().chain(block), "Life"), 2000).kind(),
        "undecided"
    );
}

#[test]
fn engines_say_what_they_leave() {
    for (name, emits) in
        [("gosper", "1 glider"), ("switchengine", "8 block"), ("blinkerpuffer", "1 blinker")]
    {
        let Analysis::Linear(linear) = analyze(&read(name, "Life")) else { panic!("{name}") };
        assert_eq!(words(&linear.emits), emits);
    }
}

#[test]
fn a_head_that_looks_like_its_wick_is_still_seen_to_move() {
    for (pattern, rule, heads) in [("2o!", "B2a/S012345678", 2), ("o!", "W4", 1)] {
        let Analysis::Linear(it) = analyze(&read(pattern, rule)) else { panic!("{rule}") };
        let speeds = Vec::from_iter(it.engines.iter().map(Motion::speed));
        assert_eq!(speeds, vec![Some("c orthogonal".to_owned()); heads], "{rule}");
    }
}

#[test]
fn the_order_of_other_growth_is_measured() {
    let Analysis::Grows(growth) = analyze_within(&read("spacefiller", "Life"), 1 << 20) else {
        panic!()
    };
    assert!((growth.order - 2.0).abs() < 0.01, "{growth:?}");
}

#[test]
fn a_long_line_that_replicates_for_a_while_does_not_grow() {
    assert_eq!(analyze_within(&read("4096o!", "Life"), 1000).kind(), "undecided");
}

#[test]
fn oscillators_side_by_side_have_a_period_too_long_to_run() {
    let mut cells = Vec::new();
    for (name, place) in ["twinbees", "queenbee", "tumbler", "figure8"].into_iter().zip(0..) {
        let own = cells_of(name);
        cells.extend(own.into_iter().map(|(x, y)| (x, y + 100 * place)));
    }
    let Analysis::Periodic(it) = analyze_within(&universe(cells, "Life"), 10_000) else { panic!() };
    assert_eq!((it.motion.period, it.census.len()), (19_320u32.into(), 4));
}

#[test]
fn sparks_do_not_hide_the_ash_in_any_phase() {
    for phase in 0..46u8 {
        let mut shuttle = read("twinbees", "Life");
        shuttle.advance(phase).unwrap();
        let mut cells = shuttle.tree().unwrap().cells().unwrap();
        cells.extend(GLIDER.map(|(x, y)| (x + 50, y + 50)));
        assert_eq!(analyze_within(&universe(cells, "Life"), 200).kind(), "settles", "{phase}");
    }
}

#[test]
fn a_claimed_period_is_confirmed_reduced_or_denied() {
    let with_period = |period: BigUint| {
        let options = Options { period: Some(period), timeout: None, ..Options::default() };
        read("glider", "Life").analyze_with(&options, go_on).unwrap()
    };
    let searched = analyze(&read("glider", "Life"));
    assert_eq!(with_period(4u8.into()), searched);
    assert_eq!(with_period(BigUint::from(10u8).pow(30)), searched);
    // A jump this long would be refused, so the short period is found without it.
    assert_eq!(with_period(BigUint::from(2u8).pow(5000)), searched);
    assert!(matches!(
        with_period(6u8.into()),
        Analysis::Undecided(Undecided { limit: Limit::Period, .. })
    ));
}

#[test]
fn names_hold_only_in_life() {
    let in_highlife = periodic(&read("glider", "B36/S23"));
    assert_eq!((in_highlife.apgcode.as_deref(), in_highlife.name), (Some("xq4_153"), None));
    assert_eq!(periodic(&read("2o$2o!", "B3/S23:T9,9")).name, Some("block"));
}

#[test]
fn on_a_grid_only_an_endless_axis_carries_a_ship_away() {
    let motion = |rule| {
        let Periodic { motion, census, .. } = periodic(&universe(GLIDER, rule));
        format!("{} ({}, {}) {}", motion.period, motion.dx, motion.dy, words(&census))
    };
    assert_eq!(motion("Life:T8,8"), "32 (0, 0) 1 glider");
    assert_eq!(motion("Life:T0,10"), "40 (10, 0) 1 glider");
    assert_eq!(words(&ending(&universe(GLIDER, "Life:P20,20")).census), "1 block");
}

#[test]
fn objects_are_known_across_any_edge() {
    for suffix in ["T12,12", "T12+3,12", "T12,12-2", "K12*,12", "K12,12*+1", "C12,12", "S12"] {
        let rule = format!("Life:{suffix}");
        let grid = rule.parse::<crate::rule::Rule>().unwrap().grid().unwrap();
        for (left, top) in [(0, -7), (0, 4), (-7, 0), (4, 0)] {
            let boat = [(0, 0), (1, 0), (0, 1), (2, 1), (1, 2)];
            let cells = boat.map(|(x, y)| grid.seen_at(left + x, top + y).unwrap());
            assert_eq!(periodic(&universe(cells, &rule)).name, Some("boat"), "{suffix}");
        }
    }
    let stripes = (-3..3).flat_map(|x| [(x, 0), (x, -2)]);
    assert_eq!(words(&periodic(&universe(stripes, "Life:T6,4")).census), "1 grid_s12");
}

#[test]
fn generations_and_places_are_those_of_the_file() {
    let far = BigInt::from(10u8).pow(40);
    let it = ending(&format!("#CXRLE Pos={far},-5 Gen=100\nx=2,y=2\n2o$o!").parse().unwrap());
    assert_eq!((it.lifespan, it.ash), (101u8.into(), Rect::new(far, -5, 2, 2)));
}

#[test]
fn limits_give_what_was_seen() {
    let acorn = read("acorn", "Life");
    let Analysis::Undecided(seen) = analyze_within(&acorn, 1000) else { panic!() };
    assert_eq!((seen.limit, seen.last.generation), (Limit::Generations, 1000u32.into()));
    let limit_of = |analysis| match analysis {
        Ok(Analysis::Undecided(seen)) => seen.limit,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        limit_of(acorn.analyze_with(&Options::default(), |_| ControlFlow::Break(()))),
        Limit::Cancelled
    );
    let hurried = Options { timeout: Some(Duration::ZERO), ..Options::default() };
    assert_eq!(limit_of(acorn.analyze_with(&hurried, go_on)), Limit::Time);
}

#[test]
fn the_period_alone_can_be_asked_for() {
    let loafer = read("loafer", "Life");
    assert_eq!(loafer.find_period(6, go_on).unwrap(), None);
    assert_eq!(loafer.find_period(7, go_on).unwrap(), Some(periodic(&loafer).motion));
    assert!(matches!(loafer.find_period(7, |_| ControlFlow::Break(())), Err(Error::Cancelled)));
}

#[test]
fn a_cluster_is_classified_without_a_universe() {
    let classifier = Classifier::of(&crate::rule::Rule::default()).unwrap();
    let (flight, census) = classifier.classify(&GLIDER, 4).unwrap();
    assert_eq!((flight.period, flight.shift.pair(), &*words(&census)), (4, (1, 1), "1 glider"));
    let bi_block = [0, 1, 3, 4].into_iter().flat_map(|x| [(x, 0), (x, 1)]).collect::<Vec<_>>();
    assert_eq!(words(&classifier.classify(&bi_block, 1).unwrap().1), "2 block");
    assert!(classifier.classify(&GLIDER, 3).is_none() && classifier.classify(&[], 3).is_none());
}

#[test]
fn a_limit_of_work_ends_an_analysis_at_the_same_place_every_time() {
    let acorn = read("acorn", "Life");
    let within = |work| {
        acorn.analyze_under(&Options::default(), &mut Monitor::default().allowing(work)).unwrap()
    };
    assert_eq!((within(100_000).kind(), within(100_000_000).kind()), ("undecided", "settles"));
    assert_eq!(within(100_000), within(100_000));
}
