use std::collections::BTreeSet;

use life_explorer::{Error, Placement};

use super::*;

/// The least image of some cells, whatever their place and orientation.
fn canonical(cells: &Cells) -> Cells {
    Orientation::ALL.map(|turn| put_at(&turned(cells, turn), (0, 0))).into_iter().min().unwrap()
}

/// Two parts together, in the last generation before they disturb each other.
fn first_disturbed(parts: [&Universe; 2], generations: u32) -> Option<Cells> {
    let [mut a, mut b] = parts.map(|part| part.try_clone().unwrap());
    let mut both = a.try_clone().unwrap();
    both.combine(&b, Combination::Union).unwrap();
    (0..generations).find_map(|_| {
        let before = cells_of(&both);
        [&mut a, &mut b, &mut both].into_iter().for_each(|it| it.advance(1u8).unwrap());
        let apart = combined(&cells_of(&a), &cells_of(&b), Combination::Union);
        (cells_of(&both) != apart).then(|| canonical(&before))
    })
}

#[test]
fn two_gliders_meet_in_71_ways() {
    let glider = built_in("glider");
    assert_eq!(glider.collisions(&glider).unwrap().len(), 71);
}

#[test]
fn a_glider_meets_a_target_in_every_way_that_aiming_finds() {
    let glider = built_in("glider");
    for name in ["block", "blinker", "boat"] {
        let (target, mut aimed) = (built_in(name), BTreeSet::new());
        for at in 0..4 * 2 * 21 {
            let (mut placement, mut moved) = (Placement::default(), empty("Life"));
            (placement.orientation, placement.generations) =
                (Orientation::ALL[at % 4], (at / 4 % 2).into());
            placement.at = Some(((at / 8).into(), 10.into()));
            moved.place(&target, &placement).unwrap();
            aimed.extend(first_disturbed([&glider, &moved], 80));
        }
        for (a, b) in [(&glider, &target), (&target, &glider)] {
            let listed: Vec<Universe> = a.collisions(b).unwrap().map(Result::unwrap).collect();
            assert_eq!(listed.len(), aimed.len(), "{name}");
            let passes_through = |start: &Universe| {
                let mut later = start.try_clone().unwrap();
                (0..40).find_map(|_| {
                    let cells = canonical(&cells_of(&later));
                    later.advance(1u8).unwrap();
                    aimed.get(&cells)
                })
            };
            assert_eq!(
                listed.iter().filter_map(passes_through).collect::<BTreeSet<_>>().len(),
                aimed.len()
            );
        }
    }
}

#[test]
fn objects_that_cannot_meet_are_refused() {
    let refused = |a, b| matches!(built_in(a).collisions(&built_in(b)), Err(Error::Invalid(_)));
    assert!(refused("block", "blinker") && refused("glider", "diehard"));

    let triangular: Universe = "x = 1, y = 1, rule = R1,C0,S,B1,NW010000000L\no!".parse().unwrap();
    let refusal = triangular.collisions(&triangular).err().unwrap();
    assert!(refusal.to_string().contains("odd and even cells differ"), "{refusal}");
}

#[test]
fn hexagonal_objects_meet_in_the_same_ways_however_they_are_given() {
    let read =
        |cells: &str| format!("x = 5, y = 5, rule = B2o/S2m34H\n{cells}").parse::<Universe>();
    let (ship, target) = (read("2bo$o$bo$2bo$3b2o!").unwrap(), read("o$b2o!").unwrap());
    let ways = ship.collisions(&target).unwrap().len();
    assert!(ways > 0);
    for (_, turn) in life_explorer::Turn::HEXAGONAL_ROTATIONS {
        let mut turned = ship.try_clone().unwrap();
        turned.turn(turn).unwrap();
        assert_eq!(turned.collisions(&target).unwrap().len(), ways);
        assert_eq!(target.collisions(&turned).unwrap().len(), ways);
    }
}
