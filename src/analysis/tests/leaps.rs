//! Large machines, and limits that must not change a verdict.

use proptest::prelude::*;
use proptest::sample::select;

use super::*;

use crate::analysis::scout::Scout;
use crate::base::Control;

const GUN_AND_FAR_ACORN: &str = "3024bo$3022bobo$3012b2o6b2o12b2o$3011bo3bo4b2o12b2o$3000b2o8bo5bo3b2o$\
    3000b2o8bo3bob2o4bobo$3010bo5bo7bo$3011bo3bo$3012b2o2992$bo$3bo$2o2b3o!";

/// A Gosper gun, and an eater so many cells further down its lane.
fn gun_and_eater(distance: i64) -> Vec<(i64, i64)> {
    let eater = [(0, 0), (1, 0), (0, 1), (1, 2), (2, 2), (3, 2), (3, 3)];
    let eater = eater.map(|(x, y)| (x + 53 + distance, y + 40 + distance));
    cells_of("gosper").into_iter().chain(eater).collect()
}

/// The answer from leaps alone.
fn leap(pattern: &Universe, max_generations: u64) -> Option<Analysis> {
    let options = Options { max_generations, objects: true, ..Options::default() };
    let mut scout = Scout::new(Copier::new(pattern), &options, 0).unwrap();
    while !scout.is_done() {
        if let Some(analysis) = scout.round(&mut Monitor::default()).unwrap() {
            return Some(analysis);
        }
    }
    None
}

fn leap_to_ending(pattern: &Universe) -> Ending {
    match leap(pattern, 1 << 40) {
        Some(Analysis::Settles(ending)) => ending,
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_lifespan_of_a_machine_is_where_its_cycle_begins() {
    let machine = universe(gun_and_eater(300), "Life");
    let near = leap_to_ending(&machine);
    let is_back_after = |age: BigUint| {
        let mut then = machine.try_clone().unwrap();
        then.advance(age).unwrap();
        then.find_period(30, go_on).unwrap().is_some()
    };
    assert!(is_back_after(near.lifespan.clone()) && !is_back_after(&near.lifespan - 1u8));

    let far = leap_to_ending(&universe(gun_and_eater(300 + 150_000_000), "Life"));
    assert_eq!(far.lifespan, near.lifespan + 600_000_000u32);
    assert_eq!((far.motion, far.is_peak_exact), (Some(Motion::standing(30)), false));
    assert_eq!((words(&far.census), far.is_census_split), ("1 ov_p30".to_owned(), false));
}

#[test]
fn a_gun_whose_stream_has_just_reached_an_eater_does_not_grow() {
    for distance in (0..120).step_by(6) {
        let analysis = analyze(&universe(gun_and_eater(distance), "Life"));
        assert_eq!(analysis.kind(), "settles", "{distance}");
    }
}

#[test]
fn a_machine_can_settle_while_a_ship_escapes() {
    let alone = leap_to_ending(&universe(gun_and_eater(3000), "Life"));
    let glider = cells_of("glider").into_iter().map(|(x, y)| (-x - 50, -y - 50));
    let both = leap_to_ending(&universe(glider.chain(gun_and_eater(3000)), "Life"));
    assert_eq!((both.lifespan, both.ash, both.motion), (alone.lifespan, alone.ash, None));
    assert_eq!(words(&both.census), "1 glider, 1 ov_p30");
}

#[test]
fn the_peak_of_plain_ash_is_exact_even_after_a_leap() {
    let blocks =
        (0..260 * 260i64).map(|at| (at % 260 / 2 * 4 + at % 2, at / 520 * 4 + at / 260 % 2));
    let acorn = cells_of("acorn").into_iter().map(|(x, y)| (x - 3000, y));
    let Analysis::Settles(it) = analyze(&universe(blocks.chain(acorn), "Life")) else { panic!() };
    assert_eq!((it.lifespan, it.is_peak_exact), (5206u32.into(), true));
    assert_eq!(it.peak.population, (260 * 260 + 1057u32).into());
}

#[test]
fn an_odd_shift_is_no_return_where_odd_cells_differ() {
    for cell in ["o!", "bo!"] {
        let Analysis::Periodic(it) = analyze(&read(cell, "R1,C0,S,B1,NW010000000L")) else {
            panic!()
        };
        assert_eq!((it.motion, it.modulus), (Motion::standing(2), Some(2u8.into())));
    }
}

#[test]
fn leaps_and_steps_agree_on_guns() {
    let beside_a_blinker = cells_of("gosper").into_iter().chain([(0, -20), (1, -20), (2, -20)]);
    for gun in [read("simkin", "Life"), universe(beside_a_blinker, "Life")] {
        let [leapt, stepped] = [leap(&gun, 1 << 20).unwrap(), analyze(&gun)].map(|analysis| {
            let Analysis::Linear(it) = analysis else { panic!("{analysis:?}") };
            (it.engines, it.emits, it.streams, it.since, it.gain * 240u8 / it.interval)
        });
        assert_eq!(leapt, stepped);
    }
}

#[test]
fn a_long_row_of_guns_is_a_gun() {
    let gun = cells_of("gosper");
    let row = (0..256).flat_map(|at| gun.iter().map(move |&(x, y)| (x + 64 * at, y)));
    let Some(Analysis::Linear(it)) = leap(&universe(row, "Life"), 1 << 20) else { panic!() };
    assert_eq!(
        (it.engines, words(&it.emits)),
        (vec![Motion::standing(30)], "256 glider".to_owned())
    );
    assert_eq!((it.gain, it.interval), (1280u32.into(), 30u8.into()));
}

#[test]
fn a_puffer_is_not_taken_for_a_gun_or_for_ash() {
    let verdict = leap(&read("blinkerpuffer", "Life"), 1 << 12);
    assert!(verdict.is_none_or(|it| it.kind() == "puffer"));
}

#[test]
fn engines_have_their_own_periods() {
    let gun = cells_of("gosper").into_iter().map(|(x, y)| (-x, y));
    let switch_engine = cells_of("switchengine").into_iter().map(|(x, y)| (x + 500, y - 1500));
    let Analysis::Linear(it) = analyze(&universe(gun.chain(switch_engine), "Life")) else {
        panic!()
    };
    let mut periods = Vec::from_iter(it.engines.into_iter().map(|engine| engine.period));
    periods.sort();
    assert_eq!(periods, [30u32, 288].map(BigUint::from));
}

#[test]
fn no_stop_gives_any_verdict_but_the_true_one() {
    for (pattern, truth) in
        [(GUN_AND_FAR_ACORN, "settles"), ("gosper", "gun"), ("spacefiller", "grows")]
    {
        let pattern = read(pattern, "Life");
        let within = |ticks: u32| {
            let polls = std::sync::atomic::AtomicU32::new(1);
            let is_due = move || polls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) >= ticks;
            let monitor =
                &mut Monitor::new(Control::default().cancelled_when(is_due), Default::default());
            pattern.analyze_under(&Options::default(), monitor).unwrap()
        };
        let mut answers = (0..).map(|step| within(3u32.pow(step)));
        let is_stopped = |it: &Analysis| matches!(it, Analysis::Undecided(seen) if seen.limit == Limit::Cancelled);
        assert!(is_stopped(&answers.next().unwrap()));
        assert_eq!(answers.find(|answer| !is_stopped(answer)).unwrap().kind(), truth);
    }
}

#[test]
fn more_states_give_period_speed_and_death() {
    let Analysis::Periodic(ship) = analyze(&read("AB$AB!", "/2/3")) else { panic!() };
    assert_eq!(
        (ship.motion.speed().as_deref(), ship.apgcode.as_deref()),
        (Some("c orthogonal"), Some("xq1_03_3"))
    );
    let Analysis::Dies(spark) = analyze(&read("A!", "/2/9")) else { panic!() };
    assert_eq!(spark.lifespan, 8u8.into());
    // The cells that are not 0 never change, so only their states show the period.
    let Analysis::Periodic(clock) = analyze(&read(".BA3C$C5.C$.5C!", "WireWorld")) else {
        panic!()
    };
    assert_eq!(clock.motion, Motion::standing(12));
    let Analysis::Settles(wire) = analyze(&read("x=22,y=1\nBA20C!", "WireWorld")) else { panic!() };
    assert_eq!((wire.lifespan, wire.motion), (22u8.into(), Some(Motion::standing(1))));
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn leaps_and_steps_agree_on_soups(cells in soup(), rule in select(&ISOTROPIC[..])) {
        let pattern = universe(cells, rule);
        let options = Options { max_generations: 2000, objects: true, timeout: None, ..Options::default() };
        let stepped = pattern.analyze_with(&options, go_on)?;
        let (Analysis::Settles(stepped) | Analysis::Dies(stepped)) = stepped else {
            return Err(TestCaseError::reject("it does not settle"));
        };
        // Leaps look for what stays where the pattern began.
        let Some(Analysis::Settles(leapt) | Analysis::Dies(leapt)) = leap(&pattern, 1 << 14) else {
            return Err(TestCaseError::reject("nothing stays there"));
        };
        prop_assert!(leapt.peak.population <= stepped.peak.population);
        prop_assert_eq!(Ending { peak: stepped.peak.clone(), is_peak_exact: true, ..leapt }, stepped);
    }
}

#[test]
fn work_on_whole_trees_is_cheap_or_answers_to_the_clock() {
    let blocks = |spacing: i64, corner: i64| {
        let corners =
            (1..200).map(move |at| (corner + at * spacing, corner + at * at % 199 * spacing));
        universe(
            corners.flat_map(|(x, y)| [(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]),
            "Life",
        )
    };
    let offset = |pattern: &Universe| pattern.far_offset(&pattern.bounding_box().unwrap());
    let (scattered, far) = (blocks(999_999_999_999, 0), blocks(7, (1 << 50) + 12_345));
    assert_eq!(offset(&scattered), None);
    assert_eq!(offset(&far), Some((BigInt::from(1) << 50, BigInt::from(1) << 50)));

    let expired = &mut scattered.monitor().timeout(Some(Duration::ZERO));
    assert!(matches!(describe::symmetry::symmetry(&scattered, expired), Err(Error::Cancelled)));
}
