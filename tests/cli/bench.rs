//! `circuit`, `synthesis`, winding back, `--until`, sweeps, three-way collisions and names.

use std::collections::BTreeSet;

use crate::sandbox::{Outcome, Sandbox};

fn compose(sandbox: &Sandbox, parts: &[&str]) -> Outcome {
    sandbox.command("compose").args(parts).output().unwrap().into()
}

#[test]
fn a_circuit_that_is_not_restored_exits_with_4() {
    let sandbox = Sandbox::new();
    let snark = sandbox.life("circuit snark --json").done().json();
    assert_eq!(
        (&snark["repeat_time"], &snark["outputs"][0]["colour"]),
        (&"43".into(), &"preserved".into())
    );
    assert!(sandbox.life("circuit fx77 --csv").done().stdout.contains("Herschel:26:3:77"));
    compose(&sandbox, &["glider", "snark distance=9 lane=1", "-o", "off.rle"]).done();
    let wreck = sandbox.life("circuit off.rle --json").exits(4).json();
    assert!(wreck["repeat_time"].is_null() && wreck["lost"][0]["apgcode"].is_string());
    sandbox.life("circuit block").refuses(1, "no signal");
}

#[test]
fn a_file_of_steps_is_checked_and_wound_back() {
    let sandbox = Sandbox::new();
    sandbox.write("steps.rle", "2bo$obo$b2o4$b2o$obo$2bo!\n2o$2o9$11bo$12bo$10b3o!\n");
    let lines = sandbox.life("synthesis --all steps.rle --csv").done().stdout;
    assert!(
        lines.contains(",2,true,") && lines.contains(",1,false,xs4_33:0:0 xq4_153:10:10"),
        "{lines}"
    );
    sandbox.life("run steps.rle --gens -200 -o earlier.rle --verify").done();
    sandbox.life("run earlier.rle --gens 200 -o again.rle").done();
    sandbox.life("diff steps.rle again.rle").done();
    sandbox
        .life("run 2o$2o9$11bo$12bo$10b3o! --gens -1e9")
        .refuses(1, "the block at (0, 0) and the glider at (10, 10) would have met");
}

#[test]
fn until_ends_a_series_and_names_the_file() {
    let sandbox = Sandbox::new();
    let series =
        sandbox.life("run diehard --until population<=0 --every 50 --json -o g{gen}.rle").done();
    assert_eq!(series.each("generation"), ["0", "50", "100", "130"]);
    assert!(sandbox.list("").contains(&"g130.rle".to_owned()));
    assert_eq!(
        sandbox.life("run diehard --until population<=0 --gens 130 --json").done().json()["generation"],
        "130"
    );
    let short = sandbox
        .life("run diehard --until population<=0 --gens 129 --json")
        .exits(4)
        .says("does not hold");
    assert_eq!(short.json()["generation"], "129");
    assert_eq!(
        sandbox.life("run glider --until has=block --to 1e30 --json").exits(4).says("never").json()
            ["generation"],
        format!("1{:030}", 0)
    );
    sandbox.life("run glider --until population>9").refuses(2, ">=");
    let stopped = sandbox.life("run gosper --until has=pulsar --timeout 300ms -o x.rle").exits(3);
    stopped.says("life run x.partial.mc --until has=pulsar");
}

#[test]
fn a_sweep_is_a_stream_of_named_patterns() {
    let sandbox = Sandbox::new();
    let stream = compose(&sandbox, &["glider gens=0..1", "eater distance=5 lane=-1..1"])
        .done()
        .says("6 patterns")
        .stdout;
    let reports = sandbox.life_reading("analyze - --all --json", &stream).done();
    assert_eq!(
        reports.each("pattern")[..4],
        ["gens=0; lane=-1", "gens=0; lane=0", "gens=0; lane=1", "gens=1; lane=-1"]
    );
    assert_eq!(reports.each("final_population")[1], "7");
    compose(&sandbox, &["glider at=0..1e6,0..1e6"]).refuses(2, "1,000,002,000,001 patterns");
    compose(&sandbox, &["glider at=2..1,0"]).refuses(2, "runs backward");
    compose(&sandbox, &["block", "snark distance=9"]).refuses(1, "no signal leaves");
}

#[test]
fn shards_of_three_way_collisions_add_up() {
    let sandbox = Sandbox::new();
    let list = |options: &str| {
        sandbox
            .life(&format!("collide glider glider block --max-gens 6 --json {options}"))
            .done()
            .says("roughly")
            .each("rle")
    };
    let (all, shards) = (list(""), [list("--shard 1/2"), list("--shard 2/2")]);
    assert!(all.len() > 20 && shards[0].len() + shards[1].len() == all.len());
    assert_eq!(BTreeSet::from_iter(shards.concat()), BTreeSet::from_iter(all.clone()));
    assert_eq!(list("--limit 3"), all[..3]);
    let ponds = sandbox.life("collide glider glider --makes-only pond --json").done();
    assert_eq!(ponds.each("ash_apgcode"), ["xs8_6996"; 2]);
}

#[test]
fn every_name_of_a_census_is_that_object() {
    let names =
        include_str!("../../src/object/names.txt").lines().filter_map(|line| line.split_once(' '));
    let (codes, names): (Vec<_>, Vec<_>) = names.unzip();
    let reports =
        Outcome::from(Sandbox::new().command("analyze --json").args(names).output().unwrap());
    assert_eq!(reports.done().each("apgcode"), codes);
    // A board is not the oscillator called 101.
    assert_eq!(Sandbox::new().life("info [[1,0,1]] --json").done().json()["population"], "2");
}

#[test]
fn a_random_pattern_follows_from_its_seed() {
    let sandbox = Sandbox::new();
    let first = sandbox.life("info random:300x200:25 --json").done().json();
    assert!(
        (14_000..16_000).contains(&first["population"].as_str().unwrap().parse::<u32>().unwrap())
    );
    assert_eq!(
        sandbox.life(&format!("info {} --json", first["source"].as_str().unwrap())).done().json(),
        first
    );
    sandbox.life("diff random:30x30 random:30x30").exits(4);
    sandbox.life("info random:30").refuses(1, "random:64x64");
}

#[test]
fn rules_and_lists_of_ships() {
    let sandbox = Sandbox::new();
    sandbox.write("Mine.rule", "");
    assert_eq!(sandbox.life("rules mine --rule-dir . --json").done().each("name"), ["Mine"]);
    assert!(sandbox.life("rules highlife").done().stdout.contains("B36/S23"));

    sandbox.write("ships.sss", "# Ships\n5, B3/S23, 1, 1, 4, bo$2bo$3o!\n3, B3/S23, 0, 0, 2, 3o?!\n4, B2/S, 1, 0, 1, b2o$o2bo!\n");
    let reports = sandbox.life("analyze --all ships.sss --json").exits(1).says("line 3");
    assert_eq!(
        [reports.each("rule"), reports.each("speed")],
        [["B3/S23", "B2/S"], ["c/4 diagonal", "c orthogonal"]]
    );
}
