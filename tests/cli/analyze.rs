//! `life analyze`. Scripts depend on these fields and columns.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Chaos on a small torus, which takes little memory and never repeats.
const CHAOS: &str = "acorn --rule B2/S23:T61,67";

/// The JSON of one pattern, without the fields that every kind has.
fn details(arguments: &str) -> Value {
    let mut report = Sandbox::new().life(&format!("analyze {arguments} --json")).done().json();
    for field in ["pattern", "source", "rule", "generation", "population"] {
        assert!(report.as_object_mut().unwrap().remove(field).unwrap().is_string());
    }
    report
}

#[test]
fn the_text_of_a_methuselah() {
    assert_eq!(
        Sandbox::new().life("analyze rpentomino").done().stdout,
        "R-pentomino settles at generation 1,103 with 116 cells (peak 319 at generation 821)\n  \
         8 block, 6 glider, 4 beehive, 4 blinker, 1 boat, 1 loaf, 1 ship\n"
    );
}

#[test]
fn the_json_of_periodic_patterns() {
    let glider = json!({
        "kind": "spaceship", "period": "4", "displacement": {"x": "1", "y": "1"},
        "speed": "c/4 diagonal", "apgcode": "xq4_153", "ash_apgcode": "xq4_153", "name": "glider", "mod": "2", "heat": 4.0,
        "symmetry": "C1", "population_range": {"min": "5", "max": "5"},
        "census": [{"apgcode": "xq4_153", "name": "glider", "count": 1, "period": "4", "speed": "c/4 diagonal"}],
    });
    assert_eq!(details("bo$2bo$3o!"), glider);
    assert_eq!(details("bo$2bo$3o! --period 1e9"), glider);
    assert_eq!(
        details("3o! --rule B36/S23"),
        json!({
            "kind": "oscillator", "period": "2", "displacement": {"x": "0", "y": "0"},
            "apgcode": "xp2_7", "mod": "1", "heat": 4.0, "volatility": 0.8, "symmetry": "D4_+1",
            "population_range": {"min": "3", "max": "3"},
            "census": [{"apgcode": "xp2_7", "name": null, "count": 1, "period": "2"}],
            "rotor": "4", "stator": "1", "strict_volatility": 0.8, "ash_apgcode": "xp2_7",
        })
    );
    assert_eq!(
        details("xs0_0"),
        json!({"kind": "empty", "apgcode": "xs0_0", "ash_apgcode": "xs0_0"})
    );
}

#[test]
fn the_json_of_endings() {
    assert_eq!(
        details("2o$o!"),
        json!({
            "kind": "settles", "ash_apgcode": "xs4_33", "lifespan": "1", "final_population": "4",
            "population_range": {"min": "4", "max": "4"},
            "peak": {"generation": "1", "population": "4"},
            "ash_box": {"left": "0", "top": "0", "right": "1", "bottom": "1", "width": "2", "height": "2"},
            "census": [{"apgcode": "xs4_33", "name": "block", "count": 1, "period": "1"}], "period": "1",
        })
    );
    assert_eq!(
        details("2o!"),
        json!({
            "kind": "dies", "ash_apgcode": "xs0_0", "lifespan": "1", "final_population": "0", "census": [],
            "population_range": {"min": "0", "max": "0"},
            "peak": {"generation": "0", "population": "2"},
        })
    );
}

#[test]
fn the_json_of_growth() {
    let mut gun = details("gosper");
    assert!(gun.as_object_mut().unwrap().remove("checked_to").unwrap().is_string());
    assert_eq!(
        gun,
        json!({
            "kind": "gun", "period": "30", "displacement": {"x": "0", "y": "0"},
            "engines": [{"period": "30", "displacement": {"x": "0", "y": "0"}}],
            "gain": {"cells": "5", "generations": "30"}, "since": "0", "lost": [], "gained": [],
            "streams": [{
                "apgcode": "xq4_153", "name": "glider", "speed": "c/4 diagonal", "direction": "SE",
                "lane": "13", "timing": "1", "offset": "0", "spacing": "30", "lane_step": "0",
            }],
            "emits": [{"apgcode": "xq4_153", "name": "glider", "count": 1, "period": "4", "speed": "c/4 diagonal"}],
        })
    );
    let filler = details("spacefiller --max-gens 2^20");
    assert_eq!(
        (&filler["kind"], filler["order"].as_f64().map(f64::round)),
        (&json!("grows"), Some(2.0))
    );
    assert!(filler["last_seen"]["generation"].is_string());
}

#[test]
fn the_json_of_no_answer() {
    assert_eq!(
        details("bo$2bo$3o40$42b3o! --max-gens 64"),
        json!({
            "kind": "undecided", "limit": "max_gens", "max_gens": "64", "timeout": 30.0,
            "peak": {"generation": "0", "population": "8"},
            "last_seen": {"generation": "32", "population": "8"},
            "next_encounter": "148", "no_period_up_to": "32",
        })
    );
    let not_back = details("glider --period 6");
    assert_eq!((&not_back["limit"], &not_back["back"]), (&json!("period"), &json!(false)));
}

#[test]
fn the_columns_of_csv() {
    assert_eq!(
        Sandbox::new().life("analyze xq4_153 2o$o! gosper --csv").done().stdout,
        "pattern,source,rule,generation,population,kind,period,dx,dy,speed,apgcode,name,mod,heat,\
         volatility,symmetry,lifespan,final_population,min_population,max_population,\
         peak_generation,peak_population,ash_width,ash_height,census,emits,order,last_generation,\
         last_population,limit,back,rotor,stator,min_rule,max_rule,min_totalistic_rule,\
         max_totalistic_rule,objects,index,peak_exact,lifespan_exact,\
         ash_apgcode,strict_volatility,since,streams,lost,gained,no_period_up_to\n\
         xq4_153,xq4_153,B3/S23,0,5,spaceship,4,1,-1,c/4 diagonal,xq4_153,glider,2,4,,C1,,,5,5,,,,,\
         xq4_153*1,,,,,,,,,,,,,,,,,xq4_153,,,,,,\n\
         2o$o!,2o$o!,B3/S23,0,3,settles,1,,,,,,,,,,1,4,4,4,1,4,2,2,xs4_33*1,,,,,,,,,,,,,,,,,xs4_33,,,,,,\n\
         Gosper glider gun,gosper,B3/S23,0,36,gun,30,0,0,,,,,,,,,,,,,,,,,xq4_153*1,,,,,,,,,,,,,,,,\
         ,,0,xq4_153:SE:13:1:30,,,\n"
    );
}

#[test]
fn the_text_says_what_a_pattern_becomes() {
    let verdicts = Sandbox::new().life("analyze 4o! 3o$bo!").done().stdout;
    assert!(verdicts.contains("4o! becomes a still life at generation 2 "), "{verdicts}");
    assert!(verdicts.contains("3o$bo! settles into period 2 at generation 9 "), "{verdicts}");
}

#[test]
fn objects_are_listed_after_advancing() {
    let ship = |arguments| details(arguments)["objects"][0].clone();
    let (first, later) = (ship("xq4_153 --objects"), ship("xq4_153 --objects --gens 401"));
    assert_eq!((&later["generation"], &later["phase"]), (&json!("401"), &json!("1")));
    assert_eq!(first["direction"], "NE");
    for field in ["direction", "lane", "timing", "rotate", "flip"] {
        assert_eq!(first[field], later[field]);
    }
    let rows = Sandbox::new().life("analyze 2o$o! --objects --csv").done().stdout;
    assert!(rows.ends_with(",xs4_33:0:0,,,,xs4_33,,,,,,\n"), "{rows}");
}

#[test]
fn the_rule_range_is_given_on_request() {
    let glider = details("glider --rule-range");
    assert_eq!(glider["rule_range"]["min"], "B3aijn/S2ae3jnr");
    assert_eq!(glider["totalistic_range"], json!({"min": "B3/S23", "max": "B3678/S0235678"}));
}

#[test]
fn only_a_rule_with_no_objects_has_something_left_out() {
    let ship = details("xq1_03_3 --rule /2/3");
    assert_eq!((&ship["apgcode"], ship.get("left_out")), (&json!("xq1_03_3"), None));
    let triangular = details("o! --rule R1,C0,S,B1,NW010000000L");
    assert!(triangular["left_out"].as_array().unwrap().contains(&json!("census")));
}

#[test]
fn a_census_has_counts_places_and_active_parts() {
    let sandbox = Sandbox::new();
    let text = sandbox.life("census 2o8b2o$2o7b2o$10bo! --objects").done().stdout;
    assert!(
        text.ends_with(
            "  1 block\n  active: 5 cells in 3 x 3 at (9, 0)\n  objects:\n    block at (0, 0)\n"
        ),
        "{text}"
    );
    let far = sandbox.life("census gosper --gens 3e31 --json").done().stdout;
    assert!(far.contains(&format!(r#""name":"glider","count":"1{}""#, "0".repeat(30))), "{far}");
}

#[test]
fn a_list_of_rules_is_surveyed_past_a_bad_line() {
    let sandbox = Sandbox::new();
    sandbox.write("rules.txt", "\u{feff}# rules\r\nB3/S23\r\n\r\nB9/S\r\n B2/S \r\n");
    let output = sandbox.command("search --rules rules.txt --soups 20 --csv").output().unwrap();
    let (rows, errors) =
        (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap());
    assert!(rows.contains("\nB3/S23,20,false,0,") && rows.contains("\nB2/S,16,true,"), "{rows}");
    assert!(errors.contains("rules.txt: line 4") && !output.status.success(), "{errors}");
    let last = sandbox.life("search --rules rules.txt --soups 20 --shard 3/3").done().stdout;
    assert!(last.starts_with("B2/S explodes"), "{last}");
}

#[cfg(target_os = "linux")]
#[test]
fn scattered_blocks_are_analysed_within_the_memory_allowed() {
    use std::io::{BufRead, BufReader};

    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let mut cells = String::from("#Life 1.06\n");
    for (column, row) in (0..600).flat_map(|column| (0..300).map(move |row| (column, row))) {
        let (x, y) = (100 * column + random.u32(..95), 200 * row + random.u32(..195));
        cells += &format!("{x} {y}\n{} {y}\n{x} {}\n{0} {1}\n", x + 1, y + 1);
    }
    sandbox.write("blocks.lif", cells);
    // The second pattern never comes, so the process stays to be measured.
    let mut command =
        sandbox.command("analyze blocks.lif - --memory 80M --timeout 1h --threads 1 --json");
    let mut child = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
    let report = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    child.wait().unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    let kilobytes: u64 = peak.trim().trim_end_matches(" kB").parse().unwrap();
    assert!(report.contains("still_life") && kilobytes < 80 << 10, "{kilobytes} kB: {report}");
}

#[test]
fn many_patterns_print_in_order_and_a_bad_one_stops_no_other() {
    let outcome =
        Sandbox::new().life("analyze acorn block missing.rle diehard glider --json --threads 3");
    let outcome = outcome.exits(1).says("missing.rle");
    assert_eq!(outcome.each("source"), ["acorn", "block", "diehard", "glider"]);
}

#[test]
fn every_pattern_of_a_pipe_is_analysed_with_all() {
    let finds = "x = 2, y = 2\n2o$2o!\nx = 3, y = 1\n3o!\n";
    let outcome = Sandbox::new().life_reading("analyze - --all --json", finds).done();
    assert_eq!(outcome.each("name"), ["block", "blinker"]);
    assert_eq!(outcome.stdout.matches(r#""index":"#).count(), 2);
}

#[test]
fn the_timeout_is_for_each_pattern() {
    let outcome =
        Sandbox::new().life(&format!("analyze acorn {CHAOS} --timeout 0.1s --threads 1 --json"));
    assert_eq!(outcome.exits(3).each("limit"), ["timeout", "timeout"]);
}

#[test]
fn a_period_is_positive() {
    Sandbox::new().life("analyze glider --period 0").refuses(2, "--period");
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_was_seen() {
    use std::io::{BufRead, BufReader};

    let sandbox = Sandbox::new();
    let mut child =
        sandbox.command(&format!("analyze o! {CHAOS} --threads 2 --json")).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains(r#""kind":"dies""#));
    sandbox.shell(&format!("kill -INT {}", child.id()));
    assert!(lines.next().unwrap().unwrap().contains(r#""limit":"interrupt""#));
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_pattern_that_has_settled_already_does_not_settle_where_it_is() {
    let sandbox = Sandbox::new();
    assert_eq!(details("acorn --gens 10000"), details("acorn"));
    assert_eq!(details("acorn --gens 10000")["lifespan"], "5206");
    sandbox.life("run acorn --gens 10000 -o ash.rle").done();
    let text = sandbox.life("analyze ash.rle --gens 50").done().stdout;
    assert!(text.contains("settles by generation 10,000"), "{text}");
    assert_eq!(sandbox.life("analyze ash.rle --json").done().json()["lifespan_exact"], false);
}

#[test]
fn json_has_what_the_text_says() {
    let ship = details(".BA$A.B$.3B$.A.2B$3.2A! -r /2/3");
    let text = Sandbox::new().life("analyze .BA$A.B$.3B$.A.2B$3.2A! -r /2/3").done().stdout;
    let [period, speed] = ["period", "speed"].map(|field| ship[field].as_str().unwrap());
    assert!(text.contains(&format!("becomes a period-{period} {speed} spaceship")), "{text}");
    assert!(ship["displacement"]["x"].is_string());
    assert_eq!(details("glider --period 6")["tried_period"], "6");
    assert!(details("spacefiller --max-gens 2^20")["first_seen"]["population"].is_string());
}

#[test]
fn a_hexagonal_object_has_one_code_and_one_line_of_a_census() {
    for domino in ["2o!", "o$bo!", "o$o!"] {
        assert_eq!(details(&format!("{domino} -r B2/S34H"))["apgcode"], "xp2_3");
    }
    let (sandbox, ship) = (Sandbox::new(), "2bo$o$bo$2bo$3b2o! -r B2o/S2m34H");
    for degrees in [60, 120, 180, 240, 300] {
        for flip in ["", "--flip diagonal"] {
            sandbox.life(&format!("convert {ship} --rotate {degrees} {flip} -o turned.rle")).done();
            let turned = sandbox.life("analyze turned.rle --json").done().json();
            let alone = details(ship);
            assert_eq!(
                [&turned["apgcode"], &turned["census"]],
                [&json!("xq4_3oe"), &alone["census"]]
            );
            assert_eq!(turned["mod"], alone["mod"]);
            sandbox.life(&format!("diff {ship} turned.rle --up-to symmetry")).done();
        }
    }
    sandbox.life("diff 2o! o$bo! -r B2/S34H --up-to symmetry").done();
    sandbox.life("diff o$bo! bo$o! -r B2/S34H --up-to symmetry").exits(4);
    sandbox.life("convert glider --rotate 60 -o no.rle").refuses(1, "not hexagonal");
}

#[test]
fn the_census_sees_a_block_across_any_seam() {
    for (grid, cells) in [
        ("T8,8", "o6bo7$o6bo!"),
        ("K8*,8", "b2o7$5b2o!"),
        ("C8,8", "b2o7$5b2o!"),
        ("S8", "3b2o3$o$o!"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(
            "a.rle",
            format!("#CXRLE Pos=-4,-4\nx = 8, y = 8, rule = B3/S23:{grid}\n{cells}"),
        );
        let census = &sandbox.life("analyze a.rle --json").done().json()["census"];
        assert_eq!(
            *census,
            json!([{"apgcode": "xs4_33", "name": "block", "count": 1, "period": "1"}])
        );
        assert_eq!(sandbox.life("find block a.rle --count").done().stdout, "1\n", "{grid}");
    }
}

#[test]
fn fx77_is_made_of_what_its_description_says() {
    assert!(Sandbox::new().life("analyze fx77").done().stdout.contains("2 eater 1, 1 block"));
    let description = life_explorer::catalog::find("fx77").unwrap().description();
    assert!(description.contains("two eaters and a block"));
}
