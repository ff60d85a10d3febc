//! Reading RLE.

use memchr::memmem::Finder;
use num_bigint::BigInt;

use super::header::Header;
use crate::base::Error;
use crate::format::attributes::{Anchoring, Attributes};
use crate::format::detect::Start;
use crate::format::detect::rle::{is_body, is_header};
use crate::format::detect::xlife::read_integers;
use crate::format::directive::{integer, rule_after_tag, strip_prefix_any_case};
use crate::format::error::{Position, quoted};
use crate::format::lines;
use crate::format::note::Remark;
use crate::format::runs::{Dialect, Runs};
use crate::format::text::{Line, Text};
use crate::geometry::Rect;
use crate::rule::Rule;
use crate::tree::{Builder, Tree};

/// What `#` lines above the cells can say.
#[derive(Default)]
struct Directives {
    position: Option<(BigInt, BigInt)>,
    rule: Option<(String, Position)>,
}

/// `text` is at the header or the body, and is left after the body.
pub fn read(start: &Start, text: &mut Text, attributes: &mut Attributes) -> Result<Tree, Error> {
    let mut directives = Directives::default();
    for line in Line::all(&start.preamble, start.first_line) {
        directives.read(&line, attributes)?;
    }
    let header = Header::read(text, attributes)?;
    // As in Golly, the header's rule overrides one above it, and gives way to one below.
    directives.set_rule(attributes);
    if let Some((name, at)) = &header.rule {
        attributes.set_rule(name, *at);
    }
    let is_directive = |line: &Line| line.text.trim_start().chars().next().is_none_or(|c| c == '#');
    while text.peek_line()?.is_some_and(|line| is_directive(&line)) {
        text.next_line()?.map_or(Ok(()), |line| directives.read(&line, attributes))?;
    }
    directives.set_rule(attributes);
    let states = attributes.foresee_rule()?;
    let (left, top) = directives.position.unwrap_or_else(|| {
        let (left, top) = default_corner(&header, &attributes.rule);
        let frame = Rect::new(left.clone(), top.clone(), header.width, header.height);
        attributes.anchoring = Anchoring::Free(frame);
        (left, top)
    });

    let mut tree = Tree::with_states(attributes.budget(), states)?;
    let builder = Builder::new(&mut tree.store, &left, &top);
    let mut runs = Runs::new(builder, Dialect::Rle, states);
    let is_closed = read_body(text, &mut runs, attributes)?;
    if !is_closed && runs.rows() < header.height {
        let (rows, promised) = (runs.rows(), header.height);
        return Err(text.position().error(format!(
            "the file is cut short: it has no closing '!', and only {rows} of the {promised} rows \
             that its header promises"
        )));
    }
    tree.root = runs.builder.finish()?;
    Ok(tree)
}

impl Directives {
    fn read(&mut self, line: &Line, attributes: &mut Attributes) -> Result<(), Error> {
        // A spreadsheet puts quotes around a line that has a comma.
        let content = line.text.trim();
        let unquoted = content.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let Some(after_hash) = unquoted.unwrap_or(content).strip_prefix('#') else { return Ok(()) };
        // Old programs put the top-left corner in `#P` or `#R`. Golly ignores it, and so do we.
        let corner = after_hash.strip_prefix(['P', 'R']).map(|rest| rest.replace(',', " "));
        if let Some(fields) = strip_prefix_any_case(after_hash, "CXRLE") {
            self.read_extended(line, fields, attributes)?;
        } else if corner.is_some_and(|corner| read_integers(&corner).is_some()) {
        } else if let Some(name) = rule_in(after_hash) {
            self.rule = Some((name.to_owned(), line.position_of(name)));
        } else {
            attributes.add_tagged(after_hash);
        }
        Ok(())
    }

    fn read_extended(
        &mut self,
        line: &Line,
        fields: &str,
        attributes: &mut Attributes,
    ) -> Result<(), Error> {
        let (pair, generation) = (field(fields, "pos"), field(fields, "gen"));
        if let Some(pair) = pair {
            let (x, y) = (pair.split_once(','))
                .ok_or_else(|| line.error(pair, "Pos should be two numbers, as in Pos=-7,9"))?;
            self.position = Some((integer(line, x, "position")?, integer(line, y, "position")?));
        }
        if let Some(digits) = generation {
            attributes.set_generation(line, digits)?;
        }
        let known = usize::from(pair.is_some()) + usize::from(generation.is_some());
        if fields.matches('=').count() > known || (known == 0 && !fields.trim().is_empty()) {
            attributes.note_once(Remark::NotUnderstood { what: quoted(line.text.trim()) });
        }
        Ok(())
    }

    fn set_rule(&mut self, attributes: &mut Attributes) {
        if let Some((name, at)) = self.rule.take() {
            attributes.set_rule(&name, at);
        }
    }
}

/// The rule of a `#r` line. After a capital there may be other things, so it must look like one.
fn rule_in(after_hash: &str) -> Option<&str> {
    let is_sure = |name: &&str| name.contains('/') || name.parse::<Rule>().is_ok();
    rule_after_tag(after_hash).filter(|name| after_hash.starts_with("r ") || is_sure(name))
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
fn read_body(text: &mut Text, runs: &mut Runs, attributes: &mut Attributes) -> Result<bool, Error> {
    // Just after the last run, which is where a user would look for a fault at the end.
    let mut end = text.position();
    let empty_line = Finder::new("\n\n");
    loop {
        if text.position().column == 1 && text.peek(1)?.starts_with('\n') {
            text.consume(1);
            if skip_prose(text, attributes)? {
                return runs.end(end).map(|()| false);
            }
            continue;
        }
        let start = text.position();
        let chunk = text.peek(1)?;
        let chunk = memchr::memchr(b'!', chunk.as_bytes()).map_or(chunk, |at| &chunk[..=at]);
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
            None => return runs.end(end).map(|()| false),
            Some('@') if text.peek(6)?.starts_with("@RULE ") => {
                return runs.end(end).map(|()| false);
            }
            Some('!') => return runs.close(end).map(|()| true).inspect(|_| text.consume(1)),
            Some('#') if opens_line => {
                let Some(line) = text.next_line()? else { continue };
                match rule_in(&line.text[1..]) {
                    Some(name) => attributes.set_rule(name, line.position_of(name)),
                    None => attributes.add_tagged(&line.text[1..]),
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
/// second header or a rule file is left unread.
fn skip_prose(text: &mut Text, attributes: &mut Attributes) -> Result<bool, Error> {
    let Some(line) = text.peek_line()? else { return Ok(false) };
    let content = line.text.trim();
    if is_header(content) || content.starts_with("@RULE ") {
        return Ok(true);
    }
    let has_cells = |line: &str| line.contains('$') || is_body(line);
    let is_foreign = |c: char| c.is_lowercase() && !matches!(c, 'b' | 'o'..='z');
    if !content.contains(is_foreign)
        || !lines::has_words(content)
        || content.starts_with('#')
        || has_cells(content)
    {
        return Ok(false);
    }
    let fault = line.error(content, format!("{} is in the middle of the cells", quoted(content)));
    lines::skip_rest(text, attributes, has_cells, fault).map(|()| true)
}
