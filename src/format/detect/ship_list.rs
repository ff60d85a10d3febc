//! What a line of a list of ships looks like: `5, B3/S23, 1, 1, 4, bo$2bo$3o!`.

/// The rule and the cells, which stand around a population, a displacement and a period. The rule may
/// have commas of its own. A line with a slip in either its numbers or its cells still counts.
pub fn fields(line: &str) -> Option<(&str, &str)> {
    let separator = [';', '\t', ','].into_iter().find(|&it| line.matches(it).count() >= 5)?;
    let is_padding = |c: char| c.is_whitespace() || c == '"';
    let line = line.trim_end_matches(|c| c == separator || is_padding(c));
    let (population, rest) =
        line.split_once(separator).filter(|_| !line.starts_with(['#', '!']))?;
    let fields = Vec::from_iter(rest.rsplitn(5, separator).map(|it| it.trim_matches(is_padding)));
    let &[cells, period, dy, dx, rule] = &fields[..] else { return None };
    let is_number = |field: &&str| field.trim_matches(is_padding).parse::<i64>().is_ok();
    let numbers = [population, dx, dy, period].iter().filter(|it| is_number(it)).count();
    let has_rule = rule.contains(|c: char| c.is_ascii_alphabetic() || c == '/');
    let has_text = !cells.is_empty() && !is_number(&cells);
    (has_rule && (numbers == 4 && has_text || numbers == 3 && cells.ends_with('!')))
        .then_some((rule, cells))
}
