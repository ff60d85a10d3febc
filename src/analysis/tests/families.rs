//! Every verdict and census, in each family of rules, held to the naive stepper.

use std::collections::BTreeSet;

use num_traits::ToPrimitive;
use proptest::sample::select;

use super::*;
use crate::engine::naive::{states_of, step_states};
use crate::geometry::{CellList, LiveCell, sorted};
use crate::object::ListStepper;

/// A rule file in which a glider has two colours.
const TWO_COLOURS: &str = "@RULE TwoColours\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n\
    var a={1,2}\nvar b={1,2}\nvar c={1,2}\nvar d={1,2}\n\
    var e={0,1,2}\nvar f={0,1,2}\nvar g={0,1,2}\nvar h={0,1,2}\nvar i={0,1,2}\nvar j={0,1,2}\nvar k={0,1,2}\nvar l={0,1,2}\n\
    0,a,a,b,0,0,0,0,0,a\na,b,c,0,0,0,0,0,0,a\na,b,c,d,0,0,0,0,0,a\na,e,f,g,h,i,j,k,l,0\n";

const FAMILIES: [&str; 11] = [
    "Life",
    "B01245/S0125",
    "B2/S34H",
    "B2o/S2m34H",
    "/2/3",
    "345/2/4",
    "23/3/3",
    "R2,C0,M1,S6..9,B7..8,NM",
    "R2,C3,M0,S5..9,B6..8,NM",
    "R3,C0,M1,S14..23,B14..18,NM",
    TWO_COLOURS,
];

/// The cells, in states that the rule has.
fn soup_in(rule: &str, cells: &[(i64, i64)], grid: &str) -> Universe {
    let text = match rule {
        TWO_COLOURS => format!("x = 1, y = 1, rule = TwoColours{grid}\no!\n{rule}"),
        _ => format!("x = 1, y = 1, rule = {rule}{grid}\no!"),
    };
    let rule =
        Universe::read(text.as_bytes(), &ReadOptions::default()).unwrap().universe.rule().clone();
    let state = |x: i64, y: i64| if (x * x + y) % 5 == 0 { rule.states() as u8 - 1 } else { 1 };
    Universe::from_states(
        cells.iter().map(|&(x, y)| (x, y, state(x, y))),
        &rule,
        &Settings::default(),
    )
    .unwrap()
}

fn states(pattern: &Universe) -> CellList {
    states_of(&pattern.tree().unwrap()).unwrap()
}

fn naive(pattern: &Universe, generations: u64) -> CellList {
    step_states(&states(pattern), pattern.rule(), pattern.generation().bit(0), generations)
}

/// An object from its description alone, so many generations on.
fn rebuilt(object: &Object, like: &Universe, later: u64) -> CellList {
    let options = ReadOptions { rule: Some(like.rule().clone().into()), ..ReadOptions::default() };
    let mut copy = Universe::read(object.apgcode.as_bytes(), &options).unwrap().universe;
    copy.turn(object.turn().unwrap()).unwrap();
    let now = naive(&copy, object.phase);
    let [corner, _] = crate::geometry::corners(now.iter().map(|it| (it.0, it.1))).unwrap();
    let [to, _] = object.bounds.corners().unwrap();
    let then = naive(&copy, object.phase + later).into_iter();
    then.map(|(x, y, state)| (x + to.x - corner.x, y + to.y - corner.y, state)).collect()
}

fn all_rebuilt(objects: &[Object], like: &Universe, later: u64) -> BTreeSet<(i64, i64, u8)> {
    objects.iter().flat_map(|object| rebuilt(object, like, later)).collect()
}

fn small_soup() -> impl Strategy<Value = Vec<(i64, i64)>> {
    soup().prop_map(|cells| cells.into_iter().filter(|&(x, y)| x < 3 && y < 3).collect())
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn lists_step_as_the_naive_stepper_does(
        cells in soup(),
        rule in select([&FAMILIES[..], &["W110", "LifeHistory", "R2,C2,S3-5,B4-6,NN"]].concat()),
        grid in select(&["", "", ":P11,10", ":T10,11", ":T10+3,10", ":K10*,11", ":C10,11", ":S10", ":T0,10"][..]),
        spread in select(&[0, 70, 4000][..]),
    ) {
        let is_flat = !grid.contains(['+', 'K', 'C', 'S']);
        let grid = if rule.starts_with('R') && (!is_flat || grid.contains("T0")) { ":T10,11" } else { grid };
        let copies = cells.iter().flat_map(|&(x, y)| [(x, y), (x + spread, y + 3 * spread)]);
        let pattern = soup_in(rule, &if grid.is_empty() { copies.collect() } else { cells }, grid);
        let (stepper, monitor) = (ListStepper::of(pattern.rule())?, &mut Monitor::default());
        let last = (0..7).try_fold(sorted(states(&pattern)), |list, time| stepper.step(&list, time, monitor))?;
        prop_assert_eq!(Vec::from_iter(last.into_iter().map(<(i64, i64, u8)>::from)), naive(&pattern, 7));
    }

    #[test]
    fn every_verdict_holds_on_the_naive_stepper(cells in small_soup(), rule in select(&FAMILIES[..])) {
        let pattern = soup_in(rule, &cells, "");
        let options = Options { max_generations: 600, timeout: None, objects: true, ..Options::default() };
        let age = |generation: &BigUint| generation.to_u64().unwrap();
        match pattern.analyze_under(&options, &mut Monitor::default().allowing(3_000_000))? {
            Analysis::Dies(it) => {
                let lifespan = age(&it.lifespan);
                prop_assert!(naive(&pattern, lifespan).is_empty() && !naive(&pattern, lifespan - 1).is_empty());
            }
            Analysis::Periodic(Periodic { objects, .. }) | Analysis::Settles(Ending { objects, .. }) => {
                prop_assume!(objects.iter().all(|it| it.orientation.is_some()));
                let lifespan = age(&objects[0].generation);
                for later in [0, 101] {
                    let real = BTreeSet::from_iter(naive(&pattern, lifespan + later));
                    prop_assert_eq!(all_rebuilt(&objects, &pattern, later), real);
                }
                // A generation sooner it was something else.
                let earlier = |it: &Object| {
                    let (period, [x, y]) = (age(&it.motion.period), [&it.motion.dx, &it.motion.dy].map(|it| it.to_i64().unwrap()));
                    rebuilt(it, &pattern, period - 1).into_iter().map(move |it| (it.0 - x, it.1 - y, it.2))
                };
                let wound = BTreeSet::from_iter(objects.iter().flat_map(earlier));
                prop_assert!(lifespan == 0 || wound != BTreeSet::from_iter(naive(&pattern, lifespan - 1)));
            }
            Analysis::Linear(it) => {
                let (interval, mut far) = (age(&it.interval), pattern.try_clone()?);
                far.advance(2 * age(&it.checked_to))?;
                prop_assume!(far.population() * interval < 2_000_000u32.into());
                let gain = naive(&far, interval).len() - states(&far).len();
                prop_assert!(gain as u64 >= age(&it.gain) && it.gain > BigUint::ZERO);
            }
            _ => return Err(TestCaseError::reject("there is no verdict")),
        }
    }

    #[test]
    fn a_census_has_every_cell_once_and_only_objects_that_repeat(
        cells in small_soup(),
        rule in select(&FAMILIES[..]),
        age in select(&[6u32, 40, 100][..]),
    ) {
        let mut pattern = soup_in(rule, &cells, "");
        pattern.advance(age)?;
        let (copier, monitor) = (Copier::new(&pattern), &mut Monitor::default());
        let (classifier, cells) = (crate::object::Classifier::of(pattern.rule())?, copier.list(&pattern)?);
        let patience = crate::object::Patience::brief(cells.len().min(100));
        let survey = crate::object::Survey::as_it_stands(&classifier.stepper, &cells, patience, &copier.budget(), monitor)?;
        let inventory = classifier.inventory(&survey.objects, monitor)?;
        let objects = inventory.objects(&classifier.stepper, (0, pattern.generation()), monitor)?;
        prop_assume!(objects.iter().all(|it| it.orientation.is_some()));
        let in_objects = objects.iter().flat_map(|it| rebuilt(it, &pattern, 0)).map(LiveCell::from);
        prop_assert_eq!(sorted(in_objects.chain(survey.active.concat())), cells);
        for object in &objects {
            let Motion { period, dx, dy } = &object.motion;
            let moved = Object { bounds: object.bounds.translated(dx, dy), ..object.clone() };
            prop_assert_eq!(rebuilt(object, &pattern, period.to_u64().unwrap()), rebuilt(&moved, &pattern, 0));
        }
    }
}
