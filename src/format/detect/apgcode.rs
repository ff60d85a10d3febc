//! What an apgcode looks like.

pub const WITHOUT_CELLS: &str = "only the apgcodes that begin with xs, xp or xq hold cells";

/// The code in a line, and the rule after it, as in the address of a page of Catagolue.
pub fn split_rule(line: &str) -> (&str, Option<&str>) {
    let line = line.trim();
    let line = line
        .split_once("/object/")
        .filter(|_| line.starts_with("http"))
        .map_or(line, |(_, code)| code);
    line.split_once('/')
        .map_or((line, None), |(code, rule)| (code, Some(rule.trim_end_matches('/'))))
}

/// What follows the `_`, if `code` begins with one of these classes and a number.
fn after_class<'a>(code: &'a str, classes: &[&str]) -> Option<&'a str> {
    let (class, rest) = code.split_once('_')?;
    let number = classes.iter().find_map(|kind| class.strip_prefix(kind))?;
    (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit())).then_some(rest)
}

/// What follows the class and the `_`, if `line` begins with a code.
pub fn strips(line: &str) -> Option<&str> {
    after_class(split_rule(line).0, &["xs", "xp", "xq"])
}

/// Whether `line` is a code that only names a kind of growth or an oversized object.
pub fn is_without_cells(line: &str) -> bool {
    let code = split_rule(line).0;
    after_class(code, &["yl"]).is_some() || code.starts_with("zz_") || code.starts_with("ov_")
}

/// Also those that hold no cells, which the reader then explains.
pub fn is_code(text: &str) -> bool {
    text.split_once('_').is_some_and(|(prefix, rest)| {
        let number = ["xs", "xp", "xq", "yl"].iter().find_map(|kind| prefix.strip_prefix(kind));
        (number.is_some_and(|number| number.parse::<u64>().is_ok())
            || ["ov", "zz"].contains(&prefix))
            && rest.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    })
}
