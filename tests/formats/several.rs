//! Files that hold several patterns, and zip archives.

use std::io::{self, Cursor, Read, Write};

use life_explorer::{Format, ReadOptions, Universe};
use zip::write::{SimpleFileOptions, ZipWriter};

use super::states::{body, rule_file};
use super::{gzip, notes, read, refusal, write};

/// The runs of each pattern, or the line of its fault.
fn all(file: impl AsRef<[u8]>) -> Vec<String> {
    let patterns = Universe::read_all(file.as_ref(), &ReadOptions::default());
    let describe = |loaded: Result<life_explorer::Loaded, _>| match loaded {
        Ok(loaded) => body(&loaded.universe),
        Err(life_explorer::Error::Parse(error)) => format!("fault {:?}", error.line()),
        Err(error) => error.to_string(),
    };
    patterns.map(describe).collect()
}

pub fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        archive.start_file(*name, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn patterns_follow_one_another_in_any_format() {
    let files = [
        "xs1_1\nxs2_11\nxs3_111",
        "o!\n2o!\n3o!",
        "o$!2o$!3o$!",
        "x = 1, y = 1\no!\nNext:\n\n#N two\nx = 2, y = 1\n2o\n\nx = 3, y = 1\n3o!\nThe end",
        "!Name: a\nO\n!Name: b\nOO\n!Name: c\nOOO",
        "[M2]\n*$\n[M2]\n**$\n[M2]\n***$\n",
        "#Life 1.06\n0 0\n#Life 1.05\n**\n#Life 1.05\n***",
        "#MCell 4.20\n#L A\n#MCell 4.20\n#L 2A\n#MCell 4.20\n#L 3A",
        "[[1]]\n[[1,1]]\n[[1,1,1]]\n",
        "x = 1, y = 1\no!\nxs2_11\n[M2]\n***$\n",
    ];
    for file in files {
        assert_eq!(all(file), ["o!", "2o!", "3o!"], "{file}");
        assert_eq!(all(gzip(file.as_bytes())).len(), 3);
        let first = read(file);
        assert_eq!(body(&first.universe), "o!");
        assert!(notes(&first).contains("second pattern") && !first.is_whole(), "{file}");
    }
}

#[test]
fn snapshots_that_are_joined_keep_their_own_rules_places_and_names() {
    let starts = [("One", 3, 5), ("Two", 4, -6), ("One", 7, 7)].map(|(name, states, x)| {
        let head = format!("#CXRLE Pos={x},1 Gen={states}\n#N At {x}\nx = 1, y = 1, rule = {name}");
        read(format!("{head}\nB!\n{}", rule_file(name, states))).universe
    });
    for format in [Format::Rle, Format::Macrocell] {
        let file: String = starts.iter().map(|start| write(start, format)).collect();
        let patterns = Universe::read_all(file.as_bytes(), &ReadOptions::default());
        let again: Vec<_> = patterns.map(|it| write(&it.unwrap().universe, format)).collect();
        assert_eq!((again.len(), again.concat()), (3, file.clone()));
    }
}

#[test]
fn a_bad_pattern_costs_only_itself() {
    let files = [
        ("xs1_1\nxs9_11\nxs3_111", 2),
        ("xs1_1\nyl144_1_16_af\nxs3_111", 2),
        ("o!\n2o$0o$o!\n3o!", 2),
        ("o!\nx = 2, y = 2\no?$\n2o$o!\nx = 3, y = 1\n3o!", 3),
        ("o!\nx = 2, y = 2, rule = B9/S\no$\n2o$o!\n3o!", 2),
        ("o!\nx = 2, y = 2, rule = Lost\no$\n2o$o!\n3o!", 2),
        ("o!\n#CXRLE Pos=a\nx = 2, y = 2\no$\n2o$o!\n3o!", 2),
        ("[M2]\n*$\n[M2]\n4 7 0 0 0\n**$\n[M2]\n***$", 4),
    ];
    for (file, line) in files {
        assert_eq!(all(file), ["o!", &format!("fault Some({line})"), "3o!"], "{file}");
    }
    assert_eq!(all(""), ["fault None"]);
    let packed = gzip("xs1_1\n".repeat(500).as_bytes());
    let cut_short = all(&packed[..packed.len() - 1]);
    assert_eq!(cut_short.last().unwrap(), "fault None");
}

#[test]
fn a_pipe_is_not_read_far_ahead() {
    struct Stalled;
    impl Read for Stalled {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::WouldBlock.into())
        }
    }
    let pipe = Cursor::new("x = 3, y = 1\n3o!\n".repeat(100)).chain(Stalled);
    let patterns = Universe::read_all(pipe, &ReadOptions::default());
    let count = std::thread::spawn(|| patterns.filter(Result::is_ok).count());
    assert_eq!(count.join().unwrap(), 99);
}

#[test]
fn a_bundle_brings_its_rule_and_its_script_is_not_run() {
    let bundle = zip(&[
        ("__MACOSX/._a.rle", "\0"),
        ("README.md", "o$o!"),
        ("picture.png", "GIF89a"),
        ("../../first", "x = 1, y = 1, rule = Mine\nC!"),
        ("demo/second.mc", "[M2]\n#R Mine\n1 0 0 0 2\n"),
        ("init.lua", "o$o!"),
        ("Mine.bak", &rule_file("Mine", 3)),
        ("rules/Mine.rule", &rule_file("Misnamed", 4)),
    ]);
    let first = read(&bundle);
    assert_eq!((first.entry.as_deref(), first.universe.rule().states()), (Some("../../first"), 4));
    assert!(notes(&first).contains("the 1 more") && notes(&first).contains("'init.lua'"));
    assert_eq!(all(bundle), ["C!", "B!"]);
}

#[test]
fn text_in_a_zip_that_is_no_pattern_is_passed_over() {
    let bundle = zip(&[
        ("Mine.ruel", "@NUTSHELL Mine\n\n@TABLE\n1, 2, 0, 3; 4\n"),
        ("icons.xpm", "/* XPM */\n..O..\n.OOO.\n"),
        ("LICENSE", "Terms\n\n* * *\n"),
        ("Makefile", "# Build\n*.o: a\n"),
        ("package.json", "{\"name\": \"mine\"}"),
        ("Mine.rule", &rule_file("Mine", 4)),
        ("demo.rle", "x = 1, y = 1, rule = Mine\nC!"),
    ]);
    assert_eq!(read(&bundle).entry.as_deref(), Some("demo.rle"));
    assert_eq!(all(bundle), ["C!"]);
}

#[test]
fn a_rule_between_two_patterns_is_that_of_the_second() {
    let file = "bo$o!\nRule: B36/S23\nBy me\nbo$o!\nbo$o!";
    let patterns = Universe::read_all(file.as_bytes(), &ReadOptions::default());
    let rules: Vec<_> = patterns.map(|it| it.unwrap().universe.rule().to_string()).collect();
    assert_eq!(rules, ["B3/S23", "B36/S23", "B3/S23"]);
}

#[test]
fn a_collection_is_read_entry_by_entry() {
    let collection = zip(&[("a.rle", "o!"), ("b.rle", "x = 1, y = 1\n?!"), ("c.cells", "!\nOOO")]);
    assert_eq!(all(&collection), ["o!", "fault None", "3o!"]);
    assert!(refusal(collection).contains("--all"));
}

#[test]
fn bad_archives_are_refused_with_their_cause() {
    let good = zip(&[("a.rle", &format!("x = 1, y = 1, rule = 3/2/4\nB!{:999}", ""))]);
    let with_size = |size: u32| {
        let mut file = good.clone();
        let listing = file.windows(4).position(|magic| magic == b"PK\x01\x02").unwrap();
        for at in [22, listing + 24] {
            file[at..at + 4].copy_from_slice(&size.to_le_bytes());
        }
        file
    };
    let files = [
        (good[..good.len() - 9].to_vec(), "zip archive cannot be read"),
        (with_size(600 << 20), "past the limit of 512 MiB"),
        (with_size(100), "zip archive cannot be read"),
        (zip(&[("make.py", "")]), "only the script 'make.py'"),
        (zip(&[("[Content_Types].xml", "")]), "spreadsheet"),
        (zip(&[("\x1b.rle", "x = 1, y = 1\no?!")]), "in '\\u{1b}.rle', line 2, column 2"),
    ];
    assert_eq!(body(&read(&good).universe), "B!");
    for (file, wanted) in files {
        assert!(refusal(&file).contains(wanted), "{}", refusal(&file));
    }
}
