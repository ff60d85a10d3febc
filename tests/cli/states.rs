//! Rules with more states: their options, their reports, and that every command keeps the states.

use serde_json::json;

use crate::sandbox::{Outcome, Sandbox};

/// An electron on a wire.
const WIRE: &str = "x = 5, y = 1, rule = WireWorld\nBA3C!\n";
const MARKED: &str = "x = 5, y = 3, rule = LifeHistory\nD2$2.3A!\n";

/// A rule file in which state 1 becomes `next`, and nothing else changes.
fn rule_file(name: &str, next: u8) -> String {
    format!(
        "@RULE {name}\n@TABLE\nn_states:5\nneighborhood:vonNeumann\nsymmetries:none\n\
         1,0,0,0,0,{next}\n"
    )
}

#[test]
fn reports_count_each_state_unless_there_are_only_two() {
    let sandbox = Sandbox::new();
    sandbox.write("wire.rle", WIRE);
    let info = sandbox.life("info wire.rle --json").done().json();
    assert_eq!(
        (&info["population"], &info["states"]),
        (&json!("5"), &json!({"1": "1", "2": "1", "3": "3"}))
    );
    assert_eq!(
        sandbox.life("run wire.rle -g 4 --json").done().json()["states"],
        json!({"2": "1", "3": "4"})
    );
    for command in ["info wire.rle", "run wire.rle --gens 1"] {
        assert!(sandbox.life(command).done().stdout.contains("\n  state 3     3"), "{command}");
    }
    assert_eq!(sandbox.life("info glider --json").done().json().get("states"), None);
}

#[test]
fn marks_are_counted_on_request_and_never_lost_with_the_only_copy() {
    let sandbox = Sandbox::new();
    sandbox.write("m.rle", MARKED);
    let states =
        |line: &str| sandbox.life(&format!("{line} --json")).done().json()["states"].take();
    assert_eq!(states("run blinker --gens 1 --marks"), json!({"1": "3", "2": "2"}));
    sandbox.life("run m.rle --gens 2 --marks -o m.rle").done();
    assert_eq!(sandbox.list("."), ["m.rle"]);
    sandbox.life("run m.rle --gens 2 --no-marks -o m.rle").done().says("m.previous.rle");
    assert_eq!(states("info m.previous.rle --marks"), json!({"1": "3", "2": "2", "4": "1"}));
}

#[test]
fn what_is_saved_or_drawn_keeps_its_marks_and_reports_count_live_cells() {
    let sandbox = Sandbox::new();
    sandbox.write("m.rle", MARKED);
    let out = |line: &str| sandbox.life(line).done().stdout;
    for line in [
        "convert m.rle --rotate 90 -o -",
        "run m.rle -g 3 -o -",
        "show m.rle -g 3",
        "render m.rle -o - --format svg",
    ] {
        assert_eq!(out(line), out(&format!("{line} --marks")), "{line}");
        assert_ne!(out(line), out(&format!("{line} --no-marks")), "{line}");
    }
    let report = "run m.rle --gens 3 --every 1 --json";
    assert_eq!(
        out(&format!("{report} --checkpoint state.mc")),
        out(&format!("{report} --no-marks"))
    );
    assert_eq!(out("run state.mc --to 4 -o -"), out("run m.rle --to 4 --marks -o -"));
    assert_eq!(out("convert m.rle -o - --format cells"), "!\nOOO\n");
    sandbox.life("info m.rle --marks --no-marks").refuses(2, "--no-marks");
}

#[test]
fn what_is_built_has_the_marks_of_its_parts_around_the_same_live_cells() {
    let sandbox = Sandbox::new();
    sandbox.write("m.rle", MARKED);
    for (line, cells) in [
        ("compose m.rle 2o$2o!", "2A$2A$2.3A!"),
        ("compose m.rle,rotate=90", "2.D2$A$A$A!"),
        ("find blinker m.rle --any-orientation --replace o!", "D2$2.A!"),
        ("metafy 2o! --on m.rle --pitch 6", "D5.D2$2.3A3.3A!"),
    ] {
        let words: Vec<_> = line.split(' ').map(|word| word.replace(',', " ")).collect();
        let save = |options: &str| {
            let mut command = sandbox.command(&format!("{} {options}", words[0]));
            Outcome::from(command.args(&words[1..]).output().unwrap()).done()
        };
        assert_eq!(save("-o marked.rle").stdout, save("-o live.rle --no-marks").stdout);
        assert!(
            sandbox.read("marked.rle").ends_with(&format!("History\n{cells}\n")),
            "{line}: {}",
            sandbox.read("marked.rle")
        );
        sandbox.life("diff marked.rle live.rle").done();
    }
}

#[test]
fn the_refusal_to_lose_states_names_the_format_that_keeps_them() {
    let sandbox = Sandbox::new();
    sandbox.write("wire.rle", WIRE);
    sandbox.life("convert wire.rle -o wire.cells").refuses(1, "RLE (.rle) keeps them\n");
}

#[test]
fn kept_snapshots_and_checkpoints_continue_with_their_marks() {
    let sandbox = Sandbox::new();
    let kept = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/kept/0.2.0");
    let reports = std::fs::read_to_string(kept.join("run-marks.txt")).unwrap();
    let names = ["history-gun.mc.gz", "history.mc", "history.rle"];
    assert_eq!(reports.lines().count(), names.len());
    for (name, then) in names.into_iter().zip(reports.lines()) {
        std::fs::copy(kept.join(name), sandbox.path(name)).unwrap();
        let now = sandbox.life(&format!("run {name} --gens 1000 --marks --json")).done().json();
        let then: serde_json::Value = then.parse().unwrap();
        for field in ["rule", "generation", "bounding_box", "states"] {
            assert_eq!(now[field], then[field], "{field} of {name}");
        }
    }
}

#[test]
fn a_rule_is_looked_for_in_order() {
    let sandbox = Sandbox::new();
    for (folder, next) in [("given", 2), ("own", 3), ("listed", 4)] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
        sandbox.write(&format!("{folder}/Next.rule"), rule_file("Next", next));
    }
    sandbox.write("LOUD.RULE", rule_file("LOUD", 3));
    let cell = "x = 1, y = 1, rule = Next\nA!\n";
    sandbox.write("own/cell.rle", cell);
    sandbox.write("cell.rle", cell);
    sandbox.write("own/plain.rle", "o!");
    sandbox.write("own/embedded.rle", format!("{cell}{}", rule_file("Next", 1)));
    for (arguments, state) in [
        ("own/embedded.rle --rule-dir given", "1"),
        ("own/embedded.rle --rule Next:T8,8", "1"),
        ("own/cell.rle --rule-dir . --rule-dir given", "2"),
        ("own/cell.rle --rule given/Next.rule", "2"),
        ("own/cell.rle --rule LOUD.RULE", "3"),
        ("own/cell.rle", "3"),
        ("own/plain.rle --rule Next", "3"),
        ("cell.rle", "4"),
    ] {
        let mut command = sandbox.command(&format!("run {arguments} --gens 1 --json"));
        let outcome = Outcome::from(command.env("LIFE_RULES", "listed").output().unwrap()).done();
        assert_eq!(outcome.json()["states"], json!({state: "1"}), "{arguments}");
    }
    sandbox.life("info cell.rle").refuses(1, "Next.rule");
    sandbox.life("info block --rule Next").refuses(2, "Next.rule");
    sandbox.life("info cell.rle --rule-dir missing").refuses(2, "no such folder");
}

#[test]
fn convert_and_diff_see_the_states() {
    let sandbox = Sandbox::new();
    sandbox.write("wire.rle", WIRE);
    sandbox.life("convert wire.rle --flip horizontal -o back.mc").done();
    let report = sandbox.life("diff wire.rle back.mc --json").exits(4).json();
    assert_eq!(report["first_difference"], json!({"x": "0", "y": "0"}));
    sandbox.life("diff wire.rle back.mc --up-to shift").exits(4);
    sandbox.life("diff wire.rle back.mc --up-to symmetry").done();
    let cropped = sandbox.life("convert back.mc --crop 2,0,9,9 -o -").done().stdout;
    assert!(cropped.contains("\nCAB!\n"), "{cropped}");
}

#[test]
fn a_checkpoint_continues_after_its_rule_file_has_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("Next.rule", rule_file("Next", 2));
    sandbox.life("run o! --rule Next.rule --gens 0 --checkpoint state.mc").done();
    sandbox.write("Next.rule", rule_file("Next", 3));
    assert_eq!(
        sandbox.life("run state.mc --to 1 --json").done().json()["states"],
        json!({"2": "1"})
    );
}

#[cfg(unix)]
#[test]
fn the_printed_command_continues_every_family() {
    for pattern in [
        "pulsar --marks",
        "acorn --rule 345/2/4:T20,20",
        "wire.rle",
        "acorn --rule R2,C0,S5-9,B4-5:T20,20",
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("wire.rle", WIRE);
        let run = format!("run {pattern} --gens 4000 --every 1 --checkpoint state.mc --json");
        let stopped = crate::running::Running::start(&sandbox, &run).stop(&["TERM"]).exits(143);
        let command = stopped.stderr.lines().last().unwrap().replace("--every 1", "");
        let continued = sandbox.shell(&command).done().json();
        let unbroken = sandbox.life(&format!("run {pattern} --gens 4000 --json")).done().json();
        for field in ["rule", "states", "population", "bounding_box"] {
            assert_eq!(continued[field], unbroken[field], "{pattern}");
        }
    }
}

#[test]
fn empty_space_that_fills_again_is_no_death() {
    let sandbox = Sandbox::new();
    // Each cell goes from 0 to 1 to 2 to 0, and state 3 becomes 0 too.
    let table = "@RULE Cycle\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n";
    let any = String::from_iter("abcd".chars().map(|name| format!("var {name}={{0,1,2,3}}\n")));
    let steps = "0,a,b,c,d,1\n1,a,b,c,d,2\n2,a,b,c,d,0\n3,a,b,c,d,0\n";
    sandbox.write("Cycle.rule", format!("{table}{any}{steps}"));
    let analyze = |cells: &str| {
        sandbox.write("start.rle", format!("x = 2, y = 2, rule = Cycle:T2,2\n{cells}!\n"));
        sandbox.life("analyze start.rle").done().stdout
    };
    for cells in ["", "2B$2B"] {
        assert!(analyze(cells).contains("is an oscillator with period 3"), "{}", analyze(cells));
    }
    let settling = analyze("2C$2C");
    assert!(settling.contains("becomes a period-3 oscillator at generation 1"), "{settling}");
}
