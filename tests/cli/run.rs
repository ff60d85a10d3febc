//! `life run` from start to finish. The exact reports here are promises to scripts.

use crate::sandbox::Sandbox;

#[test]
fn the_main_job_in_each_style() {
    let report = |style| Sandbox::new().life(&format!("run rpentomino --gens 100000 {style}"));
    assert_eq!(
        report("--json").done().stdout,
        r#"{"pattern":"R-pentomino","rule":"B3/S23","generation":"100000","population":"116","#
            .to_owned()
            + r#""bounding_box":{"left":"-24964","top":"-24982","right":"24984","bottom":"24990","#
            + r#""width":"49949","height":"49973"}}"#
            + "\n"
    );
    assert_eq!(
        report("--csv").done().stdout,
        "pattern,rule,generation,population,left,top,right,bottom,width,height,stopped\n\
         R-pentomino,B3/S23,100000,116,-24964,-24982,24984,24990,49949,49973,\n"
    );
    assert!(report("").done().stdout.contains("49,949 x 49,973 from (-24964, -24982)"));
}

#[test]
fn an_empty_pattern_has_no_box() {
    let sandbox = Sandbox::new();
    let json = sandbox.life("run diehard --gens 130 --json").done().stdout;
    assert!(json.ends_with("\"population\":\"0\",\"bounding_box\":null}\n"), "{json}");
    assert!(
        sandbox.life("run diehard --gens 130 --csv").done().stdout.ends_with(",130,0,,,,,0,0,\n")
    );
}

#[test]
fn huge_generations_are_exact() {
    let report = Sandbox::new().life("run bo$2bo$3o! --gens 4e100+4 --json").done().json();
    assert_eq!(report["bounding_box"]["left"], format!("1{}1", "0".repeat(99)));
}

#[test]
fn gens_is_relative_and_to_is_absolute() {
    let sandbox = Sandbox::new();
    sandbox.life("run acorn --gens 100 -o at100.rle").done();
    sandbox.life("run at100.rle --gens 150 -o a.mc").done();
    sandbox.life("run at100.rle --to 250 -o b.rle.gz").done();
    sandbox.assert_holds("a.mc", "acorn --gens 250");
    sandbox.assert_holds("b.rle.gz", "acorn --gens 250");
    sandbox.life("run at100.rle --to 99").refuses(1, "already at generation 100");
}

#[test]
fn every_engine_gives_the_same_report() {
    let report = |options| Sandbox::new().life(&format!("run acorn --gens 300 {options}")).done();
    let expected = report("--engine naive").stdout;
    for options in
        ["--engine hashlife --kernel portable", "--engine tiles --threads 3", "--engine streams"]
    {
        assert_eq!(report(options).stdout, expected, "{options}");
    }
}

#[test]
fn a_finite_board_comes_back_as_a_board() {
    let boards = [
        ("[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]", "[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]\n"),
        ("[[1,1],[1,0]]", "[[1,1],[1,1]]\n"),
        ("[[1,1,1]]", "[[0,1,0]]\n"),
    ];
    for (board, next) in boards {
        let outcome = Sandbox::new().life_reading("run - --gens 1 -o - --format json", board);
        assert_eq!(outcome.done().says("population").stdout, next);
    }
}

#[test]
fn a_rule_replaces_the_files() {
    let sandbox = Sandbox::new();
    let report = sandbox.life("run block --gens 1 --rule b2s --json").done().json();
    assert_eq!([&report["rule"], &report["population"]], ["B2/S", "8"]);
    sandbox.life("run block --gens 1 --rule B9/S").refuses(2, "--rule");
}

#[test]
fn a_crop_limits_the_report_and_the_file_but_not_the_run() {
    let sandbox = Sandbox::new();
    let series =
        sandbox.life("run bo$2bo$3o! --gens 80 --every 40 --crop 10,10,3,3 -o {gen}.rle --json");
    assert_eq!(series.done().each("population"), ["0", "5", "0"]);
    assert_eq!(
        sandbox.life("info 00.rle 40.rle 80.rle --json").each("population"),
        ["0", "5", "0"]
    );
}

#[test]
fn verify_says_so_or_says_what_would_fit() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.life("run rpentomino --gens 200 --verify --json").done();
    assert_eq!(outcome.says("every cell agrees").json()["verified"], true);
    sandbox.life("run gosper --gens 1e30 --verify").refuses(1, "naive");
}

#[test]
fn a_bad_pattern_does_not_stop_the_others() {
    let outcome = Sandbox::new().life("run block missing.rle glider --gens 1 --json");
    assert_eq!(outcome.exits(1).says("missing.rle").each("population"), ["4", "5"]);
}

#[test]
fn a_bad_command_line_exits_with_2() {
    let mistakes = [
        ("run glider", "--gens N or --to G"),
        ("run glider --gens 1 --to 2", "cannot be used with"),
        ("run glider --gens 1.5", "whole number"),
        ("run glider --to -5", "negative"),
        ("run glider --gens 10^10^10", "whole number"),
        ("run glider --gens 1e9999", "limit"),
        ("run glider --gens 1 --every 0", "at least 1"),
        ("run glider --gens 1 --json --csv", "cannot be used with"),
        ("run glider --gens 1 --memory 64", "unit"),
        ("run glider --gens 1 --timeout soon", "time like"),
        ("run glider --gens 1 --threads 0", "at least 1"),
        ("run glider --gens 1 --crop 0,0,5", "LEFT,TOP,WIDTH,HEIGHT"),
        ("run glider --gens 1 -o out.txt", "--format"),
        ("run glider --gens 1 -o out.gif", "life render"),
        ("run glider block --gens 1 -o out.rle", "{name}"),
        ("run glider --gens 2 --every 1 -o {generation}.rle", "not {generation}"),
        ("glider --gens 1", "life run glider --gens"),
        ("run glider --gens 1 -o out.mc --checkpoint ./out.mc", "-o file"),
        ("run glider --gens 1 -o {name}.mc --checkpoint glider.mc", "-o file"),
        ("run glider --gens 1 --checkpoint state.cells", "macrocell"),
    ];
    let sandbox = Sandbox::new();
    for (arguments, words) in mistakes {
        sandbox.life(arguments).refuses(2, words);
    }
    assert_eq!(sandbox.list("."), [""; 0]);
}

#[test]
fn a_pattern_that_outgrows_its_memory_is_saved() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.life("run acorn --rule B2/S --gens 1e9 --memory 1M -o out.rle --json");
    let report = outcome.exits(3).says("larger --memory").says("out.partial.mc").json();
    assert_eq!(report["stopped"], "memory");
    let generation = report["generation"].as_str().unwrap();
    sandbox.assert_holds("out.partial.mc", &format!("acorn --rule B2/S --gens {generation}"));
    assert_eq!(sandbox.list("."), ["out.partial.mc"]);
}
