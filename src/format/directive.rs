//! Taking apart the `#` lines that most formats have.

use num_bigint::BigInt;

use super::error::quoted;
use super::limits;
use super::text::Line;
use crate::base::Error;
use crate::rule::Rule;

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

/// The rule that a comment or a line of prose states: `Rule: HighLife`, `rule is B36/S23`, or
/// `"rule": "B36/S23"`. A name after `Rule:` counts even if it is unknown, so that it gives an
/// error and not Life.
pub fn stated_rule(line: &str) -> Option<&str> {
    let at = line.to_ascii_lowercase().find("rule")?;
    let (before, after) = (&line[..at], &line[at + "rule".len()..]);
    if let Some(value) = after.strip_prefix('"').and_then(|it| it.trim_start().strip_prefix(':')) {
        return value.trim_start_matches([' ', '"']).split('"').next();
    }
    let mut endings = ["string", " string", "set", " is"].into_iter();
    let after = endings.find_map(|ending| strip_prefix_any_case(after, ending)).unwrap_or(after);
    let plural = strip_prefix_any_case(after, "s");
    let after = plural.unwrap_or(after);
    if before.ends_with(char::is_alphabetic) || after.starts_with(char::is_alphanumeric) {
        return None;
    }
    let opens_line = !before.contains(char::is_alphanumeric);
    let is_field = after.trim_start_matches([' ', '*']).starts_with([':', '=']);
    let is_padding = |c: char| c.is_whitespace() || ":=,;.*|-\"'()".contains(c);
    let value = after.trim_matches(is_padding);
    let name = value.split('(').next()?.trim_matches(is_padding);
    let is_notation = |text: &&str| text.contains('/') && text.parse::<Rule>().is_ok();
    let words = value.split_whitespace().map(|word| word.trim_matches(is_padding));
    match (opens_line, is_field) {
        (true, true) => [name].into_iter().chain(words).find(is_notation).or_else(|| {
            let is_name = (1..=3).contains(&name.split_whitespace().count()) && plural.is_none();
            let name = if name.starts_with("Conway") { "Life" } else { name };
            is_name.then_some(name)
        }),
        (false, true) => words.take(1).find(is_notation),
        (true, false) => Some(name).filter(|name| {
            !name.bytes().all(|byte| byte.is_ascii_digit()) && name.parse::<Rule>().is_ok()
        }),
        (false, false) => None,
    }
}

/// A rule without the name that follows it in `125/36 2x2`.
pub fn without_nickname(text: &str) -> &str {
    let (rule, nickname) = split_tag(text);
    let is_apart = rule.contains('/') && !nickname.trim_start().starts_with([':', '/', ',']);
    let is_rule = |text: &str| text.parse::<Rule>().is_ok();
    if is_apart && !nickname.is_empty() && !is_rule(text) && is_rule(rule) { rule } else { text }
}
