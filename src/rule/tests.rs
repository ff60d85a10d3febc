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
        assert_eq!(rule(spelling), Rule::default(), "{spelling}");
    }
    let others = "B2=B2/S /2=B2/S S23=B/S23 /=B/S b2/s34h=B2/S34H 13/2v=B2/S13V w030=W30 \
        b2nkiec/s21=B2-a/S12 B4-qjrtwz/S=B4aceikny/S B4aceiknqy/S=B4-jrtwz/S B1-c/S7ce=B1e/S7 \
        B3-a3-c/S=B3-ac/S B3-aceijknqry/S2=B/S2 B08/S08=B08/S08 mapAAD//w===MAPAAD//w \
        B36/S23History:t9=B36/S23:T9,9 Life:T20-25,10=B3/S23:T20-5,10 Life:T5,6+6=B3/S23:T5,6 \
        Life:K21,10=B3/S23:K21,10* Life:K10*-3,8=B3/S23:K10*+1,8 Life:K8,9*+1=B3/S23:K8,9* \
        Life:s7=B3/S23:S7 Life:c7=B3/S23:C7,7 Life:P0,5=B3/S23:P0,5 \
        Life:T99999999999999999999,5=B3/S23:T2000000000,5";
    for (spelling, name) in others.split(' ').filter_map(|pair| pair.rsplit_once('=')) {
        assert_eq!(rule(spelling).to_string(), name);
    }
}

#[test]
fn refusals_name_the_rule_and_the_cause() {
    for (texts, cause) in [
        ("Lfie Banks-I SDSR-Loop Worm-1040512 Super é", "misspelt"),
        ("B3/S23|B36/S23 B03/S23History", "alternate"),
        ("23/3/1 23/3/257 g999b3s23 R1,C257,S2,B3", "256"),
        ("23/03/3 R2,C3,S2,B0", "B0"),
        ("345/2/4History", "two-state"),
        ("R0,C2,S2,B3 R501,C2,S2,B3 R251,C2,S2,B3,NL R51,C2,S2,B3,NG", "range"),
        ("R1,C2,S9,B3 R1,C2,S3-2,B3 R1,C0,M1,S0..3,B3..3,NM R2,C2,S2,B9,N+", "counts"),
        ("R1,C2,S2,B3,N@fff R1,C2,S2,B3,N@fg R1,C2,S2,B3,NW11", "hexadecimal"),
        ("R1,C2,S2,B3,NZ R1,C2,S2,B3,N R1,C2,S2,B3,NMM", "N must"),
        ("R1,C2,S2,B8,NW111101111,11", "empty space"),
        ("R2,C2,S2,B3:K9,9 R2,C2,S2,B3:T9+1,9", "plane or a torus"),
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
