//! How much a file may ask for. Readers and writers share these, so what is written can be read.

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

/// The memory that a line of comment takes.
pub fn comment_cost(comment: &str) -> usize {
    comment.len() + size_of::<String>()
}
