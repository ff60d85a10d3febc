//! What must hold for any pattern, tried on random soups.

use std::collections::BTreeMap;

use ahash::AHashMap;
use num_traits::ToPrimitive;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::naive::step_cells;
use crate::geometry::{Cell, Orientation};
use crate::object::{Classifier, Orbit, groups_after, split};

const GRIDS: [&str; 8] =
    ["", ":P11,10", ":T10,11", ":T10+3,10", ":K10*,11", ":C10,11", ":S10", ":T0,10"];

/// The analysis without what says where the pattern is, or which way it goes.
fn without_position(mut analysis: Analysis) -> Analysis {
    let straighten = |motion: &mut Motion| {
        let mut ways = [&motion.dx, &motion.dy].map(|way| BigInt::from(way.magnitude().clone()));
        ways.sort();
        [motion.dx, motion.dy] = ways;
    };
    match &mut analysis {
        Analysis::Periodic(it) => straighten(&mut it.motion),
        Analysis::Linear(it) => {
            it.engines.iter_mut().for_each(straighten);
            it.checked_to = BigUint::ZERO;
        }
        Analysis::Settles(Ending { ash: Some(ash), .. }) => {
            let (width, height) = (ash.width(), ash.height());
            *ash = Rect::new(0, 0, width.clone().min(height.clone()), width.max(height)).unwrap();
        }
        _ => {}
    }
    analysis
}

const LEAD: i64 = 60;

/// The separate objects of a settled pattern, [`LEAD`] generations on.
fn objects(pattern: &Universe, monitor: &mut Monitor) -> Vec<Orbit> {
    let (stepper, cells) =
        (ListStepper::of(pattern.rule()), Copier::new(pattern).list(pattern).unwrap());
    let clusters =
        groups_after(&stepper, &cells, (LEAD as u64, 120), monitor, |sets, shares, _| {
            sets.join_all(shares)
        });
    let mut objects = Vec::new();
    for cluster in clusters.unwrap() {
        let orbit = Orbit::of(&stepper, &cluster, 1000, monitor).unwrap().unwrap();
        for part in split::parts(&stepper, &orbit, monitor).unwrap() {
            objects.push(Orbit::of(&stepper, &part, 1000, monitor).unwrap().unwrap());
        }
    }
    objects
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn lists_step_as_the_naive_stepper_does(
        cells in soup(),
        rule in select(&["Life", "B2/S34H", "W110", "B03/S23"][..]),
        grid in select(&GRIDS[..]),
    ) {
        let rule = format!("{rule}{grid}").parse()?;
        let stepper = ListStepper::of(&rule);
        let first: Vec<Cell> = cells.iter().copied().map(Cell::from).collect();
        let last = (0..9).fold(first, |list, time| stepper.step(&list, time));
        prop_assert_eq!(Vec::from_iter(last.into_iter().map(Cell::pair)), step_cells(&cells, &rule, false, 9));
    }

    #[test]
    fn the_answer_does_not_depend_on_how_the_pattern_lies(
        cells in soup(),
        rule in select(&ISOTROPIC[..]),
        turn in select(&Orientation::ALL[..]),
        (dx, dy, scale) in (any::<i16>(), any::<i16>(), select(&[0u8, 80][..])),
    ) {
        let pattern = universe(cells, rule);
        let mut moved = pattern.try_clone()?;
        moved.orient(turn)?;
        moved.shift(&(BigInt::from(dx) << scale), &BigInt::from(dy))?;
        let answer = |pattern| without_position(analyze_within(pattern, 2000));
        // How far growth is followed depends on the tree, and so on where the pattern lies.
        let expected = answer(&pattern);
        prop_assume!(expected.kind() != "grows");
        prop_assert_eq!(answer(&moved), expected);
    }

    #[test]
    fn the_census_put_back_together_is_the_pattern_far_in_the_future(
        cells in soup(),
        rule in select(&ISOTROPIC[..]),
        future in 1i64 << 30..1 << 40,
    ) {
        let start = universe(cells, rule);
        let Analysis::Settles(ending) = analyze_within(&start, 4000) else {
            return Err(TestCaseError::reject("it does not settle"));
        };
        let (stepper, monitor) = (ListStepper::of(start.rule()), &mut Monitor::default());
        let real_at = |age: i64| {
            let mut then = start.try_clone().unwrap();
            then.advance(age as u64).unwrap();
            then
        };
        let lifespan = ending.lifespan.to_i64().unwrap();
        let taken_at = lifespan / 2 * 2 + 4000;
        let objects = objects(&real_at(taken_at - LEAD), monitor);

        let (classifier, mut counts) = (Classifier::new(&stepper), BTreeMap::new());
        for object in &objects {
            *counts.entry(classifier.apgcode(object, monitor)?).or_default() += 1;
        }
        prop_assert_eq!(counts, BTreeMap::from_iter(ending.census.into_iter().map(|it| (it.apgcode, it.count))));

        let mut is_real_at = |age: i64| {
            let wound = objects.iter().flat_map(|object| object.cells_at(&stepper, age - taken_at, monitor).unwrap());
            let mut wound: Vec<Cell> = wound.collect();
            wound.sort_unstable();
            wound == Copier::new(&start).list(&real_at(age)).unwrap()
        };
        prop_assert!(is_real_at(future) && is_real_at(lifespan));
        prop_assert!(lifespan == 0 || !is_real_at(lifespan - 1));
    }

    #[test]
    fn on_a_finite_grid_the_lifespan_is_where_the_cycle_begins(
        cells in soup(),
        rule in select(&["Life", "B36/S23", "B2/S34H", "B01245/S0125"][..]),
        grid in select(&GRIDS[1..7]),
    ) {
        let pattern = universe(cells.clone(), &format!("{rule}{grid}"));
        let alternates = ListStepper::of(pattern.rule()).alternates();
        let (mut now, mut seen) = (step_cells(&cells, pattern.rule(), false, 0), AHashMap::new());
        let cycle_start = (0..3000u32).find_map(|age| {
            let next = step_cells(&now, pattern.rule(), age % 2 == 1, 1);
            let cells = std::mem::replace(&mut now, next);
            if cells.is_empty() { Some(age) } else { seen.insert((cells, alternates && age % 2 == 1), age) }
        });
        prop_assume!(cycle_start.is_some());
        let (Analysis::Settles(ending) | Analysis::Dies(ending)) = analyze_within(&pattern, 50_000) else {
            return Err(TestCaseError::fail("no ending"));
        };
        prop_assert_eq!(ending.lifespan.to_u32(), cycle_start);
    }
}
