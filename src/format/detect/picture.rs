//! What the rows of a text picture look like, and the lines around them.

use crate::format::directive::strip_prefix_any_case;

/// The usual marks for live cells. Any other one counts if it is the picture's only mark.
pub const LIVE: &str = "Oo*Xx#@+█■●⬛▓◼▪•";
/// A picture uses one of these for dead cells, beside blanks.
pub const DEAD: &str = ".-_·□░⬜◻○▫";
/// Blanks are dead cells, as in Golly, unless they turn out to separate the cells.
pub const BLANK: &str = " \t,";

/// Whether a line is a row with a live cell, perhaps with a slip in it.
pub fn resembles_row(line: &str) -> bool {
    let marks = line.chars().filter(|&c| !BLANK.contains(c) && !";|$".contains(c));
    let count = |kind: &str| marks.clone().filter(|&c| kind.contains(c)).count();
    let (live, dead, all) = (count(LIVE), count(DEAD), marks.clone().count());
    let mut others = marks.clone().filter(|&c| !DEAD.contains(c));
    let has_one_mark = others.next().is_some_and(|first| others.all(|c| c == first));
    (live > 0 && 3 * (live + dead) >= 2 * all) || (has_one_mark && line.contains('.'))
}

pub fn is_dead_row(line: &str) -> bool {
    line.chars().all(|c| c == ';' || is_dead_or_blank(c))
}

/// Whether a line that begins with `#` is a row of cells, and no comment.
pub fn is_hash_row(line: &str) -> bool {
    line.chars().all(|c| c == '#' || c == ';' || is_dead_or_blank(c))
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with('!') || (line.starts_with('#') && !is_hash_row(line))
}

pub fn is_dead_or_blank(c: char) -> bool {
    DEAD.contains(c) || BLANK.contains(c)
}

/// A line of dblife, such as `36k90h@!`, whose keys only move the view.
pub fn is_view_line(line: &str) -> bool {
    let is_key = |c: char| c.is_ascii_digit() || "hjkl".contains(c);
    line.strip_suffix("@!").is_some_and(|keys| keys.chars().all(is_key))
}

pub fn is_name_line(line: &str) -> bool {
    strip_prefix_any_case(line, "!Name:").is_some()
}
