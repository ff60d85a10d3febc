use super::edges::{block, read_at};
use super::*;
use crate::base::{Control, Progress};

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
    let refused = advance(&mut tree, &life, &mut generation, &far, &mut Monitor::default());
    assert!(refused.unwrap_err().to_string().contains("generations of this pattern would fit"));
    assert_eq!((tree.cells().unwrap(), &generation), (R_PENTOMINO.to_vec(), &BigUint::ZERO));

    let polls = std::sync::atomic::AtomicU8::new(0);
    let is_due = move || polls.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 7;
    let monitor = &mut Monitor::new(Control::default().cancelled_when(is_due), Progress::default());
    let stopped = advance(&mut tree, &life, &mut generation, &far, monitor);
    assert!(matches!(stopped, Err(Error::Cancelled)));
    assert_eq!(generation, 7u8.into());
    assert_eq!(tree.cells().unwrap(), step_cells(&R_PENTOMINO, &life, false, 7));
}

fn as_written(text: &str) -> Rule {
    crate::rule::RuleFinder::built_in().find(text, &Default::default()).unwrap()
}

/// A square of random states, about the origin.
fn soup(side: i64, states: usize) -> Vec<(i64, i64, u8)> {
    let mut seed = 1u32;
    let places = (0..side * side).map(|at| (at % side - side / 2, at / side - side / 2));
    let cells = places.map(|(x, y)| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (x, y, ((seed >> 16) as usize % states) as u8)
    });
    cells.filter(|cell| cell.2 != 0).collect()
}

#[test]
fn one_rule_in_two_families_evolves_alike() {
    for (text, other) in [
        ("Life", "R1,C0,M1,S3..4,B3..3,NM"),
        ("Life:P12,12", "R1,C2,S2-3,B3,N@FF:P12,12"),
        ("B03/S23:T12,12", "R1,C2,S2-3,B0,3:T12,12"),
        ("B0123478/S01234678", "R1,C2,S0-4,6-8,B0-4,7-8"),
        ("345/2/4", "R1,C4,S3-5,B2"),
        ("34/2/3H:T12,13", "R1,C3,S3-4,B2,NH:T12,13"),
        // Dead neighbours are counted instead of live ones.
        ("Life:P12,12", "R1,C2,S5-6,B5,NW111101111,10:P12,12"),
        ("R1,C2,S2-3,B3,NL:T12,13", "R2,C2,S2-3,B3,N@07FDC0L:T12,13"),
    ] {
        let [rule, other] = [text, other].map(as_written);
        let start = soup(12, rule.states());
        let end = step_states(&start, &rule, false, 5);
        assert!(!end.is_empty() && end != start, "{rule}");
        assert_eq!(end, step_states(&start, &other, false, 5), "{other}");
    }
}

#[test]
fn without_walls_the_odd_states_follow_the_base_rule() {
    let odd = |cells: &[(i64, i64, u8)]| -> Vec<Cell> {
        cells.iter().filter(|cell| cell.2 % 2 == 1).map(|&(x, y, _)| (x, y)).collect()
    };
    for text in ["LifeHistory", "B2/S34HSuper:K16*,16", "B0123478/S01234678Super:S16"] {
        let rule = as_written(text);
        let mut start = soup(16, rule.states());
        start.retain(|cell| cell.2 != 6);
        let wanted = step_cells(&odd(&start), &rule.without_marks().unwrap(), false, 9);
        assert_eq!(odd(&step_states(&start, &rule, false, 9)), wanted, "{text}");
    }
}

#[test]
fn an_electron_runs_and_the_ant_turns() {
    let wire = |head: i64| -> Vec<_> {
        let state = |x| [(head, 1), (head - 1, 2)].iter().find(|it| it.0 == x).map_or(3, |it| it.1);
        (0..9).map(|x| (x, 0, state(x))).collect()
    };
    assert_eq!(step_states(&wire(1), &as_written("WireWorld"), false, 6), wire(7));
    let turned = step_states(&[(0, 0, 2)], &as_written("Langtons-Ant"), false, 5);
    assert_eq!(turned, [(-1, 0, 5), (1, 0, 1), (0, 1, 1), (1, 1, 1)]);
}

#[test]
fn a_range_too_great_to_step_naively_is_refused_at_once() {
    let rule = as_written("R500,C2,S2,B3");
    let mut map = CellMap::new(soup(60, 2), &rule, false);
    let refused = map.run(&1u8.into(), 1 << 30, &mut |_| panic!("a step was begun"));
    assert!(matches!(refused, Err(Error::Limit(_))));
}
