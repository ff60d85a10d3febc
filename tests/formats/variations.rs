//! One glider, as people paste, type and save it.

use life_explorer::Format;

use super::{Cells, GLIDER, cells, gzip, notes, read, shape};
use crate::refusal;

const GLIDERS: [(Format, &str); 10] = [
    (Format::Rle, "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n"),
    (Format::Macrocell, "[M2] (golly)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n"),
    (Format::Plaintext, "!Name: Glider\n.O.\n..O\nOOO\n"),
    (Format::Life105, "#Life 1.05\n#N\n#P -1 -1\n.*\n..*\n***\n"),
    (Format::Life106, "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n"),
    (Format::MCell, "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$\n#L 3A\n"),
    (Format::Apgcode, "xq4_456\n"),
    (Format::JsonBoard, "[\n[0,1,0],\n[0,0,1],\n[1,1,1]\n]\n"),
    (Format::CsvBoard, "0,1,0\n0,0,1\n1,1,1\n"),
    (Format::DigitBoard, "010\n001\n111\n"),
];

#[track_caller]
fn assert_glider(file: impl AsRef<[u8]>) {
    let found = shape(&cells(&read(&file).universe));
    assert_eq!(found, Cells::from(GLIDER), "{}", String::from_utf8_lossy(file.as_ref()));
}

#[test]
fn every_format_is_told_by_its_content() {
    for (format, text) in GLIDERS {
        assert_eq!((read(text).format, notes(&read(text))), (format, String::new()));
        assert_glider(text);
    }
}

#[test]
fn every_format_survives_every_way_of_saving() {
    for (_, text) in GLIDERS {
        let marked = format!("\u{feff}{text}");
        let (first, second) = text.as_bytes().split_at(text.len() / 2);
        let files: [Vec<u8>; _] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', "\r\r\n").into(),
            text.replace('\n', " \t\n").into(),
            text.replace(' ', "\u{a0}").into(),
            text.trim_end().into(),
            format!("\n\n{text}\n\n\u{1a}").into(),
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            gzip(marked.as_bytes()),
            [gzip(first), gzip(second)].concat(),
        ];
        files.iter().for_each(assert_glider);
        let unknown: [Vec<u8>; _] = [
            text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            marked.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect(),
            marked.chars().flat_map(|c| u32::from(c).to_be_bytes()).collect(),
        ];
        for file in unknown {
            assert!(refusal(&file).contains("save it as UTF-8"), "{}", refusal(&file));
        }
    }
}

#[test]
fn every_format_survives_every_way_of_pasting() {
    for (_, text) in GLIDERS {
        for opening in ["> ", ">> ", "    ", "\t", "&gt; "] {
            assert_glider(
                text.lines().map(|line| [opening, line, "\n"].concat()).collect::<String>(),
            );
        }
        assert_glider(format!("```text\n{text}```\n"));
        assert_glider(format!("[code]{}[/code]", text.trim_end()));
        assert_glider(format!("<pre>{text}</pre>"));
        assert_glider(format!("Here is what I found:\n\n{text}\nThanks for looking\n"));
    }
}

#[test]
fn rle_as_it_is_typed() {
    let files = [
        "bo$2bo$3o",
        "'bo$2bo$3o!'",
        "bx$2by$xyz!",
        "X=3,Y=3,RULE=b3s23 BO$2BO$3O!",
        "y = 3, x = 3\nb o $ 2\nb o $ 03o !",
        "x = 3, y = 3, rule =\nB3/S23\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23\\nbo\\$2bo\\$3o!",
        "x&nbsp;=&nbsp;3, y = 3, rule = B3/S23<br>bo$2bo$3o!",
        "x = 3, y = 3\n\nbo$\n\n#C between rows\n2bo$\n\n3o!",
        "Try x = 3, y = 3, rule = Life bo$2bo$3o! and tell me",
        "x = 3, y = 3, rule = LifeHistory\nBCD$.BE$ACE!",
    ];
    files.iter().for_each(assert_glider);
}

#[test]
fn pictures_as_they_are_drawn() {
    let files = [
        " #\n  #\n###\n",
        "-X-\n--X\nXXX\n",
        ". o .\n. . o\no o o\n",
        ",X,\n,,X\nX,X,X\n",
        "⬜⬛⬜\n⬜⬜⬛\n⬛⬛⬛\n",
        "Box\n.O.\n..O\nOOO\n",
        "Glider\n------\n.O.\n..O\nOOO\n",
        "!\n.O\n2.O\n3O\n",
        "\x1b[32m.O.\x1b[0m\n..O\nOOO\n",
    ];
    files.iter().for_each(assert_glider);
}

#[test]
fn boards_as_programs_export_them() {
    let files = [
        "sep=;\n0;1;0\n0;0;1\n1;1;1\n",
        "0\t1\t0\n0\t0\t1\n1\t1\t1\n",
        "0 1 0\n0 0 1\n1 1 1\n",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"\n\"1\",\"1\",\"1\"\n",
        "0,0;1,0;0,0\n0,0;0,0;1,0\n1,0;1,0;1,0\n",
        "0E+00,1E+00,0.0\nFALSE,false,TRUE\n1,1,1\n",
        "Board 1,,,\n,,,\n,0,1,0\n,0,0,1\n,1,1,1\n,,,\n",
        "c0,c1,c2\n0,1,0\n0,0,1\n1,1,1\n",
        "| a | b | c |\n|---|---|---|\n| 0 | 1 | 0 |\n| 0 | 0 | 1 |\n| 1 | 1 | 1 |\n",
        "[[0 1 0]\n [0 0 1]\n [1 1 1]]",
        "array([[0., 1., 0.],\n [0., 0., 1.],\n [1., 1., 1.]])",
        "{\"board\": [[false,true,false],[false,false,true],[true,true,true]]}",
        "[0,1,0]\n[0,0,1]\n[1,1,1]\n",
    ];
    for file in files {
        assert_glider(file);
        assert_eq!(read(file).universe.rule().to_string(), "B3/S23:P3,3", "{file}");
    }
}

#[test]
fn the_rule_is_found_wherever_a_format_keeps_it() {
    let files = [
        "#r 23/36\nx = 1, y = 1\no!",
        "#R B36/S23\nx = 1, y = 1\no!",
        "rule = B36/S23\no!",
        "Code: Select allx = 1, y = 1, rule = B36/S23\no!",
        "x = 1, y = 1, rule = B36 / S23\no!",
        "\"x = 1, y = 1, rule = B36/S23\"\no!",
        "#Life 1.05\n#R 23/36\n*",
        "#MCell 4.20\n#GOLLY B36/S23\n#RULE 23/3\n#L A",
        "https://catagolue.hatsya.com/object/xs4_33/b36s23",
    ];
    for file in files {
        assert_eq!(read(file).universe.rule().to_string(), "B36/S23", "{file}");
    }
}

#[test]
fn what_is_left_out_gets_a_note() {
    let files = [
        ("Look:\nbo$2bo$3o!", "text before the pattern, which begins on line 2"),
        ("x = 3, y = 3\nbo$2bo$3o\n\nThanks", "text after the pattern, from line 4"),
        ("bo$2bo$3o!\nx = 1, y = 1\no!", "second pattern begins on line 2"),
        ("bo$2bo$3o\n\nx = 1, y = 1\no!", "second pattern begins on line 3"),
        ("!Name: a\n.O\n..O\nOOO\n!Name: b\nOO", "second pattern begins on line 5"),
        ("010\n\n001\n111", "as on line 2"),
    ];
    for (file, note) in files {
        assert_glider(file);
        assert!(notes(&read(file)).contains(note), "{file}: {}", notes(&read(file)));
    }
}

#[test]
fn stray_bytes_in_a_comment_do_not_stop_a_pattern() {
    let loaded = read(b"#O Andr\xe9 \x93A\x94\nx = 1, y = 1\no!");
    assert_eq!(
        loaded.universe.metadata().author.as_deref(),
        Some("Andr\u{fffd} \u{fffd}A\u{fffd}")
    );
}

/// Files are read 64 KiB at a time.
#[test]
fn no_place_is_a_bad_one_to_end_a_chunk() {
    let rle = "#C é𝄞\r\nx = 3, y = 3, rule = LifeSuper\r\n12.A$\r\n\r\n13.pA$11.3A!";
    for padding in (1 << 16) - rle.len() - 8..1 << 16 {
        let file = format!("#C {}\r\n{rle}", "-".repeat(padding));
        assert_glider(&file);
        assert_eq!(read(&file).universe.metadata().comments[1], "é𝄞");
    }
    for padding in (1 << 16) - 30..1 << 16 {
        let spaces = " ".repeat(padding);
        assert_glider(format!("x = 3, y = 3\r\nb{spaces}11bo$13bo$\r\n11b3o!"));
        assert_glider(format!("[[0,{spaces}1.0,false],[0,0,true],[1,1,1]]"));
    }
}
