//! Where cells go when the caller replaces the rule.

use life_explorer::{Error, Loaded, ReadOptions, Universe};

use super::notes;

fn read_as(file: &str, rule: &str) -> Result<Loaded, Error> {
    let mut options = ReadOptions::default();
    options.rule = Some(rule.parse().unwrap());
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
fn a_board_that_loses_its_edges_says_so() {
    assert!(notes(&read_as("[[1,1,1]]", "B36/S23").unwrap()).contains(":P3,1"));
    assert_eq!(notes(&read_as("[[1,1,1]]", "B36/S23:T3,1").unwrap()), "");
}
