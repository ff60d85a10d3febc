use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const LIFE_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn spellings_have_canonical_names() {
    let life = "B3/S23 b3s23 S23/B3 s32b33 B3/23 23/3 23/B3 S23/3 B3_S23 Life conway LifeHistory \
                LifeSuper B3/S23: B3/S23:T0,0 23/3/2 g2b3s23 B3aceijknqry/S2-3";
    for spelling in life.split(' ').chain([" B3 / S23 "]) {
        assert_eq!(rule(spelling).to_string(), "B3/S23", "{spelling}");
    }
    let others = "B2=B2/S /2=B2/S S23=B/S23 /=B/S b2/s34h=B2/S34H 13/2v=B2/S13V w030=W30 \
        b2nkiec/s21=B2-a/S12 B4-qjrtwz/S=B4aceikny/S B4aceiknqy/S=B4-jrtwz/S B1-c/S7ce=B1e/S7 \
        B3-a3-c/S=B3-ac/S B3-aceijknqry/S2=B/S2 B08/S08=B08/S08 mapAAD//w===MAPAAD//w \
        B36/S23History:t9=B36/S23:T9,9 Life:T20-25,10=B3/S23:T20-5,10 Life:T5,6+6=B3/S23:T5,6 \
        Life:K21,10=B3/S23:K21,10* Life:K10*-3,8=B3/S23:K10*+1,8 Life:K8,9*+1=B3/S23:K8,9* \
        Life:s7=B3/S23:S7 Life:c7=B3/S23:C7,7 Life:P0,5=B3/S23:P0,5 \
        Life:T2000000000,5=B3/S23:T2000000000,5";
    for (spelling, name) in others.split(' ').filter_map(|pair| pair.rsplit_once('=')) {
        assert_eq!(rule(spelling).to_string(), name);
    }
}

fn as_written(text: &str) -> Rule {
    let rule = RuleFinder::built_in().find(text, &Origin::default());
    rule.unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn every_family_has_canonical_names_that_read_back() {
    let bosco = "R5,C0,M1,S34..58,B34..45,NM";
    for (spellings, name, states, range) in [
        ("B2/S345/4 s345/b2/4 B2/S345/C4 B2/S345/G4 g4b2s345 StarWars", "345/2/4", 4, 1),
        ("B2/S34/4H 34/2H/4 g4b2s34h", "34/2/4H", 4, 1),
        ("B3ai_S2-a3_5", "2-a3/3ai/5", 5, 1),
        ("mapAAD//x==/256", "MAPAAD//w/256", 256, 1),
        ("MAPAAAAAB", "MAPAAAAAA", 2, 1),
        ("b2os2m34h B2-mp/S2m3omp4H", "B2o/S2m34H", 2, 1),
        ("LeapLife leap-life", "B2n3/S23-q", 2, 1),
        ("Life:K10*+10,10 Life:K10*-20,10", "B3/S23:K10*,10", 2, 1),
        ("B03/S23History", "B03/S23History", 7, 1),
        ("b3s23history 23/3HISTORY", "LifeHistory", 7, 1),
        ("LifeHSuper:t8", "B3/S23HSuper:T8,8", 26, 1),
        ("LeapLifeInvestigator", "B2n3/S23-qInvestigator", 21, 1),
        ("jvn-29", "JvN29", 29, 1),
        ("JvN-32", "Nobili32", 32, 1),
        ("modJvN-32", "Hutton32", 32, 1),
        ("wireworld", "WireWorld", 4, 1),
        ("Langton'sAnt", "Langtons-Ant", 10, 1),
        ("5,34,45,34,58 r5b34t45s34t58 r5,c2,m1,s34..58,b34..45,nm:T Bosco", bosco, 2, 5),
        ("g4r2b7t8s6t9", "R2,C4,M1,S6..9,B7..8,NM", 4, 2),
        ("R2,C2,S9,0,6-8,7,B7,8,NM r2b0000c0s0001e0z", "R2,C0,S0,6-9,B7-8", 2, 2),
        ("R2,C0,S,B3,nl:T3,3 R2,C1,S,B3,NL:T3", "R2,C0,S,B3,NL:T3,3", 2, 4),
        ("r2,c2,s6-9,b7-8,nmhistory:t0,6", "R2,C0,S6-9,B7-8History:T0,6", 7, 2),
        ("R1,C2,S2-3,B3Super", "R1,C0,S2-3,B3Super", 26, 1),
        ("R2,C3,S2,B3,N@f77f7eh", "R2,C3,S2,B3,N@F77F7EH", 3, 2),
    ] {
        for spelling in spellings.split(' ') {
            let rule = as_written(spelling);
            assert_eq!((&*rule.to_string(), rule.states(), rule.range()), (name, states, range));
            assert_eq!(as_written(name), rule, "{spelling}");
        }
    }
    for (name, meaning) in names::WELL_KNOWN {
        assert_eq!(rule(name).to_string(), *meaning);
    }
}

#[test]
fn a_hexagonal_map_has_the_other_bit_order_before_a_suffix() {
    // Only the neighbourhood whose first bit is set gives a live cell.
    let map = "MAPAAAAAAAAAACAAAAAAAAAAA";
    let (south, north_west) = (0o002, 0o400);
    assert!(rule(map).as_written().next(south));
    for suffix in ["/2", "/3", "History", "Super"] {
        let suffixed = rule(&format!("{map}{suffix}"));
        assert!(suffixed.as_written().next(north_west) && !suffixed.as_written().next(south));
        assert_eq!(rule(&suffixed.to_string()), suffixed);
    }
}

#[test]
fn marks_come_and_go_without_changing_the_transitions() {
    for text in ["Life:T9,9", "B2/S34H", "W30", "MAPAAAAAAAAAACAAAAAAAAAAA", "B0123478/S01234678"] {
        let marked = rule(text).with_marks().unwrap();
        assert!(marked.has_marks() && !marked.is_two_state_3x3() && !marked.is_life());
        let again = rule(&marked.to_string());
        assert_eq!((again.tables(), again.grid()), (rule(text).tables(), rule(text).grid()));
    }
    assert!(rule("B03/S23").with_marks().is_err());
    assert!(as_written("B03/S23History").with_marks().is_err());
    assert_eq!(rule("B03/S23History"), rule("B03/S23"));
    assert_eq!(rule("/2/3").with_marks().unwrap(), rule("/2/3"));
    assert!(rule("LifeInvestigator").has_marks());
}

#[test]
fn hexagonal_letters_go_round_the_hexagon() {
    let births = |text: &str| {
        let rule = rule(&format!("B{text}/SH"));
        (0..512).filter(|&v| v & 0o104 == 0 && rule.as_written().next(v)).collect::<Vec<_>>()
    };
    let sizes = ["2o", "2m", "2p", "3o", "3m", "3p", "4o", "4m", "4p"].map(|it| births(it).len());
    assert_eq!(sizes, [6, 6, 3, 6, 12, 2, 6, 6, 3]);
    assert_eq!(births("2p"), [0o050, 0o202, 0o401]);
    assert!(births("2o").contains(&0o210) && births("4o").contains(&(0o653 ^ 0o210)));
}

#[test]
fn range_neighbourhoods_have_their_known_sizes() {
    let sizes = "M48 N24 C36 228 B24 D24 +12 X12 *24 #24 H36 A18 39 L72 G256";
    for (letter, size) in sizes.split(' ').map(|it| it.split_at(1)) {
        let rule = rule(&format!("R3,C2,S,B{size},N{letter}"));
        let Family::Range { rule: range, .. } = rule.family() else { panic!("{rule}") };
        let reach = range.reach() as i32;
        let weights = (-3..=3).flat_map(|y| (-reach..=reach).map(move |x| range.weight(x, y)));
        assert_eq!(weights.sum::<i32>().to_string(), size, "{letter}");
    }
    let (_, signed) = range::parse("R1,C2,S,B1,NW100000097").unwrap();
    assert_eq!([(-1, -1), (0, 1), (1, 1)].map(|(x, y)| signed.weight(x, y)), [1, -1, 7]);
}

#[test]
fn symmetry_is_known_in_every_family() {
    for (text, turns) in [
        ("Life", 8),
        ("34/2/4H", 4),
        ("B/SHInvestigator", 4),
        ("WireWorld", 8),
        ("Langtons-Ant", 1),
        ("JvN29", 1),
        ("R2,C2,S2,B3,N3", 2),
        ("R2,C2,S2,B3,NL", 1),
    ] {
        assert_eq!(rule(text).orientations().len(), turns, "{text}");
    }
}

#[test]
fn states_have_default_colours_and_names() {
    let colours = |text| (0..4).map(|state| as_written(text).colour(state)).collect::<Vec<_>>();
    assert_eq!(colours("345/2/4"), [[48; 3], [255, 0, 0], [255, 128, 0], [255, 255, 0]]);
    assert_eq!(colours("R2,C4,S2,B3")[1], [255, 255, 0]);
    assert_eq!(colours("LifeHistory")[2], [0, 0, 128]);
    assert_eq!(rule("Nobili32").state_name(22), Some("excited special arrow, north"));
    assert_eq!((rule("JvN29").state_name(29), rule("/2/3").state_name(1)), (None, None));
}

#[test]
fn refusals_name_the_rule_and_the_cause() {
    for (texts, cause) in [
        ("Lfie Banks-I SDSR-Loop Worm-1040512 Super é", "misspelt"),
        ("B3/S23|B36/S23 B03/S23Investigator", "alternat"),
        ("23/3/1 23/3/257 g999b3s23 R1,C257,S2,B3", "256"),
        ("23/03/3 R2,C3,S2,B0", "B0"),
        ("345/2/4History R2,C3,S2,B3History R2,C2,S2,B3Super", "two-state"),
        ("Life:T3000000000,10 Life:T99999999999999999999 Life:T9+2000000001,9", "2,000,000,000"),
        ("R0,C2,S2,B3 R501,C2,S2,B3 R251,C2,S2,B3,NL R51,C2,S2,B3,NG", "range"),
        ("R1,C2,S9,B3 R1,C2,S3-2,B3 R1,C0,M1,S0..3,B3..3,NM R2,C2,S2,B9,N+", "counts"),
        ("R1,C2,S2,B3,N@fff R1,C2,S2,B3,N@fg R1,C2,S2,B3,NW11", "hexadecimal"),
        ("R1,C2,S2,B3,NZ R1,C2,S2,B3,N R1,C2,S2,B3,NMM", "N must"),
        ("R1,C3,S2,B8,NW111101111,111", "empty space"),
        ("R2,C0,S2,B3:K9,9* R2,C0,S2,B3:T9+1,9", "plane or a torus"),
        ("B39/S23 B7/S2H B5/SV B3/B4", "neighbour"),
        ("B2z/S B0c/S B2o/S B1o/SH B2e/SV B2a/S2H B3a-c/S", "Hensel"),
        ("W31 W256", "even"),
        ("MAPAAAA MAPAAA!AA", "base64"),
        ("Life:T20+1,20+1 Life:T0,5+1 Life:P5+1,5 Life:K10,8+1", "shift"),
        ("Life:K0,5 Life:X5 Life:T5*,5 Life:K5*,5* Life:S4,5 Life:T4,5,6", "grid"),
    ] {
        for text in texts.split(' ') {
            let message = text.parse::<Rule>().expect_err(text).to_string();
            assert!(message.starts_with(&format!("rule '{text}'")), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }
}

#[test]
fn families_that_do_not_run_are_named() {
    for (text, family) in [
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "Margolus"),
        ("2PCA4,0,2,4,12,8,5,9,7,1,6,10,11,3,13,14,15", "PCA"),
        ("3D4,5/5", "three-dimensional"),
        ("R1/T3/C3/NM", "cyclic"),
        ("R2,W1C2A4798", "one-dimensional binary"),
        ("R2,C0,M1,S0,S2,S4,B3", "one-dimensional totalistic"),
        ("NW5,NN1,NE5,WW1,ME0,EE1,SW5,SS1,SE5,HI0,RS2,RB3", "Weighted Life"),
        ("C0,NN,S3babbabbabba3b,B7ab3aba3b", "General binary"),
        ("201101101101101001011001101001101", "Neumann binary"),
        ("2,0,1,0,0,1,1,0,0,0,0,0,0,2,2,2,1", "Rules table"),
        ("B3/S23/F0/K4/L012", "BSFKL"),
        ("B2/S34/0-1-2", "extended Generations"),
        ("R1,B3,S2,3,G1-2,NM", "extended Generations"),
        ("B2/S/D0", "deficient"),
        ("R1,I8,S2-3,B3,NM", "integer"),
        ("B2an3/S23-qNFC", "range-2 isotropic"),
        ("B3x4ic/S2x3xNV2", "range-2 isotropic"),
        ("R2,I,B3,S23,NK", "range-2 isotropic"),
        ("B456/S34L", "triangular"),
    ] {
        let message = text.parse::<Rule>().expect_err(text).to_string();
        assert!(message.contains(family) && message.ends_with("not supported"), "{message}");
    }
}

#[test]
fn every_spelling_of_a_rule_is_that_rule() {
    for spellings in [
        &format!("B3/S23 R1,C2,S2-3,B3 R1,C0,M1,S3..4,B3..3,NM R2,C2,S2-3,B3,N@0399c0 {LIFE_MAP}"),
        "B3/S23:K5*,4 R1,C2,S2-3,B3,N@ffL:K5*,4 R1,C2,S10-11,B11,NW111101111,12:K5*,4",
        "B012/S345678 R1,C0,M1,S4..9,B0..2,NM R1,C2,S3-8,B0-2",
        "B2/S34H R1,C2,S3-4,B2,NH",
        "345/2/4 R1,C4,S3-5,B2",
        "LifeHistory R1,C2,S2-3,B3History",
        "Bosco R5,C2,S33-57,B34-45",
        "R2,C2,S2,B3,N+ R2,C2,S2,B3,N@213c84",
    ] {
        let rules: Vec<Rule> = spellings.split(' ').map(as_written).collect();
        for other in &rules {
            assert_eq!(other, &rules[0]);
            assert_eq!(other.is_two_state_3x3(), rules[0].is_two_state_3x3(), "{other}");
        }
    }
    for (one, other) in
        [("B3/S23", "B3/S23:T9"), ("Life", "LifeHistory"), ("R2,C2,S2,B3", "R2,C2,S3,B3")]
    {
        assert_ne!(as_written(one), as_written(other));
    }
}

#[test]
fn tables_follow_the_notation() {
    assert_eq!(rule(LIFE_MAP).tables(), Rule::default().tables());
    assert_eq!(rule("B0123478/S01234678").tables(), Rule::default().tables());
    let births = |text| (0..512).filter(|&v| rule(text).as_written().next(v)).collect::<Vec<_>>();
    assert_eq!(births("B2i/S"), [0o050, 0o202]);
    assert_eq!(births("B6n/S"), [0o356, 0o653]);
    assert_eq!(births("B6/SH"), [0o653, 0o657, 0o753, 0o757]);
    assert!(births("B4/SV").iter().all(|cells| cells & 0o272 == 0o252));
    assert!(rule("W2").as_written().next(0o100) && !rule("W2").as_written().next(0o400));
}

#[test]
fn hensel_letters_share_out_the_neighbourhoods() {
    let letters = |count| "aceijknqrtwyz".chars().map(move |letter| format!("B{count}{letter}/S"));
    let rules: Vec<Rule> = (1..8).flat_map(letters).filter_map(|text| text.parse().ok()).collect();
    assert_eq!(rules.len(), 49);
    for cells in (1..0o757).filter(|cells| cells & CENTRE == 0) {
        assert_eq!(
            rules.iter().filter(|rule| rule.as_written().next(cells)).count(),
            1,
            "{cells:o}"
        );
    }
}

#[test]
fn edges_join_as_in_golly() {
    // Cells above, below, left, right and off the top-left corner of a 6 x 6 grid, from its corner.
    let outside = [(1, -1), (1, 6), (-1, 1), (6, 1), (-1, -1)];
    for (suffix, seen) in [
        ("T6,6", [(1, 5), (1, 0), (5, 1), (0, 1), (5, 5)]),
        ("T6+2,6", [(5, 5), (3, 0), (5, 1), (0, 1), (3, 5)]),
        ("T6,6-2", [(1, 5), (1, 0), (5, 3), (0, 5), (5, 1)]),
        ("K6*,6", [(4, 5), (4, 0), (5, 1), (0, 1), (0, 5)]),
        ("K6*+1,6", [(3, 5), (3, 0), (5, 1), (0, 1), (5, 5)]),
        ("K6,6*+1", [(1, 5), (1, 0), (5, 3), (0, 3), (5, 5)]),
        ("C6,6", [(4, 5), (4, 0), (5, 4), (0, 4), (0, 0)]),
        ("S6", [(0, 1), (5, 1), (1, 0), (1, 5), (0, 0)]),
    ] {
        let grid = rule(&format!("Life:{suffix}")).grid().unwrap();
        let found = outside.map(|(x, y)| grid.seen_at(x - 3, y - 3));
        assert_eq!(found, seen.map(|(x, y)| Some((x - 3, y - 3))), "{suffix}");
    }
    assert_eq!(rule("Life:P6,6").grid().unwrap().seen_at(3, 0), None);
    assert_eq!(rule("Life:T0,6").grid().unwrap().seen_at(99, 3), Some((99, -3)));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_name_reads_back_as_the_same_rule(
        text in "(B|S|W|MAP|g2b)?([0-9]-?[aceknzé]{0,2}){0,3}(/|/S|s|_B)[0-8]{0,3}(H|V|/2)?\
                 (:[PTKCSé][0-9]\\*?([+-][0-9])?(,[0-9]\\*?([+-][0-9])?)?)?"
    ) {
        match text.parse::<Rule>() {
            Ok(parsed) => prop_assert_eq!(rule(&parsed.to_string()), parsed),
            Err(error) => prop_assert!(error.to_string().contains(&text)),
        }
    }
}
