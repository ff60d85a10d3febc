//! Snapshots pass through Golly both ways. Needs `bgolly`: `cargo test --test golly -- --ignored`.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use life_explorer::{BigInt, ReadOptions, Universe};

const ACORN: &str = "bo$3bo$2o2b3o!";

/// Has Golly load `from`, run up to `generation` and save the result as `to`. Rule files are beside
/// them, or among Golly's own.
fn bgolly(algorithm: &str, from: &Path, generation: u64, to: &Path) {
    // bgolly looks for its own rules below the current folder.
    let home = ["/usr/share/golly", "."].into_iter().find(|home| Path::new(home).is_dir());
    let output = Command::new("bgolly")
        .current_dir(home.unwrap())
        .args(["-q", "-q", "-a", algorithm, "-m", &generation.to_string(), "-s"])
        .arg(from.with_file_name(""))
        .arg("-o")
        .args([to, from])
        .output()
        .expect("bgolly should be installed");
    assert!(output.status.success() && to.exists(), "{output:?}");
}

/// Reads a file as Golly means it, marks and all.
fn load(path: &Path, marks: bool) -> Universe {
    let mut options = ReadOptions::default();
    (options.marks, options.folder) = (marks, path.parent().map(Into::into));
    Universe::read(File::open(path).unwrap(), &options).unwrap().universe
}

/// Saves in each format. Golly must go on from there to the cells that we reach ourselves.
fn assert_golly_continues(algorithm: &str, start: &Universe, formats: &[&str], generations: u64) {
    let (folder, rule) = (tempfile::tempdir().unwrap(), start.rule());
    if let Some(text) = rule.file_text() {
        let name = format!("{}.rule", rule.to_string().split(':').next().unwrap());
        fs::write(folder.path().join(name), text).unwrap();
    }
    let mut wanted = start.try_clone().unwrap();
    wanted.advance(generations).unwrap();
    for format in formats {
        let ours = folder.path().join(format!("ours.{format}"));
        start.save(&ours).unwrap();
        let theirs = |kind: &str| {
            let theirs = folder.path().join(format!("from-{format}.{kind}"));
            bgolly(algorithm, &ours, wanted.generation().try_into().unwrap(), &theirs);
            let theirs = load(&theirs, rule.has_marks());
            assert_eq!(theirs.rule(), rule);
            theirs
        };
        if algorithm != "Larger than Life" {
            let macrocell = theirs("mc");
            assert!(macrocell.same_cells(&wanted).unwrap(), "{format} under {rule}");
            assert_eq!(macrocell.generation(), wanted.generation());
        }
        // bgolly writes RLE without a position.
        let found = theirs("rle").find_match(&wanted).unwrap().map(|found| found.orientation);
        assert_eq!(found, Some(life_explorer::Orientation::Identity), "{format} under {rule}");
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
        assert_golly_continues("HashLife", &start, &["rle", "mc", "rle.gz", "mc.gz"], 200);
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
    bgolly("HashLife", &ours, 500, &theirs);
    start.advance(500u32).unwrap();
    assert!(Universe::load(theirs).unwrap().same_cells(&start).unwrap());
}

#[test]
#[ignore = "needs bgolly"]
fn golly_reads_our_plaintext_and_life_1_06() {
    assert_golly_continues("HashLife", &ACORN.parse().unwrap(), &["cells", "lif"], 200);
}

#[test]
#[ignore = "needs bgolly"]
fn snapshots_of_every_family_keep_their_states() {
    let table = |states: u8| {
        let head = format!("n_states:{states}\nneighborhood:vonNeumann\nsymmetries:rotate4");
        format!("@RULE Mine\n@TABLE\n{head}\n0,1,0,0,0,1\n1,1,0,0,0,{}\n1,1,1,1,1,0\n", states - 1)
    };
    let families = [
        ("Generations", "345/2/4", 4, String::new()),
        ("Generations", "23/3/200:T60,50", 200, String::new()),
        ("RuleLoader", "LifeHistory", 7, String::new()),
        ("RuleLoader", "WireWorld", 4, String::new()),
        ("RuleLoader", "Mine", 2, table(2)),
        ("RuleLoader", "Mine:P50,50", 5, table(5)),
        ("JvN", "JvN29", 29, String::new()),
        ("JvN", "Nobili32", 32, String::new()),
        ("JvN", "Hutton32", 32, String::new()),
        ("Larger than Life", "R2,C0,M1,S7..12,B7..9,NM:T60,60", 2, String::new()),
        ("Larger than Life", "R3,C5,M0,S3..9,B4..7,NN:P60,60", 5, String::new()),
    ];
    let (folder, mut random) = (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(3));
    for (algorithm, rule, states, rule_file) in families {
        let mut cell =
            |_| match random.u8(..states).min(if random.bool() { 255 } else { random.u8(..2) }) {
                0 => ".".to_owned(),
                state @ ..=24 => char::from(b'@' + state).into(),
                state => String::from_iter(
                    [b'o' + (state - 1) / 24, b'A' + (state - 1) % 24].map(char::from),
                ),
            };
        let rows: Vec<String> = (0..20).map(|_| (0..20).map(&mut cell).collect()).collect();
        let head = format!("#CXRLE Pos=-9,-4 Gen=3\n#N Soup\nx = 20, y = 20, rule = {rule}");
        let path = folder.path().join("start.rle");
        fs::write(&path, format!("{head}\n{}!\n{rule_file}", rows.join("$\n"))).unwrap();
        let formats =
            if algorithm == "Larger than Life" { &["rle"][..] } else { &["rle", "mc.gz"] };
        assert_golly_continues(algorithm, &load(&path, rule == "LifeHistory"), formats, 9);
    }
}
