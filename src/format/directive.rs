//! Taking apart the `#` lines that most formats have.

use num_bigint::BigInt;

use super::error::quoted;
use super::limits;
use super::text::Line;
use crate::{Error, Rule};

/// The word after a `#`, and the text after the one space that follows it.
pub fn split_tag(after_hash: &str) -> (&str, &str) {
    after_hash
        .split_once(char::is_whitespace)
        .unwrap_or((after_hash, &after_hash[after_hash.len()..]))
}

pub fn strip_prefix_any_case<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}

/// A whole number of any size. `digits` is a slice of `line`; commas in it are ignored.
pub fn integer(line: &Line, digits: &str, meaning: &str) -> Result<BigInt, Error> {
    let plain = digits.trim().replace(',', "").replace(['−', '–'], "-");
    if plain.trim_start_matches('-').len() > limits::DIGITS {
        let limit = limits::DIGITS;
        return Err(
            line.error(digits, format!("the {meaning} is past the limit of {limit} digits"))
        );
    }
    plain.parse().map_err(|_| {
        line.error(
            digits,
            format!("the {meaning} should be a whole number, not {}", quoted(digits)),
        )
    })
}

/// The rule in what follows the `#` of `#R B3/S23`, `#r23/3` or `#Rule: Life`. A word that merely
/// begins with that letter has none.
pub fn rule_after_tag(after_hash: &str) -> Option<&str> {
    let is_gap = |c: char| c.is_whitespace() || c == ':' || c == '=';
    let spelt_out =
        strip_prefix_any_case(after_hash, "rule").filter(|rest| rest.starts_with(is_gap));
    let rest = spelt_out.or_else(|| after_hash.strip_prefix(['R', 'r']))?;
    let name = rest.trim_matches(is_gap);
    let is_plain_tag = spelt_out.is_none() && rest.starts_with(char::is_whitespace);
    let is_one_word = !name.contains(char::is_whitespace);
    let is_name =
        is_one_word && (name.contains('/') || name.starts_with(|c: char| !c.is_lowercase()));
    let is_shouted_word = spelt_out.is_none() && name.bytes().all(|byte| byte.is_ascii_uppercase());
    let is_rule = is_plain_tag || (is_name && !is_shouted_word) || name.parse::<Rule>().is_ok();
    (is_rule && !name.is_empty()).then_some(name)
}

/// Whether what follows a `#` may be meant to change the pattern, and not as a comment.
pub fn looks_like_directive(after_hash: &str) -> bool {
    let value = after_hash.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let word = &after_hash[..after_hash.len() - value.len()];
    let is_word = |known: &&str| word.eq_ignore_ascii_case(known);
    match word.len() {
        1 => !"CcDdNnOo".contains(word),
        _ => {
            ["rule", "gen", "pos", "golly", "board", "life"].iter().any(is_word)
                || word.to_ascii_uppercase().contains("XRLE")
                || rule_after_tag(after_hash).is_some_and(|rule| rule.contains('/'))
        }
    }
}
