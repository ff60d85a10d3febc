//! Objects as lists of cells, and the phases of those that repeat.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Universe;
use crate::analysis::{self, Analysis, Limit, Motion};
use crate::budget::Reservation;
use crate::engine::Observer;
use crate::tree::each_state;
use crate::{Error, Progress, Rect, Rule, Turn};

/// The highest level of a shape's tree, so that sums of coordinates cannot overflow.
const HIGHEST_LEVEL: u32 = 59;
/// Up to this period, plain stepping is quicker than an analysis.
pub const SHORT_PERIOD: u64 = 256;

/// Each is `(x, y, state)`.
pub type CellList = Vec<(i64, i64, u8)>;

/// Some cells, and where they are.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Shape {
    /// From the corner, and sorted. Never empty.
    pub cells: CellList,
    /// The top-left cell of the bounding box.
    pub corner: [i64; 2],
    pub size: [i64; 2],
}

impl Shape {
    /// There is at least one cell.
    pub fn new(cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Self {
        let mut cells: Vec<_> = cells.into_iter().collect();
        let (mut low, mut high) = ([i64::MAX; 2], [i64::MIN; 2]);
        for &(x, y, _) in &cells {
            (low, high) = ([low[0].min(x), low[1].min(y)], [high[0].max(x), high[1].max(y)]);
        }
        cells.iter_mut().for_each(|(x, y, _)| (*x, *y) = (*x - low[0], *y - low[1]));
        cells.sort_unstable();
        Self { cells, corner: low, size: [0, 1].map(|axis| high[axis] - low[axis] + 1) }
    }

    /// The cells with the corner of their box at this place.
    pub fn at(&self, [left, top]: [i64; 2]) -> impl Iterator<Item = (i64, i64, u8)> {
        self.cells.iter().map(move |&(x, y, state)| (left + x, top + y, state))
    }

    /// Turned or mirrored about the origin.
    pub fn turned(&self, turn: Turn) -> Self {
        Self::new(self.at(self.corner).map(|(x, y, state)| {
            let (x, y) = turn.apply((x, y));
            (x, y, state)
        }))
    }
}

/// Successive generations of an object, the first with the corner of its box at the origin.
pub struct Phases {
    pub shapes: Vec<Shape>,
    /// How far the object moves in a period.
    pub shift: [i64; 2],
    /// For the shapes, and for turned copies of them.
    _memory: Reservation,
}

impl Phases {
    /// The object as it is, which need not repeat.
    pub fn first(object: Universe, observer: Observer) -> Result<Self, Error> {
        Self::list(object, &1u8.into(), observer)
    }

    /// One period of a still life, an oscillator or a spaceship.
    pub fn all(object: Universe, observer: Observer) -> Result<Self, Error> {
        let Motion { period, dx, dy, .. } = object.motion(observer)?;
        let shift = [dx, dy].map(|cells| cells.to_i64().unwrap_or_default());
        Ok(Self { shift, ..Self::list(object, &period, observer)? })
    }

    fn list(mut object: Universe, count: &BigUint, observer: Observer) -> Result<Self, Error> {
        const MOST_TURNS: usize = 12;
        const BYTES_PER_CELL: usize = (1 + MOST_TURNS) * size_of::<(i64, i64, u8)>();
        let left = object.bring_to_origin()?;
        let (mut shapes, mut bytes) = (Vec::new(), BigUint::ZERO);
        let mut memory = object.tree()?.store.budget().reservation();
        loop {
            if object.tree()?.root.level > HIGHEST_LEVEL {
                let limit = HIGHEST_LEVEL - 1;
                return Err(Error::Limit(format!(
                    "the limit for an object is 2^{limit} cells across"
                )));
            }
            bytes += object.population() * BYTES_PER_CELL + size_of::<Shape>();
            memory.resize(bytes.to_usize().ok_or(Error::OutOfMemory)?)?;
            let cells = each_state(object.tree()?).map(|(x, y, state)| (x - left, y, state));
            shapes.push(Shape::new(cells));
            if *count == shapes.len().into() {
                return Ok(Self { shapes, shift: [0; 2], _memory: memory });
            }
            object.advance_with(1u8, &mut *observer)?;
            if observer(&Progress::naive(object.generation())).is_break() {
                return Err(Error::Cancelled);
            }
        }
    }
}

impl Universe {
    /// The bounding box of an object, which must have cells.
    pub(super) fn object_box(&self) -> Result<Rect, Error> {
        self.bounding_box().ok_or_else(|| Error::Invalid("the object has no cells".into()))
    }

    /// Moves the corner of an object's box to `(0, 0)`, or to `(1, 0)` if it has to stay on an odd
    /// cell, and returns its x.
    pub(super) fn bring_to_origin(&mut self) -> Result<i64, Error> {
        let start = self.object_box()?;
        let left = i64::from(self.rule.is_odd_place(start.left(), start.top()));
        self.shift(&(left - start.left()), &-start.top())?;
        Ok(left)
    }

    /// A copy on the unbounded plane of a rule.
    pub(super) fn on_plane_of(&self, rule: &Rule) -> Result<Self, Error> {
        let mut copy = self.try_clone()?;
        copy.set_rule(&rule.with_grid(None))?;
        Ok(copy)
    }

    /// The period and displacement of a pattern that must be periodic from its first generation.
    pub(super) fn motion(&self, observer: Observer) -> Result<Motion, Error> {
        self.object_box()?;
        if let Some(motion) = self.find_period(SHORT_PERIOD, &mut *observer)? {
            return Ok(motion);
        }
        let verdict = match self.analyze_with(&analysis::Options::default(), observer)? {
            Analysis::Periodic(periodic) => return Ok(periodic.motion),
            Analysis::Undecided(undecided) => match undecided.limit {
                Limit::Cancelled => return Err(Error::Cancelled),
                Limit::Memory => return Err(Error::OutOfMemory),
                _ => "was not found to be",
            },
            _ => "is not",
        };
        Err(Error::Invalid(format!(
            "the pattern {verdict} a still life, an oscillator or a spaceship in {}",
            self.rule
        )))
    }
}
