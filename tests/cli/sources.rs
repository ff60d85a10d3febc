//! The forms of PATTERN, and what is done with the text in a file.

use crate::sandbox::{GLIDER, Sandbox};

#[test]
fn every_form_of_pattern_is_read() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.rle", GLIDER);
    let forms = "mine.rle - Glider bo$2bo$3o! bo$2bo$3o xq4_153 [[0,1,0],[0,0,1],[1,1,1]]";
    let outcome = sandbox.life_reading(&format!("info {forms} --json"), GLIDER).done();
    assert_eq!(outcome.each("population"), ["5"; 7]);
}

#[test]
fn an_apgcode_can_bring_its_rule() {
    let forms = "xq4_153/b36s23 https://catagolue.hatsya.com/object/xq4_153/b36s23";
    let outcome = Sandbox::new().life(&format!("info {forms} --json")).done();
    assert_eq!(outcome.each("rule"), ["B36/S23"; 2]);
}

#[test]
fn a_file_wins_over_a_built_in_but_a_folder_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write("block", GLIDER);
    std::fs::create_dir(sandbox.path("acorn")).unwrap();
    assert_eq!(sandbox.life("info block acorn --json").done().each("population"), ["5", "7"]);
    sandbox.life("info ./acorn").refuses(1, "folder");
}

#[test]
fn a_missing_file_with_a_built_in_name_gets_a_note() {
    let sandbox = Sandbox::new();
    sandbox.life("run rpentomino.rle --gens 1").done().says("built-in");
    assert_eq!(sandbox.life("run rpentomino.rle --gens 1 --quiet").done().stderr, "");
    sandbox.life("run ./rpentomino.rle --gens 1").refuses(1, "no file");
}

#[test]
fn an_unknown_name_gets_the_nearest() {
    let sandbox = Sandbox::new();
    sandbox.write("my-soup.rle", GLIDER);
    sandbox.life("info acron").refuses(1, "did you mean acorn");
    sandbox.life("info mysoup").refuses(1, "did you mean my-soup.rle");
    sandbox.life("info zzzzzz").refuses(1, "life patterns");
    sandbox.life("info yl144_1_16_afb5f3db").refuses(1, "apgcodes");
    sandbox.life("info https://patterns.invalid/a.rle").refuses(1, "does not download");
}

#[test]
fn an_error_names_file_line_and_column() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.rle", "#C note\nx = 3, y = 3\nbo$2b?o$3o!\n");
    sandbox.life("run bad.rle --gens 1").refuses(1, "bad.rle: line 3, column 6: ");
}

#[test]
fn control_characters_from_a_file_are_never_printed() {
    let sandbox = Sandbox::new();
    sandbox.write("a.rle", format!("#N a\x1b[2Jb\u{9b}c\u{202e}\n#C \x1b]0;x\x07\x7f\n{GLIDER}"));
    sandbox.write("b.rle", "x = 1, y = 1, rule = \x1b[2J\no!");
    for command in ["info", "info --json", "info --csv", "run --gens 1", "convert -o -"] {
        let outcome = sandbox.life(&format!("{command} a.rle b.rle")).exits(1);
        let all = outcome.stdout + &outcome.stderr;
        let is_control = |c: char| c != '\n' && c.is_control();
        assert!(all.contains("[2Jb") && !all.contains(is_control), "{command}: {all:?}");
    }
}

#[test]
fn a_name_cannot_become_a_formula() {
    let named = format!("#N =HYPERLINK(\"x\",1)\n{GLIDER}");
    let csv = Sandbox::new().life_reading("run - --gens 0 --csv", &named).done().stdout;
    assert!(csv.contains("\n\"'=HYPERLINK(\"\"x\"\",1)\",B3/S23,0,5,"), "{csv}");
}

#[test]
fn a_name_cannot_leave_the_output_folder() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("out")).unwrap();
    sandbox.life_reading("run - --gens 0 -o out/{name}.rle", &format!("#N ../up\n{GLIDER}")).done();
    assert_eq!([sandbox.list("."), sandbox.list("out")], [["out"], ["_up.rle"]]);
}
