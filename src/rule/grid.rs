//! The shape of the universe: the unbounded plane, or a grid and the way its edges join.

/// How the edges of a grid join.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Topology {
    /// Cells beyond the edge are dead.
    Plane,
    /// At most one shift is not zero. `shift_x` applies on crossing the top or bottom edge.
    Torus {
        shift_x: i64,
        shift_y: i64,
    },
    /// Crossing the top or bottom edge mirrors x if `mirrors_x`; else crossing a side mirrors y.
    Klein {
        mirrors_x: bool,
        shift: i64,
    },
    CrossSurface,
    Sphere,
}

/// Columns run from `-(width / 2)`, and rows likewise. A size of 0 is infinite.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Grid {
    pub topology: Topology,
    pub width: i64,
    pub height: i64,
}

impl Grid {
    pub fn left(&self) -> i64 {
        -(self.width / 2)
    }

    pub fn top(&self) -> i64 {
        -(self.height / 2)
    }

    pub fn is_finite(&self) -> bool {
        self.width != 0 && self.height != 0
    }

    pub fn contains(&self, x: i64, y: i64) -> bool {
        let within = |offset: i64, size: i64| size == 0 || (0..size).contains(&offset);
        within(x - self.left(), self.width) && within(y - self.top(), self.height)
    }

    /// How many widths and heights of the grid a place lies to the right of it and below it.
    pub fn laps(&self, x: i64, y: i64) -> (i64, i64) {
        let laps = |at: i64, size: i64| if size == 0 { 0 } else { at.div_euclid(size) };
        (laps(x - self.left(), self.width), laps(y - self.top(), self.height))
    }

    /// The cell of the grid that is seen at `(x, y)`, or `None` for a dead one. On a torus that may
    /// be any distance outside; otherwise at most one cell.
    pub fn seen_at(&self, x: i64, y: i64) -> Option<(i64, i64)> {
        if self.contains(x, y) {
            return Some((x, y));
        }
        let (w, h, (across, down)) = (self.width, self.height, self.laps(x, y));
        let (x, y) = (x - self.left(), y - self.top());
        let wrap = |at: i64, size: i64| if size == 0 { at } else { at.rem_euclid(size) };
        let (beside, beyond) = (across != 0, down != 0);
        let (x, y) = match self.topology {
            Topology::Plane => return None,
            Topology::Torus { shift_x, shift_y } => (x + down * shift_x, y + across * shift_y),
            Topology::Klein { mirrors_x: true, shift } if beyond => (w - 1 - x - shift, y),
            Topology::Klein { mirrors_x: false, shift } if beside => (x, h - 1 - y - shift),
            Topology::Klein { .. } => (x, y),
            Topology::CrossSurface | Topology::Sphere if beside && beyond => {
                (x.clamp(0, w - 1), y.clamp(0, h - 1))
            }
            Topology::CrossSurface if beyond => (w - 1 - x, y),
            Topology::CrossSurface => (x, h - 1 - y),
            Topology::Sphere if beyond => (y.clamp(0, h - 1), x),
            Topology::Sphere => (y, x.clamp(0, w - 1)),
        };
        Some((wrap(x, w) + self.left(), wrap(y, h) + self.top()))
    }
}

/// Whether x, and y, go on for ever. Only along such an axis does a shift change nothing.
pub fn endless_axes(grid: Option<Grid>) -> [bool; 2] {
    grid.map_or([true; 2], |grid| [grid.width == 0, grid.height == 0])
}
