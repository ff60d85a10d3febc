use std::fmt::Write;
use std::path::Path;

use super::symmetry::NEIGHBOURHOODS;
use crate::base::RuleError;
use crate::rule::{Family, Origin, Rule, RuleFinder};

fn embedded(sections: &str) -> Result<Rule, RuleError> {
    let embedded = [format!("@RULE Test\n{sections}")];
    RuleFinder::built_in().find("Test", &Origin { embedded: &embedded, folder: None })
}

fn table(states: usize, neighbourhood: &str, symmetry: &str, lines: &str) -> String {
    format!(
        "@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n{lines}\n"
    )
}

/// The next state, for cells in the order in which the rule's tree asks for them.
fn next(rule: &Rule, cells: &[u8]) -> u8 {
    let Family::Tree(tree) = rule.family() else { panic!("{rule} is no tree") };
    let mut cells = cells.iter();
    tree.next(|_| *cells.next().unwrap())
}

#[test]
fn the_last_symmetries_line_holds_for_every_transition() {
    let lines = "0,1,0,0,0,1\nsymmetries:{}\n0,2,0,0,0,2";
    let rule = |first, last| embedded(&table(3, "vonNeumann", first, &lines.replace("{}", last)));
    let (turned, fixed) = (rule("none", "rotate4").unwrap(), rule("rotate4", "none").unwrap());
    assert_eq!([next(&turned, &[0, 0, 1, 0, 0]), next(&turned, &[0, 0, 2, 0, 0])], [1, 2]);
    assert_eq!([next(&fixed, &[0, 0, 1, 0, 0]), next(&fixed, &[0, 1, 0, 0, 0])], [0, 1]);
}

#[test]
fn a_file_outranks_a_well_known_name_unless_it_means_the_same() {
    let find = |name: &str, lines| {
        let embedded = [format!("@RULE {name}\n{}", table(2, "Moore", "permute", lines))];
        RuleFinder::built_in().find(name, &Origin { embedded: &embedded, folder: None }).unwrap()
    };
    let seeds = "var a={0,1}\n0,1,1,0,0,0,0,0,0,1\n".to_owned()
        + &"bcdefgh".chars().map(|it| format!("var {it}={{0,1}}\n")).collect::<String>()
        + "1,a,b,c,d,e,f,g,h,0";
    assert_eq!(find("Seeds", &seeds).to_string(), "B2/S");
    assert_eq!(find("Life", &seeds), "B2/S".parse().unwrap());
}

/// Every order in which a symmetry lets `ring` be read.
fn images(ring: &[u8], symmetry: &str) -> Vec<Vec<u8>> {
    if symmetry == "permute" && ring.len() > 1 {
        let starting = |at: usize| {
            let rest = [&ring[..at], &ring[at + 1..]].concat();
            images(&rest, symmetry).into_iter().map(move |rest| [vec![ring[at]], rest].concat())
        };
        let firsts = (0..ring.len()).filter(|&at| !ring[..at].contains(&ring[at]));
        return firsts.flat_map(starting).collect();
    }
    let turns = symmetry.trim_matches(|c: char| !c.is_ascii_digit()).parse().unwrap_or(1);
    let mut images = Vec::new();
    for turn in 0..turns {
        let mut image = ring.to_vec();
        image.rotate_left(turn * ring.len() / turns);
        images.push(image.clone());
        if symmetry.contains("reflect") {
            image[usize::from(symmetry != "reflect")..].reverse();
            images.push(image);
        }
    }
    images
}

#[test]
fn a_compiled_table_gives_the_first_line_that_matches() {
    let mut random = fastrand::Rng::with_seed(1);
    let sets: [&[u8]; 6] = [&[0], &[1], &[2], &[0, 1], &[1, 2], &[0, 1, 2]];
    for neighbourhood in &NEIGHBOURHOODS {
        let size = neighbourhood.cells.len();
        for symmetry in neighbourhood.symmetry_names() {
            let mut lines: Vec<(Vec<&[u8]>, u8)> = vec![(vec![sets[0]; size], 0)];
            for _ in 0..12 {
                let inputs = (0..size).map(|_| sets[random.usize(..10).min(5)]).collect();
                lines.push((inputs, random.u8(..3)));
            }
            let mut text = String::new();
            for (inputs, output) in &lines {
                for (at, states) in inputs.iter().enumerate() {
                    let states = format!("{states:?}").replace('[', "{").replace(']', "}");
                    writeln!(text, "var v{at} = {states}").unwrap();
                }
                (0..size).for_each(|at| write!(text, "v{at},").unwrap());
                writeln!(text, "{output}").unwrap();
            }
            let rule = embedded(&table(3, neighbourhood.name, symmetry, &text)).unwrap();
            for _ in 0..150 {
                let cells: Vec<u8> = (0..size).map(|_| random.u8(..3)).collect();
                let rings = images(&cells[1..], symmetry);
                let first = lines.iter().find(|(inputs, _)| {
                    let fits =
                        |ring: &Vec<u8>| inputs[1..].iter().zip(ring).all(|(a, b)| a.contains(b));
                    inputs[0].contains(&cells[0]) && rings.iter().any(fits)
                });
                let wanted = first.map_or(cells[0], |line| line.1);
                assert_eq!(next(&rule, &cells), wanted, "{} {symmetry}", neighbourhood.name);
            }
        }
    }
}

#[test]
fn bound_variables_take_their_values_in_the_order_listed() {
    let others = "var b={0,a}\nvar c={b}\nvar d={b}\n0,a,b,c,d,a";
    for (values, first) in [("2,1", 2), ("1,2", 1)] {
        let text = table(3, "vonNeumann", "permute", &format!("var a={{{values}}}\n{others}"));
        assert_eq!(next(&embedded(&text).unwrap(), &[0, 0, 1, 2, 0]), first);
    }
    // The name that sorts first changes fastest, so a=2 b=1 is tried before a=1 b=2.
    let text = table(3, "vonNeumann", "rotate4", "var b={1,2}\nvar a={1,2}\n0,a,b,a,b,a");
    let rule = embedded(&text).unwrap();
    assert_eq!([[0, 1, 2, 1, 2], [0, 1, 1, 2, 2]].map(|cells| next(&rule, &cells)), [2, 0]);
}

#[test]
fn transitions_may_be_packed_or_spaced_and_have_comments() {
    let text = table(3, "oneDimensional", "none", "0102 # packed\r\n0 2\t0 1 extra\r1,0,0,0");
    let rule = embedded(&text).unwrap();
    let cells = [[0, 1, 0], [0, 2, 0], [1, 0, 0], [0, 0, 1], [2, 1, 1]];
    assert_eq!(cells.map(|cells| next(&rule, &cells)), [2, 1, 0, 0, 2]);
}

/// Each cell copies the one to its north.
const FALLING: &str = "@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n\
    1 0 0\n2 0 0\n3 1 1\n4 2 2\n# alive\n1 1 1\n2 4 4\n3 5 5\n4 6 6\n5 3 7\n";

#[test]
fn a_file_with_two_states_is_a_two_state_rule() {
    let rule = embedded(FALLING).unwrap();
    assert!(rule.is_two_state_3x3() && !rule.comes_with_golly());
    assert!((0..512).all(|cells| rule.as_written().next(cells) == (cells & 0o200 != 0)));
}

#[test]
fn a_broken_file_gets_its_line_and_cause() {
    let moore = |lines| table(3, "Moore", "none", lines);
    let bound = "var a={0,1,2,3,4,5,6,7,8,9}\nvar b=a\nvar c=a\nvar d=a\nvar e={a,10}\n";
    let many = (0..256).map(|state| format!("{state},")).collect::<String>();
    let huge = format!("var a={{{many}}}\nvar b=a\nvar c=a\n1,a,a,b,b,c,c,0,0,0");
    for (text, message) in [
        (table(257, "Moore", "none", ""), "line 3: the number of states"),
        (table(3, "Margolus", "none", ""), "line 4: neighborhood must be one of"),
        (table(3, "vonNeumann", "rotate8", ""), "line 5: symmetries must be one of"),
        ("@TABLE\n0,1,2".into(), "line 3: a table begins with"),
        (moore("0,1,1,2"), "line 6: a transition needs 10 entries, not 4"),
        (moore("0,1,1,1,0,0,0,0,0,3"), "line 6: there is no state 3"),
        (moore("\n0,\u{1b}x,1,1,0,0,0,0,0,1"), r"line 7: '\u{1b}x' is neither"),
        (moore("var a={}"), "line 6: write a variable"),
        (moore("var a={1,2}\n0,1,1,1,0,0,0,0,0,a"), "line 7: the output 'a'"),
        (moore("0,0,0,0,0,0,0,0,0,1"), "empty space"),
        (table(10, "Moore", "none", bound), "line 10: there is no state 10"),
        (table(256, "Moore", "none", &huge), "line 9: bound variables and symmetries"),
        (FALLING.replace("=9", "=10"), "num_nodes is 10, but the tree has 9"),
        (FALLING.replace("4 2 2", "4 2 1"), "line 9: 1 is not an earlier node"),
        (FALLING.replace("1 1 1", "1 1 2"), "line 11: there is no state 2"),
        (FALLING.replace("2 4 4", "2 4"), "line 12: a node needs"),
        (FALLING.replace("=4", "=8"), "line 15: the last node is the root"),
        ("@COLORS\n1 2 3 4".into(), "no @TABLE or @TREE"),
    ] {
        let error = embedded(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

fn write_rule(folder: &Path, name: &str, sections: &str) {
    std::fs::create_dir_all(folder).unwrap();
    std::fs::write(folder.join(format!("{name}.rule")), format!("@RULE {name}\n{sections}"))
        .unwrap();
}

#[test]
fn a_name_is_looked_for_in_order_and_never_outside_the_folders() {
    let root = tempfile::tempdir().unwrap();
    let [first, beside] = ["first", "beside"].map(|name| root.path().join(name));
    let with_states = |states| table(states, "Moore", "none", "");
    for (folder, name, states) in [
        (&*first, "A", 3),
        (&beside, "A", 4),
        (&beside, "WireWorld", 5),
        (&beside, "Seeds", 6),
        (&beside, ".._Up", 7),
        (root.path(), "Up", 8),
        (root.path(), "Out", 8),
    ] {
        write_rule(folder, name, &with_states(states));
    }
    let finder = RuleFinder { folders: vec![first.clone()], ..RuleFinder::built_in() };
    let origin = Origin { embedded: &[], folder: Some(&beside) };
    let states = |name, origin: &Origin| finder.find(name, origin).unwrap().states();
    assert_eq!(["A:T9", "WireWorld", "Seeds", "../Up"].map(|it| states(it, &origin)), [3, 5, 6, 7]);
    let own = ["A", "Seeds"].map(|name| format!("@RULE {name}\n{}", with_states(9)));
    assert_eq!(["A", "Seeds"].map(|it| states(it, &Origin { embedded: &own, ..origin })), [9, 9]);

    let outside = root.path().join("Out.rule").display().to_string();
    for name in ["../Out", "..\\Out", &outside, outside.trim_end_matches(".rule")] {
        assert!(finder.find(name, &origin).is_err(), "{name}");
    }
    let by_path = finder.resolve(&format!("{outside}:T9")).unwrap();
    assert_eq!((&*by_path.to_string(), by_path.states()), ("Out:T9,9", 8));
    let missing = finder.find("Lost", &origin).unwrap_err().to_string();
    let places = format!("Lost.rule was looked for in {}, {}", first.display(), beside.display());
    assert!(missing.ends_with(&places), "{missing}");
}

#[test]
fn the_kept_text_has_the_borrowed_sections_and_gives_the_same_rule() {
    let folder = tempfile::tempdir().unwrap();
    let shared = "@COLORS\n0 0 0 90 90 255 a gradient\n3 1 2 3 # one\n9 1 1 1\n@NAMES\n1 unused";
    write_rule(folder.path(), "Foo-shared", shared);
    let own = table(4, "Moore", "none", "@RULE Other\nwords\n@NAMES\n2 a name");
    write_rule(folder.path(), "Foo-1", &own);
    write_rule(folder.path(), "WireWorld", "@COLORS\n1 7 7 7");
    write_rule(folder.path(), "345_2_4", "@COLORS\n1 8 8 8");
    write_rule(folder.path(), "b3s23", FALLING);
    let finder = RuleFinder { folders: vec![folder.path().into()], ..RuleFinder::built_in() };

    let kept = |rule: &Rule| {
        let embedded = [rule.file_text().unwrap().to_owned()];
        RuleFinder::built_in()
            .find(&rule.to_string(), &Origin { embedded: &embedded, folder: None })
    };
    let found = finder.resolve("Foo-1").unwrap();
    for rule in [kept(&found).unwrap(), found.clone()] {
        assert_eq!(rule, found);
        assert_eq!([1, 2, 3].map(|state| rule.colour(state)), [[0; 3], [45, 45, 128], [1, 2, 3]]);
        assert_eq!([1, 2].map(|state| rule.state_name(state)), [None, Some("a name")]);
    }
    assert_eq!(kept(&finder.resolve("WireWorld").unwrap()).unwrap().colour(1), [7; 3]);
    assert_eq!(finder.resolve("g4b2s345").unwrap().colour(1), [8; 3]);
    let misnamed = finder.resolve(&folder.path().join("b3s23.rule").display().to_string()).unwrap();
    assert_eq!(kept(&misnamed).unwrap(), misnamed);
}

#[test]
fn rules_are_equal_if_their_names_and_transitions_are() {
    let rule = |symmetry, lines| embedded(&table(3, "vonNeumann", symmetry, lines)).unwrap();
    assert_eq!(rule("rotate4", "010002\n100000"), rule("permute", "100000\n000012"));
    assert_ne!(rule("rotate4", "012002"), rule("permute", "012002"));
}

#[test]
fn a_damaged_file_is_refused_or_keeps_a_text_that_means_the_same() {
    let mut random = fastrand::Rng::with_seed(2);
    let whole = [include_str!("WireWorld.rule"), include_str!("Langtons-Ant.rule"), FALLING];
    let scraps =
        ["", "\n", "\r", ",", " ", "0", "9", "999", "#", ":", "=", "é", "\n@RULE\n", "var "];
    let mut accepted = 0;
    for _ in 0..1500 {
        let mut text = whole[random.usize(..3)].to_owned();
        let start = random.usize(..text.len());
        let end = text.len().min(start + random.usize(..4));
        text.replace_range(start..end, scraps[random.usize(..scraps.len())]);
        let Ok(rule) = embedded(&text) else { continue };
        assert_eq!(embedded(rule.file_text().unwrap()).unwrap(), rule, "{text}");
        accepted += 1;
    }
    assert!((100..1400).contains(&accepted), "{accepted}");
}

#[test]
#[ignore = "needs Golly's rules"]
fn the_built_in_files_have_the_transitions_of_gollys() {
    for name in ["WireWorld", "Langtons-Ant"] {
        let [ours, theirs] =
            [RuleFinder::built_in(), RuleFinder::default()].map(|it| it.resolve(name).unwrap());
        assert_ne!(ours.file_text(), theirs.file_text(), "no Golly was found");
        assert_eq!(ours, theirs);
    }
}
