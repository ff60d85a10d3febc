//! Snapshots pass through Golly both ways. Needs `bgolly`: `cargo test --test golly -- --ignored`.

use std::path::Path;
use std::process::Command;

use life_explorer::{BigInt, Universe};

const ACORN: &str = "bo$3bo$2o2b3o!";

/// Has Golly load `from`, run up to `generation` and save the result as `to`.
fn bgolly(from: &Path, generation: u64, to: &Path) {
    let output = Command::new("bgolly")
        .args(["-q", "-q", "-a", "HashLife", "-m", &generation.to_string(), "-o"])
        .args([to, from])
        .output()
        .expect("bgolly should be installed");
    assert!(output.status.success() && to.exists(), "{output:?}");
}

/// Saves in each format. Golly must go on from there to the cells that we reach ourselves.
fn assert_golly_continues(start: &Universe, formats: &[&str], generations: u64) {
    let folder = tempfile::tempdir().unwrap();
    let mut wanted = start.try_clone().unwrap();
    wanted.advance(generations).unwrap();
    for format in formats {
        let ours = folder.path().join(format!("ours.{format}"));
        start.save(&ours).unwrap();
        let [macrocell, rle] = ["mc", "rle"].map(|kind| {
            let theirs = folder.path().join(format!("from-{format}.{kind}"));
            bgolly(&ours, wanted.generation().try_into().unwrap(), &theirs);
            Universe::load(theirs).unwrap()
        });
        assert!(macrocell.same_cells(&wanted).unwrap(), "{format} under {}", start.rule());
        assert_eq!(macrocell.generation(), wanted.generation());
        assert_eq!((macrocell.rule(), rle.rule()), (start.rule(), start.rule()));
        // bgolly writes RLE without a position.
        let found = rle.find_match(&wanted).unwrap().map(|found| found.orientation);
        assert_eq!(found, Some(life_explorer::Orientation::Identity));
    }
}

#[test]
#[ignore = "needs bgolly"]
fn snapshots_keep_cells_position_generation_and_rule() {
    let rules = ["B3/S23", "B36/S23", "B3/S2-i34q", "B2/S34H", "B3/S23:T40,31", "B3/S23:K30*,21"];
    for rule in rules {
        let file =
            format!("#CXRLE Pos=-9,4\n#N Acorn\n#C A note\nx = 7, y = 3, rule = {rule}\n{ACORN}");
        let mut start: Universe = file.parse().unwrap();
        start.advance(37u8).unwrap();
        assert_golly_continues(&start, &["rle", "mc", "rle.gz", "mc.gz"], 200);
    }
}

#[test]
#[ignore = "needs bgolly"]
fn macrocell_keeps_a_position_beyond_32_bits() {
    let mut start: Universe = ACORN.parse().unwrap();
    start.shift(&(BigInt::from(-3) << 70), &(BigInt::from(5) << 40)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let (ours, theirs) = (folder.path().join("ours.mc"), folder.path().join("theirs.mc"));
    start.save(&ours).unwrap();
    bgolly(&ours, 500, &theirs);
    start.advance(500u32).unwrap();
    assert!(Universe::load(theirs).unwrap().same_cells(&start).unwrap());
}

#[test]
#[ignore = "needs bgolly"]
fn golly_reads_our_plaintext_and_life_1_06() {
    assert_golly_continues(&ACORN.parse().unwrap(), &["cells", "lif"], 200);
}
