//! Telling formats apart by content. This module alone decides, and those within it say what the lines
//! of each format look like.
//!
//! A *signature*, such as `[M2]` or an RLE header, settles it wherever it is in the start of the
//! file. Without one, the first line that looks like cells decides. A line with a slip in it still
//! looks like cells, so that its reader reports the slip and the line is not skipped as a title.

pub mod apgcode;
pub mod board;
pub mod picture;
pub mod rle;
pub mod ship_list;
pub mod xlife;

use std::path::Path;

use super::attributes::Attributes;
use super::directive::{stated_rule, strip_prefix_any_case};
use super::error::{quoted, refusal};
use super::note::Remark;
use super::options::Wanted;
use super::text::{Line, Text};
use super::{Format, limits};
use crate::base::Error;

/// A pattern that begins where the text now is.
pub struct Start {
    pub format: Format,
    /// The lines before it, and the number of the first.
    pub preamble: String,
    pub first_line: usize,
    /// A rule in the prose between it and the pattern before.
    pub stated_rule: Option<String>,
}

/// A format, and the offset at which its reader starts.
type Guess = (Format, usize);

/// Consumes what comes before the first pattern.
pub(super) fn skip_to_pattern(
    text: &mut Text,
    attributes: &mut Attributes,
    wanted: Wanted,
) -> Result<Start, Error> {
    // A pipe may be slow to give more than its first lines.
    let mut guess = by_opening(text.peek(1)?, wanted);
    let mut bytes = 64 << 10;
    let (format, offset) = loop {
        if let Some(guess) = guess {
            break guess;
        }
        let head = text.peek(bytes)?;
        let is_all = head.len() < bytes || bytes >= limits::PREAMBLE;
        guess = by_opening(head, wanted).or_else(|| by_signature(head));
        guess = guess.or_else(|| by_cells(head, is_all));
        if guess.is_none() && is_all && attributes.is_rule_replaced() {
            // A word such as `BA!` is taken for cells only where the caller gives it a rule.
            let first = lines(head).find(|(_, line)| !is_neutral(line));
            let body =
                first.filter(|(_, line)| line.strip_suffix('!').is_some_and(rle::has_only_states));
            guess = body.map(|(offset, _)| (Format::Rle, offset));
        }
        if guess.is_none() && is_all {
            return Err(explain(head));
        }
        bytes = (2 * head.len()).min(limits::PREAMBLE);
    };
    let head = text.peek(1)?;
    if head.contains('\0') {
        return Err(refusal(BINARY));
    } else if head.starts_with("! Written by WinLife") {
        return Err(refusal("this is WinLife's own format, which is not read"));
    }
    let preamble = head[..offset].to_owned();
    text.consume(offset);
    let is_prose = |line: &str| {
        line.contains(char::is_alphanumeric)
            && !is_neutral(line.trim())
            && stated_rule(line).is_none()
    };
    if preamble.lines().any(is_prose) {
        attributes.note(Remark::TextBefore { line: text.position().line });
    }
    Ok(Start { format, preamble, first_line: 1, stated_rule: None })
}

const BINARY: &str = "this is not a pattern but binary data, or else UTF-32, or UTF-16 without a \
                      byte-order mark: save it as UTF-8";

/// Each line with its offset, and its text without the spaces around it.
fn lines(head: &str) -> impl Iterator<Item = (usize, &str)> + Clone {
    let with_offset = |end: &mut usize, line: &str| std::mem::replace(end, *end + line.len());
    head.split_inclusive('\n').scan(0, move |end, line| Some((with_offset(end, line), line.trim())))
}

/// Blank lines, comments, and the line in which a spreadsheet names its separator.
fn is_neutral(line: &str) -> bool {
    line.is_empty()
        || (line.starts_with('#') && !picture::is_hash_row(line))
        || (line.len() <= 5 && line.starts_with("sep="))
}

/// What the comments at the top and the line after them settle.
fn by_opening(head: &str, wanted: Wanted) -> Option<Guess> {
    for (offset, line) in lines(head) {
        if is_runs_tag(line) {
            return None;
        } else if let Some(format) = signature(line) {
            return Some((format, offset));
        } else if !is_neutral(line) {
            // A code or a word of `b` and `o` may be the title of a pattern that follows.
            let format = match wanted {
                Wanted::All => format_begun_by(line),
                Wanted::First => None,
            };
            let is_body = rle::is_body(line) && line.contains('$');
            return format.or(is_body.then_some(Format::Rle)).map(|format| (format, offset));
        }
    }
    None
}

fn by_signature(head: &str) -> Option<Guess> {
    let mut unsigned = lines(head).map(|(_, line)| line).take_while(|it| signature(it).is_none());
    if unsigned.any(is_runs_tag) {
        return Some((Format::Xlife, lines(head).find(|(_, line)| line.starts_with('#'))?.0));
    }
    let at_line_start = lines(head).find_map(|(offset, line)| Some((signature(line)?, offset)));
    at_line_start.or_else(|| {
        let mut uncommented = lines(head).filter(|(_, line)| !line.starts_with(['#', '!']));
        let header = uncommented.find_map(|(_, line)| Some(&line[rle::find_header(line)?..]))?;
        Some((Format::Rle, header.as_ptr().addr() - head.as_ptr().addr()))
    })
}

fn is_xlife_tag(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(xlife::is_xlife_tag)
}

/// Xlife's `#M`, after which an RLE header opens only a section.
fn is_runs_tag(line: &str) -> bool {
    line.starts_with("#M") && is_xlife_tag(line)
}

/// The format of the pattern that a line begins, if it is unmistakable among free text.
pub fn format_begun_by(line: &str) -> Option<Format> {
    let is_cells = line.contains('$') || (line.ends_with('!') && line.contains('o'));
    signature(line).or_else(|| {
        if apgcode::strips(line).is_some() || apgcode::is_without_cells(line) {
            Some(Format::Apgcode)
        } else if picture::is_name_line(line) {
            Some(Format::Plaintext)
        } else if line.starts_with("[[") && board::find_json(line).is_some() {
            Some(Format::JsonBoard)
        } else {
            (is_cells && !line.starts_with('#') && rle::is_body(line)).then_some(Format::Rle)
        }
    })
}

/// Whether text that names no file is meant as a pattern, so that a mistake in it is reported as
/// one, and not as a missing file.
pub fn is_inline(text: &str) -> bool {
    let text = text.trim();
    let only_runs = text.contains('o') && text.chars().all(|c| "bo$0123456789".contains(c));
    let has_header = text.strip_prefix(['x', 'X']).is_some_and(|rest| rest.trim().starts_with('='));
    let has_rows = text.contains('$') && Path::new(text).extension().is_none();
    let is_text = text.ends_with('!') || text.contains('\n') || text.starts_with("[[");
    let (code, rule) = apgcode::split_rule(text);
    let is_code = apgcode::is_code(code) && !rule.is_some_and(|rule| rule.contains('.'));
    only_runs || has_header || has_rows || is_text || is_code
}

pub fn signature(line: &str) -> Option<Format> {
    if let Some(version) = strip_prefix_any_case(line, "#Life") {
        let minor = version.trim_start().strip_prefix("1.0")?;
        Some(if minor.starts_with('6') { Format::Life106 } else { Format::Life105 })
    } else if strip_prefix_any_case(line, "#MCell").is_some() {
        Some(Format::MCell)
    } else if line.starts_with("[M2]") {
        Some(Format::Macrocell)
    } else if rle::is_header(line) {
        Some(Format::Rle)
    } else {
        ship_list::fields(line).map(|_| Format::ShipList)
    }
}

/// `is_all` says that there will be no more of the head to look at.
fn by_cells(head: &str, is_all: bool) -> Option<Guess> {
    // Where a picture would begin, taking in its opening rows of dead cells.
    let mut picture_start = None;
    let mut first_comment = None;
    let (mut has_life_tag, mut has_pairs_tag) = (false, false);
    for (offset, line) in lines(head) {
        if is_neutral(line) {
            if !line.is_empty() {
                first_comment.get_or_insert(offset);
            }
            if is_xlife_tag(line) {
                return Some((Format::Xlife, first_comment.unwrap_or(offset)));
            }
            let tag = line.strip_prefix('#').unwrap_or_default();
            has_life_tag |= xlife::is_picture_tag(tag) || tag.starts_with("Life");
            has_pairs_tag |= tag.strip_prefix(['R', 'D']).and_then(xlife::read_integers).is_some();
        } else if xlife::read_integers(line) == Some(2)
            && (has_pairs_tag || (!has_life_tag && is_list_of_pairs(&head[offset..])))
        {
            return Some((Format::Xlife, first_comment.unwrap_or(offset)));
        } else if line.starts_with('!') || picture::is_view_line(line) {
            return Some((Format::Plaintext, offset));
        } else if apgcode::strips(line).is_some() {
            return Some((Format::Apgcode, offset));
        } else if is_drawn_in_rle_letters(&head[offset..]) {
            return Some((Format::Plaintext, offset));
        } else if rle::is_body(line) {
            return Some((Format::Rle, offset));
        } else if let Some(at) = board::find_json(&head[offset..]) {
            return Some((Format::JsonBoard, offset + at));
        } else if has_life_tag
            && line.starts_with(|c: char| c.is_ascii_digit() || ".*-".contains(c))
        {
            let is_xlife = lines(head).any(|(_, line)| is_xlife_tag(line));
            let format = if is_xlife { Format::Xlife } else { Format::Life105 };
            return Some((format, first_comment.unwrap_or(offset)));
        } else if let Some(format) = board::format_of_row(line) {
            return Some((format, offset));
        } else if picture::is_dead_row(line) {
            picture_start.get_or_insert(offset);
        } else if picture::resembles_row(line) && !is_capitalised_word(line) {
            return Some((Format::Plaintext, picture_start.unwrap_or(offset)));
        } else {
            picture_start = None;
        }
    }
    let has_dots = |&offset: &usize| is_all && head[offset..].contains('.');
    picture_start.filter(has_dots).map(|offset| (Format::Plaintext, offset))
}

/// Whether lines of two numbers cannot be a board, not even one with numbered rows.
fn is_list_of_pairs(text: &str) -> bool {
    let rows = || lines(text).map(|(_, line)| line).take_while(|line| line.len() > 2);
    let is_cell = |number: Option<&str>| matches!(number, Some("0" | "1"));
    rows().all(|row| xlife::read_integers(row) == Some(2))
        && rows().any(|row| row.starts_with('-') || !is_cell(row.split_whitespace().nth(1)))
        && rows().any(|row| row.contains('-') || !is_cell(row.split_whitespace().next()))
}

/// Rows of `b` and `o` with no `$`, which as RLE would be joined into one.
fn is_drawn_in_rle_letters(text: &str) -> bool {
    text.bytes().all(|byte| b"bo\n".contains(&byte)) && text.trim().contains('\n')
}

/// A title such as `Box`, whose letters happen to be marks for cells.
fn is_capitalised_word(line: &str) -> bool {
    let [first, rest @ ..] = line.as_bytes() else { return false };
    first.is_ascii_uppercase()
        && rest.iter().all(u8::is_ascii_lowercase)
        && rest.iter().any(|letter| !letter.eq_ignore_ascii_case(first))
}

/// Says what a file without a pattern is.
fn explain(head: &str) -> Error {
    let lower = head.to_ascii_lowercase();
    let controls = head.chars().filter(|c| c.is_control() && !c.is_whitespace()).count();
    let first = Line::all(head, 1).find(|line| !is_neutral(line.text.trim()));
    match first {
        _ if head.contains('\0') || controls * 50 > head.len() => refusal(BINARY),
        _ if head.len() >= limits::PREAMBLE => refusal(format!(
            "no pattern begins within the limit of {} MiB of comments and other text",
            limits::PREAMBLE >> 20
        )),
        _ if head.trim().is_empty() => refusal("the file is empty"),
        _ if ["<!doctype html", "<html", "<body"].iter().any(|tag| lower.contains(tag)) => {
            refusal("this is an HTML page, not a pattern: did a download go wrong?")
        }
        None if rle::find_header(head).is_some() => {
            refusal("the pattern is inside a comment: have the line ends been lost?")
        }
        None => refusal("there are comments here but no cells"),
        Some(line) if line.text.trim_start().starts_with("@RULE") => {
            refusal("this is a rule table, not a pattern")
        }
        Some(line) if apgcode::is_without_cells(line.text) => {
            refusal(apgcode::WITHOUT_CELLS)
        }
        Some(line) => line.error(
            line.text.trim(),
            format!(
                "no pattern found: {} is not RLE, macrocell, plaintext, Life 1.05 or 1.06, Xlife, MCell, \
                 an apgcode or a board of 0 and 1",
                quoted(line.text.trim())
            ),
        ),
    }
}
