//! `life search`, and soups as patterns.

use std::io::Write;
use std::path::Path;

use crate::sandbox::{GLIDER, Sandbox};

const SEARCH: &str = "search --root k_open --symmetry D2_x";

fn project_file(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

#[test]
fn a_soup_leaves_what_analyze_finds_in_it() {
    let sandbox = Sandbox::new();
    let haul = sandbox.life("search --root k_open --first 254289 --soups 1 --json --keep finds");
    let (haul, soup) = (haul.done().json(), "soup:C1:k_open254289");
    let analysis = sandbox.life(&format!("analyze {soup} --json")).done().json();
    assert_eq!(haul["longest"][0]["lifespan"], analysis["lifespan"]);
    let census = |report: &serde_json::Value| {
        let line = |it: &serde_json::Value| format!("{} {}", it["apgcode"], it["count"]);
        let lines = report["census"].as_array().unwrap().iter().map(line);
        std::collections::BTreeSet::from_iter(lines.map(|line| line.replace('"', "")))
    };
    assert_eq!(census(&haul), census(&analysis));
    sandbox.life(&format!("diff finds/xp15_4r4z4r4.soup.rle {soup}")).done();
    sandbox.life("diff finds/xp15_4r4z4r4.rle xp15_4r4z4r4").done();
}

#[test]
fn a_catagolue_address_is_a_soup_with_its_rule() {
    let sandbox = Sandbox::new();
    let address = "https://catagolue.example/hashsoup/D2_%2B1/k_abc12/b36s23";
    assert_eq!(sandbox.life(&format!("info {address} --json")).done().json()["rule"], "B36/S23");
    sandbox.life(&format!("diff {address} soup:D2_+1:k_abc12")).done();
    sandbox.life("info soup:D3:k_abc12").refuses(1, "there is no symmetry \"D3\"");
    sandbox.life("info soup:k_abc12").refuses(1, "soup:C1:");
}

#[test]
fn shards_merge_to_the_unbroken_haul_and_the_missing_ones_are_named() {
    let sandbox = Sandbox::new();
    let whole = sandbox.life(&format!("{SEARCH} --soups 30 --json")).done().stdout;
    for part in 1..=3 {
        sandbox.life(&format!("{SEARCH} --soups 30 --shard {part}/3 -o {part}.json")).done();
    }
    sandbox.life("search --merge 2.json 1.json -o all.json").done().says("k_open20 to k_open29");
    sandbox.life("search --merge 3.json all.json 1.json -o all.json").done().says("given twice");
    assert_eq!(sandbox.read("all.json"), whole);

    sandbox.life("search --merge 1.json -o all.json").done().says("all.previous.json");
    assert_eq!(sandbox.read("all.previous.json"), whole);
    sandbox.life("search --soups 1 -o other.json").done();
    sandbox.life("search --merge 1.json other.json").refuses(1, "different symmetries");
}

#[test]
fn a_file_that_cannot_be_continued_is_left_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("glider.rle", GLIDER);
    sandbox.life("search --soups 1 -o glider.rle").refuses(1, "glider.rle is not a haul");
    sandbox.life("search --soups 1 --root k_a -o haul.json").done();
    let haul = sandbox.read("haul.json");
    sandbox.life("search --soups 2 --root k_b -o haul.json").refuses(1, "root k_a, not k_b");
    sandbox.life("search --soups 2 --rule B36/S23 -o haul.json").refuses(1, "different rules");
    assert_eq!([sandbox.read("haul.json"), sandbox.read("glider.rle")], [&haul, GLIDER]);
    assert_eq!(sandbox.life("search --soups 2 -o haul.json --json").done().json()["root"], "k_a");
}

#[test]
fn a_soup_that_is_given_keeps_its_place_on_a_grid() {
    let sandbox = Sandbox::new();
    let soup = "#CXRLE Pos=-4,-4\nx = 3, y = 3, rule = B3/S23:P10,10\nb2o$2o$bo!";
    sandbox.life_reading("search - --keep kept -o haul.json", soup).done();
    sandbox.write("given.rle", soup);
    sandbox.life("diff given.rle kept/xp2_7.soup.rle").done();
    sandbox.life("search --merge haul.json --rule B2/S --keep other").refuses(1, "not B2/S");
}

#[test]
fn an_edited_rule_file_is_another_rule() {
    let sandbox = Sandbox::new();
    let head = "@RULE X\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n";
    sandbox.write("X.rule", format!("{head}0,1,1,1,1,1\n"));
    sandbox.life("search --soups 1 --rule X.rule -o haul.json").done();
    sandbox.life("search --soups 2 --rule X.rule -o haul.json").done();
    sandbox.write("X.rule", format!("{head}1,0,0,0,0,0\n"));
    sandbox.life("search --soups 3 --rule X.rule -o haul.json").refuses(1, "different rules");
}

#[test]
fn a_search_that_is_stopped_saves_a_haul_that_goes_on_to_the_unbroken_one() {
    let sandbox = Sandbox::new();
    sandbox.life(&format!("{SEARCH} --timeout 200ms -o haul.json")).exits(3).says("--timeout");
    let stopped: serde_json::Value = sandbox.read("haul.json").parse().unwrap();
    let number = |field: &serde_json::Value| field.as_str().map_or(0, |it| it.parse().unwrap());
    let last = stopped["ranges"].as_array().unwrap().last().cloned().unwrap_or_default();
    let soups: u64 = number(&last["first"]) + number(&last["soups"]) + 20;
    sandbox.life(&format!("{SEARCH} --soups {soups} -o haul.json")).done();
    let whole = sandbox.life(&format!("{SEARCH} --soups {soups} --json")).done().stdout;
    assert_eq!(sandbox.read("haul.json"), whole);
}

#[test]
fn patterns_on_standard_input_are_soups() {
    let input = format!("{GLIDER}x = 3, y = 3\nb2o$2o$bo!\n");
    let haul = Sandbox::new().life_reading("search - --root stdin --json", &input).done().json();
    assert_eq!(haul["longest"][0], serde_json::json!({"soup": "stdin1", "lifespan": "1103"}));
    assert_eq!([&haul["census"][1]["name"], &haul["census"][1]["count"]], ["glider", "7"]);
    assert_eq!(haul["patterns"]["stdin1"], "b2o$2o$bo!");
}

#[test]
fn the_hauls_of_two_streams_merge_and_each_can_be_continued() {
    let sandbox = Sandbox::new();
    sandbox.write("old.json", project_file("tests/cli/old_hauls/stdin.json"));
    for haul in ["a.json", "b.json"] {
        sandbox.life_reading(&format!("search - -o {haul}"), GLIDER).done();
    }
    for haul in ["a.json", "old.json"] {
        sandbox.life_reading(&format!("search - -o {haul}"), &GLIDER.repeat(3)).done();
    }
    let all = sandbox.life("search --merge a.json b.json old.json --json").done().json();
    assert_eq!([&all["soups"], &all["census"][0]["count"]], ["7", "7"]);
}

#[test]
fn a_shard_needs_a_root_and_a_number_of_soups() {
    let sandbox = Sandbox::new();
    sandbox.life("search --shard 1/2 --soups 4").refuses(2, "needs a root");
    sandbox.life("search --shard 1/2 --root k").refuses(2, "needs a number of soups");
    sandbox.life("search --shard 3/2 --root k --soups 4").refuses(2, "no shard 3 of 2");
}

#[test]
fn a_second_search_is_kept_from_the_file_of_the_first() {
    let sandbox = Sandbox::new();
    let mut first = sandbox.command("search - -o haul.json --save-every 1ms").spawn().unwrap();
    // More than a pipe holds, so the search has begun to read once this is written.
    let input = first.stdin.as_mut().unwrap();
    input.write_all(format!("{GLIDER}{}", "\n".repeat(1 << 19)).as_bytes()).unwrap();
    sandbox.life("search --soups 1 -o other.json").done();
    for second in ["--soups 1", "--merge other.json"] {
        sandbox.life(&format!("search {second} -o haul.json")).refuses(1, "another search");
    }
    assert!(first.wait_with_output().unwrap().status.success());
    assert_eq!(sandbox.life("search --merge haul.json --json").done().json()["soups"], "1");
    assert_eq!(sandbox.list("."), ["haul.json", "other.json"]);
}

#[test]
fn an_old_hexagonal_haul_opens_whole_but_adds_up_with_no_new_one() {
    let (sandbox, old) = (Sandbox::new(), project_file("tests/cli/old_hauls/hexagonal.json"));
    sandbox.write("old.json", &old);
    assert_eq!(sandbox.life("search --merge old.json --json --keep kept").done().stdout, old);
    assert!(sandbox.life("search --merge old.json").done().stdout.contains("k_old3 mirrored"));
    sandbox.life("convert soup:C1:k_old0 -r B2/S34H --flip horizontal -o mirrored.rle").done();
    sandbox.life("diff mirrored.rle kept/xp3_356.soup.rle").done();

    sandbox.life("search -r B2/S34H --soups 9 -o old.json").refuses(1, "release 0.2.0");
    let new = sandbox.life("search -r B2/S34H --soups 200 -o new.json --verify --json").done();
    sandbox.life("search --merge old.json new.json").refuses(1, "release 0.2.0");
    assert!(new.stdout.contains("\"xp2_3\"") && !new.stdout.contains("\"xp2_12\""));
    assert_eq!(sandbox.read("old.json"), old);
}

/// Pages are counted, not seconds: a thread without a heap maps a new one for each allocation.
#[cfg(target_os = "linux")]
#[test]
fn a_tight_limit_on_address_space_does_not_slow_a_search() {
    let page_faults = |limit: &str| {
        let search = "life search --root k --soups 300 --threads 1 > /dev/null";
        let line = format!("{limit} {search} && cut -d ' ' -f 11 /proc/$$/stat");
        Sandbox::new().shell(&line).done().stdout.trim().parse::<u64>().unwrap()
    };
    let (limited, free) = (page_faults("ulimit -v 120000;"), page_faults(""));
    assert!(limited < 3 * free, "{limited} and {free}");
}

#[cfg(unix)]
#[test]
fn the_manuals_commands_for_slurm_give_the_unbroken_haul() {
    // It runs each job at once, and answers as on a machine with several clusters.
    const SBATCH: &str = r#"sbatch() {
        for word; do case $word in --dependency=*) echo "$word" > dependency;; esac; done
        case $* in
            *--array*) for task in 1 2 3; do SLURM_ARRAY_TASK_ID=$task sh -c "$word"; done;;
            *) sh -c "$word";;
        esac > /dev/null
        echo '4711;north'
    }"#;
    let (sandbox, manual) = (Sandbox::new(), project_file("docs/search.md"));
    let block = manual.split("```").find_map(|block| block.strip_prefix("sh\njob=")).unwrap();
    let block = block.replace("1e9", "30").replace("/100", "/3");
    sandbox.shell(&format!("{SBATCH}\njob={block}")).done();
    assert_eq!(sandbox.read("dependency"), "--dependency=afterany:4711\n");
    let whole = sandbox.life("search --soups 30 --root k_abc --json").done().stdout;
    assert_eq!(sandbox.read("all.json"), whole);
}

#[test]
fn a_rule_that_explodes_ends_early() {
    let outcome = Sandbox::new().life("search --rule B1/S012345678 --json").exits(3);
    assert_eq!(outcome.says("explodes").json()["unsettled_count"], "16");
}

#[test]
fn a_haul_of_an_earlier_version_opens_and_continues() {
    let (sandbox, kept) = (Sandbox::new(), project_file("tests/kept/0.2.0/haul.json"));
    sandbox.write("haul.json", &kept);
    let now = sandbox.life("search --merge haul.json --json").done().json();
    crate::kept::assert_has_fields(&now, &kept.parse().unwrap());
    let search = "search --root k_open --first 269530 --soups 40 --json";
    let continued = sandbox.life(&format!("{search} -o haul.json")).done().stdout;
    assert_eq!(continued, sandbox.life(search).done().stdout);
}

#[cfg(unix)]
#[test]
#[ignore = "needs GNU parallel"]
fn the_manuals_command_for_gnu_parallel_gives_the_unbroken_haul() {
    let (sandbox, manual) = (Sandbox::new(), project_file("docs/search.md"));
    let block = manual.split("```").find_map(|block| block.strip_prefix("sh\nparallel ")).unwrap();
    assert!(block.contains("--soups 1e6"));
    sandbox.shell(&format!("parallel {}", block.replace("1e6", "400"))).done();
    let whole = sandbox.life("search --soups 400 --root k_abc --json").done().stdout;
    assert_eq!(sandbox.read("all.json"), whole);
}
