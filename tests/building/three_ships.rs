use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::*;

const WITHIN: u32 = 12;

/// The same for a pattern however it lies.
fn least_image(cells: &Cells) -> Cells {
    Orientation::ALL.map(|it| put_at(&turned(cells, it), (0, 0))).into_iter().min().unwrap()
}

fn after(cells: &Cells, generations: u32) -> Cells {
    let mut pattern = universe(cells, 2);
    pattern.advance(generations).unwrap();
    cells_of(&pattern)
}

/// The first generation from which some parts do not step together as they would apart.
fn contact(parts: &[Cells], limit: u32) -> Option<u32> {
    let together = |time| -> Cells { parts.iter().flat_map(|part| after(part, time)).collect() };
    (0..limit).find(|&time| after(&together(time), 1) != together(time + 1))
}

/// Every collision in each of its first generations.
static LISTED: LazyLock<BTreeSet<Cells>> = LazyLock::new(|| {
    let glider = built_in("glider");
    let collisions = glider.collisions_of_three(&glider, &glider, WITHIN).unwrap();
    let states = collisions.flat_map(|collision| {
        let mut pattern = collision.unwrap().pattern().unwrap();
        (0..32).filter_map(move |_| {
            let cells =
                (pattern.population() == 15u8.into()).then(|| least_image(&cells_of(&pattern)));
            pattern.advance(1u8).unwrap();
            cells
        })
    });
    states.collect()
});

proptest! {
    #![proptest_config(ProptestConfig { max_global_rejects: 100_000, ..config(25) })]

    #[test]
    fn any_three_gliders_that_meet_soon_are_listed(gliders in [scene(&["glider"], 1..2, 5), scene(&["glider"], 1..2, 5), scene(&["glider"], 1..2, 5)]) {
        let far = gliders.map(|cells| {
            let mut glider = universe(&cells, 2);
            glider.rewind(40u8).unwrap();
            cells_of(&glider)
        });
        let all: Cells = far.iter().flatten().map(|(&at, &state)| (at, state)).collect();
        prop_assume!(universe(&all, 2).synthesis().is_ok_and(|it| it.gliders == 3 && it.meeting.is_none()));
        let first = contact(&far, 60);
        let joins = |[a, b, c]: [usize; 3]| {
            let pair: Cells = far[a].iter().chain(&far[b]).map(|(&at, &state)| (at, state)).collect();
            let time = first.and_then(|first| contact(&[pair.clone(), far[c].clone()], first + WITHIN));
            // Once the two have settled, a later third makes no new way.
            contact(&[far[a].clone(), far[b].clone()], 60) == first && time.is_some_and(|time| after(&pair, time) != after(&pair, time.saturating_sub(2)))
};
        prop_assume!(first.is_some() && [[0, 1, 2], [0, 2, 1], [1, 2, 0]].into_iter().any(joins));
        prop_assert!(LISTED.contains(&least_image(&after(&all, first.unwrap()))));
    }
}

#[test]
fn those_of_different_objects_are_valid_and_distinct() {
    let (glider, block) = (built_in("glider"), built_in("block"));
    let mut seen = BTreeSet::new();
    for collision in block.collisions_of_three(&glider, &glider, 3).unwrap().step_by(20) {
        let pattern = collision.unwrap().pattern().unwrap();
        let step = pattern.synthesis().unwrap();
        assert_eq!((step.gliders, step.meeting, step.target[0].name), (2, None, Some("block")));
        assert!(seen.insert(least_image(&cells_of(&pattern))));
    }
    assert!(seen.len() > 50);
    assert!(block.collisions_of_three(&block, &glider, 3).is_err());
}
