use life_explorer::{BigUint, Condition, FindOptions, Measure, Rect};

use super::*;

const PARTS: [&str; 8] =
    ["glider", "glider", "glider", "lwss", "block", "blinker", "pulsar", "diehard"];
const LIMIT: u32 = 900;

fn holds(condition: &Condition, now: &Universe) -> bool {
    let measure = |measure: &Measure| match (measure, now.bounding_box()) {
        (Measure::Width, Some(bounds)) => bounds.width(),
        (Measure::Height, Some(bounds)) => bounds.height(),
        _ => now.population(),
    };
    match condition {
        Condition::AtLeast(of, bound) => measure(of) >= *bound,
        Condition::AtMost(of, bound) => measure(of) <= *bound,
        Condition::Enters(window) => {
            now.cells().unwrap().any(|(x, y)| window.contains(&Rect::of_cell(&[x, y])))
        }
        Condition::Has(object) => {
            let mut options = FindOptions::default();
            (options.any_phase, options.any_orientation) = (true, true);
            now.find(object, &options).unwrap().count() > BigUint::ZERO
        }
        _ => unreachable!(),
    }
}

fn first_by_single_steps(start: &Universe, condition: &Condition, limit: u32) -> Option<BigUint> {
    let mut now = start.try_clone().unwrap();
    (0..=limit).find(|_| holds(condition, &now) || now.advance(1u8).is_err()).map(Into::into)
}

fn first(start: &Universe, condition: &Condition, limit: Option<u32>) -> Option<BigUint> {
    let mut now = start.try_clone().unwrap();
    now.advance_until(condition, limit.map(Into::into)).unwrap().then(|| now.generation().clone())
}

fn condition(kind: u8, [a, b, c]: [u32; 3]) -> Condition {
    let side = [Measure::Width, Measure::Height][a as usize % 2];
    match kind {
        0 => Condition::AtLeast(Measure::Population, (b / 3).into()),
        1 => Condition::AtMost(Measure::Population, (b / 12).into()),
        2 => Condition::AtLeast(side, (2 * b).into()),
        3 => Condition::AtMost(side, (b / 4).into()),
        4 => Condition::Has(
            Universe::open(["beehive", "block", "2o5b2o$2o5b2o!"][a as usize % 3]).unwrap(),
        ),
        _ => Condition::Enters(
            Rect::new(a as i32 - 150, b as i32 - 150, 1 + c / 4, 1 + c / 3).unwrap(),
        ),
    }
}

proptest! {
    #![proptest_config(config(160))]

    #[test]
    fn it_stops_where_single_steps_do(cells in scene(&PARTS, 1..5, 70), kind in 0..7u8, numbers in [0..300u32, 0..300, 0..300]) {
        let (start, condition) = (universe(&cells, 2), condition(kind, numbers));
        prop_assert_eq!(first(&start, &condition, Some(LIMIT)), first_by_single_steps(&start, &condition, LIMIT));
    }
}

#[test]
fn guns_puffers_and_other_rules_are_leapt_exactly() {
    for (name, population) in [
        ("gosper", 2000u32),
        ("spacerake", 3000),
        ("blinkerpuffer", 4000),
        ("switchengine", 900),
        ("brainstar", 60),
    ] {
        let (start, condition) =
            (built_in(name), Condition::AtLeast(Measure::Population, population.into()));
        assert_eq!(
            first(&start, &condition, Some(20_000)),
            first_by_single_steps(&start, &condition, 20_000),
            "{name}"
        );
    }
    let torus = Universe::open("x = 3, y = 3, rule = B3/S23:T100,90\nbo$2bo$3o!").unwrap();
    let window = Condition::Enters(Rect::new(-30, 10, 2, 2).unwrap());
    assert_eq!(first(&torus, &window, None), first_by_single_steps(&torus, &window, 4000));
}

#[test]
fn far_answers_and_never_come_at_once() {
    let far = BigUint::from(10u8).pow(20);
    let window = |dy: i32| {
        Condition::Enters(
            Rect::new(far.clone(), life_explorer::BigInt::from(far.clone()) + dy, 1, 1).unwrap(),
        )
    };
    let arrival = first(&built_in("glider"), &window(0), None).unwrap();
    assert_eq!(
        arrival + 4u32 * 20,
        &far * 4u8
            + first_by_single_steps(
                &built_in("glider"),
                &Condition::Enters(Rect::new(20, 20, 1, 1).unwrap()),
                99
            )
            .unwrap()
    );
    assert_eq!(first(&built_in("glider"), &window(9), None), None);
    assert!(
        first(&built_in("gosper"), &Condition::AtLeast(Measure::Population, far.clone()), None)
            .unwrap()
            > &far * 5u8
    );
    for never in [
        window(5000),
        Condition::Has(built_in("pulsar")),
        Condition::AtMost(Measure::Width, 2u8.into()),
        Condition::AtLeast(Measure::Population, 320u32.into()),
    ] {
        assert_eq!(first(&built_in("rpentomino"), &never, None), None);
    }
    assert_eq!(first(&built_in("acorn"), &Condition::Settled, None), Some(5206u32.into()));
    assert_eq!(first(&built_in("acorn"), &Condition::Settled, Some(5205)), None);
    assert_eq!(first(&built_in("gosper"), &Condition::Settled, None), None);
}
