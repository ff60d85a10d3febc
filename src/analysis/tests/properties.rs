//! What must hold for any pattern, tried on random soups.

use ahash::AHashMap;
use num_traits::ToPrimitive;
use proptest::prelude::*;
use proptest::sample::select;

use super::*;
use crate::engine::naive::step_cells;
use crate::geometry::Orientation;

const GRIDS: [&str; 8] =
    ["", ":P11,10", ":T10,11", ":T10+3,10", ":K10*,11", ":C10,11", ":S10", ":T0,10"];

/// The analysis without what says where the pattern is, or which way it goes.
fn without_position(mut analysis: Analysis) -> Analysis {
    if let Analysis::Settles(ending) = &mut analysis {
        ending.changes = None;
    }
    let straighten = |motion: &mut Motion| {
        let mut ways = [&motion.dx, &motion.dy].map(|way| BigInt::from(way.magnitude().clone()));
        ways.sort();
        [motion.dx, motion.dy] = ways;
    };
    match &mut analysis {
        Analysis::Periodic(it) => straighten(&mut it.motion),
        Analysis::Linear(it) => {
            it.engines.iter_mut().for_each(straighten);
            (it.checked_to, it.streams, it.changes) = Default::default();
        }
        Analysis::Settles(Ending { ash: Some(ash), .. }) => {
            let (width, height) = (ash.width(), ash.height());
            *ash = Rect::new(0, 0, width.clone().min(height.clone()), width.max(height)).unwrap();
        }
        _ => {}
    }
    analysis
}

proptest! {
    #![proptest_config(seeded(48))]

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
    fn on_a_finite_grid_the_lifespan_is_where_the_cycle_begins(
        cells in soup(),
        rule in select(&["Life", "B36/S23", "B2/S34H", "B01245/S0125"][..]),
        grid in select(&GRIDS[1..7]),
    ) {
        let pattern = universe(cells.clone(), &format!("{rule}{grid}"));
        let alternates = pattern.rule().alternates();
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
