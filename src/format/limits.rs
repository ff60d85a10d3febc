//! How much a file may ask for. Readers and writers share these, so what is written can be read.

use super::error::Position;

/// Columns or rows that a run-length body may span.
pub const EXTENT: u128 = crate::tree::MAX_EXTENT;
/// The size of a coordinate in Life 1.05 and 1.06.
pub const COORDINATE: u128 = EXTENT / 10;
/// Live cells in one run.
pub const LIVE_RUN: u128 = 10u128.pow(18);
/// Digits of a generation or a position.
pub const DIGITS: usize = 100_000;
/// Bytes of one line, in the formats that are read by lines. RLE and JSON are not.
pub const LINE: usize = 4 << 20;
/// Columns of a written plaintext file or board.
pub const MATRIX_WIDTH: u128 = 1_000_000;
/// Columns or rows of a board, which has to be a grid.
pub const BOARD_SIDE: i64 = 2_000_000_000;
/// Bytes of comments and prose before the cells.
pub const PREAMBLE: usize = 4 << 20;
/// Bytes of nothing but blanks and line ends, in one stretch.
pub const BLANK: usize = 16 << 20;
/// Bytes of comments that are kept, counted by [`comment_cost`].
pub const COMMENTS: usize = 1 << 20;
/// gzip data may unpack to this many bytes, plus [`UNPACKED_RATIO`] times its own size.
pub const UNPACKED: u64 = 256 << 20;
pub const UNPACKED_RATIO: u64 = 100;
/// Bytes of a zip archive, its entries, and the bytes that these unpack to.
pub const ZIP: usize = 128 << 20;
pub const ZIP_ENTRIES: usize = 100_000;
pub const ZIP_UNPACKED: usize = 512 << 20;
/// Bytes of the rule files that come with a pattern.
pub const RULE_FILES: usize = 16 << 20;
/// How many of them are kept, the latest first.
pub const RULE_FILE_COUNT: usize = 10_000;
/// Cells and includes that the includes and RLE sections of an Xlife file may expand to.
pub const INCLUDED: usize = 4_000_000;
pub const INCLUDE_DEPTH: usize = 64;
/// Generations that an Xlife file may have run while it is loaded.
pub const DELAY: u64 = 100_000;

/// Refuses the text of a rule file that has grown too long by this place.
pub fn check_rule_file(text: &str, at: Position) -> Result<(), crate::base::Error> {
    if text.len() > RULE_FILES {
        return Err(at.error(format!("the rule is past the limit of {} MiB", RULE_FILES >> 20)));
    }
    Ok(())
}

/// The memory that a line of comment takes.
pub fn comment_cost(comment: &str) -> usize {
    comment.len() + size_of::<String>()
}
