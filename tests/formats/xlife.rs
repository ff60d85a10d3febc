//! Xlife's sections, blocks and includes.

use std::fs;

use life_explorer::{Format, Universe};

use super::{Cells, cells, notes, read, refusal};

/// A block with no symmetry, clear of the origin.
const HOOK: &str = "#B hook\n#R\n2 1\n3 1\n#E\n";

#[test]
fn life_105_has_no_blocks_and_no_includes() {
    let loaded = read("#Life 1.05\n#I made this\n#B me\n#P 0 0\n**\n");
    assert_eq!(cells(&loaded.universe), Cells::from([(0, 0), (1, 0)]));
}

#[test]
fn each_kind_of_section_places_its_cells() {
    let files = [
        "#N name\n#O author\n#A\n5 7\n7 7\n5 9",
        "#R 5 7\n0 0\n2 0\n#R 4 4\n1 5",
        "#D\n5 7\n2 0\n-2 2",
        "#M 5 7\nx = 3, y = 1\nobo!\n#M 5 8\n$o!",
        "#A\n#P 5 7\n* *\n\n*",
        "> #A\n> #P 5 7\n> *.*\n>\n> *",
        "5 7\n7 7\n5 9\n",
    ];
    for file in files {
        let loaded = read(file);
        assert_eq!((loaded.format, notes(&loaded)), (Format::Xlife, String::new()), "{file}");
        assert_eq!(cells(&loaded.universe), Cells::from([(5, 7), (7, 7), (5, 9)]), "{file}");
    }
}

#[test]
fn an_include_is_flipped_then_turned_then_moved() {
    let includes = [
        ("", [(2, 1), (3, 1)]),
        ("10 20", [(12, 21), (13, 21)]),
        ("10 20 1", [(9, 22), (9, 23)]),
        ("0 0 -1", [(1, -2), (1, -3)]),
        ("0 0 0 -1", [(2, -1), (3, -1)]),
        ("0 0 1 -1", [(1, 2), (1, 3)]),
    ];
    for (numbers, wanted) in includes {
        let universe = read(format!("{HOOK}#I :hook {numbers}")).universe;
        assert_eq!(cells(&universe), Cells::from(wanted), "{numbers}");
    }
    let nested = format!("#I :outer 100 0 1\n#B outer\n#I :hook 10 0 0 -1\n#E\n{HOOK}");
    assert_eq!(cells(&read(nested).universe), Cells::from([(101, 12), (101, 13)]));
}

#[test]
fn a_delayed_include_appears_after_the_rest_has_run() {
    let glider = "#B glider\n.*\n..*\n***\n#E\n";
    let file =
        format!("#I :glider\n#I :late 0 0 0 1 3\n#B late\n#I :glider 20 0 0 1 5\n#E\n{glider}");
    let loaded = read(file);
    let moved = |dx, dy| super::GLIDER.map(|(x, y)| (x + dx, y + dy));
    assert_eq!(cells(&loaded.universe), [moved(2, 2), moved(20, 0)].concat().into_iter().collect());
    assert!(notes(&loaded).contains("ran to generation 8"));
}

#[test]
fn a_block_that_is_not_included_is_left_out_with_a_note() {
    let loaded = read(format!("#P\n*\n{HOOK}"));
    assert_eq!(cells(&loaded.universe), Cells::from([(0, 0)]));
    assert!(notes(&loaded).contains("'hook'") && !loaded.is_whole());
}

#[test]
fn only_files_in_the_same_folder_are_included() {
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().join("patterns");
    fs::create_dir_all(folder.join("below")).unwrap();
    for place in ["parts.life", "../parts.life", "below/parts.life"] {
        fs::write(folder.join(place), format!("#I :hook 0 5\n{HOOK}")).unwrap();
    }
    let load = |includes: &str| {
        fs::write(folder.join("main.life"), includes).unwrap();
        Universe::load(folder.join("main.life")).map_err(|error| error.to_string())
    };
    let universe = load("#I parts\n#I parts.life:hook 10 0").unwrap();
    assert_eq!(cells(&universe), Cells::from([(2, 6), (3, 6), (12, 1), (13, 1)]));

    let absolute = outer.path().join("parts.life");
    let mut names = vec!["../parts", "below/parts", "..\\parts"];
    if cfg!(unix) {
        #[cfg(unix)]
        std::os::unix::fs::symlink(&absolute, folder.join("link.life")).unwrap();
        names.extend(["link", absolute.to_str().unwrap()]);
    }
    for name in names {
        assert!(load(&format!("#I {name}")).err().unwrap().contains("own folder"), "{name}");
    }
    assert!(load("#I gone").err().unwrap().contains("no file 'gone'"));
    assert!(load("#I main").err().unwrap().contains("include itself"));
    assert!(refusal("#I parts").contains("not a file in a folder"));
}

#[test]
fn bad_blocks_and_endless_expansion_are_refused() {
    let doubling: String =
        (0..40).map(|n| format!("#B b{n}\n#I :b{0}\n#I :b{0} 1 0\n#E\n", n + 1)).collect();
    let files = [
        ("#I :gone\n#P\n*".to_owned(), "1:4 there is no block 'gone'"),
        ("#I :a\n#B a\n#I :a 1 0\n#E".to_owned(), "include itself"),
        ("#I :a\n#B a\n*\n".to_owned(), "lacks its #E"),
        (format!("{HOOK}{HOOK}#I :hook"), "defined twice"),
        (format!("{HOOK}#I :hook 1 x"), "6:12 an include is"),
        (format!("{HOOK}#I :hook 0 0 0 1 999999999"), "delay is past the limit"),
        (HOOK.to_owned(), "only defines blocks"),
        (format!("#I :b0\n{doubling}#B b40\n#E"), "expands past the limit"),
        ("#M\n4000000000o!".to_owned(), "expands past the limit"),
    ];
    for (file, wanted) in files {
        assert!(refusal(&file).contains(wanted), "{file:.60}: {}", refusal(&file));
    }
}
