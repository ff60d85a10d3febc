//! Seeded mutations of good files. `LIFE_MUTATIONS` says how many.

use std::fs;
use std::panic::catch_unwind;

use super::several::zip;
use super::states::rule_file;
use super::{any_file, gzip};

fn seeds() -> Vec<Vec<u8>> {
    let samples = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/formats/samples"));
    let mut paths: Vec<_> = samples.unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let (rule, cells) = (rule_file("Mine", 30), "x = 3, y = 2, rule = Mine:T9,9\n.2pA$BC!\n");
    let carried: String = rule.lines().map(|line| format!("#T {line}\n")).collect();
    let others: [Vec<u8>; _] = [
        format!("{cells}{rule}#N next\n{cells}xq4_153\n").into(),
        format!("[M2]\n#R Mine\n{carried}1 0 29 3 0\n2 1 0 1 1\n3 2 0 0 2\n4 0 3 3 3\n5 4 0 0 4\n")
            .into(),
        "#U 23/3\n#I :a 3 4 1 -1 2\n#D\n1 1\n#B a\n#I :b\n#P 1 1\n* *\n#E\n#B b\n#M 2 2\n2o$o!\n#E"
            .into(),
        "#MCell 4.20\n#GAME Generations\n#RULE 3/2/40\n#BOARD 9x9\n#L aB.2C$\n#L A".into(),
        "x = 3, y = 1, skip = 1, rule = LifeSuper\n#r 23/3\nFpA.B!".into(),
        "x = 2, y = 1, rule = R2,C3,S2-3,B3:T9,9\nAB!".into(),
        zip(&[("a.rle", cells), ("Mine.rule", &rule), ("b.lua", "")]),
        [gzip(b"xs4_33\n"), vec![0; 3], gzip(b"3o!")].concat(),
    ];
    let samples = paths.into_iter().map(|path| fs::read(path).unwrap());
    // As many of these as of the samples.
    samples.chain(others.into_iter().cycle().take(96)).collect()
}

#[test]
fn mutated_files_are_refused_or_read_soundly() {
    const PIECES: [&str; 16] = [
        "\n", "#", "!", "$", "-", "0", "99999", " ", ":", "=", ",", "é", "\x1b", "@RULE ", "#I :a",
        "/",
    ];
    let count = std::env::var("LIFE_MUTATIONS").map_or(2000, |count| count.parse().unwrap());
    let (seeds, mut random) = (seeds(), fastrand::Rng::with_seed(count));
    for _ in 0..count {
        let mut file = seeds[random.usize(..seeds.len())].clone();
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..=file.len());
            let end = (start + random.usize(..4).pow(2)).min(file.len());
            let other = &seeds[random.usize(..seeds.len())];
            let from = random.usize(..=other.len());
            let piece = match random.u8(..4) {
                0 => Vec::new(),
                1 => vec![random.u8(..)],
                2 => PIECES[random.usize(..PIECES.len())].into(),
                _ => other[from..].iter().copied().take(random.usize(..40)).collect(),
            };
            file.splice(start..end, piece);
        }
        assert!(catch_unwind(|| any_file::check(&file)).is_ok(), "{}", file.escape_ascii());
    }
}
