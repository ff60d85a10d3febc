use super::*;

const PARTS: [&str; 6] = ["glider", "glider", "glider", "lwss", "block", "blinker"];

/// A periodic part so many generations earlier, by its own period alone.
fn earlier(name: &str, phase: u8, generations: i64) -> Cells {
    let mut part = built_in(name);
    let start = cells_of(&part);
    part.advance(4u8).unwrap();
    let (before, after) = (corner(&start), corner(&cells_of(&part)));
    let time = i64::from(phase) - generations;
    part.advance(time.rem_euclid(4) as u8).unwrap();
    let periods = time.div_euclid(4) - 1;
    moved(&cells_of(&part), ((after.0 - before.0) * periods, (after.1 - before.1) * periods))
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn it_goes_back_exactly_if_single_steps_lead_here(
        parts in prop::collection::vec((prop::sample::select(&PARTS[..]), 0..4u8, orientation(), (-3..3i64, -3..3i64)), 2..6),
        generations in 1..120i64,
    ) {
        // On a lattice, so that all are apart now.
        let lattice: BTreeMap<_, _> = parts.into_iter().map(|(name, phase, turn, at)| (at, (name, phase, turn))).collect();
        let at = |ago| -> Cells {
            let placed = lattice.iter().flat_map(|(&(x, y), &(name, phase, turn))| {
                moved(&turned(&earlier(name, phase, ago), turn), (19 * x, 19 * y))
            });
            placed.collect()
        };
        let steps_on = |ago| {
            let mut then = naive(&universe(&at(ago), 2));
            then.advance(1u8).unwrap();
            cells_of(&then) == at(ago - 1)
        };
        let mut pattern = universe(&at(0), 2);
        match ((1..=generations).find(|&ago| !steps_on(ago)), pattern.rewind(generations as u64)) {
            (None, outcome) => prop_assert_eq!((outcome.is_ok(), cells_of(&pattern)), (true, at(generations))),
            (Some(ago), outcome) => {
                let refusal = outcome.unwrap_err().to_string();
                prop_assert!(refusal.contains(&format!("would have met {ago} generation")), "{}", refusal);
                prop_assert_eq!(cells_of(&pattern), at(0));
            }
        }
    }
}

#[test]
fn ships_go_back_any_way_in_any_rule() {
    for (pattern, generations) in
        [("bo$2bo$3o9$30b2o$30b2o!", 10u128.pow(30) + 1), ("brainship", 7), ("queenbee", 11)]
    {
        let mut pattern = Universe::open(pattern).unwrap();
        let start = cells_of(&pattern);
        pattern.rewind(generations).unwrap();
        assert_ne!(pattern.hash_cells().unwrap(), universe(&start, 3).hash_cells().unwrap());
        pattern.advance(generations).unwrap();
        assert_eq!(cells_of(&pattern), start);
    }
}

#[test]
fn what_is_not_periodic_is_named() {
    let refusal = Universe::open("2o20b2o$2o19b2o$22bo!").unwrap().rewind(1u8).unwrap_err();
    assert!(refusal.to_string().contains("(21, 0)"), "{refusal}");
}
