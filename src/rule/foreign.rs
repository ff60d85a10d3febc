//! Families of rules that other programs run and this one does not, known by their notations.

use super::digits::{is_number, split_number};

/// The family that a rule string with no spaces belongs to, as the words before "rule".
pub(super) fn family_of(text: &str) -> Option<&'static str> {
    let text = text.to_ascii_uppercase();
    let fields: Vec<&str> = text.split([',', '/', ';']).collect();
    // A letter and a number, or nothing more.
    let is = |field: &str, key| {
        field
            .strip_prefix(key)
            .is_some_and(|rest: &str| rest.is_empty() || split_number(rest).is_some())
    };
    let has = |key| fields.iter().any(|field| is(field, key));
    let (first, last) = (fields[0], fields[fields.len() - 1]);
    let (is_ranged, is_b_s) = (is(first, "R"), is(first, "B") && has("S"));
    let ends_in = |suffixes: &[&str]| is_b_s && suffixes.iter().any(|it| last.ends_with(it));
    let families = [
        (fields.len() >= 16 && (is(first, "M") || first == "MS"), "a Margolus"),
        (first == "2PCA4", "a partitioned (PCA)"),
        (is(first, "3D"), "a three-dimensional"),
        (text.contains('|'), "an alternating"),
        (text.ends_with("SYMBIOSIS") && fields.len() > 1, "a Symbiosis"),
        (is_ranged && has("T") && has("C"), "a cyclic"),
        (is_ranged && has("W"), "a one-dimensional binary"),
        (
            is_ranged
                && has("M")
                && fields.iter().skip(3).all(|it| is(it, "S") || is(it, "B"))
                && !text.contains(".."),
            "a one-dimensional totalistic",
        ),
        (is(first, "NW") && has("NN"), "a Weighted Life"),
        (
            is(first, "C") && fields.get(1).is_some_and(|it| ["NM", "NN"].contains(it)),
            "a General binary",
        ),
        (is_number(&text) && [33, 244, 1025].contains(&text.len()), "a Neumann binary"),
        (fields.len() > 10 && fields.iter().all(|it| is_number(it)), "a Rules table"),
        (has("F") && has("K") && has("L"), "a BSFKL"),
        (is_ranged && has("G") && has("L"), "a regenerating Generations"),
        (
            (is_ranged || is_b_s) && fields.len() > 2 && is_extended_count(&fields),
            "an extended Generations",
        ),
        ((is_ranged || is_b_s) && fields.len() > 2 && has("D"), "a deficient"),
        (is_ranged && fields.get(1) == Some(&"I"), "a range-2 isotropic"),
        (is_ranged && has("I"), "an integer"),
        (ends_in(&["C3", "FE"]) && last.contains('N'), "a range-3 isotropic"),
        (
            ends_in(&["NFC", "NK", "NC2", "NV2", "NB2", "FC", "V2", "C2", "B2"])
                || is_b_s && text.contains('X'),
            "a range-2 isotropic",
        ),
        (ends_in(&["L", "LE", "LV", "LI", "LO"]), "a triangular B/S"),
        (ends_in(&["HT"]), "a hexagonal tripod"),
    ];
    families.into_iter().find_map(|(matches, family)| matches.then_some(family))
}

/// Whether the number of states is given as lengths of phases, as in `B3/S23/0-1-1` or `G1-2`.
fn is_extended_count(fields: &[&str]) -> bool {
    let is_phases = |text: &str| text.contains('-') && text.split('-').all(is_number);
    fields.iter().filter_map(|field| field.strip_prefix('G')).any(is_phases)
        || fields.len() == 3 && is_phases(fields[2])
}
