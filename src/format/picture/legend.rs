//! What the characters of a text picture mean.

/// The usual marks for live cells. Any other one counts if it is the picture's only mark.
const LIVE: &str = "Oo*Xx#@+█■●⬛▓◼▪•";
/// A picture uses one of these for dead cells, beside blanks.
const DEAD: &str = ".-_·□░⬜◻○▫";
/// Blanks are dead cells, as in Golly, unless they turn out to separate the cells.
const BLANK: &str = " \t,";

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
            !is_comment(line.trim_start())
                && !super::is_view_line(line.trim())
                && resembles_row(line)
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

fn is_dead_or_blank(c: char) -> bool {
    DEAD.contains(c) || BLANK.contains(c)
}

pub fn is_comment(line: &str) -> bool {
    line.starts_with('!') || (line.starts_with('#') && !is_hash_row(line))
}

/// Whether a line that begins with `#` is a row of cells, and no comment.
pub fn is_hash_row(line: &str) -> bool {
    line.chars().all(|c| c == '#' || c == ';' || is_dead_or_blank(c))
}

pub fn is_dead_row(line: &str) -> bool {
    line.chars().all(|c| c == ';' || is_dead_or_blank(c))
}

/// Whether a line is a row with a live cell, perhaps with a slip in it.
pub fn resembles_row(line: &str) -> bool {
    let marks = line.chars().filter(|&c| !BLANK.contains(c) && !";|$".contains(c));
    let count = |kind: &str| marks.clone().filter(|&c| kind.contains(c)).count();
    let (live, dead, all) = (count(LIVE), count(DEAD), marks.clone().count());
    let mut others = marks.clone().filter(|&c| !DEAD.contains(c));
    let has_one_mark = others.next().is_some_and(|first| others.all(|c| c == first));
    (live > 0 && 3 * (live + dead) >= 2 * all) || (has_one_mark && line.contains('.'))
}
