//! The census of a pattern as it stands.

use super::*;

fn census(pattern: &Universe) -> (String, BigUint) {
    let census = pattern.census(&CensusOptions::default()).unwrap();
    let word = |it: &Tally<BigUint>| format!("{} {}", it.count, it.name.unwrap_or(&it.apgcode));
    (Vec::from_iter(census.tallies.iter().map(word)).join(", "), census.active_count)
}

fn stacked(names: &[&str], gap: i64, rule: &str) -> Universe {
    let placed =
        |(name, at): (&&str, i64)| cells_of(name).into_iter().map(move |(x, y)| (x, y + gap * at));
    universe(names.iter().zip(0..).flat_map(placed), rule)
}

#[test]
fn what_needs_its_parts_is_one_object_whatever_chaos_is_near() {
    let (words, active) =
        census(&stacked(&["queenbee", "rpentomino", "twinbees", "glider", "block"], 24, "Life"));
    assert_eq!((words.matches(',').count(), active), (3, 1u8.into()), "{words}");
    assert!(
        words.contains("1 block")
            && words.contains("1 glider")
            && words.contains("1 queen bee shuttle"),
        "{words}"
    );
}

#[test]
fn a_ship_in_a_loop_is_one_object_with_it() {
    let relay = "27bo4bo$16b2o7b2ob4ob2o$17b2o8bo4bo$16bo$2bo4bo$2ob4ob2o$2bo4bo!";
    let (words, _) = census(&read(relay, "Life"));
    assert!(!words.contains(',') && !words.contains("glider"), "{words}");
}

#[test]
fn a_vast_pattern_costs_its_distinct_squares() {
    let (mut near, mut far) = (read("gosper", "Life"), read("gosper", "Life"));
    near.advance(3000u32).unwrap();
    far.advance(BigUint::from(10u8).pow(30) * 30u8).unwrap();
    assert_eq!(
        census(&far),
        (census(&near).0.replace("100", &format!("1{}", "0".repeat(30))), census(&near).1)
    );
    assert!(matches!(far.census(&CensusOptions { objects: true }), Err(Error::Limit(_))));
}

#[test]
fn ships_are_known_on_a_grid_and_far_out() {
    assert_eq!(
        census(&stacked(&["glider", "block"], 20, "Life:T4000,4001")).0,
        "1 block, 1 glider"
    );
    let far = BigInt::from(10u8).pow(40);
    let mut pattern = stacked(&["block", "rpentomino"], 20, "Life");
    pattern.shift(&far, &BigInt::ZERO).unwrap();
    let census = pattern.census(&CensusOptions { objects: true }).unwrap();
    assert_eq!([census.objects[0].bounds.left(), census.active[0].bounds.left()], [&far; 2]);
}

#[test]
fn a_rule_with_no_objects_says_why() {
    let error =
        read("o!", "R1,C0,S,B1,NW010000000L").census(&CensusOptions::default()).unwrap_err();
    assert!(error.to_string().contains("odd and even cells differ"), "{error}");
}
