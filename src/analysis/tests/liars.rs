//! Guessers that lie, and the prover that has to catch them.

use super::*;
use crate::analysis::guess::trails::Guesser;
use crate::analysis::prover::objects::{self, Claim};
use crate::analysis::prover::period;
use crate::analysis::prover::trails::{self, Trail, Trails};
use crate::geometry::{Cell, LiveCell, moved, sorted};
use crate::object::ListStepper;

fn at(name: &str, x: i64, y: i64) -> Vec<LiveCell> {
    moved(&sorted(cells_of(name)), Cell { x, y })
}

/// Whether the prover takes the claims for the final objects of these parts.
fn has_settled(parts: &[&[LiveCell]], claims: &[(&[LiveCell], u64)]) -> bool {
    let stepper = ListStepper::of(&crate::Rule::default()).unwrap();
    let claims = Vec::from_iter(
        claims.iter().map(|&(cells, period)| Claim { cells: cells.to_vec(), period }),
    );
    let proved =
        objects::prove(&stepper, &sorted(parts.concat()), &claims, &mut Monitor::default());
    proved.unwrap().is_some_and(|it| it.encounter.is_none())
}

#[test]
fn false_objects_are_rejected() {
    let (block, glider, chaos) =
        (&at("block", 0, 0)[..], &at("glider", 20, 20)[..], &at("rpentomino", -40, 0)[..]);
    assert!(has_settled(&[block, glider], &[(block, 1), (glider, 4)]));
    assert!(!has_settled(&[block, glider], &[(block, 1), (glider, 3)]), "too short a period");
    assert!(
        !has_settled(&[block, glider, chaos], &[(block, 1), (glider, 4)]),
        "a part is left out"
    );
    assert!(!has_settled(&[block], &[(block, 1), (glider, 4)]), "a part is made up");
    assert!(!has_settled(&[block], &[(block, 1), (block, 1)]), "a part is counted twice");
    assert!(!has_settled(&[block, chaos], &[(block, 1), (chaos, 2000)]), "chaos");
    assert!(!has_settled(&[block], &[(block, 1), (&[], 1)]), "no cells");
    let (beside, target) = (&at("block", 3, 2)[..], &at("block", 1_000_000, 1_000_000)[..]);
    assert!(!has_settled(&[block, beside], &[(block, 1), (beside, 1)]), "they share a neighbour");
    assert!(!has_settled(&[target, glider], &[(target, 1), (glider, 4)]), "they will meet");
}

#[test]
fn a_close_pass_is_accepted_only_if_stepping_shows_it_harmless() {
    let stepper = ListStepper::of(&crate::Rule::default()).unwrap();
    let (monitor, mut close_but_harmless) = (&mut Monitor::default(), 0);
    for (name, period) in [("blinker", 2), ("beehive", 1), ("pentadecathlon", 15)] {
        for lane in -16..=16 {
            let (glider, target) = (at("glider", 0, 0), at(name, 40 + lane, 40));
            let cells = sorted([&glider[..], &target].concat());
            let alone = |cells: &[LiveCell], monitor: &mut Monitor| {
                (0..400)
                    .fold(cells.to_vec(), |now, time| stepper.step(&now, time, monitor).unwrap())
            };
            let apart = sorted([alone(&glider, monitor), alone(&target, monitor)].concat());
            let is_harmless = alone(&cells, monitor) == apart;

            let claims = [Claim { cells: glider, period: 4 }, Claim { cells: target, period }];
            let proved = objects::prove(&stepper, &cells, &claims, monitor).unwrap().unwrap();
            close_but_harmless += u32::from(is_harmless && proved.encounter.is_some());
            let checked = proved.with_passes_checked(&stepper, monitor).unwrap();
            assert_eq!(checked.encounter.is_none(), is_harmless, "{name} on lane {lane}");
        }
    }
    assert!(close_but_harmless > 0);
}

#[test]
fn a_false_period_is_rejected() {
    let pulsar = read("pulsar", "Life");
    let is_proved = |period: u8| {
        period::confirm(&pulsar, &period.into(), Copier::new(&pulsar), &mut Monitor::default())
            .unwrap()
            .is_some()
    };
    assert_eq!([2, 3, 4, 9].map(is_proved), [false, true, false, true]);
}

/// Whether the prover accepts for `real` the honest trails of `model`, once a liar has been at them.
fn grows(model: &Universe, real: &Universe, lie: impl Fn(&mut Trails)) -> bool {
    let (copier, monitor) = (Copier::new(model), &mut Monitor::default());
    let bench = &mut copier.for_leaps(model).unwrap();
    let mut claim = Guesser { copier, real: model, bench }.propose(30, monitor).unwrap().unwrap();
    lie(&mut claim);
    trails::prove(real, &mut claim, bench, monitor).unwrap().is_some()
}

#[test]
fn false_trails_are_rejected() {
    let mut gun = read("gosper", "Life");
    gun.advance(300u32).unwrap();
    assert!(grows(&gun, &gun, |_| {}));
    let lies: [fn(&mut Trails); 6] = [
        |claim| claim.period *= 2,
        |claim| claim.period = 0,
        |claim| claim.all.retain(|trail| trail.step() == Cell::ZERO),
        |claim| claim.all.retain(|trail| trail.step() != Cell::ZERO),
        |claim| claim.all.iter_mut().for_each(|trail| trail.to = trail.to * 2),
        |claim| claim.all.push(Trail { from: Cell { x: 61, y: 0 }, ..claim.all[0] }),
    ];
    for (number, lie) in lies.into_iter().enumerate() {
        assert!(!grows(&gun, &gun, lie), "lie {number}");
    }
}

#[test]
fn trails_that_hold_for_ages_are_rejected_if_they_will_meet_something() {
    let mut gun = read("gosper", "Life");
    gun.advance(300u32).unwrap();
    let (head_x, head_y) = *gun.tree().unwrap().cells().unwrap().last().unwrap();
    for (aside, is_clear) in [(0, false), (40, true)] {
        let block = at("block", head_x + 1_000_000_000 + aside, head_y + 1_000_000_000);
        let block = universe(block.iter().map(|it| it.at.pair()), "Life");
        let mut both = gun.try_clone().unwrap();
        both.combine(&block, crate::Combination::Union).unwrap();
        let with_block = |claim: &mut Trails| {
            let cells = claim.canvas.take(&block).unwrap();
            claim.all.push(Trail { cells, from: Cell::ZERO, to: Cell::ZERO });
        };
        assert_eq!(grows(&gun, &both, with_block), is_clear);
    }
}
