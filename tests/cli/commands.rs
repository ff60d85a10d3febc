//! `info`, `convert`, `diff` and `patterns`. The exact reports here are promises to scripts.

use serde_json::json;

use crate::sandbox::{GLIDER, Sandbox};

#[test]
fn info_reports_a_file_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("g.rle", format!("#CXRLE Pos=-1,4 Gen=7\n#N Mine\n#O Me\n#C One\n{GLIDER}"));
    let expected = json!({
        "pattern": "Mine", "source": "g.rle", "name": "Mine", "author": "Me", "comments": ["One"],
        "format": "rle", "rule": "B3/S23", "generation": "7", "population": "5",
        "bounding_box":
            {"left": "-1", "top": "4", "right": "1", "bottom": "6", "width": "3", "height": "3"},
    });
    assert_eq!(sandbox.life("info g.rle --json").done().json(), expected);
    assert_eq!(
        sandbox.life("info g.rle --csv").done().stdout,
        "pattern,source,name,author,format,rule,generation,population,\
         left,top,right,bottom,width,height\n\
         Mine,g.rle,Mine,Me,rle,B3/S23,7,5,-1,4,1,6,3,3\n"
    );
}

#[test]
fn convert_writes_every_format_plain_or_gzipped() {
    let sandbox = Sandbox::new();
    for extension in ["rle", "mc", "cells", "lif", "json", "csv"] {
        for name in [format!("out.{extension}"), format!("out.{extension}.gz")] {
            sandbox.life(&format!("convert gosper -o {name}")).done();
            sandbox.life(&format!("diff gosper {name} --up-to shift")).done();
            let is_gzip = std::fs::read(sandbox.path(&name)).unwrap().starts_with(&[0x1f, 0x8b]);
            assert_eq!(is_gzip, name.ends_with(".gz"));
        }
    }
    sandbox.life("convert gosper -o out.rle --format mc").done();
    assert!(sandbox.read("out.rle").starts_with("[M2]"));
}

#[test]
fn convert_crops_rotates_flips_and_shifts_in_that_order() {
    let options = "--shift -5,1e30 --flip vertical --rotate 90 --crop 0,0,3,2";
    let sandbox = Sandbox::new();
    sandbox.life(&format!("convert 3ob4o$o$7o! {options} -o out.mc")).done();
    let expected = format!("#CXRLE Pos=-5,1{}\nx = 2, y = 3\nbo$bo$2o!", "0".repeat(30));
    sandbox.life_reading("diff out.mc -", &expected).done();
}

#[test]
fn a_board_turns_as_a_whole() {
    let (sandbox, board) = (Sandbox::new(), "[[1,1,0,0],[1,0,0,0],[0,0,0,0]]");
    for (option, expected) in [
        ("--flip horizontal", "[[0,0,1,1],[0,0,0,1],[0,0,0,0]]"),
        ("--flip vertical", "[[0,0,0,0],[1,0,0,0],[1,1,0,0]]"),
        ("--flip diagonal", "[[1,1,0],[1,0,0],[0,0,0],[0,0,0]]"),
        ("--rotate 90", "[[0,1,1],[0,0,1],[0,0,0],[0,0,0]]"),
        ("--rotate 270", "[[0,0,0],[0,0,0],[1,0,0],[1,1,0]]"),
    ] {
        sandbox.life(&format!("convert {board} {option} -o out.json")).done();
        assert_eq!(sandbox.read("out.json").trim(), expected, "{option}");
    }
    let turn = sandbox.life("diff [[1,1,0],[1,0,0]] [[0,0],[1,0],[1,1]] --json").exits(4).json();
    assert_eq!(
        turn["transform"],
        json!({"rotate": 270, "flip": null, "shift": {"x": "0", "y": "0"}})
    );
}

#[test]
fn diff_gives_the_options_that_turn_one_into_the_other() {
    let sandbox = Sandbox::new();
    for (options, rotate, flip) in
        [("--rotate 270", 270, None), ("--flip diagonal", 0, Some("diagonal"))]
    {
        sandbox.life(&format!("convert acorn {options} --shift 3,-4 -o b.rle")).done();
        let transform = json!({"rotate": rotate, "flip": flip, "shift": {"x": "3", "y": "-4"}});
        assert_eq!(sandbox.life("diff acorn b.rle --json").exits(4).json()["transform"], transform);
        sandbox.life("diff acorn b.rle --up-to shift").exits(4);
        sandbox.life("diff acorn b.rle --up-to symmetry").done();
    }
}

#[test]
fn diff_names_the_first_difference() {
    let sandbox = Sandbox::new();
    let expected = json!({
        "a": {"source": "3o!", "population": "3"}, "b": {"source": "obo!", "population": "2"},
        "same": false, "transform": null, "first_difference": {"x": "1", "y": "0"},
    });
    assert_eq!(sandbox.life("diff 3o! obo! --json --up-to symmetry").exits(4).json(), expected);
    assert_eq!(
        sandbox.life("diff 3o! b3o! --csv").exits(4).stdout,
        "a,b,population_a,population_b,same,rotate,flip,shift_x,shift_y,\
         first_difference_x,first_difference_y\n3o!,b3o!,3,3,false,0,,1,0,0,0\n"
    );
    assert_eq!(sandbox.life("diff 3o! ooo! --json").done().json()["same"], true);
}

#[test]
fn patterns_lists_and_searches() {
    let sandbox = Sandbox::new();
    assert!(sandbox.life("patterns").done().stdout.lines().count() >= 40);
    let guns = sandbox.life("patterns GUNS --json").done().each("key");
    assert!(guns.contains(&"gosper".into()) && !guns.contains(&"block".into()), "{guns:?}");
    let csv = sandbox.life("patterns acorn --csv").done().stdout;
    assert!(csv.starts_with("key,name,kind,behavior,description,author\nacorn,Acorn,"), "{csv}");
    sandbox.life("patterns acron").refuses(1, "did you mean acorn");
}
