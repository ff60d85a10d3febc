//! Telling the families of rule strings apart, and reading those that list a table outright.

use super::error::Fault;
use super::{CENTRE, Overlay, Table, counts};

/// Names that stand for a rule, in lower case.
const ALIASES: [(&str, &str); 6] = [
    ("life", "b3/s23"),
    ("conway", "b3/s23"),
    ("highlife", "b36/s23"),
    ("seeds", "b2/s"),
    ("dayandnight", "b3678/s34678"),
    ("day&night", "b3678/s34678"),
];

/// The canonical name and the table of a rule that has no grid and no spaces.
pub(super) fn with_overlay(text: &str) -> Result<(String, Table, Overlay), Fault> {
    // The whole text gets the first try, since base64 can end in any word.
    let fault = match base_rule(text) {
        Ok((name, table)) => return Ok((name, table, Overlay::None)),
        Err(fault) => fault,
    };
    let lower = text.to_ascii_lowercase();
    for (suffix, overlay) in [("history", Overlay::History), ("super", Overlay::Super)] {
        if let Some(base) = lower.strip_suffix(suffix).filter(|base| !base.is_empty()) {
            return base_rule(&text[..base.len()]).map(|(name, table)| (name, table, overlay));
        }
    }
    Err(if lower.ends_with("investigator") { Fault::Investigator } else { fault })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn base_rule(text: &str) -> Result<(String, Table), Fault> {
    let lower = text.to_ascii_lowercase();
    let numbered = |letter: char| {
        lower.strip_prefix(letter).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    if lower.is_empty() {
        Err(Fault::invalid("it is empty"))
    } else if let Some((_, meaning)) = ALIASES.iter().find(|(alias, _)| *alias == lower) {
        counts::parse(meaning)
    } else if lower.starts_with("map") {
        map(&text[3..])
    } else if let Some(number) = lower.strip_prefix('w').filter(|rest| is_number(rest)) {
        wolfram(number)
    } else if numbered('r').is_some_and(|rest| rest.contains([',', 'b']))
        || (lower.split(',').count() == 5 && lower.split(',').all(is_number))
    {
        Err(Fault::LargerThanLife)
    } else if let Some(rest) = numbered('g')
        && let Some(at) = rest.find(|c: char| !c.is_ascii_digit())
        && rest[at..].starts_with('b')
    {
        check_two_states(&rest[..at])?;
        counts::parse(&rest[at..])
    } else if lower.contains('/') || looks_like_counts(&lower) {
        counts::parse(&without_state_count(&lower)?)
    } else {
        Err(Fault::Named)
    }
}

/// Tells `b2`, `s23` and `bs2` from names such as `banks`.
fn looks_like_counts(text: &str) -> bool {
    let rest = text.trim_start_matches(['b', 's', '_']);
    rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit())
}

/// A Generations rule with two states is an ordinary rule.
fn check_two_states(states: &str) -> Result<(), Fault> {
    match states.parse::<u32>() {
        Ok(2) => Ok(()),
        Ok(3..=256) => Err(Fault::Generations(states.to_owned())),
        _ => Err(Fault::invalid("the number of states must be from 2 to 256")),
    }
}

/// Drops the third part of `23/3/2`, `b3/s23/c2` or `34/2/2h`.
fn without_state_count(text: &str) -> Result<String, Fault> {
    let Some((at, _)) = text.match_indices('/').nth(1) else {
        return Ok(text.to_owned());
    };
    let third = text[at + 1..].trim_start_matches(['c', 'g']);
    let states = third.trim_end_matches(['h', 'v']);
    check_two_states(states)?;
    Ok(format!("{}{}", &text[..at], &third[states.len()..]))
}

fn wolfram(number: &str) -> Result<(String, Table), Fault> {
    let number = number.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or(Fault::invalid("a Wolfram number must be even, from 0 to 254"))?;
    let table = Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 != 0);
    Ok((format!("W{number}"), table))
}

/// For each length of a MAP, the bits of a neighbourhood that index it, most significant first.
const MAP_LAYOUTS: [(usize, &[usize]); 3] = [
    (86, &[8, 7, 6, 5, 4, 3, 2, 1, 0]),
    // S SE W C E NW N, as Golly reads it, though its manual implies otherwise.
    (22, &[1, 0, 5, 4, 3, 8, 7]),
    (6, &[7, 5, 4, 3, 1]),
];

fn map(text: &str) -> Result<(String, Table), Fault> {
    const BASE64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let layout_of = |text: &str| {
        let length = text.trim_end_matches('=').len();
        MAP_LAYOUTS.iter().find(|layout| layout.0 == length).map(|layout| layout.1)
    };
    let Some(layout) = layout_of(text) else {
        return match text.rsplit_once('/') {
            Some((base, states)) if is_number(states) && layout_of(base).is_some() => {
                check_two_states(states).and_then(|()| map(base))
            }
            _ => Err(Fault::invalid("MAP must be followed by 86, 22 or 6 base64 characters")),
        };
    };
    let text = text.trim_end_matches('=');
    let sextets = text
        .chars()
        .map(|c| BASE64.find(c).ok_or_else(|| Fault::invalid(format!("'{c}' is not base64"))))
        .collect::<Result<Vec<_>, _>>()?;
    let table = Table::from_fn(|cells| {
        let index = layout.iter().fold(0, |index, bit| index << 1 | cells >> bit & 1);
        sextets[index / 6] >> (5 - index % 6) & 1 != 0
    });
    Ok((format!("MAP{text}"), table))
}
