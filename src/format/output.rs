//! What writers share: the pattern, a buffer, numbers, and comments that stay comments.

use std::io::{self, BufWriter, Write};

use num_bigint::BigUint;

use super::note::Remark;
use super::{Metadata, Note, limits};
use crate::geometry::Rect;
use crate::rule::Rule;
use crate::tree::Tree;

/// Golly cuts long lines into pieces and would read the later ones as cells or directives.
pub const COMMENT_WIDTH: usize = 4000;

pub struct Pattern<'a> {
    pub tree: &'a Tree,
    pub bounds: Option<Rect>,
    pub rule: &'a Rule,
    pub generation: &'a BigUint,
    pub metadata: &'a Metadata,
    /// Whether the pattern has marks that are not among these cells.
    pub lacks_marks: bool,
}

impl Pattern<'_> {
    /// The largest coordinate of a live cell, without its sign.
    pub(super) fn reach(&self) -> BigUint {
        let edges = self.bounds.iter().flat_map(|b| [b.left(), b.top(), b.right(), b.bottom()]);
        edges.map(|edge| edge.magnitude().clone()).max().unwrap_or_default()
    }
}

/// The kinds of line above the cells.
#[derive(Clone, Copy)]
pub enum Field {
    Name,
    Author,
    Rule,
    Comment,
}

pub struct Output<'a> {
    writer: BufWriter<&'a mut dyn Write>,
    notes: Vec<Note>,
}

impl<'a> Output<'a> {
    pub fn new(writer: &'a mut dyn Write) -> Self {
        Self { writer: BufWriter::with_capacity(64 << 10, writer), notes: Vec::new() }
    }

    pub(super) fn note(&mut self, remark: Remark) {
        self.notes.push(Note(remark));
    }

    pub fn finish(mut self) -> io::Result<Vec<Note>> {
        self.writer.flush().map(|()| self.notes)
    }

    /// Writes `#N`, `#O` and `#C` lines.
    pub fn write_tagged(&mut self, metadata: &Metadata) -> io::Result<()> {
        self.write_metadata(metadata, None, |field, _| match field {
            Field::Name => "#N ",
            Field::Author => "#O ",
            Field::Rule | Field::Comment => "#C ",
        })
    }

    /// Writes each field after the opening that `opening` gives it. No text can leave its line, and
    /// none holds a control character.
    pub fn write_metadata(
        &mut self,
        Metadata { name, author, comments }: &Metadata,
        rule: Option<&str>,
        opening: impl Fn(Field, &str) -> &'static str,
    ) -> io::Result<()> {
        let name = name.iter().map(|name| (Field::Name, name.as_str()));
        let author = author.iter().map(|author| (Field::Author, author.as_str()));
        let fields = name.chain(author).chain(rule.map(|rule| (Field::Rule, rule)));
        let comments = comments.iter().flat_map(|comment| comment.split('\n'));
        let mut bytes = 0;
        for (mut field, text) in fields.chain(comments.map(|c| (Field::Comment, c))) {
            let text = text.replace(|c: char| c.is_control() && c != '\t', " ");
            let mut rest = text.trim_end();
            loop {
                let piece;
                (piece, rest) = rest.split_at(rest.floor_char_boundary(COMMENT_WIDTH));
                bytes +=
                    if matches!(field, Field::Comment) { limits::comment_cost(piece) } else { 0 };
                if bytes > limits::COMMENTS {
                    self.note(Remark::CommentsDropped);
                    return Ok(());
                }
                writeln!(self, "{}", [opening(field, piece), piece].concat().trim_end())?;
                field = Field::Comment;
                if rest.is_empty() {
                    break;
                }
            }
        }
        Ok(())
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// The lines of a rule file, without control characters.
pub fn lines_of_rule_file(file: &str) -> impl Iterator<Item = String> {
    let lines = file.trim_end().lines().flat_map(|line| line.split('\r'));
    lines.map(|line| line.replace(char::is_control, " ").trim_end().to_owned())
}

/// The digits of a number. Several times as fast as `write!` on the small ones that fill a file.
#[inline]
pub fn decimal(mut number: u128, room: &mut [u8; 39]) -> &[u8] {
    let mut first = room.len();
    loop {
        let (rest, digit) = match u64::try_from(number) {
            Ok(small) => ((small / 10).into(), (small % 10) as u8),
            Err(_) => (number / 10, (number % 10) as u8),
        };
        first -= 1;
        (room[first], number) = (b'0' + digit, rest);
        if number == 0 {
            return &room[first..];
        }
    }
}
