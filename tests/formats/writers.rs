//! The text that each writer gives, and what it says is lost.

use life_explorer::{Error, Format, Universe};

use super::{cells, read, refusal, write};

const GLIDER: &str = "#CXRLE Pos=-1,4 Gen=7\n#N Glider\n#O Guy\n#C Small.\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";

fn notes(file: &str, format: Format) -> String {
    let notes = read(file).universe.write(std::io::sink(), format).unwrap();
    notes.iter().map(ToString::to_string).collect()
}

#[test]
fn each_format_has_its_usual_text() {
    let texts = [
        (Format::Rle, GLIDER),
        (
            Format::Plaintext,
            "!Name: Glider\n!Author: Guy\n!Rule: B36/S23\n!Small.\n.O.\n..O\nOOO\n",
        ),
        (Format::Life106, "#Life 1.06\n#R B36/S23\n0 4\n1 5\n-1 6\n0 6\n1 6\n"),
        (Format::JsonBoard, "{\"rule\":\"B36/S23\",\"board\":[[0,1,0],[0,0,1],[1,1,1]]}\n"),
        (Format::CsvBoard, "#Rule: B36/S23\n0,1,0\n0,0,1\n1,1,1\n"),
        (Format::DigitBoard, "#Rule: B36/S23\n010\n001\n111\n"),
    ];
    for (format, text) in texts {
        assert_eq!(write(&read(GLIDER).universe, format), text);
    }
}

#[test]
fn no_written_format_turns_a_rule_into_another() {
    let rules = [
        "B3/S23",
        "B36/S23",
        "B3/S23:T8,6",
        "B2-a/S12:K8*,6",
        "345/2/4",
        "WireWorld",
        "W30",
        "R2,C0,S2-3,B3",
    ];
    for rule in rules {
        let start =
            read(format!("#C Rule: B2/S\nx = 3, y = 3, rule = {rule}\nbo$2bo$3o!")).universe;
        for &format in Format::ALL.iter().filter(|format| format.is_writable()) {
            let again = read(write(&start, format));
            let found = again.universe.rule().to_string();
            assert_eq!(found.split(":P").next(), Some(rule), "{format}");
            assert_eq!(
                (cells(&again.universe).len(), again.notes.len()),
                (5, 0),
                "{rule} {format}"
            );
        }
    }
}

#[test]
fn an_odd_generation_of_an_alternating_rule_needs_a_format_with_generations() {
    let odd = read("#CXRLE Gen=1\nx = 1, y = 1, rule = B03/S23\no!").universe;
    assert!(matches!(odd.write(Vec::new(), Format::Plaintext), Err(Error::Limit(_))));
}

#[test]
fn a_board_is_stepped_and_keeps_its_size() {
    let boards = [
        ("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]", "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n"),
        ("[[1,1],[1,0]]", "[[1,1],[1,1]]\n"),
        ("[[1,1,1]]", "[[0,1,0]]\n"),
        ("[[1,0]]", "[[0,0]]\n"),
    ];
    for (before, after) in boards {
        let mut universe = read(before).universe;
        universe.advance(1u8).unwrap();
        assert_eq!(write(&universe, Format::JsonBoard), after);
    }
}

#[test]
fn notes_name_just_what_is_lost() {
    assert_eq!(notes(GLIDER, Format::Rle) + &notes(GLIDER, Format::Macrocell), "");
    assert_eq!(notes("[[0,1]]", Format::CsvBoard) + &notes("2o!", Format::Plaintext), "");
    let plaintext = notes(GLIDER, Format::Plaintext);
    assert!(plaintext.contains("hold the position or the generation"), "{plaintext}");
    assert!(!notes(GLIDER, Format::Life106).contains("position"));
    assert!(notes("#CXRLE Pos=1000000001,0\no!", Format::Rle).contains("macrocell"));
}

#[test]
fn a_macrocell_of_ours_is_refused_wherever_its_nodes_are_cut() {
    let universe = read("40o$3bo500bo90$77b9o!").universe;
    let file = write(&universe, Format::Macrocell);
    for length in file.find("B3/S23\n").unwrap() + 7..file.len() - 1 {
        refusal(&file[..length]);
    }
}

#[test]
fn save_follows_the_extension_and_spares_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let (universe, path) = (read(GLIDER).universe, folder.path().join("glider.cells.gz"));
    universe.save(&path).unwrap();
    let saved = std::fs::read(&path).unwrap();
    assert!(saved.starts_with(b"\x1f\x8b"));
    assert_eq!(read(&saved).format, Format::Plaintext);
    assert_eq!(cells(&Universe::load(&path).unwrap()).len(), 5);

    let too_wide = read("o9000000bo!").universe;
    assert!(matches!(too_wide.save(&path), Err(Error::Limit(_))));
    assert!(universe.save(folder.path().join("glider.doc")).is_err());
    assert_eq!(std::fs::read(&path).unwrap(), saved);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
