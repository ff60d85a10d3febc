//! The eight symmetries of a square.

/// A rotation or reflection. Rotations are clockwise as drawn, with y growing downward.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Orientation {
    /// No change.
    #[default]
    Identity,
    /// A quarter turn clockwise.
    Rotate90,
    /// A half turn.
    Rotate180,
    /// A quarter turn anticlockwise.
    Rotate270,
    /// Left and right change places.
    FlipHorizontal,
    /// Top and bottom change places.
    FlipVertical,
    /// Rows become columns: the top-right and bottom-left corners change places.
    FlipDiagonal,
    /// The top-left and bottom-right corners change places.
    FlipAntidiagonal,
}

/// An orientation as up to three reflections, made in this order.
#[derive(Clone, Copy)]
pub(crate) struct Reflections {
    pub transpose: bool,
    pub negate_x: bool,
    pub negate_y: bool,
}

impl Orientation {
    /// All eight, rotations first.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::FlipHorizontal,
        Self::FlipVertical,
        Self::FlipDiagonal,
        Self::FlipAntidiagonal,
    ];

    /// The one orientation that does the same as this one followed by `next`.
    #[must_use]
    pub fn then(self, next: Self) -> Self {
        // The eight images of this cell all differ.
        const CELL: (i64, i64) = (1, 2);
        let image = next.apply(self.apply(CELL));
        Self::ALL.into_iter().find(|both| both.apply(CELL) == image).unwrap_or_default()
    }

    pub(crate) fn is_mirror(self) -> bool {
        !Self::ALL[..4].contains(&self)
    }

    pub(crate) fn reflections(self) -> Reflections {
        let (transpose, negate_x, negate_y) = match self {
            Self::Identity => (false, false, false),
            Self::Rotate90 => (true, true, false),
            Self::Rotate180 => (false, true, true),
            Self::Rotate270 => (true, false, true),
            Self::FlipHorizontal => (false, true, false),
            Self::FlipVertical => (false, false, true),
            Self::FlipDiagonal => (true, false, false),
            Self::FlipAntidiagonal => (true, true, true),
        };
        Reflections { transpose, negate_x, negate_y }
    }

    /// The image of a cell, with the origin held fixed.
    pub(crate) fn apply(self, (x, y): (i64, i64)) -> (i64, i64) {
        let Reflections { transpose, negate_x, negate_y } = self.reflections();
        let (x, y) = if transpose { (y, x) } else { (x, y) };
        (if negate_x { -x } else { x }, if negate_y { -y } else { y })
    }
}

impl std::fmt::Display for Orientation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Identity => "unchanged",
            Self::Rotate90 => "rotated 90 degrees clockwise",
            Self::Rotate180 => "rotated 180 degrees",
            Self::Rotate270 => "rotated 270 degrees clockwise",
            Self::FlipHorizontal => "flipped left to right",
            Self::FlipVertical => "flipped top to bottom",
            Self::FlipDiagonal => "flipped about the diagonal",
            Self::FlipAntidiagonal => "flipped about the antidiagonal",
        })
    }
}
