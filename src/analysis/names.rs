//! The common names of objects in B3/S23, as Stephen Silver's Life Lexicon gives them.

use super::medium::Medium;

/// A line for each object: its apgcode, a space and its name.
const NAMES: &str = include_str!("names.txt");

pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.lines().filter_map(|line| line.split_once(' '))
}

pub fn find(medium: &Medium, apgcode: &str) -> Option<&'static str> {
    all().find(|&(known, _)| medium.is_life && known == apgcode).map(|(_, name)| name)
}
