use life_explorer::analysis::Analysis;
use life_explorer::{Circuit, Lane, Placement, Signal};

use super::*;

fn attached(start: &str, parts: &[(&str, i64)]) -> Universe {
    let mut whole = Universe::open(start).unwrap();
    for &(name, distance) in parts {
        let mut lane = Lane::default();
        lane.distance = distance;
        let (part, placement) = whole.aim(&built_in(name), &lane, &Placement::default()).unwrap();
        whole.place(&part, &placement).unwrap();
    }
    whole
}

fn delays(circuit: &Circuit) -> Vec<u64> {
    let delay =
        |output: &Signal| if let Signal::Herschel(it) = output { Some(it.delay) } else { None };
    circuit.outputs.iter().filter_map(delay).collect()
}

#[test]
fn each_built_in_part_does_what_it_claims_however_it_lies() {
    let parts =
        catalog::all().iter().filter(|it| ["reflector", "conduit", "eater"].contains(&it.kind()));
    assert_eq!(parts.clone().count(), 8);
    for (entry, orientation) in parts.zip(Orientation::ALL) {
        let mut part = built_in(entry.key());
        part.orient(orientation).unwrap();
        let (circuit, claim) = (part.circuit().unwrap(), entry.behavior());
        match entry.kind() {
            "reflector" => {
                assert!(
                    claim.ends_with(&format!("repeat time {}", circuit.repeat_time.unwrap())),
                    "{claim}"
                );
                assert!(
                    matches!(&circuit.outputs[..], [Signal::Ship(ship)] if ship.name == Some("glider"))
                );
            }
            "conduit" => assert_eq!(
                delays(&circuit),
                [claim.split(' ').next().unwrap().parse::<u64>().unwrap()]
            ),
            _ => assert!(circuit.restored_after.is_some() && circuit.outputs.is_empty()),
        }
    }
}

#[test]
fn the_gaps_that_work_are_those_at_which_an_eater_is_left() {
    let circuit = built_in("eater").circuit().unwrap();
    let is_eaten = |&gap: &u64| {
        let (mut both, mut glider) =
            (built_in("eater"), universe(&put_at(&cells_of(&built_in("glider")), (-4, -5)), 2));
        both.combine(&glider, Combination::Union).unwrap();
        glider.rewind(gap).unwrap();
        both.combine(&glider, Combination::Union).unwrap();
        let is_whole = both.population() == 17u8.into();
        both.advance(500u32).unwrap();
        is_whole && cells_of(&both) == cells_of(&built_in("eater"))
    };
    let claimed = circuit.also_works.iter().copied().chain(circuit.repeat_time.unwrap()..60);
    assert_eq!(Vec::from_iter(claimed), Vec::from_iter((1..60).filter(is_eaten)));
}

#[test]
fn conduits_chain_and_marks_and_ghosts_change_nothing() {
    let chain = attached("o$obo$3o$2bo!", &[("fx77", 0), ("fx77", 0)]);
    let circuit = chain.circuit().unwrap();
    assert_eq!(delays(&circuit), [154]);

    let Signal::Herschel(output) = &circuit.outputs[0] else { unreachable!() };
    let (mut posted, mut ghost) = (chain, Placement::default());
    (ghost.orientation, ghost.at) = (output.orientation, Some(output.bounds.corner().into()));
    posted.place(&"o$o$3o$2bo!".parse().unwrap(), &ghost).unwrap();
    let mut rle = Vec::new();
    posted.write(&mut rle, life_explorer::Format::Rle).unwrap();
    let with_marks = String::from_utf8(rle)
        .unwrap()
        .replace("B3/S23", "LifeHistory")
        .replace('b', "B")
        .replace('o', "C")
        .replace("PCs", "Pos")
        .replace("HistCry", "History");
    assert_eq!(with_marks.parse::<Universe>().unwrap().circuit().unwrap(), circuit);
}

#[test]
fn parts_go_on_lanes_in_phase_and_either_way_round() {
    for distance in 20..28 {
        let circuit = attached("glider", &[("snark", 5), ("buckaroo", distance), ("eater", 20)])
            .circuit()
            .unwrap();
        assert_eq!((circuit.period, circuit.outputs.len(), circuit.repeat_time), (30, 0, Some(60)));
    }
    let heading = |orientation| {
        let (mut whole, mut mirror) = (built_in("glider"), Placement::default());
        mirror.orientation = orientation;
        let (part, placement) = whole.aim(&built_in("snark"), &Lane::default(), &mirror).unwrap();
        whole.place(&part, &placement).unwrap();
        let Signal::Ship(ship) = whole.circuit().unwrap().outputs.remove(0) else { unreachable!() };
        ship.course().unwrap().direction
    };
    assert_eq!([Orientation::Identity, Orientation::FlipVertical].map(heading), ["SW", "NE"]);

    let mut stopped = attached("newgun", &[("snark", 30), ("eater", 20)]);
    stopped.advance(4600u32).unwrap();
    assert!(
        matches!(stopped.analyze().unwrap(), Analysis::Periodic(it) if it.motion.period == 46u8.into())
    );
}

#[test]
fn a_wreck_has_losses_and_no_repeat_time() {
    let mut wreck = built_in("eater");
    wreck
        .combine(
            &universe(&put_at(&cells_of(&built_in("glider")), (-6, -5)), 2),
            Combination::Union,
        )
        .unwrap();
    let circuit = wreck.circuit().unwrap();
    let changes = circuit.changes.unwrap();
    assert_eq!(
        (circuit.repeat_time, changes.lost[0].name, changes.gained.len()),
        (None, Some("eater 1"), 0)
    );
}

#[test]
fn what_is_no_circuit_is_refused_with_the_reason() {
    for (pattern, reason) in [
        ("block", "no signal"),
        ("glider", "only a signal"),
        ("bo9bo$2bo9bo$3o7b3o9$40b2o$40b2o!", "2 signals"),
        ("bo$2bo$3o9$40b2o$40b2o!", "misses"),
        ("bo$2bo$3o9$41b2o$40b2o$41bo!", "not a still life"),
    ] {
        let refusal = Universe::open(pattern).unwrap().circuit().unwrap_err().to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_synthesis_has_a_target_and_names_the_pair_that_spoils_it() {
    let step = attached("glider", &[("eater", 10)]).synthesis().unwrap();
    assert_eq!((step.gliders, step.target[0].name, step.meeting), (1, Some("eater 1"), None));
    let meeting =
        Universe::open("2o$2o9$11bo$12bo$10b3o!").unwrap().synthesis().unwrap().meeting.unwrap();
    assert_eq!(meeting.objects.map(|it| it.name), [Some("block"), Some("glider")]);
    assert!(built_in("block").synthesis().unwrap_err().to_string().contains("no gliders"));
}
