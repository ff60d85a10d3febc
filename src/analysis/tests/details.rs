//! The list of objects and the range of rules, each checked by building or running what it says.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::naive::step_cells;
use crate::geometry::Orientation;
use crate::rule::Rule;

fn in_detail(pattern: &Universe) -> Analysis {
    let options = Options {
        max_generations: 3000,
        timeout: None,
        objects: true,
        rule_range: true,
        ..Options::default()
    };
    pattern.analyze_with(&options, go_on).unwrap()
}

fn periodic(pattern: &Universe) -> Periodic {
    let Analysis::Periodic(periodic) = in_detail(pattern) else { panic!() };
    periodic
}

fn course(ship: &Universe) -> Course {
    periodic(ship).objects[0].course().unwrap()
}

#[test]
fn a_course_is_the_same_in_every_generation_and_follows_a_shift() {
    for (name, turn) in ["glider", "lwss", "weekender"]
        .into_iter()
        .flat_map(|it| Orientation::ALL.map(|turn| (it, turn)))
    {
        let mut ship = read(name, "Life");
        ship.orient(turn).unwrap();
        let (first, Motion { period, dx, dy }) = (course(&ship), periodic(&ship).motion);
        for generations in [1u8, 1, 1, 100] {
            ship.advance(generations).unwrap();
            assert_eq!(course(&ship), first, "{name} {turn}");
        }
        ship.shift(&-dx, &-dy).unwrap();
        assert_eq!(course(&ship), Course { timing: &first.timing + BigInt::from(period), ..first });
    }
}

#[test]
fn lanes_are_numbered_as_documented() {
    for (turn, direction, way) in [
        (Orientation::Identity, "SE", 7),
        (Orientation::Rotate90, "SW", 13),
        (Orientation::Rotate180, "NW", 7),
        (Orientation::Rotate270, "NE", 13),
    ] {
        let mut glider = read("glider", "Life");
        glider.orient(turn).unwrap();
        let before = course(&glider);
        glider.shift(&10.into(), &3.into()).unwrap();
        assert_eq!((before.direction, course(&glider).lane - before.lane), (direction, way.into()));
    }
}

#[test]
fn the_rule_range_of_the_glider_is_the_published_one() {
    let range = periodic(&read("glider", "Life")).rule_range.unwrap();
    assert_eq!(*range.isotropic.start(), "B3aijn/S2ae3jnr".parse().unwrap());
    assert_eq!(
        range.totalistic.unwrap(),
        "B3/S23".parse().unwrap()..="B3678/S0235678".parse().unwrap()
    );
}

/// The rules that differ from this one in a single transition, and whether each has it.
fn neighbours_of(rule: &Rule) -> Vec<(Rule, bool)> {
    let (table, conditions) = (rule.as_written(), &*describe::rule_range::ISOTROPIC);
    let with_other = |changed: usize| {
        let has = |at: usize| table.next(conditions[at].neighbourhoods[0]) != (at == changed);
        let side = |is_survival| {
            let chosen = (0..conditions.len())
                .filter(|&at| has(at) && conditions[at].is_survival == is_survival);
            chosen.map(|at| &*conditions[at].name).collect::<String>()
        };
        (format!("B{}/S{}", side(false), side(true)).parse().unwrap(), has(changed))
    };
    // B0 changes what the stored cells mean.
    (1..conditions.len()).map(with_other).collect()
}

#[test]
fn both_ends_of_a_rule_range_hold_and_nothing_beyond_them() {
    for (pattern, generations) in [("glider", 4), ("pulsar", 3), ("4o!", 3), ("obo$3o!", 3)] {
        let (start, life) = (read(pattern, "Life"), Rule::default());
        let (range, generations) = match in_detail(&start) {
            Analysis::Periodic(it) => (it.rule_range, generations),
            Analysis::Settles(it) | Analysis::Dies(it) => {
                (it.rule_range, generations + u64::try_from(it.lifespan).unwrap())
            }
            other => panic!("{other:?}"),
        };
        let cells = start.tree().unwrap().cells().unwrap();
        let is_same = |rule: &Rule| {
            (1..=generations).all(|time| {
                step_cells(&cells, rule, false, time) == step_cells(&cells, &life, false, time)
            })
        };
        let (least, most) = range.unwrap().isotropic.into_inner();
        for (end, is_greatest) in [(least, false), (most, true)] {
            assert!(is_same(&end), "{pattern} {end}");
            for (beyond, _) in
                neighbours_of(&end).into_iter().filter(|(_, has)| *has == is_greatest)
            {
                assert!(!is_same(&beyond), "{pattern} {beyond}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_objects_rebuild_the_pattern_and_its_rule_range_holds(cells in soup(), rule in select(&ISOTROPIC[..])) {
        let start = universe(cells.clone(), rule);
        let Analysis::Settles(ending) = in_detail(&start) else {
            return Err(TestCaseError::reject("it does not settle"));
        };
        let mut rebuilt = BTreeSet::new();
        for object in &ending.objects {
            let mut copy = read(&object.apgcode, rule);
            copy.orient(object.orientation.unwrap())?;
            copy.advance(object.phase)?;
            let bounds = copy.bounding_box().unwrap();
            copy.shift(&(object.bounds.left() - bounds.left()), &(object.bounds.top() - bounds.top()))?;
            rebuilt.extend(copy.tree()?.cells().unwrap());
        }
        let cells_after = |rule: &Rule, generations: &BigUint| {
            let mut then = universe(cells.clone(), &rule.to_string());
            then.advance(generations.clone()).unwrap();
            BTreeSet::from_iter(then.tree().unwrap().cells().unwrap())
        };
        prop_assert_eq!(rebuilt, cells_after(start.rule(), &ending.lifespan));

        let (range, later) = (ending.rule_range.unwrap().isotropic, ending.lifespan + 1000u32);
        for end in [range.start(), range.end()] {
            prop_assert_eq!(cells_after(end, &later), cells_after(start.rule(), &later));
        }
    }
}
