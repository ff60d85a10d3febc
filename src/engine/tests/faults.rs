//! Steps that are cut short, and results that many threads replace at once.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::*;
use crate::base::Pool;
use crate::engine::hashlife::{HashLife, Step, Streams};
use crate::kernel::Stepper;

fn life_on(threads: usize) -> HashLife {
    HashLife::new(&Stepper::new(Rule::default().tables(), Default::default()), Pool::new(threads))
}

fn advance(
    hashlife: &mut HashLife,
    tree: &mut Tree,
    generations: u32,
    mut poll: impl FnMut(usize),
) {
    let poll = &mut |status: crate::engine::hashlife::Status| {
        poll(status.collections);
        ControlFlow::Continue(())
    };
    hashlife.step(tree, Step { generations: &generations.into(), from_odd: false, poll }).unwrap();
}

#[test]
fn a_panic_in_mid_step_leaves_the_cells_the_budget_and_the_claims_right() {
    let cells = soup(3, 300, (0, 0));
    let (mut hashlife, mut tree) =
        (life_on(2), Tree::from_cells(cells.iter().copied(), 300 << 10).unwrap());
    // What this leaves behind makes the next collection move the root.
    advance(&mut hashlife, &mut tree, 1, |_| ());
    let before = tree.cells();
    let failing =
        || advance(&mut hashlife, &mut tree, 200, |collections| assert!(collections == 0));
    assert!(catch_unwind(AssertUnwindSafe(failing)).is_err());

    assert_eq!(tree.cells(), before);
    tree.store.release_unused();
    assert_eq!(tree.store.budget().spare() + tree.store.bytes(), 300 << 10);
    advance(&mut hashlife, &mut tree, 200, |_| ());
    assert_eq!(tree.cells(), Some(naive::step_cells(&cells, &Rule::default(), false, 201)));
}

#[test]
fn many_threads_retag_the_same_squares_again_and_again() {
    let cells = soup(8, 300, (0, 0));
    let (mut hashlife, mut tree) =
        (life_on(8), Tree::from_cells(cells.iter().copied(), AMPLE).unwrap());
    let expected =
        [1, 2, 3, 5].map(|by| (by, naive::step_cells(&cells, &Rule::default(), false, by.into())));
    let start = tree.root;
    for (generations, expected) in expected.iter().cycle().take(60) {
        tree.root = start;
        advance(&mut hashlife, &mut tree, *generations, |_| ());
        assert!(tree.cells().as_ref() == Some(expected));
    }
}

#[test]
fn streams_are_held_apart_along_every_axis() {
    for axis in 0..4 {
        let (mut hashlife, mut streams) = (life_on(1), Streams::default());
        let mut tree =
            Tree::from_cells(opposed_streams(0x5eed_1234_abcd, axis, 160), AMPLE).unwrap();
        for _ in 0..2 {
            let poll = &mut |_| ControlFlow::Continue(());
            let step = Step { generations: &256u32.into(), from_odd: false, poll };
            streams.step(&mut hashlife, &mut tree, step).unwrap();
        }
        assert!(streams.held_apart() > 0, "axis {axis}");
    }
}
