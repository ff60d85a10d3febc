//! Patterns that come back, and patterns that are far out.

use super::*;
use crate::BigInt;

fn moved(universe: &Universe, dx: &BigInt, dy: &BigInt) -> Universe {
    let mut copy = universe.try_clone().unwrap();
    copy.shift(dx, dy).unwrap();
    copy
}

#[test]
fn a_ship_is_jumped_along_an_infinite_strip_and_goes_on_from_there() {
    let far = BigUint::from(10u8).pow(30);
    let back = BigInt::from(far.clone()) / 2;
    for (rule, engine) in ["B3/S23:T0,12", "B3/S23:P0,16", "B3/S23"].into_iter().zip(ENGINES) {
        let start = universe(&SHIP_TO_WEST, &rule.parse().unwrap(), 0, &settings(engine, 1, AMPLE));
        let (mut ship, mut near) = (start.try_clone().unwrap(), start);
        for _ in 0..2 {
            ship.advance(&far + 3u8).unwrap();
            ship = moved(&ship, &back, &BigInt::ZERO);
            near.advance(3u8).unwrap();
            assert!(ship.same_cells(&near).unwrap(), "{rule}");
        }
    }
}

#[test]
fn a_jump_wraps_round_a_torus() {
    let (width, height) = (1_000_003i64, 999_983i64);
    let rule: Rule = format!("B3/S23:T{width},{height}").parse().unwrap();
    // The second leaves the glider lying across a corner.
    for moves in [123_456_789_012_345, (width * height) / 2 - 1] {
        let mut glider = universe(&GLIDER_TO_SOUTH_EAST, &rule, 0, &Settings::default());
        glider.advance(4 * moves as u64).unwrap();
        let seen = |(x, y): Cell| rule.grid().unwrap().seen_at(x + moves, y + moves).unwrap();
        assert_eq!(cells_of(&glider), sorted(GLIDER_TO_SOUTH_EAST.map(seen).to_vec()));
    }
}

#[test]
fn a_ship_is_not_jumped_through_a_wall() {
    let rule = "B3/S23:P9000,9000".parse().unwrap();
    let mut glider = universe(&GLIDER_TO_SOUTH_EAST, &rule, 0, &Settings::default());
    glider.advance(BigUint::from(10u8).pow(20)).unwrap();
    assert_eq!(cells_of(&glider), [(4498, 4498), (4498, 4499), (4499, 4498), (4499, 4499)]);
}

#[test]
fn a_soup_goes_on_beyond_the_coordinates_of_tiles() {
    let (cells, edge) = (soup(11, 60, (0, 0)), BigInt::from((1i64 << 60) - 62));
    let mut near = universe(&cells, &"B34/S34".parse().unwrap(), 0, &Settings::default());
    let mut far = moved(&near, &edge, &BigInt::ZERO);
    for _ in 0..8 {
        near.advance(100u8).unwrap();
        far.advance(100u8).unwrap();
        assert!(far.same_cells(&moved(&near, &edge, &BigInt::ZERO)).unwrap());
    }
}
