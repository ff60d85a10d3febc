//! Undoing what editors, mail and forums do to text: line ends, odd spaces, quoting and
//! code tags. Wrapping turns into spaces, so columns stay as they were. Comments keep their text.

use std::borrow::Cow;

/// Markup that is dropped from either end of a line, in angle or square brackets.
const TAGS: &[&str] = &["code", "pre", "br", "p", "div", "span", "tt", "quote", "blockquote"];

/// What is left of characters in text from a web page, a string literal or Markdown.
const ESCAPES: &[(&str, &str)] = &[
    ("&nbsp;", " "),
    ("&quot;", "\""),
    ("<br>", "\n"),
    ("<br/>", "\n"),
    ("<br />", "\n"),
    ("\\r\\n", "\n"),
    ("\\n", "\n"),
    ("\\$", "$"),
    ("\\*", "*"),
    ("\\!", "!"),
    ("…", "..."),
];

#[derive(Default)]
pub struct Tidier {
    mid_line: bool,
    in_comment: bool,
}

impl Tidier {
    /// Appends a chunk, which splits neither a character nor a CRLF.
    pub fn append(&mut self, mut chunk: &[u8], out: &mut String) {
        if !self.mid_line
            && chunk.ends_with(b"\n")
            && let Some(plain) = as_plain(chunk)
        {
            return out.push_str(plain);
        }
        while let Some(end) = memchr::memchr2(b'\n', b'\r', chunk) {
            self.append_line(&chunk[..end], out);
            out.push('\n');
            self.mid_line = false;
            chunk = match &chunk[end..] {
                // Two CRs come of converting a Windows file for Windows.
                [b'\r', b'\r', b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => rest,
                _ => &chunk[end + 1..],
            };
        }
        if !chunk.is_empty() {
            self.append_line(chunk, out);
            self.mid_line = true;
        }
    }

    fn append_line(&mut self, bytes: &[u8], out: &mut String) {
        let plain = as_plain(bytes);
        let line = plain.map_or_else(|| String::from_utf8_lossy(bytes), Cow::Borrowed);
        let mut line = &*line;
        if !self.mid_line {
            let inner = without_opening(line);
            let wrapping = line[..line.len() - inner.len()].chars().filter(|&c| !is_invisible(c));
            out.extend(wrapping.map(|c| if c == '\t' { c } else { ' ' }));
            line = inner;
            self.in_comment = match line.as_bytes() {
                [b'#', tag, ..] => tag.is_ascii_alphabetic() && !line.starts_with("#L"),
                other => other.starts_with(b"!"),
            };
        }
        if plain.is_some() || self.in_comment {
            out.push_str(line);
        } else {
            out.extend(
                unescaped(without_closing(line))
                    .chars()
                    .filter(|&c| !is_invisible(c))
                    .map(plain_form),
            );
        }
    }
}

/// The text, if nothing in it needs tidying. Without a branch per byte, this runs on vectors.
fn as_plain(bytes: &[u8]) -> Option<&str> {
    let is_odd = |byte: u8| {
        let printable = (byte.wrapping_sub(b' ') < b'~' - b' ') | (byte == b'\n') | (byte == b'\t');
        !printable
            | (byte == b'<')
            | (byte == b'>')
            | (byte == b'[')
            | (byte == b'`')
            | (byte == b'&')
            | (byte == b'\\')
    };
    let odd = bytes.iter().fold(0, |odd, &byte| odd | u8::from(is_odd(byte)));
    if odd == 0 { str::from_utf8(bytes).ok() } else { None }
}

/// Byte-order marks, soft hyphens, zero-width and direction marks, and the end mark of DOS.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(c, '\u{2060}' | '\u{2066}'..='\u{2069}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}')
}

/// Without [`ESCAPES`] and a terminal's colour codes.
fn unescaped(line: &str) -> Cow<'_, str> {
    if !line.contains(['&', '<', '\\', '…', '\x1b']) {
        return line.into();
    }
    let mut pieces = line.split("\x1b[");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let after_numbers = piece.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
        text.extend(after_numbers.strip_prefix('m').map_or(["\x1b[", piece], |rest| ["", rest]));
    }
    ESCAPES.iter().fold(text, |text, (escape, meaning)| text.replace(escape, meaning)).into()
}

fn plain_form(c: char) -> char {
    match c {
        '\t' | ' '..='~' => c,
        '\u{2028}' | '\u{2029}' | '\u{85}' => '\n',
        '\u{2010}'..='\u{2013}' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' | '„' => '"',
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        _ if c.is_whitespace() => ' ',
        _ => c,
    }
}

fn without_opening(mut line: &str) -> &str {
    loop {
        line = line.trim_start_matches(|c: char| c == '>' || c.is_whitespace() || is_invisible(c));
        if let Some(rest) = line.strip_prefix("```").or_else(|| line.strip_prefix("~~~")) {
            let is_language = rest.trim().bytes().all(|byte| byte.is_ascii_alphabetic());
            line = if is_language { &rest[rest.len()..] } else { rest };
        } else if let Some(rest) =
            line.strip_prefix('`').or_else(|| line.strip_prefix("&gt;")).or_else(|| after_tag(line))
        {
            line = rest;
        } else {
            return line;
        }
    }
}

fn without_closing(mut line: &str) -> &str {
    loop {
        let trimmed = line.trim_end();
        if let Some(rest) = trimmed.strip_suffix('`') {
            line = rest;
        } else if trimmed.ends_with(['>', ']'])
            && let Some(start) = trimmed.rfind(['<', '['])
            && after_tag(&trimmed[start..]) == Some("")
        {
            line = &trimmed[..start];
        } else {
            return line;
        }
    }
}

/// What follows the tag that `text` begins with, such as `[code=rle]` or `</pre>`.
fn after_tag(text: &str) -> Option<&str> {
    let closer = match text.bytes().next()? {
        b'<' => '>',
        b'[' => ']',
        _ => return None,
    };
    let inside = text[1..].trim_start_matches('/');
    let (name, rest) = inside.split_at(inside.find(|c: char| !c.is_ascii_alphabetic())?);
    TAGS.iter().find(|tag| tag.eq_ignore_ascii_case(name))?;
    Some(rest.split_once(closer)?.1)
}
