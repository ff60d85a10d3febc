//! What the characters of a text picture mean.

use crate::format::detect::picture::{
    BLANK, DEAD, LIVE, is_comment, is_dead_or_blank, is_view_line, resembles_row,
};

/// A picture's own conventions, as its first rows show them.
pub struct Legend {
    /// Whether it opens with `!`. Then a count may come before a cell.
    pub is_headed: bool,
    pub dead: Option<char>,
    unusual_live: Option<char>,
    /// Stands between the cells, of which an empty one is dead.
    pub separator: Option<char>,
    /// Blanks that open every row and are no cells.
    pub indent: usize,
}

impl Legend {
    pub fn of(sample: &str) -> Self {
        let is_headed = sample.trim_start().starts_with('!');
        let is_row = |line: &&str| {
            !is_comment(line.trim_start()) && !is_view_line(line.trim()) && resembles_row(line)
        };
        let rows: Vec<&str> = sample.lines().filter(is_row).collect();
        let marks = || rows.iter().flat_map(|row| row.chars());
        let dead = DEAD.chars().find(|&dead| rows.iter().any(|row| row.contains(dead)));
        let has_usual_live = marks().any(|c| LIVE.contains(c));
        let unusual_live = marks().find(|&c| !has_usual_live && !is_dead_or_blank(c) && c != '$');

        let separates = |separator: char| {
            let fields = |row: &str| {
                let spaced = separator == ' ';
                let mut fields = if spaced { row.trim() } else { row }.split(separator);
                fields.try_fold(0, |count, field| {
                    let length = field.trim().chars().count();
                    (length == 1 || (length == 0 && !spaced)).then_some(count + 1)
                })
            };
            let first = rows.first().and_then(|row| fields(row)).filter(|&count| count > 1);
            first.is_some() && rows.iter().all(|row| fields(row) == first)
        };
        let separator =
            [';', '\t', '|', ','].into_iter().chain(dead.map(|_| ' ')).find(|&c| separates(c));
        let indents = rows.iter().map(|row| row.len() - row.trim_start_matches([' ', '\t']).len());
        let indent = if dead.is_some() { indents.min().unwrap_or(0) } else { 0 };
        Self { is_headed, dead, unusual_live, separator, indent }
    }

    /// Whether a mark is a live cell, or `None` if it is no cell.
    pub fn cell(&self, mark: char) -> Option<bool> {
        if mark == '.' || Some(mark) == self.dead || BLANK.contains(mark) {
            Some(false)
        } else {
            (LIVE.contains(mark) || Some(mark) == self.unusual_live).then_some(true)
        }
    }
}
