//! The words after a pasted pattern, in the formats that have no end mark.

use std::ops::ControlFlow;

use super::attributes::Attributes;
use super::directive::stated_rule;
use super::note::Remark;
use super::text::{Line, Text};
use crate::base::Error;

/// `Break` leaves the line unread, as the first of another pattern.
pub type Flow = Result<ControlFlow<()>, Error>;

/// Gives `read` each line of a pattern. A line that it refuses ends the pattern, with a
/// note, if it is prose and nothing that resembles cells comes from there on. `read` must then have
/// added none of that line's cells.
#[inline]
pub fn read_lines(
    text: &mut Text,
    attributes: &mut Attributes,
    resembles_cells: impl Fn(&str) -> bool,
    mut read: impl FnMut(&Line, &mut Attributes) -> Flow,
) -> Result<(), Error> {
    while let Some(line) = text.next_line()? {
        let fault = match read(&line, attributes) {
            Ok(ControlFlow::Continue(())) => continue,
            Ok(ControlFlow::Break(())) => {
                let (length, start) = (line.text.len(), line.start);
                text.put_back(length, start);
                break;
            }
            Err(fault) => fault,
        };
        let content = line.text.trim();
        let is_prose = has_words(content) && !content.starts_with('#') && !resembles_cells(content);
        if !matches!(fault, Error::Parse(_)) || !(is_prose || is_ruler(content)) {
            return Err(fault);
        }
        let (length, start) = (line.text.len(), line.start);
        text.put_back(length, start);
        skip_rest(text, attributes, &resembles_cells, fault)?;
        break;
    }
    Ok(())
}

/// Skips the prose that begins here, up to any other pattern. Gives `fault` if cells follow it.
pub fn skip_rest(
    text: &mut Text,
    attributes: &mut Attributes,
    resembles_cells: impl Fn(&str) -> bool,
    fault: Error,
) -> Result<(), Error> {
    let (first, mut rule) = (text.position().line, None);
    attributes.note(Remark::TextAfter { line: first });
    while let Some(line) = text.peek_line()? {
        let content = line.text.trim();
        if line.start.line > first && super::detect::signature(content).is_some() {
            return Ok(());
        } else if line.start.line > first && resembles_cells(content) {
            return Err(fault);
        }
        rule = rule.or(stated_rule(content).map(str::to_owned));
        text.skip_line()?;
    }
    rule.iter().for_each(|name| attributes.offer_rule(name));
    Ok(())
}

pub fn has_words(line: &str) -> bool {
    line.chars().filter(|c| c.is_alphabetic()).nth(1).is_some()
}

/// A line drawn across the page, as above a signature.
pub fn is_ruler(line: &str) -> bool {
    line.len() > 1 && line.chars().all(|c| "-_=".contains(c))
}
