//! The 64 x 64 cells that a kernel steps.

/// Row `y` is `rows[y]`, and column `x` is its bit `x`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C, align(64))]
pub struct Window {
    pub rows: [u64; Window::SIDE],
}

impl Window {
    pub const SIDE: usize = 64;
    pub const EMPTY: Self = Self { rows: [0; Self::SIDE] };
    /// Dead columns to keep on each side of a pattern, so that the sides spoil nothing.
    pub const QUIET_COLUMNS: usize = 2;
}
