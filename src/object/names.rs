//! The common names of objects in B3/S23, as Stephen Silver's Life Lexicon gives them.

use std::sync::LazyLock;

use ahash::AHashMap;

use crate::rule::Rule;

/// A line for each object: its apgcode, a space and its name.
const NAMES: &str = include_str!("names.txt");

pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.lines().filter_map(|line| line.split_once(' '))
}

pub fn find(rule: &Rule, apgcode: &str) -> Option<&'static str> {
    static BY_CODE: LazyLock<AHashMap<&str, &str>> = LazyLock::new(|| all().collect());
    BY_CODE.get(apgcode).copied().filter(|_| rule.is_life())
}

/// The apgcode of the object that has this name in a census of B3/S23. Only letters and digits count,
/// in either case.
pub fn apgcode_of(name: &str) -> Option<&'static str> {
    named(name).map(|(apgcode, _)| apgcode)
}

/// The same, with the name as a census spells it.
pub fn named(name: &str) -> Option<(&'static str, &'static str)> {
    let letters = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let wanted = letters(name);
    all().find(|(_, known)| letters(known) == wanted)
}
