//! What a line of a list of ships looks like: `5, B3/S23, 1, 1, 4, bo$2bo$3o!`.

/// The rule and the cells, which stand around a population, a displacement and a period. The rule may
/// have commas of its own.
pub fn fields(line: &str) -> Option<(&str, &str)> {
    let is_number = |field: &str| field.trim().trim_matches('"').parse::<i64>().is_ok();
    let (_, rest) = line.split_once(',').filter(|(population, _)| is_number(population))?;
    let mut fields = rest.rsplitn(5, ',');
    let cells = fields.next()?.trim().trim_matches('"');
    let has_motion = fields.by_ref().take(3).all(is_number);
    let rule = fields.next()?.trim().trim_matches('"');
    let is_text = |field: &str| field.contains(|c: char| c.is_ascii_alphabetic() || c == '/');
    (has_motion && is_text(rule) && is_text(cells)).then_some((rule, cells))
}
