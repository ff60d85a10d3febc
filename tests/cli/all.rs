//! `--all`: files and pipes that hold many patterns.

use crate::sandbox::{GLIDER, Sandbox};

fn three() -> String {
    format!("{GLIDER}#N Line\nx = 3, y = 1, rule = B36/S23\n3o!\nx = 2, y = 2\n2o$2o!\n")
}

#[test]
fn every_pattern_is_reported_in_order() {
    let sandbox = Sandbox::new();
    sandbox.write("many.rle", three());
    for command in ["info", "run --gens 4", "analyze --threads 3"] {
        let line = format!("{command} many.rle - --all --json");
        let outcome = sandbox.life_reading(&line, "xs6_696\nxq4_153\n").done();
        assert_eq!(outcome.each("rule")[..3], ["B3/S23", "B36/S23", "B3/S23"], "{command}");
        assert_eq!(outcome.each("pattern")[..3], ["many.rle #1", "Line", "many.rle #3"]);
        assert_eq!(outcome.stdout.lines().count(), 5);
    }
    let last = sandbox.life("info many.rle --all --json").stdout.lines().last().unwrap().to_owned();
    assert!(last.contains(r#""source":"many.rle","index":3,"#), "{last}");
    assert_eq!(
        sandbox.life("info many.rle --json").done().says("second").each("population"),
        ["5"]
    );
}

#[test]
fn a_bad_pattern_is_named_and_the_others_are_read() {
    let input = format!("{GLIDER}x = 3, y = 1\no?o!\n{GLIDER}");
    let outcome = Sandbox::new().life_reading("info - --all --json", &input).exits(1);
    assert_eq!(outcome.says("standard input #2: line 4").each("population"), ["5", "5"]);
}

#[test]
fn a_bad_rule_option_is_told_once() {
    let outcome = Sandbox::new().life_reading("info - --all --rule B9/S", &three()).exits(2);
    assert_eq!(outcome.stderr.matches("--rule").count(), 1, "{}", outcome.stderr);
}

#[test]
fn each_pattern_is_saved_under_its_index() {
    let sandbox = Sandbox::new();
    sandbox.write("many.rle", three());
    sandbox.life("convert many.rle --all -o {name}.mc").refuses(2, "needs {index}");
    sandbox.life("convert many.rle beehive --all -o {name}-{index}.mc").done();
    sandbox.life("run many.rle beehive --all --gens 1 -o {index}.mc").done();
    let counted_on = sandbox.life("info 1.mc 2.mc 3.mc 4.mc --json").done();
    let named = sandbox.life("info many-1.mc many-2.mc many-3.mc beehive-1.mc --json").done();
    assert_eq!([counted_on, named].map(|it| it.each("population")), [["5", "3", "4", "6"]; 2]);

    let joined = sandbox.life("convert many.rle --all -o -").done().stdout;
    assert_eq!(
        sandbox.life_reading("info - --all --json", &joined).each("population"),
        ["5", "3", "4"]
    );
}

// Windows refuses to replace a file that is still being read.
#[cfg(unix)]
#[test]
fn a_file_that_is_replaced_by_one_of_its_patterns_is_kept() {
    let sandbox = Sandbox::new();
    sandbox.write("1.rle", three());
    sandbox.life("convert 1.rle --all -o {index}.rle").done();
    assert_eq!(sandbox.list("."), ["1.previous.rle", "1.rle", "2.rle", "3.rle"]);
    assert_eq!(sandbox.read("1.previous.rle"), three());
}

#[cfg(unix)]
#[test]
fn a_stopped_run_continues_its_own_pattern_and_tells_of_the_others() {
    let sandbox = Sandbox::new();
    sandbox.write("many.rle", three());
    let run = "run many.rle --all -r B2/S23:T61,67 --gens 1e30 --at 9 --json -o {index}.rle";
    let outcome = crate::running::Running::start(&sandbox, run).stop(&["TERM"]).exits(143);
    let outcome = outcome.says("life run 1.partial.mc --to 1e30 --output 1.rle --json\n");
    outcome.says("not run: (any more in many.rle)");
}
