//! The rasteriser against cells counted one by one.

use std::collections::BTreeSet;

use life_explorer::{BigInt, Rect, Universe, Viewport};
use num_traits::ToPrimitive;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{built_in, power_of_ten};

fn universe_of(cells: &BTreeSet<(i64, i64)>) -> Universe {
    let lines: String = cells.iter().map(|(x, y)| format!("{x} {y}\n")).collect();
    format!("#Life 1.06\n{lines}").parse().unwrap()
}

fn contains(outer: &Rect, inner: &Rect) -> bool {
    outer.left() <= inner.left()
        && outer.top() <= inner.top()
        && outer.right() >= inner.right()
        && outer.bottom() >= inner.bottom()
}

/// Zero, or a distance of up to 4,000 bits.
fn distance() -> impl Strategy<Value = BigInt> {
    (-3..=3, prop_oneof![0..70u32, 70..4000u32]).prop_map(|(n, bits)| BigInt::from(n) << bits)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn each_pixel_is_the_share_of_its_cells_that_live(
        cells in prop::collection::btree_set((-70..70i64, -70..70i64), 1..400),
        (dx, dy) in (distance(), distance()),
        (x, y) in (-90..30i64, -90..30i64),
        scale in 0..10u32,
        (width, height) in (1..120u32, 1..120u32),
    ) {
        let mut universe = universe_of(&cells);
        universe.shift(&dx, &dy).unwrap();
        let viewport = Viewport::new(&dx + x, &dy + y, scale, width, height);
        let covered = viewport.area();
        let left = (covered.left() - dx).to_i64().unwrap();
        let top = (covered.top() - dy).to_i64().unwrap();
        prop_assert_eq!(((x - left) >> scale, (y - top) >> scale), (0, 0));

        let mut expected = vec![0.0; (width * height) as usize];
        for (x, y) in cells {
            let (column, row) = ((x - left) >> scale, (y - top) >> scale);
            if (0..width.into()).contains(&column) && (0..height.into()).contains(&row) {
                expected[(row * i64::from(width) + column) as usize] += 0.25f32.powi(scale as i32);
            }
        }
        prop_assert_eq!(universe.rasterize(&viewport).unwrap(), expected);
    }

    #[test]
    fn a_fit_is_the_finest_view_that_covers_the_area(
        (left, top, width, height) in (distance(), distance(), distance(), distance()),
        (columns, rows) in (2..2000u32, 2..2000u32),
    ) {
        let area = Rect::new(left, top, width.magnitude() + 1u8, height.magnitude() + 1u8).unwrap();
        let fits = |viewport: &Viewport| viewport.width() <= columns && viewport.height() <= rows;
        let viewport = Viewport::fit(&area, columns, rows);
        prop_assert!(fits(&viewport) && contains(&viewport.area(), &area));
        let finer = viewport.scale().checked_sub(1).and_then(|scale| Viewport::covering(&area, scale));
        prop_assert!(!finer.is_some_and(|finer| fits(&finer)));
    }
}

#[test]
fn lone_gliders_show_in_the_vastest_box() {
    let universe = built_in("rpentomino", power_of_ten(1200));
    let viewport = Viewport::fit(&universe.bounding_box().unwrap(), 100, 100);
    let pixels = universe.rasterize(&viewport).unwrap();
    // The gliders leave in three directions, and the ash lies across the edge between pixels.
    let lit = pixels.iter().filter(|&&density| density > 0.0).count();
    assert!((4..=19).contains(&lit), "{lit}");
    let rows: Vec<_> = pixels.chunks(viewport.width() as usize).collect();
    for edge in [rows[0], rows[rows.len() - 1]] {
        assert!(edge.iter().any(|&density| density > 0.0));
    }
}

#[test]
fn densities_hold_where_populations_outgrow_a_float() {
    let stripes = built_in("spacefiller", power_of_ten(200));
    for scale in [20, 600] {
        let pixels = stripes.rasterize(&Viewport::new(0, 0, scale, 2, 2)).unwrap();
        assert!(pixels.iter().all(|density| (density - 0.5).abs() < 1e-3), "{pixels:?}");
    }
}

#[test]
fn the_core_is_the_ash_without_the_gliders() {
    let ash = [("rpentomino", 86u32), ("acorn", 633 - 13 * 5)];
    for ((key, population), exponent) in ash.into_iter().zip([300, 6]) {
        let universe = built_in(key, power_of_ten(exponent));
        let core = universe.core_box().unwrap().unwrap();
        assert_eq!(universe.cropped(&core).unwrap().population(), population.into());
        assert!(core.width().max(core.height()) < 240u8.into(), "{core:?}");
    }
}

#[test]
fn the_core_of_a_connected_pattern_is_all_of_it() {
    let wholes = [
        built_in("glider", power_of_ten(30)),
        built_in("gosper", power_of_ten(30)),
        built_in("spacefiller", power_of_ten(200)),
        "2o1000000b2o$2o1000000b2o!".parse().unwrap(),
        built_in("diehard", 130u8),
    ];
    for universe in wholes {
        assert_eq!(universe.core_box().unwrap(), universe.bounding_box());
    }
}
