//! The symmetries of the hexagon, beside those of the square.
//!
//! A hexagonal rule runs on the square grid, and ignores the neighbours to the NE and SW:
//!
//! ```text
//! NW N .          NW  N
//! W  C E   is    W  C  E
//! .  S SE          S  SE
//! ```
//!
//! Four of the square's orientations keep that shape. Each of the hexagon's twelve is one of those
//! after a rotation by no, one or two thirds.

use std::fmt;
use std::ops::{Neg, Sub};

use super::Orientation;

/// A clockwise rotation of the hexagonal grid, which on the square grid is a shear.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum HexRotation {
    /// No change.
    #[default]
    None,
    /// East becomes south.
    By120,
    /// East becomes north-west.
    By240,
}

impl HexRotation {
    pub(crate) const ALL: [Self; 3] = [Self::None, Self::By120, Self::By240];

    /// The image of a cell, with the origin held fixed.
    pub(crate) fn apply<T: Clone + Neg<Output = T> + Sub<Output = T>>(
        self,
        (x, y): (T, T),
    ) -> (T, T) {
        match self {
            Self::None => (x, y),
            Self::By120 => (-y.clone(), x - y),
            Self::By240 => (y - x.clone(), -x),
        }
    }
}

/// A symmetry of the square or of the hexagon.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Turn {
    /// What is done first. Only hexagonal rules have one.
    pub hex_rotation: HexRotation,
    /// What is done then.
    pub orientation: Orientation,
}

impl From<Orientation> for Turn {
    fn from(orientation: Orientation) -> Self {
        Self { hex_rotation: HexRotation::None, orientation }
    }
}

impl Turn {
    /// The rotations that only the hexagon has, by their degrees.
    pub const HEXAGONAL_ROTATIONS: [(&str, Self); 4] = [
        ("60", Self { hex_rotation: HexRotation::By240, orientation: Orientation::Rotate180 }),
        ("120", Self { hex_rotation: HexRotation::By120, orientation: Orientation::Identity }),
        ("240", Self { hex_rotation: HexRotation::By240, orientation: Orientation::Identity }),
        ("300", Self { hex_rotation: HexRotation::By120, orientation: Orientation::Rotate180 }),
    ];

    const KEEP_THE_HEXAGON: [Orientation; 4] = [
        Orientation::Identity,
        Orientation::Rotate180,
        Orientation::FlipDiagonal,
        Orientation::FlipAntidiagonal,
    ];

    /// The symmetries of a rule: its `orientations`, and then those of the hexagon that `serve`. A
    /// rule so simple that it has the square's own too keeps to those, since together they make
    /// endlessly many shears.
    pub(crate) fn symmetries(
        orientations: &[Orientation],
        serve: impl Fn(Self) -> bool,
    ) -> Vec<Self> {
        let mut turns = Vec::from_iter(orientations.iter().copied().map(Self::from));
        if orientations.iter().all(|it| Self::KEEP_THE_HEXAGON.contains(it)) {
            let sheared =
                [HexRotation::By120, HexRotation::By240].into_iter().flat_map(|hex_rotation| {
                    Self::KEEP_THE_HEXAGON.map(|orientation| Self { hex_rotation, orientation })
                });
            turns.extend(sheared.filter(|&turn| serve(turn)));
        }
        turns
    }

    /// The square's eight, and then the eight that only the hexagon has.
    pub fn all() -> impl Iterator<Item = Self> {
        Orientation::ALL.into_iter().map(Self::from).chain(Self::symmetries(&[], |_| true))
    }

    /// This turn followed by `next`.
    #[must_use]
    pub fn then(self, next: Orientation) -> Self {
        Self { orientation: self.orientation.then(next), ..self }
    }

    /// The `--rotate` and `--flip` of `life convert` that make it.
    pub fn rotate_and_flip(self) -> (u16, Option<&'static str>) {
        let (degrees, flip) = match self.orientation {
            Orientation::Identity => (0, None),
            Orientation::Rotate90 => (90, None),
            Orientation::Rotate180 => (180, None),
            Orientation::Rotate270 => (270, None),
            Orientation::FlipHorizontal => (0, Some("horizontal")),
            Orientation::FlipVertical => (0, Some("vertical")),
            Orientation::FlipDiagonal => (0, Some("diagonal")),
            Orientation::FlipAntidiagonal => (0, Some("antidiagonal")),
        };
        ((120 * self.hex_rotation as u16 + degrees) % 360, flip)
    }

    pub(crate) fn is_hexagonal(self) -> bool {
        self.hex_rotation != HexRotation::None
    }

    /// The image of a cell, with the origin held fixed.
    pub(crate) fn apply(self, cell: (i64, i64)) -> (i64, i64) {
        self.orientation.apply(self.hex_rotation.apply(cell))
    }

    /// The cell whose image this is.
    pub(crate) fn undo(self, cell: (i64, i64)) -> (i64, i64) {
        // Four times any orientation is none, and so is three times any rotation.
        let (turn, rotation) = (self.orientation, self.hex_rotation);
        rotation.apply(rotation.apply(turn.apply(turn.apply(turn.apply(cell)))))
    }
}

impl fmt::Display for Turn {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rotate_and_flip() {
            _ if !self.is_hexagonal() => self.orientation.fmt(f),
            (degrees, None) => write!(f, "rotated {degrees} degrees clockwise"),
            (degrees, _) => write!(f, "rotated {degrees} degrees clockwise, {}", self.orientation),
        }
    }
}
