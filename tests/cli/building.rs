//! `compose`, `find`, `collide` and `metafy`.

use crate::sandbox::{Outcome, Sandbox};

/// `life compose` with parts that have spaces in them, and then other arguments.
fn compose(sandbox: &Sandbox, parts: &[&str], rest: &str) -> Outcome {
    sandbox.command("compose").args(parts).args(rest.split_whitespace()).output().unwrap().into()
}

fn cells(parts: &[&str]) -> String {
    let saved = compose(&Sandbox::new(), parts, "-o - --format rle").done().stdout;
    saved.lines().last().unwrap().to_owned()
}

#[test]
fn the_words_of_a_part_act_in_one_order() {
    let sandbox = Sandbox::new();
    sandbox.life("run glider --gens 1 -o later.rle").done();
    sandbox.life("convert later.rle --rotate 90 --flip vertical --shift 1e30,-8 -o far.mc").done();
    compose(&sandbox, &["glider at=1e30,-7 flip=vertical rotate=90 gens=1"], "-o out.mc").done();
    sandbox.life("diff far.mc out.mc").done();
    compose(&sandbox, &["glider gens=-4e30"], "-o back.mc").done();
    sandbox.life("run back.mc --gens 4e30 -o again.rle").done();
    sandbox.life("diff glider again.rle").done();
}

#[test]
fn a_folder_that_a_placeholder_names_is_made() {
    let sandbox = Sandbox::new();
    compose(&sandbox, &["glider"], "-o {name}/g{gen}/a.rle").done();
    sandbox.life("diff glider composition/g0/a.rle").done();
}

#[test]
fn each_mode_and_repetition_has_its_name() {
    let with = |mode: &str| cells(&["4o!", &format!("obobo! at=1,0 mode={mode}")]);
    let modes = ["or", "xor", "and", "subtract", "copy"];
    assert_eq!(modes.map(with), ["4obo!", "obo2bo!", "obo!", "obo!", "2obobo!"]);
    assert_eq!(cells(&["o! repeat=3,2 step=2,3"]), "obobo3$obobo!");
    assert_eq!(cells(&["o! repeat=3 step=2,1"]), "o$2bo$4bo!");
}

#[test]
fn parts_that_meet_get_a_note() {
    let sandbox = Sandbox::new();
    let with = |part| compose(&sandbox, &["block", part], "").done();
    assert_eq!(with("block at=3,0").stderr, "");
    with("block at=2,2").says("part 2 (block) touches");
    with("block at=1,1").says("part 2 (block) overlaps");
    with("block at=9,0 repeat=5 step=2,0").says("its own copies");
}

#[test]
fn a_bad_part_is_named() {
    let sandbox = Sandbox::new();
    let with = |part| compose(&sandbox, &["block", part], "-o out.rle");
    with("glider spin=90").refuses(2, "part 2: 'spin' is none of the keys");
    with("glider rotate=45").refuses(2, "rotate=45: write one of");
    with("glider at=1,1 at=2,2").refuses(2, "twice");
    with("glider repeat=3").refuses(2, "step=X,Y");
    with("at=3,3").refuses(2, "quotes");
    with("gosper gens=-1").refuses(1, "not a still life, an oscillator or a spaceship");
    sandbox.write("high life.rle", "x = 3, y = 1, rule = B36/S23\n3o!");
    with("high life.rle at=9,9").refuses(1, "--rule");
    assert_eq!(sandbox.list(""), ["high life.rle"]);
    let ruled =
        compose(&sandbox, &["block", "high life.rle at=9,9"], "--rule B38/S23 --json").done();
    assert_eq!(ruled.each("rule"), ["B38/S23"]);
}

#[test]
fn a_list_of_parts_finds_the_files_beside_it() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("kit")).unwrap();
    sandbox.write("kit/dot.rle", "o!");
    sandbox.write("kit/list.txt", "# Two dots\n\ndot.rle at=5,0\r\ndot.rle at=7,0\n");
    let built = sandbox.life("compose block --parts kit/list.txt --json").done();
    assert_eq!(built.each("population"), ["6"]);
    sandbox.life_reading("compose --parts -", "block\nblock at=x,1").refuses(1, "line 2: at=x,1");
}

#[test]
fn what_find_lists_is_a_list_of_parts() {
    let sandbox = Sandbox::new();
    sandbox.life("run rpentomino --gens 1201 -o ash.rle").done();
    let find = "find glider ash.rle --any-phase --any-orientation";
    assert_eq!(
        sandbox.life(&format!("{find} --count --json")).done().stdout,
        "{\"count\":\"6\"}\n"
    );
    assert_eq!(sandbox.life(&format!("{find} --limit 2 --json")).done().each("x").len(), 2);
    let replaced = sandbox.life(&format!("{find} --replace nothing -o rest.rle")).done();
    assert_eq!(replaced.stdout, "6 replaced\n");
    sandbox.life("diff ash.rle rest.rle").exits(4);
    let list = sandbox.life(find).done().stdout;
    sandbox.life_reading("compose rest.rle --parts - -o again.rle", &list).done();
    sandbox.life("diff ash.rle again.rle").done();
}

#[test]
fn an_object_is_read_in_the_rule_of_the_pattern() {
    let sandbox = Sandbox::new();
    sandbox.write("move.rle", "x = 4, y = 2, rule = B2/S\no2bo$b2o!");
    assert_eq!(sandbox.life("find o2bo$b2o! move.rle --any-phase --count").done().stdout, "1\n");
    assert_eq!(sandbox.life("find block move.rle --csv").done().stdout, "x,y,rotate,flip,phase\n");
    sandbox.life("find block move.rle --any-phase").refuses(1, "spaceship in B2/S");
    sandbox.life("find block move.rle -o out.rle").refuses(2, "--replace");
    sandbox.life("find - -").refuses(2, "standard input");
}

#[test]
fn an_endless_list_obeys_the_timeout() {
    let sandbox = Sandbox::new();
    compose(&sandbox, &["block repeat=1e20,1e20 step=4,4"], "-o field.mc").done();
    let mut listing = sandbox.command("find block field.mc --timeout 200ms");
    let outcome: Outcome = listing.stdout(std::process::Stdio::null()).output().unwrap().into();
    outcome.exits(3).says("--timeout");
}

#[test]
fn collisions_are_reported_as_analyze_would() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.life("collide glider glider --json").done().each("rle").len(), 71);
    let eaters = sandbox.life("collide glider glider --makes eater --json").done();
    let analyzed = sandbox.life(&format!("analyze {} --json", eaters.each("rle").join(" "))).done();
    assert!(analyzed.stdout.lines().all(|line| line.contains("xs7_178c")));
    assert_eq!(analyzed.each("lifespan"), eaters.each("lifespan"));
    let making = |name: &str| sandbox.life(&format!("collide glider glider --makes {name}")).done();
    assert_eq!(making("xs4_33").stdout, making("block").stdout);
    making("pulsar").says("none of the 71");
    let ties = sandbox.life("collide lwss glider -r B38/S23 --makes Ship-Tie --json").done();
    assert_eq!(ties.each("rle").len(), 2);
    sandbox.life("collide glider glider --makes blok").refuses(1, "block");
    assert_ne!(sandbox.life("collide brainship brainship --makes brainship").done().stdout, "");
    sandbox.life("collide glider acorn").refuses(1, "the second object");
    sandbox.life("collide block blinker").refuses(1, "neither object is a spaceship");
}

#[test]
fn a_collision_dies_only_if_nothing_is_left() {
    // Life with a third state that never occurs, and so with no census.
    let mut table =
        "@RULE Third\n@TABLE\nn_states:3\nneighborhood:Moore\nsymmetries:permute\n".to_owned();
    table.extend(('a'..='h').map(|name| format!("var {name}={{0,1}}\n")));
    table += "0,1,1,1,0,0,0,0,0,1\n1,1,1,a,0,0,0,0,0,1\n1,a,b,c,d,e,f,g,h,0\n";
    let sandbox = Sandbox::new();
    sandbox.write("Third.rule", table);
    let lines = sandbox.life("collide glider block -r Third.rule").done().stdout;
    assert_eq!([lines.lines().count(), lines.matches(" dies at ").count()], [6, 3], "{lines}");
}

#[test]
fn collisions_without_a_census_are_counted() {
    let outcome = Sandbox::new().life("collide glider block -r B34j/S23 --makes xs8_6996").done();
    outcome.says("1 of the 6 collisions");
}

#[test]
fn tiles_cover_the_box_and_its_margin() {
    let sandbox = Sandbox::new();
    let tiled = |more: &str| {
        sandbox.life(&format!("metafy glider --on block --pitch 1e9 --json {more}")).done()
    };
    assert_eq!(tiled("").json()["bounding_box"]["width"], "2000000002");
    assert_eq!(tiled("--off o!").each("population"), ["24"]);
    assert_eq!(tiled("--off o! --margin 1").each("population"), ["40"]);
}

#[test]
fn a_list_of_parts_is_read_as_editors_save_it() {
    let (sandbox, list) = (Sandbox::new(), "\u{feff}block\r\nblock at=5,0\r\n");
    sandbox.write("8.txt", list);
    sandbox.write("16.txt", Vec::from_iter(list.encode_utf16().flat_map(u16::to_le_bytes)));
    sandbox.write("latin.txt", b"# caf\xe9\nblock\nblock at=5,0");
    for name in ["8.txt", "16.txt", "latin.txt"] {
        let outcome = sandbox.life(&format!("compose --parts {name} --json")).done();
        assert_eq!(outcome.each("population"), ["8"], "{name}");
    }
    sandbox.life_reading("compose --parts -", "block\n-\n").refuses(1, "holds the list");
}

#[test]
fn the_same_cells_on_opposite_backgrounds_differ() {
    let sandbox = Sandbox::new();
    for generation in 0..3 {
        let rle = format!("#CXRLE Pos=0,0 Gen={generation}\nx = 1, y = 1, rule = B0/S\no!");
        sandbox.write(&format!("{generation}.rle"), rle);
    }
    sandbox.life("diff 0.rle 2.rle").done();
    let outcome = sandbox.life("diff 0.rle 1.rle --up-to symmetry").exits(4);
    assert_eq!(outcome.stdout, "0.rle and 1.rle are on opposite backgrounds\n");
}

#[test]
fn collisions_are_the_same_in_every_spelling_of_a_rule() {
    let sandbox = Sandbox::new();
    let in_life = sandbox.life("collide glider block").done().stdout;
    assert_eq!(in_life.matches("settles").count(), 3, "{in_life}");
    assert_eq!(sandbox.life("collide glider block -r R1,C2,S2-3,B3").done().stdout, in_life);
}
