//! Telling formats apart by content.
//!
//! A *signature*, such as `[M2]` or an RLE header, settles it wherever it is in the start of the
//! file. Without one, the first line that looks like cells decides. A line with a slip in it still
//! looks like cells, so that its reader reports the slip and the line is not skipped as a title.

use super::draft::{Draft, strip_prefix_any_case};
use super::error::{quoted, refusal};
use super::note::Remark;
use super::text::{Line, Text};
use super::{Format, apgcode, board, limits, picture, rle};
use crate::Error;

/// A format, and the offset at which its reader starts.
type Start = (Format, usize);

/// Consumes and returns what comes before the pattern.
pub fn skip_to_pattern(text: &mut Text, draft: &mut Draft) -> Result<(Format, String), Error> {
    let mut wanted = 32 << 10;
    let (head, (format, offset)) = loop {
        let head = text.peek(wanted)?;
        let is_all = head.len() < wanted || wanted >= limits::PREAMBLE;
        if let Some(start) = by_signature(head).or_else(|| by_cells(head, is_all)) {
            break (head, start);
        } else if is_all {
            return Err(explain(head));
        }
        wanted = (2 * head.len()).min(limits::PREAMBLE);
    };
    if head.contains('\0') {
        return Err(refusal(BINARY));
    }
    let preamble = head[..offset].to_owned();
    text.consume(offset);
    if preamble.lines().any(|line| line.contains(char::is_alphanumeric) && !is_neutral(line.trim()))
    {
        draft.note(Remark::TextBefore { line: text.position().line });
    }
    Ok((format, preamble))
}

const BINARY: &str = "this is binary data, not a pattern";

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

fn by_signature(head: &str) -> Option<Start> {
    let (offset, first) = lines(head).find(|(_, line)| !is_neutral(line)).unwrap_or_default();
    if rle::is_body(first) && first.contains('$') {
        return Some((Format::Rle, offset));
    }
    let at_line_start = lines(head).find_map(|(offset, line)| Some((signature(line)?, offset)));
    at_line_start.or_else(|| {
        let mut uncommented = lines(head).filter(|(_, line)| !line.starts_with(['#', '!']));
        let header = uncommented.find_map(|(_, line)| Some(&line[rle::find_header(line)?..]))?;
        Some((Format::Rle, header.as_ptr().addr() - head.as_ptr().addr()))
    })
}

fn signature(line: &str) -> Option<Format> {
    if let Some(version) = strip_prefix_any_case(line, "#Life") {
        let minor = version.trim_start().strip_prefix("1.0")?;
        Some(if minor.starts_with('6') { Format::Life106 } else { Format::Life105 })
    } else if strip_prefix_any_case(line, "#MCell").is_some() {
        Some(Format::MCell)
    } else if line.starts_with("[M2]") {
        Some(Format::Macrocell)
    } else {
        rle::is_header(line).then_some(Format::Rle)
    }
}

/// `is_all` says that there will be no more of the head to look at.
fn by_cells(head: &str, is_all: bool) -> Option<Start> {
    // Where a picture would begin, taking in its opening rows of dead cells.
    let mut picture_start = None;
    let mut first_comment = None;
    let mut has_life_tag = false;
    for (offset, line) in lines(head) {
        if is_neutral(line) {
            if !line.is_empty() {
                first_comment.get_or_insert(offset);
            }
            has_life_tag |= line == "#P" || line.starts_with("#P ") || line.starts_with("#Life");
        } else if line.starts_with('!') {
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
            return Some((Format::Life105, first_comment.unwrap_or(offset)));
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
    let first = Line::all(head).find(|line| !is_neutral(line.text.trim()));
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
            refusal("only the apgcodes that begin with xs, xp or xq hold cells")
        }
        Some(line) => line.error(
            line.text.trim(),
            format!(
                "no pattern found: {} is not RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, \
                 an apgcode or a board of 0 and 1",
                quoted(line.text.trim())
            ),
        ),
    }
}
