//! Trees with states against plain maps of cells.

use std::collections::BTreeMap;

use super::rows::Run;
use super::*;
use crate::geometry::{Orientation, Rect};

type Map = BTreeMap<(i64, i64), u8>;

const AMPLE: usize = 1 << 28;

/// Runs of random states and lengths, some longer than several leaves.
fn random(seed: u64, states: usize) -> Map {
    let (mut random, mut cells) = (fastrand::Rng::with_seed(seed), Map::new());
    for _ in 0..60 {
        let (x, y, state) = (random.i64(-90..90), random.i64(-40..40), random.usize(1..states));
        let length = [1, 2, 40, 400][random.usize(..4)];
        cells.extend((x..x + length).map(|x| ((x, y), state as u8)));
    }
    cells
}

fn tree_of(cells: &Map, states: usize) -> Tree {
    Tree::from_states(cells.iter().map(|(&(x, y), &state)| (x, y, state)), AMPLE, states).unwrap()
}

fn map_of(tree: &Tree) -> Map {
    each_state(tree).map(|(x, y, state)| ((x, y), state)).collect()
}

#[test]
fn states_survive_runs_moves_and_maps() {
    for (seed, states) in (0..).zip([2, 3, 4, 5, 29, 256]) {
        let cells = random(seed, states);
        let mut tree = tree_of(&cells, states);
        assert_eq!(map_of(&tree), cells);

        let mut counts = BTreeMap::new();
        cells.values().for_each(|&state| *counts.entry(state).or_default() += 1u8);
        assert_eq!(tree.state_counts(), Vec::from_iter(counts));

        let (frame, mut rebuilt) =
            (Rect::new(-100, -50, 700, 100).unwrap(), tree.empty_like().unwrap());
        let (mut builder, mut at) =
            (Builder::new(&mut rebuilt.store, frame.left(), frame.top()), (0, 0));
        let add = |run: Run| {
            if run.y > at.1 {
                builder.down(run.y - at.1)?;
                at.0 = 0;
            }
            builder.run_of(0, run.x - at.0);
            builder.run_of(run.state, run.length);
            at = (run.x + run.length, run.y);
            Ok(())
        };
        tree.for_each_run(&frame, add).unwrap();
        rebuilt.root = builder.finish().unwrap();
        assert!(rebuilt.same_cells(&tree));

        assert!(tree.map_states(256, |state| state).unwrap().same_cells(&tree));
        let odd = cells.iter().filter(|(_, state)| *state % 2 == 1).map(|(&at, _)| (at, 1));
        assert_eq!(map_of(&tree.map_states(2, |state| state % 2).unwrap()), odd.collect());

        let bounds = tree.bounding_box().unwrap();
        let axis = i64::try_from(bounds.top() + bounds.bottom()).unwrap();
        let flip = Orientation::ALL.into_iter().find(|turn| turn.apply((1, 2)) == (1, -2)).unwrap();
        tree.transform(flip, &7.into(), &0.into()).unwrap();
        tree.crop(&Rect::new(0, -100, 50, 200).unwrap()).unwrap();
        tree.shrink();
        let moved = cells.iter().map(|(&(x, y), &state)| ((x + 7, axis - y), state));
        assert_eq!(map_of(&tree), moved.filter(|((x, _), _)| (0..50).contains(x)).collect());
    }
}

#[test]
fn combinations_follow_their_definitions() {
    type Definition = fn(u8, u8) -> u8;
    let definitions: [(_, Definition); 4] = [
        (Combination::Union, |a, b| if b == 0 { a } else { b }),
        (Combination::Intersection, |a, b| if b == 0 { 0 } else { a }),
        (Combination::Difference, |a, b| if b == 0 { a } else { 0 }),
        (Combination::ExclusiveOr, |a, b| if b == 0 { a } else { b * u8::from(a != b) }),
    ];
    for (how, definition) in definitions {
        for states in [2, 3, 30] {
            let (ours, theirs) = (random(1, states), random(2, states));
            let (mut tree, other) = (tree_of(&ours, states), tree_of(&theirs, states));
            let imported = tree.store.import(&other.store, other.root).unwrap();
            tree.root = tree.store.combine(tree.root, imported, how).unwrap();
            let state = |cells: &Map, at| cells.get(at).copied().unwrap_or(0);
            let places = ours.keys().chain(theirs.keys());
            let expected = places.map(|at| (*at, definition(state(&ours, at), state(&theirs, at))));
            assert_eq!(map_of(&tree), expected.filter(|&(_, state)| state != 0).collect());
        }
    }
}

#[test]
fn a_copy_has_the_same_cells_and_knows_its_squares() {
    for (seed, states) in (0..).zip([2, 3, 256]) {
        let mut cells = random(seed, states);
        // On both sides of the size from which a copy is made by marking.
        for most in [usize::MAX, 500] {
            cells = cells.into_iter().take(most).collect();
            assert_eq!(cells.len() > 4096, most == usize::MAX);
            let mut tree = tree_of(&cells, states);
            for way in [5, -5] {
                tree.transform(Orientation::Identity, &way.into(), &way.into()).unwrap();
            }
            let mut copy = tree.try_clone().unwrap();
            assert_eq!((map_of(&copy), copy.population()), (cells.clone(), cells.len().into()));
            assert!(copy.store.size().leaves < tree.store.size().leaves);
            assert_eq!(copy.store.import(&tree.store, tree.root), Ok(copy.root));
        }
    }
}
