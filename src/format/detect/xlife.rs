//! What the directives and the cells of Xlife and of Life 1.05 and 1.06 look like.

use crate::format::directive::split_tag;

/// Whether what follows a `#` is `P`, alone or with something that is meant as a position.
pub fn is_picture_tag(after_hash: &str) -> bool {
    after_hash.strip_prefix('P').is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

/// Whether what follows a `#` is a directive that Xlife has and Life 1.05 has not.
pub fn is_xlife_tag(after_hash: &str) -> bool {
    let (tag, value) = split_tag(after_hash);
    let mut words = value.split_whitespace();
    match tag {
        "A" | "M" => read_integers(value).is_some(),
        "B" => words.count() == 1,
        "I" => words.next().is_some() && words.all(|word| word.parse::<i64>().is_ok()),
        _ => tag.starts_with("I:"),
    }
}

/// How many whole numbers a text has between its blanks, if it has nothing else.
pub fn read_integers(text: &str) -> Option<usize> {
    text.split_whitespace().try_fold(0, |count, word| word.parse::<i128>().ok().map(|_| count + 1))
}
