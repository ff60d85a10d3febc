//! Reading RLE.

use memchr::memmem::Finder;
use num_bigint::BigInt;

use super::header::{Header, is_header};
use crate::format::draft::{Draft, Placement, integer, split_tag, strip_prefix_any_case};
use crate::format::error::{Position, quoted};
use crate::format::note::Remark;
use crate::format::prose;
use crate::format::runs::{Dialect, Runs};
use crate::format::text::{Line, Text};
use crate::tree::{Builder, Tree};
use crate::{Error, Rect, Rule};

/// What `#` lines above the header can say.
#[derive(Default)]
struct Directives {
    position: Option<(BigInt, BigInt)>,
    rule: Option<(String, Position)>,
}

/// `text` is at the header or the body, and `preamble` is all that came before.
pub fn read(preamble: &str, text: &mut Text, draft: &mut Draft) -> Result<Tree, Error> {
    let mut directives = Directives::default();
    for line in Line::all(preamble) {
        directives.read(&line, draft)?;
    }
    let header = Header::read(text)?;
    if let Some((name, at)) = header.rule.as_ref().or(directives.rule.as_ref()) {
        draft.set_rule(name, *at)?;
    }
    let (left, top) = directives.position.unwrap_or_else(|| {
        let (left, top) = default_corner(&header, &draft.rule);
        let frame = Rect::new(left.clone(), top.clone(), header.width, header.height);
        draft.placement = Placement::Free(frame);
        (left, top)
    });

    let mut tree = Tree::empty(draft.budget)?;
    let builder = Builder::new(&mut tree.store, &left, &top);
    let mut runs = Runs::new(builder, Dialect::Rle, draft.overlay);
    let is_closed = read_body(text, &mut runs, draft)?;
    if !is_closed && runs.rows() < header.height {
        draft.note(Remark::MissingEnd { rows: runs.rows(), promised: header.height });
    }
    tree.root = runs.builder.finish()?;
    read_afterword(text, draft)?;
    Ok(tree)
}

impl Directives {
    fn read(&mut self, line: &Line, draft: &mut Draft) -> Result<(), Error> {
        // A spreadsheet puts quotes around a line that has a comma.
        let content = line.text.trim();
        let unquoted = content.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let Some(after_hash) = unquoted.unwrap_or(content).strip_prefix('#') else { return Ok(()) };
        match split_tag(after_hash) {
            (tag, fields) if tag.eq_ignore_ascii_case("CXRLE") => {
                if let Some(pair) = field(fields, "pos") {
                    let (x, y) = (pair.split_once(',')).ok_or_else(|| {
                        line.error(pair, "Pos should be two numbers, as in Pos=-7,9")
                    })?;
                    self.position =
                        Some((integer(line, x, "position")?, integer(line, y, "position")?));
                }
                if let Some(digits) = field(fields, "gen") {
                    draft.set_generation(line, digits)?;
                }
            }
            ("r", name) => self.rule = Some((name.to_owned(), line.position_of(name))),
            ("R", name) if name.contains('/') => {
                self.rule = Some((name.to_owned(), line.position_of(name)));
            }
            // Old programs put the top-left corner here. Golly ignores it, and positions follow Golly.
            ("P" | "R", _) => {}
            _ => draft.add_tagged(after_hash),
        }
        Ok(())
    }
}

/// The value of `key=value` in a `#CXRLE` line, up to the next key.
fn field<'a>(fields: &'a str, key: &str) -> Option<&'a str> {
    let value = fields.char_indices().find_map(|(at, _)| {
        strip_prefix_any_case(&fields[at..], key)?.trim_start().strip_prefix('=')
    })?;
    let next_key = value.split_once('=').map(|(before, _)| before.trim_end());
    let value = next_key.map_or(value, |before| before.trim_end_matches(char::is_alphabetic));
    Some(value.trim_matches(|c: char| c.is_whitespace() || c == ','))
}

/// Where Golly starts a body that has no position.
fn default_corner(header: &Header, rule: &Rule) -> (BigInt, BigInt) {
    let Some((width, height)) = rule.grid_size() else { return Default::default() };
    let fits =
        |side: u128, grid_side: u64| side > 0 && (grid_side == 0 || side <= grid_side.into());
    let (width, height) = match fits(header.width, width) && fits(header.height, height) {
        true => (header.width, header.height),
        false => (width.into(), height.into()),
    };
    (-BigInt::from(width / 2), -BigInt::from(height / 2))
}

/// Returns whether the body ends in `!`.
fn read_body(text: &mut Text, runs: &mut Runs, draft: &mut Draft) -> Result<bool, Error> {
    // Just after the last run, which is where a user would look for a fault at the end.
    let mut end = text.position();
    let empty_line = Finder::new("\n\n");
    loop {
        if text.position().column == 1 && text.peek(1)?.starts_with('\n') {
            text.consume(1);
            if skip_prose(text, draft)? {
                return runs.end(end).map(|()| false);
            }
            continue;
        }
        let start = text.position();
        let chunk = text.peek(1)?;
        let chunk = empty_line.find(chunk.as_bytes()).map_or(chunk, |at| &chunk[..=at]);
        let (decoded, rest) = chunk.split_at(runs.feed(chunk, start)?);
        let (stop, is_last) = (rest.chars().next(), chunk.is_empty());
        let opens_line =
            decoded.trim_end_matches([' ', '\t']).bytes().last().is_none_or(|c| c == b'\n');
        let (cells, spaces) = (decoded.trim_end().len(), decoded.len() - decoded.trim_end().len());
        if cells > 0 {
            text.consume(cells);
            end = text.position();
        }
        text.consume(spaces);
        match stop {
            None if !is_last => {}
            None | Some('!') => return runs.end(end).map(|()| !is_last),
            Some('#') if opens_line => {
                if let Some(line) = text.next_line()? {
                    draft.add_tagged(&line.text[1..]);
                }
            }
            Some('"' | '\'') => text.consume(1),
            Some(stray) => {
                let stray = quoted(&stray.to_string());
                let expected = "counts, b (dead), o (alive), $ (next row) and ! (end)";
                return Err(text
                    .position()
                    .error(format!("unexpected {stray}: RLE has only {expected}")));
            }
        }
    }
}

/// Whether the paragraph that begins here ends a body which lacks its `!`. Words are skipped; a
/// second header is left for [`read_afterword`].
fn skip_prose(text: &mut Text, draft: &mut Draft) -> Result<bool, Error> {
    let Some(line) = text.peek_line()? else { return Ok(false) };
    let content = line.text.trim();
    if is_header(content) {
        return Ok(true);
    }
    let has_cells = |line: &str| line.contains('$') || is_body(line);
    let is_foreign = |c: char| c.is_lowercase() && !matches!(c, 'b' | 'o'..='z');
    if !content.contains(is_foreign)
        || !prose::has_words(content)
        || content.starts_with('#')
        || has_cells(content)
    {
        return Ok(false);
    }
    let fault = line.error(content, format!("{} is in the middle of the cells", quoted(content)));
    let number = line.start.line;
    prose::skip_rest(text, draft, number, has_cells, fault).map(|()| true)
}

/// Keeps the `#C` lines after the body, and looks out for another pattern. The rest is free text.
fn read_afterword(text: &mut Text, draft: &mut Draft) -> Result<(), Error> {
    let (mut comments, mut bytes) = (Vec::new(), 0);
    let mut second = None;
    while second.is_none()
        && let Some(line) = text.peek_line()?
    {
        let content = line.text.trim_start_matches([' ', '\t', '!']);
        if content.is_empty() {
        } else if is_header(content) || (content.contains('$') && is_body(content)) {
            second = Some(Remark::SecondPattern { line: line.start.line });
        } else if let Some(("C" | "c" | "D", comment)) = content.strip_prefix('#').map(split_tag)
            && bytes <= crate::format::limits::COMMENTS
        {
            bytes += crate::format::limits::comment_cost(comment);
            comments.push(comment.to_owned());
        }
        text.skip_line()?;
    }
    match second {
        // The comments are then likely to be the second pattern's.
        Some(remark) => draft.note(remark),
        None => comments.iter().for_each(|comment| draft.add_comment(comment)),
    }
    Ok(())
}

/// Whether a line is the start of a body, perhaps with a slip in it, rather than prose or a picture.
pub fn is_body(line: &str) -> bool {
    let line = line.trim_start();
    let cells = line.split_once('!').map_or(line, |(cells, _)| cells);
    let count = |wanted: &[u8]| cells.bytes().filter(|byte| wanted.contains(byte)).count();
    let (digits, rows, is_closed) = (count(b"0123456789"), count(b"$"), cells.len() < line.len());
    let (small, capitals) = (count(b"bo"), count(b"BO").max(count(b".A")));
    let (known, all) = (digits + rows + small.max(capitals), cells.len() - count(b" \t"));
    let has_counts_and_letters = digits > 0 && count(b"boBO") > 0;
    if known == all {
        let has_small_pair = small > 0 && (rows > 0 || (count(b"b") > 0 && count(b"o") > 0));
        (is_closed && all > 0) || has_counts_and_letters || has_small_pair
    } else {
        rows > 0 && small + capitals > 0 && (is_closed || digits > 0) && 4 * known >= 3 * all
    }
}
