//! The 64 x 64 cells that a kernel steps.

/// Row `y` is `rows[y]`, and column `x` is its bit `x`.
#[derive(Clone, Copy, PartialEq, Eq, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Window {
    pub rows: [u64; Window::SIDE],
}

impl Window {
    pub const SIDE: usize = 64;
    pub const EMPTY: Self = Self { rows: [0; Self::SIDE] };
    /// Dead columns to keep on each side of a pattern, so that the sides spoil nothing.
    pub const QUIET_COLUMNS: usize = 2;

    /// Rows that are copied or compared at once.
    pub const STRIP: usize = 4;

    /// A kernel also steps taller stacks of rows, up to so many.
    pub const TALLEST: usize = 5 * Self::SIDE;

    /// A bit for each strip that has live cells.
    #[inline(always)]
    pub fn occupied_strips(&self) -> u64 {
        let mut occupied = 0;
        for (at, strip) in self.rows.as_chunks().0.iter().enumerate() {
            occupied |= u64::from(*strip != [0; Self::STRIP]) << at;
        }
        occupied
    }

    /// Those, and the strips above and below them.
    #[inline(always)]
    pub fn strips_near_cells(&self) -> u64 {
        widened(self.occupied_strips())
    }
}

#[inline(always)]
pub fn widened(strips: u64) -> u64 {
    (strips | strips << 1 | strips >> 1) & u64::from(u16::MAX)
}
