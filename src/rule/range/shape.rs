//! The neighbourhoods of range rules.

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Shape {
    Moore,
    VonNeumann,
    Circular,
    Euclidean,
    Checkerboard,
    AlignedCheckerboard,
    Cross,
    Saltire,
    Star,
    Hash,
    Hexagonal,
    Asterisk,
    Tripod,
    Triangular,
    Gaussian,
    /// A weight for each offset of the square, in reading order.
    Listed(Vec<i8>),
}

impl Shape {
    /// The shape that this character names, after the `N` of a rule.
    pub(super) fn named(letter: char) -> Option<Self> {
        Some(match letter {
            'M' => Self::Moore,
            'N' => Self::VonNeumann,
            'C' => Self::Circular,
            '2' => Self::Euclidean,
            'B' => Self::Checkerboard,
            'D' => Self::AlignedCheckerboard,
            '+' => Self::Cross,
            'X' => Self::Saltire,
            '*' => Self::Star,
            '#' => Self::Hash,
            'H' => Self::Hexagonal,
            'A' => Self::Asterisk,
            '3' => Self::Tripod,
            'L' => Self::Triangular,
            'G' => Self::Gaussian,
            _ => return None,
        })
    }

    pub(super) fn greatest_radius(&self) -> i32 {
        match self {
            Self::Triangular => 250,
            Self::Gaussian => 50,
            _ => 500,
        }
    }

    pub(super) fn half_width(&self, radius: i32) -> i32 {
        if *self == Self::Triangular { 2 * radius } else { radius }
    }

    /// The rectangle around the neighbourhood, in reading order.
    pub(super) fn offsets(&self, radius: i32) -> impl Iterator<Item = (i32, i32)> + use<> {
        let half_width = self.half_width(radius);
        (-radius..=radius).flat_map(move |y| (-half_width..=half_width).map(move |x| (x, y)))
    }

    /// Only Gaussian and listed shapes weigh their centre.
    #[inline]
    pub(super) fn weight(&self, r: i32, x: i32, y: i32) -> i32 {
        if x.abs() > self.half_width(r) || y.abs() > r {
            return 0;
        }
        let is_inside = match self {
            Self::Gaussian => return (r + 1 - x.abs()) * (r + 1 - y.abs()),
            Self::Listed(weights) => {
                return weights[((y + r) * (2 * r + 1) + x + r) as usize].into();
            }
            Self::Moore => true,
            Self::VonNeumann => x.abs() + y.abs() <= r,
            Self::Circular => x * x + y * y <= r * r + r,
            Self::Euclidean => x * x + y * y <= r * r,
            Self::Checkerboard => (x + y) % 2 != 0,
            Self::AlignedCheckerboard => (x + y) % 2 == 0,
            Self::Cross => x == 0 || y == 0,
            Self::Saltire => x.abs() == y.abs(),
            Self::Star => x == 0 || y == 0 || x.abs() == y.abs(),
            Self::Hash => x.abs() == 1 || y.abs() == 1,
            Self::Hexagonal => (x - y).abs() <= r,
            Self::Asterisk => x == 0 || y == 0 || x == y,
            Self::Tripod => (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0),
            Self::Triangular => x.abs() <= if y < 0 { 2 * r + 1 + y } else { 2 * r - y },
        };
        i32::from(is_inside && (x, y) != (0, 0))
    }
}
