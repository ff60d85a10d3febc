//! Reports and snapshots along the way.

use crate::sandbox::Sandbox;

fn generations(sandbox: &Sandbox, run: &str) -> String {
    sandbox.life(&format!("run {run} --json")).done().each("generation").join(" ")
}

#[test]
fn samples_merge_in_order_and_end_on_the_target() {
    let sandbox = Sandbox::new();
    assert_eq!(generations(&sandbox, "acorn --gens 25 --every 10"), "0 10 20 25");
    assert_eq!(generations(&sandbox, "acorn --gens 16 --doubling"), "0 1 2 4 8 16");
    assert_eq!(generations(&sandbox, "acorn --at 30 --at 7 --at 7"), "7 30");
    assert_eq!(
        generations(&sandbox, "acorn --to 9 --every 6 --doubling --at 3"),
        "0 1 2 3 4 6 8 9"
    );
    assert_eq!(generations(&sandbox, "acorn --gens 0 --every 5"), "0");
    sandbox.life("run acorn --gens 5 --at 6").refuses(1, "before --at 6");
}

#[test]
fn a_continued_series_keeps_to_the_same_generations() {
    let sandbox = Sandbox::new();
    sandbox.life("run acorn --gens 13 -o at13.mc").done();
    assert_eq!(generations(&sandbox, "at13.mc --to 35 --every 10 --doubling"), "16 20 30 32 35");
}

#[test]
fn snapshots_sort_in_order_and_hold_their_generation() {
    let sandbox = Sandbox::new();
    sandbox.life("run acorn --gens 100 --at 5 --at 50 -o snap-{gen}.rle").done();
    assert_eq!(sandbox.list("."), ["snap-005.rle", "snap-050.rle", "snap-100.rle"]);
    sandbox.assert_holds("snap-050.rle", "acorn --gens 50");
}

#[test]
fn without_a_placeholder_only_the_last_is_saved() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.life("run glider --gens 8 --every 4 -o - --csv").done();
    assert_eq!(outcome.stdout.matches("x = 3").count(), 1);
    assert_eq!(outcome.stderr.lines().count(), 4);
}

#[test]
fn several_patterns_share_one_header_and_get_their_own_folders() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.life("run block glider --gens 1 --every 1 -o {name}/{gen}.mc --csv");
    assert_eq!(outcome.done().stdout.lines().count(), 5);
    assert_eq!([sandbox.list("block"), sandbox.list("glider")], [["0.mc", "1.mc"]; 2]);
}
