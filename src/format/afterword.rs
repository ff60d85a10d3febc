//! What follows a pattern: comments, its rule file, free text, and the start of the next pattern.

use super::attributes::Attributes;
use super::detect::{self, Start, format_begun_by};
use super::directive::{split_tag, stated_rule};
use super::note::Remark;
use super::text::Text;
use super::{Format, limits};
use crate::base::Error;

/// Blank lines and `#` lines, which belong to the next pattern if one follows them.
struct Pending {
    lines: String,
    first_line: usize,
}

impl Pending {
    fn new(text: &Text) -> Self {
        Self { lines: String::new(), first_line: text.position().line }
    }

    /// Returns false, and takes nothing, if the line is of another kind.
    fn take(&mut self, line: &str) -> bool {
        let is_neutral = line.trim_start().chars().next().is_none_or(|first| first == '#');
        if is_neutral && self.lines.len() <= limits::PREAMBLE {
            self.lines.extend([line, "\n"]);
        }
        is_neutral
    }

    fn before(self, format: Format) -> Start {
        Start { format, preamble: self.lines, first_line: self.first_line, stated_rule: None }
    }
}

/// Reads up to the next pattern or the end. The `#` lines after the last pattern are its own.
pub fn read_afterword(
    text: &mut Text,
    format: Format,
    attributes: &mut Attributes,
) -> Result<Option<Start>, Error> {
    let mut pending = Pending::new(text);
    let (mut has_text, mut rule) = (false, None);
    while let Some(line) = text.peek_line()? {
        let content = line.text.trim();
        if let Some(next) = format_begun_by(content) {
            return Ok(Some(Start { stated_rule: rule, ..pending.before(next) }));
        }
        if content.starts_with("@RULE ") {
            keep_comments(&pending.lines, attributes);
            pending = read_rule_file(text, attributes)?;
            continue;
        }
        let (is_pending, number) = (pending.take(line.text), line.start.line);
        if !is_pending && let Some(name) = stated_rule(content) {
            rule = Some(name.to_owned());
        }
        text.skip_line()?;
        if !is_pending {
            keep_comments(&pending.lines, attributes);
            pending = Pending::new(text);
            if format != Format::Rle && !std::mem::replace(&mut has_text, true) {
                attributes.note(Remark::TextAfter { line: number });
            }
        }
    }
    keep_comments(&pending.lines, attributes);
    rule.iter().for_each(|name| attributes.offer_rule(name));
    Ok(None)
}

fn keep_comments(lines: &str, attributes: &mut Attributes) {
    for after_hash in lines.lines().filter_map(|line| line.trim().strip_prefix('#')) {
        match split_tag(after_hash) {
            ("C" | "c" | "D", comment) => attributes.add_comment(comment),
            _ => attributes.note_if_directive(after_hash),
        }
    }
}

/// A rule file runs to the end, or to another one or a pattern after its transitions. Its opening
/// remarks may show patterns.
fn read_rule_file(text: &mut Text, attributes: &mut Attributes) -> Result<Pending, Error> {
    let (mut file, mut has_sections) = (String::new(), false);
    let mut pending = Pending::new(text);
    while let Some(line) = text.next_line()? {
        let content = line.text.trim();
        if has_sections && (content.starts_with("@RULE ") || detect::signature(content).is_some()) {
            let (length, start) = (line.text.len(), line.start);
            text.put_back(length, start);
            attributes.add_rule_file(file);
            return Ok(pending);
        }
        has_sections |= !file.is_empty() && content.starts_with('@');
        if !pending.take(content) {
            file.extend([&pending.lines, content, "\n"]);
            limits::check_rule_file(&file, line.start)?;
            pending = Pending::new(text);
        }
    }
    attributes.add_rule_file(file + &pending.lines);
    Ok(Pending::new(text))
}

/// Finds the pattern after a bad one, which began on line `first`. The rest of its cells must not
/// pass for a pattern of their own.
pub fn skip_bad_pattern(
    text: &mut Text,
    format: Format,
    first: usize,
) -> Result<Option<Start>, Error> {
    let mut pending = Pending::new(text);
    let mut is_in_body = format == Format::Rle;
    while let Some(line) = text.peek_line()? {
        let content = line.text.trim();
        let begun = if is_in_body { detect::signature(content) } else { format_begun_by(content) };
        if let Some(next) = begun.filter(|_| line.start.line > first && line.start.column == 1) {
            return Ok(Some(pending.before(next)));
        }
        let is_pending = pending.take(line.text);
        is_in_body &= is_pending || !content.contains('!');
        text.skip_line()?;
        if !is_pending {
            pending = Pending::new(text);
        }
    }
    Ok(None)
}
