//! A rectangle of cells in small coordinates.

/// The right and bottom edges are the first column and row that lie outside.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Area {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Area {
    /// Inside out by so much that it stays empty when it is moved or grown.
    pub const EMPTY: Self = Self { left: 1 << 29, top: 1 << 29, right: -1 << 29, bottom: -1 << 29 };

    pub const fn sized(width: i32, height: i32) -> Self {
        Self { left: 0, top: 0, right: width, bottom: height }
    }

    #[inline(always)]
    pub fn of_cell([x, y]: [i32; 2]) -> Self {
        Self::sized(1, 1).moved(x, y)
    }

    /// Around the set bits of a mask of columns and a mask of rows.
    #[inline(always)]
    pub fn of_bits(columns: u64, rows: u64) -> Self {
        if rows == 0 {
            return Self::EMPTY;
        }
        Self {
            left: columns.trailing_zeros() as i32,
            top: rows.trailing_zeros() as i32,
            right: 64 - columns.leading_zeros() as i32,
            bottom: 64 - rows.leading_zeros() as i32,
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        (self.left >= self.right) | (self.top >= self.bottom)
    }

    /// Of an area that is not empty, as is [`Self::height`].
    #[inline(always)]
    pub fn width(self) -> usize {
        (self.right - self.left) as usize
    }

    #[inline(always)]
    pub fn height(self) -> usize {
        (self.bottom - self.top) as usize
    }

    #[inline(always)]
    pub fn longer_side(self) -> i32 {
        (self.right - self.left).max(self.bottom - self.top)
    }

    /// The king's moves between the nearest cells; not above 0 if they overlap.
    #[inline(always)]
    pub fn distance(self, other: Self) -> i32 {
        let across = (self.left - other.right).max(other.left - self.right);
        across.max(self.top - other.bottom).max(other.top - self.bottom) + 1
    }

    /// The place of the top-left cell in rows that begin at the origin and are `pitch` apart.
    #[inline(always)]
    pub fn start(self, pitch: usize) -> usize {
        self.top as usize * pitch + self.left as usize
    }

    #[inline(always)]
    pub fn moved(self, dx: i32, dy: i32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left + dx, top: top + dy, right: right + dx, bottom: bottom + dy }
    }

    /// As seen from the top-left cell of another area.
    #[inline(always)]
    pub fn relative_to(self, other: Self) -> Self {
        self.moved(-other.left, -other.top)
    }

    #[inline(always)]
    pub fn grown(self, by: i32) -> Self {
        let Self { left, top, right, bottom } = self;
        Self { left: left - by, top: top - by, right: right + by, bottom: bottom + by }
    }

    /// The cells that are in both.
    #[inline(always)]
    pub fn within(self, other: Self) -> Self {
        let both = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        if both.is_empty() { Self::EMPTY } else { both }
    }

    #[inline(always)]
    pub fn holds(self, other: Self) -> bool {
        (self.left <= other.left)
            & (self.top <= other.top)
            & (other.right <= self.right)
            & (other.bottom <= self.bottom)
    }

    /// The least area around both.
    #[inline(always)]
    pub fn hull(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }
}
