//! Telling the notations of rules apart.

use super::digits::{is_number, split_number};
use super::error::Fault;
use super::map::BitOrder;
use super::table::MOORE;
use super::{Base, CENTRE, Definition, Family, Marks, Spelling, Table, counts, jvn, range};

/// Reads a rule that needs no file, and has no grid and no spaces.
pub(super) fn notation(text: &str) -> Result<Definition, Fault> {
    // The whole text gets the first try, since base64 can end in any word.
    let fault = match unmarked(text, BitOrder::TwoState) {
        Ok(definition) => return Ok(definition),
        Err(fault) => fault,
    };
    let Some((base, marks)) = Marks::split(text) else { return Err(fault) };
    let base = match base.to_ascii_lowercase().as_str() {
        "life" => "b3/s23",
        "lifeh" => "b3/s23h",
        "lifev" => "b3/s23v",
        _ => base,
    };
    let base = unmarked(base, BitOrder::MoreStates)?;
    // The other marks can be dropped, and then the live cells can run.
    if base.family.alternates() && marks == Marks::Investigator {
        return Err(Fault::AlternatingMarks);
    }
    let range = if marks == Marks::History { "" } else { " of the 3 x 3 neighbourhood" };
    let refusal = || format!("only a two-state rule{range} takes {}", marks.suffix());
    base.marked(marks).ok_or_else(|| Fault::invalid(refusal()))
}

fn unmarked(text: &str, order: BitOrder) -> Result<Definition, Fault> {
    let upper = text.to_ascii_uppercase();
    if let Some(definition) = jvn::named(&upper) {
        return Ok(definition);
    }
    if range::is_range_rule(&upper) {
        return range::parse(&upper).and_then(|(name, rule)| Definition::range(name, rule));
    }
    match with_states(text, order)? {
        (base, 2) => Ok(Definition::two_state(base)),
        (base, _) if base.written.next(0) => {
            Err(Fault::invalid("a Generations rule cannot have B0"))
        }
        (base, states) => {
            Ok(Definition::new(base.generations_name(states), Family::Generations { base, states }))
        }
    }
}

/// A two-state or Generations rule, with its number of states.
fn with_states(text: &str, order: BitOrder) -> Result<(Base, usize), Fault> {
    let lower = text.to_ascii_lowercase();
    if lower.is_empty() {
        Err(Fault::invalid("it is empty"))
    } else if lower.starts_with("map") {
        map_with_states(&text[3..], order)
    } else if let Some(number) = lower.strip_prefix('w').filter(|rest| is_number(rest)) {
        Ok((wolfram(number)?, 2))
    } else if let Some((states, rest)) = lower.strip_prefix('g').and_then(split_number)
        && rest.starts_with(['b', '/'])
    {
        Ok((counts::parse(rest.strip_prefix('/').unwrap_or(rest))?, state_count(states)?))
    } else if lower.contains('/') || looks_like_counts(&lower) {
        counts_with_states(&lower)
    } else {
        Err(Fault::Unknown)
    }
}

/// Tells `b2`, `s23` and `bs2` from names such as `banks`.
fn looks_like_counts(text: &str) -> bool {
    let rest = text.trim_start_matches(['b', 's', '_']);
    rest.is_empty() || rest.starts_with(|c: char| c.is_ascii_digit())
}

fn state_count(text: &str) -> Result<usize, Fault> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or(Fault::invalid("the number of states must be from 2 to 256"))
}

/// The number of states is the third part of `23/3/2`, `b3/s23/c2`, `34/2/4h` or `b3ai_s2_5`.
fn counts_with_states(text: &str) -> Result<(Base, usize), Fault> {
    let Some((at, _)) = text.match_indices(['/', '_']).nth(1) else {
        return Ok((counts::parse(text)?, 2));
    };
    let third = text[at + 1..].trim_start_matches(['c', 'g']);
    let (states, neighbourhood) = third.split_at(third.trim_end_matches(['h', 'v']).len());
    let states = state_count(states)?;
    Ok((counts::parse(&format!("{}{neighbourhood}", &text[..at]))?, states))
}

fn map_with_states(text: &str, order: BitOrder) -> Result<(Base, usize), Fault> {
    match (Base::of_map(text, order), text.rsplit_once('/')) {
        (Err(_), Some((base, states))) if is_number(states) => {
            Ok((Base::of_map(base, BitOrder::MoreStates)?, state_count(states)?))
        }
        (whole, _) => Ok((whole?, 2)),
    }
}

fn wolfram(number: &str) -> Result<Base, Fault> {
    let number = number.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or(Fault::invalid("a Wolfram number must be even, from 0 to 254"))?;
    let table = Table::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 != 0);
    Ok(Base::new(table, MOORE, Spelling::Wolfram(number)))
}
