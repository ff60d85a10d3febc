use super::edges::{block, read_at};
use super::*;

const GLIDER: [Cell; 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
const R_PENTOMINO: [Cell; 5] = [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)];

#[test]
fn known_patterns_do_what_they_are_known_for() {
    let life = Rule::default();
    assert_eq!(step_cells(&GLIDER, &life, false, 4), GLIDER.map(|(x, y)| (x + 1, y + 1)));
    assert_eq!(step_cells(&R_PENTOMINO, &life, false, 1103).len(), 116);
    assert_eq!(step_cells(&GLIDER, &"Life:T8,8".parse().unwrap(), false, 32), GLIDER);
    let strobing = "B03/S23".parse().unwrap();
    let populations = [0, 1, 2, 3, 4].map(|n| step_cells(&GLIDER, &strobing, false, n).len());
    assert_eq!(populations, [5, 17, 6, 24, 10]);
}

#[test]
fn edges_agree_with_the_engines_and_sight_across_them_is_mutual() {
    let grids = "P5,4 T5,4 T1,2 T5+2,4 T5,4-3 K6*,5 K6*+1,5 K5,4* K5,4*+1 C5,4 C1,2 S5 S1";
    for suffix in grids.split(' ') {
        let grid = format!("Life:{suffix}").parse::<Rule>().unwrap().grid().unwrap();
        let seen_by = |cell| block(cell).filter_map(move |place| read_at(grid, place));
        let square = (-4..4).flat_map(|x| (-4..4).map(move |y| (x, y)));
        for cell in square.filter(|&(x, y)| grid.contains(x, y)) {
            assert!(block(cell).all(|(x, y)| read_at(grid, (x, y)) == grid.seen_at(x, y)));
            assert!(seen_by(cell).all(|other| seen_by(other).any(|back| back == cell)), "{suffix}");
        }
    }
}

#[test]
fn a_refused_run_changes_nothing_and_a_stopped_one_keeps_its_progress() {
    let mut tree = Tree::from_cells(R_PENTOMINO, 1 << 24).unwrap();
    let (life, mut generation, far) = (Rule::default(), BigUint::ZERO, BigUint::from(u128::MAX));
    let refused =
        advance(&mut tree, &life, &mut generation, &far, &mut |_| ControlFlow::Continue(()));
    assert!(refused.unwrap_err().to_string().contains("generations of this pattern would fit"));
    assert_eq!((tree.cells().unwrap(), &generation), (R_PENTOMINO.to_vec(), &BigUint::ZERO));

    let stopped = advance(&mut tree, &life, &mut generation, &far, &mut |at| {
        if *at < 7u8.into() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    assert!(matches!(stopped, Err(Error::Cancelled)));
    assert_eq!(generation, 7u8.into());
    assert_eq!(tree.cells().unwrap(), step_cells(&R_PENTOMINO, &life, false, 7));
}
