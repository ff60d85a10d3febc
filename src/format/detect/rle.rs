//! What the header and the body of RLE look like.

use crate::format::directive::strip_prefix_any_case;

/// Whether a line begins with a header.
pub fn is_header(line: &str) -> bool {
    match split_field(line.trim_start()) {
        // A rule alone on its line may stand above or below a pattern of any format.
        Some(("rule", rest)) => {
            find_header(rest).is_some() || (rest.contains('/') && rest.contains(['=', '$', '!']))
        }
        Some((_, rest)) => {
            let after_value = rest.trim_start_matches(|c| !is_separator(c));
            let after = after_value.trim_start_matches(is_separator);
            after.is_empty() || has_field(after) || has_field(&rest[number_length(rest)..])
        }
        None => false,
    }
}

/// The offset of `x = 3, y = 3` within a line of prose, if a rule, cells or nothing follows it.
pub fn find_header(line: &str) -> Option<usize> {
    fn after_size<'a>(text: &'a str, key: &str) -> Option<&'a str> {
        let (_, value) = split_field(text).filter(|field| field.0 == key)?;
        let length = Some(number_length(value)).filter(|&length| length > 0)?;
        Some(value[length..].trim_start_matches(is_separator))
    }
    line.match_indices(['x', 'X']).map(|(at, _)| at).find(|&at| {
        let rest = after_size(&line[at..], "x").and_then(|rest| after_size(rest, "y"));
        // A forum's "Select all" link is copied with no space after it.
        let starts_word =
            !line[..at].trim_end_matches("Select all").ends_with(char::is_alphanumeric);
        rest.is_some_and(|rest| {
            has_field(rest) || (starts_word && (rest.is_empty() || is_body(rest)))
        })
    })
}

pub fn has_field(text: &str) -> bool {
    split_field(text).is_some()
}

/// The key that `text` begins with, and what follows its `=`.
pub fn split_field(text: &str) -> Option<(&'static str, &str)> {
    ["x", "y", "rule"].into_iter().find_map(|key| {
        let value = strip_prefix_any_case(text, key)?.trim_start().strip_prefix('=')?;
        Some((key, value.trim_start()))
    })
}

/// The length of a leading number, which may have a sign and commas between its thousands.
pub fn number_length(text: &str) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let sign = usize::from(text.starts_with(['-', '+']));
    let mut length = sign + digits(&text[sign..]);
    while text[length..].strip_prefix(',').is_some_and(|rest| digits(rest) == 3) {
        length += 4;
    }
    if length > sign { length } else { 0 }
}

pub fn is_separator(c: char) -> bool {
    matches!(c, ' ' | '\t' | ',' | ';')
}

/// Whether a line is the start of a body, perhaps with a slip in it, rather than prose or a picture.
pub fn is_body(line: &str) -> bool {
    let line = line.trim_start();
    let cells = line.split_once('!').map_or(line, |(cells, _)| cells);
    let count = |wanted: &[u8]| cells.bytes().filter(|byte| wanted.contains(byte)).count();
    let (digits, rows, is_closed) = (count(b"0123456789"), count(b"$"), cells.len() < line.len());
    let (small, capitals) = (count(b"bo"), count(b"BO").max(count(b".A")));
    if is_closed && digits + rows > 0 && cells.contains(['$', '.']) && has_only_states(cells) {
        return true;
    }
    let (known, all) = (digits + rows + small.max(capitals), cells.len() - count(b" \t"));
    // Old files mark live cells with `x`, `y` and `z` too.
    if digits + rows + small + count(b"xyz") == all && count(b"xyz") > 0 {
        return [is_closed, digits > 0, rows > 0].into_iter().filter(|&sign| sign).count() >= 2;
    }
    let has_counts_and_letters = digits > 0 && count(b"boBO") > 0;
    if known == all {
        let has_small_pair = small > 0 && (rows > 0 || (count(b"b") > 0 && count(b"o") > 0));
        (is_closed && all > 0) || has_counts_and_letters || has_small_pair
    } else {
        rows > 0 && small + capitals > 0 && (is_closed || digits > 0) && 4 * known >= 3 * all
    }
}

/// Whether text is nothing but runs, with a state among them that two-state RLE lacks.
pub fn has_only_states(cells: &str) -> bool {
    cells.contains(|c| matches!(c, 'B'..='X'))
        && cells
            .bytes()
            .all(|byte| matches!(byte, b'0'..=b'9' | b'$' | b'.' | b'A'..=b'X' | b'p'..=b'y'))
}
