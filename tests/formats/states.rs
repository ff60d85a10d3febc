//! Cells with more than two states, marks, and rule files that travel with a pattern.

use std::fs;

use life_explorer::{Error, Format, Loaded, ReadOptions, Universe};

use super::{notes, read, refusal, write};

/// A rule file of so many states, in which state 1 turns into the last.
pub fn rule_file(name: &str, states: usize) -> String {
    let head = format!("n_states:{states}\nneighborhood:vonNeumann\nsymmetries:none");
    format!("@RULE {name}\nSome <words>\n@TABLE\n{head}\n# A comment\n1,0,0,0,0,{}\n", states - 1)
}

/// The runs of a pattern as RLE has them.
pub fn body(universe: &Universe) -> String {
    let file = write(universe, Format::Rle);
    let lines: String = file.lines().skip_while(|line| !line.starts_with("x =")).skip(1).collect();
    lines.split_inclusive('!').next().unwrap().to_owned()
}

fn read_with(file: &str, choose: impl FnOnce(&mut ReadOptions)) -> Loaded {
    let mut options = ReadOptions::default();
    choose(&mut options);
    Universe::read(file.as_bytes(), &options).unwrap()
}

fn summary(loaded: &Loaded) -> String {
    format!("{} {}", loaded.universe.rule(), body(&loaded.universe))
}

#[test]
fn every_state_survives_rle_and_macrocell() {
    let mut random = fastrand::Rng::with_seed(14);
    let letters = |state: usize| match state.checked_sub(1).map(|less| (less / 24, less % 24)) {
        None => ".".to_owned(),
        Some((0, low)) => char::from(b'A' + low as u8).into(),
        Some((high, low)) => [b'o' + high as u8, b'A' + low as u8].map(char::from).iter().collect(),
    };
    for states in [3, 4, 5, 26, 200, 256] {
        // No two neighbours are equal and no row ends in a dead cell, so the runs are as written.
        let mut row = |_| {
            let mut state = 0;
            let mut next = |_| {
                state = (state + random.usize(1..states)) % states;
                letters(state)
            };
            (0..90).map(&mut next).collect::<String>().trim_end_matches('.').to_owned()
        };
        let cells = (0..70).map(&mut row).collect::<Vec<_>>().join("$") + "!";
        let start = read(format!("#CXRLE Pos=-47,3\nx = 0, y = 0, rule = 3/2/{states}\n{cells}"));
        assert_eq!(body(&start.universe), cells);
        for format in [Format::Rle, Format::Macrocell] {
            let file = write(&start.universe, format);
            assert!(file.lines().all(|line| line.len() <= 70));
            let again = read(file);
            assert_eq!((summary(&again), notes(&again)), (summary(&start), String::new()));
            assert_eq!(again.universe.bounding_box(), start.universe.bounding_box());
        }
    }
}

#[test]
fn a_small_macrocell_root_is_centred() {
    let universe = read("[M2]\n#R 3/2/9\n1 1 0 0 8\n2 1 0 0 1\n").universe;
    let bounds = universe.bounding_box().unwrap();
    assert_eq!(
        format!("{},{} {}", bounds.left(), bounds.top(), body(&universe)),
        "-2,-1 A$.H$2.A$3.H!"
    );
}

#[test]
fn mcell_and_bodies_without_a_header_have_states() {
    assert_eq!(
        summary(&read("#MCell 4.20\n#GAME Generations\n#RULE 3/2/30\n#L B.2aA")),
        "3/2/30 B.2pA!"
    );
    let bare = read_with(".BC$A!", |options| options.rule = Some("3/2/4".into()));
    assert_eq!(summary(&bare), "3/2/4 .BC$A!");
    let word = read_with("BA!", |options| options.rule = Some("3/2/4".into()));
    assert_eq!(summary(&word), "3/2/4 BA!");
}

#[test]
fn a_state_that_the_rule_lacks_is_refused() {
    for file in [
        "x = 1, y = 1, rule = 3/2/4\nD!",
        "x = 1, y = 1, rule = WireWorld\nD!",
        "[M2]\n#R 3/2/4\n1 4 0 0 0",
    ] {
        assert!(refusal(file).contains("state 4, which a rule of 4 states"), "{}", refusal(file));
    }
    let mut options = ReadOptions::default();
    options.rule = Some("3/2/3".into());
    let error = Universe::read(&b"x = 1, y = 1, rule = 3/2/4\nC!"[..], &options).err().unwrap();
    assert!(error.to_string().contains("state 3"));
}

#[test]
fn marks_are_set_aside_unless_they_are_wanted_or_needed() {
    let marked = "x = 5, y = 1, rule = LifeHistory\nA2BCD!";
    let plain = read(marked);
    assert_eq!(
        (summary(&plain), plain.universe.population()),
        ("B3/S23 A2BCD!".into(), 2u8.into())
    );
    assert!(plain.notes.is_empty() && plain.is_whole());
    let replaced = read_with("x = 2, y = 1, rule = LifeSuper\nAH!", |options| {
        options.rule = Some("B36/S23".into())
    });
    assert!(write(&replaced.universe, Format::Rle).ends_with("rule = B36/S23Super\nAH!\n"));

    for (file, wanted) in [(marked, "LifeHistory A2BCD!"), ("3o!", "LifeHistory 3A!")] {
        let kept = read_with(file, |options| options.marks = true);
        assert_eq!((summary(&kept), notes(&kept)), (wanted.into(), String::new()));
    }
    for wanted in ["LifeHistory BF!", "B36/S23Super FpA!", "LifeInvestigator AB!"] {
        let needed = read(format!("x = 2, y = 1, rule = {}", wanted.replace(' ', "\n")));
        assert_eq!(summary(&needed), wanted);
        assert!(notes(&needed).contains("kept the pattern's marks") && needed.is_whole());
    }
}

#[test]
fn marks_that_are_set_aside_are_stepped_for_saving() {
    let marked = "x = 5, y = 3, rule = LifeHistory\n.A2.D$2.C$3A!";
    let (mut plain, mut whole) =
        (read(marked).universe, read_with(marked, |it| it.marks = true).universe);
    let start = plain.try_clone().unwrap();
    for _ in 0..3 {
        plain.advance(7u8).unwrap();
        whole.advance(7u8).unwrap();
        assert_eq!(plain.population(), 5u8.into());
        assert_eq!(write(&plain, Format::Rle), write(&whole, Format::Rle));
    }
    assert_eq!(body(&start), ".A2.D$2.C$3A!");

    assert_eq!(write(&plain, Format::Plaintext), write(&whole, Format::Plaintext));
    let notes_of = |it: &Universe, format| it.write(Vec::new(), format).unwrap()[0].to_string();
    assert!(notes_of(&plain, Format::Life106).contains("cannot hold the marks"));
    plain.set_cell(50, 50, 1).unwrap();
    assert!(notes_of(&plain, Format::Rle).contains("the marks are left out"));
    assert!(plain.drop_marks() && plain.write(Vec::new(), Format::Rle).unwrap().is_empty());
}

#[test]
fn lifelibs_numbers_for_states_are_translated() {
    let file = |rule: &str, numbering: &str, cells: &str| {
        format!("[M2] (lifelib)\n#CLL state-numbering {numbering}\n#R {rule}\n1 {cells}\n")
    };
    let files = [
        (file("B2/S345/4", "lifelib", "1 6 2 0"), "AB$C!"),
        (file("B2/S/100", "lifelib", "390 2 0 0"), "BsC!"),
        (file("LifeHistory", "lifelib", "3 11 10 15"), "AC$DE!"),
        (file("B2/S345/4", "golly", "1 3 2 0"), "AC$B!"),
    ];
    for (file, wanted) in files {
        assert_eq!(body(&read(file).universe), wanted);
    }
    assert!(refusal(file("B2/S345/4", "lifelib", "10 0 0 0")).contains("lifelib's numbering"));
}

#[test]
fn marks_under_an_alternating_rule_are_read_but_cannot_be_kept() {
    let marked = "x = 5, y = 1, rule = B03/S23History\nA2BCD!";
    let plain = read(marked);
    assert_eq!((summary(&plain), plain.is_whole()), ("B03/S23 o2bo!".into(), false));
    let mut options = ReadOptions::default();
    options.marks = true;
    let error = Universe::read(marked.as_bytes(), &options).err().unwrap();
    assert!(error.to_string().contains("cannot have marks"), "{error}");
    let wall = "x = 2, y = 1, rule = B03/S23History\nAF!".parse::<Universe>().err().unwrap();
    assert!(wall.to_string().contains("cannot have marks"), "{wall}");
}

#[test]
fn a_format_without_states_refuses_to_lose_them() {
    let universe = read("x = 2, y = 1, rule = 3/2/4\nAB!").universe;
    for format in [Format::Plaintext, Format::Life106, Format::JsonBoard, Format::CsvBoard] {
        let mut file = Vec::new();
        let result = universe.write(&mut file, format);
        assert!(
            matches!(result, Err(Error::Limit(why)) if why.contains("states")) && file.is_empty()
        );
    }
    let alive = read("x = 2, y = 1, rule = 3/2/4\n2A!").universe;
    assert_eq!(summary(&read(write(&alive, Format::Plaintext))), "3/2/4 2A!");
}

#[test]
fn a_rule_is_looked_for_in_the_file_then_the_rule_folders_then_beside_the_pattern() {
    let folders = [4, 5].map(|states| {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Mine.rule"), rule_file("Mine", states)).unwrap();
        folder
    });
    let states = |file: &str, rule_dirs: &[&tempfile::TempDir]| {
        let loaded = read_with(file, |options| {
            options.rule_dirs = rule_dirs.iter().map(|folder| folder.path().into()).collect();
            options.folder = Some(folders[1].path().into());
        });
        loaded.universe.rule().states()
    };
    let file = "x = 1, y = 1, rule = Mine\nA!\n";
    assert_eq!((states(file, &[]), states(file, &[&folders[0]])), (5, 4));
    let embedding = file.replace('A', "H") + &rule_file("Mine", 9);
    assert_eq!(states(&embedding, &[&folders[0]]), 9);
    let on_grid = read_with(&embedding, |options| options.rule = Some("Mine:T8,8".into()));
    assert_eq!(summary(&on_grid), "Mine:T8,8 H!");
    assert!(
        notes(&read("o!\n".to_owned() + &rule_file("Mine", 3))).contains("skipped the rule file")
    );
}

#[test]
fn a_snapshot_carries_its_rule_past_a_change_of_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let (rule, pattern) = (folder.path().join("Mine.rule"), folder.path().join("start.rle"));
    for states in [2, 5] {
        let long_line = format!("1,1,1,1,1,{}0\n", " ".repeat(3900));
        let text = rule_file("Mine", states).replace("<words>", &"é".repeat(5000)) + &long_line;
        fs::write(&rule, text).unwrap();
        fs::write(&pattern, "x = 1, y = 1, rule = Mine:T9,9\nA!").unwrap();
        let start = Universe::load(&pattern).unwrap();
        fs::write(&rule, rule_file("Mine", 3)).unwrap();
        for name in ["saved.mc", "saved.mc.gz", "saved.rle"] {
            start.save(folder.path().join(name)).unwrap();
            let again = Universe::load(folder.path().join(name)).unwrap();
            assert_eq!(
                (again.rule(), again.metadata()),
                (start.rule(), start.metadata()),
                "{name}"
            );
            assert!(again.same_cells(&start).unwrap());
        }
        // Golly wants this form for every rule file.
        assert!(write(&start, Format::Macrocell).contains("\n1 "));
    }
}
