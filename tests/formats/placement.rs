//! Where cells go when the caller replaces the rule.

use life_explorer::{Error, Loaded, ReadOptions, Universe};

fn read_as(file: &str, rule: &str) -> Result<Loaded, Error> {
    let mut options = ReadOptions::default();
    options.rule = Some(rule.into());
    Universe::read(file.as_bytes(), &options)
}

fn corner(file: &str, rule: &str) -> String {
    let universe = read_as(file, rule).unwrap().universe;
    assert_eq!(universe.rule().to_string(), rule);
    let bounds = universe.bounding_box().unwrap();
    format!("{},{}", bounds.left(), bounds.top())
}

#[test]
fn a_pattern_without_a_position_is_centred_on_a_grid() {
    for file in
        ["x = 3, y = 3\nbo$2bo$3o!", "bo$2bo$3o!", ".O\n..O\nOOO", "xq4_153", "010\n001\n111"]
    {
        assert_eq!(corner(file, "B3/S23:T3,3"), "-1,-1", "{file}");
        assert_eq!(corner(file, "B36/S23:P40,0"), "-1,-1", "{file}");
    }
    assert_eq!(corner("bo$2bo$3o!", "B36/S23"), "0,0");
}

#[test]
fn the_margins_that_a_file_draws_are_centred_with_it() {
    assert_eq!(corner("x = 10, y = 6\no!", "B3/S23:T20,20"), "-5,-3");
    assert_eq!(corner("x = 90, y = 6\no!", "B3/S23:T20,20"), "0,0");
}

#[test]
fn a_position_of_its_own_is_kept_or_refused() {
    let file = "#CXRLE Pos=4,5\nx = 1, y = 1\no!";
    assert_eq!(corner(file, "B3/S23:T20,20"), "4,5");
    assert!(matches!(read_as(file, "B3/S23:T4,4"), Err(Error::OutsideGrid(_))));
}

#[test]
fn the_rule_that_is_replaced_need_not_be_known() {
    assert_eq!(corner("x = 1, y = 1, rule = MyTable\nbo!", "B3/S23"), "1,0");
}

#[test]
fn a_board_keeps_its_edges_under_a_rule_that_names_no_grid() {
    let rules = [
        ("B36/S23", "B36/S23:P3,1", 1u8),
        ("B36/S23:T3,1", "B36/S23:T3,1", 0),
        ("B36/S23:T0,0", "B36/S23", 3),
    ];
    for (given, in_force, population) in rules {
        for file in ["[[1,1,1]]", "1,1,1", "111"] {
            let mut board = read_as(file, given).unwrap().universe;
            board.advance(1u8).unwrap();
            assert_eq!(board.rule().to_string(), in_force);
            assert_eq!(board.population(), population.into(), "{file} in {given}");
        }
    }
}

#[test]
fn a_board_that_is_a_part_of_another_pattern_has_no_edges() {
    let mut options = ReadOptions::default();
    (options.rule, options.is_part) = (Some("B36/S23".into()), true);
    let part = Universe::read(&b"[[1,1,1]]"[..], &options).unwrap().universe;
    assert_eq!(part.rule().to_string(), "B36/S23");
}
