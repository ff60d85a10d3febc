//! Every way in which two periodic objects can meet.
//!
//! The first object stays as it is given. The second takes every orientation, and every phase that
//! waiting does not reach. In a common period the offset between them changes by a fixed drift, so
//! offsets a drift apart are one approach, and each approach enters the rectangle of offsets at which
//! the objects can come near exactly once. It is followed until the objects stop evolving as they
//! would alone. Approaches are the same if their cells are, but for a turn, when they first come near.

use std::collections::HashSet;
use std::ops::ControlFlow;

use num_integer::Integer;

use crate::base::{Error, Monitor, Progress, Reservation, Settings};
use crate::geometry::{Cell, CellList, Shape, Turn, corners};
use crate::object::Phases;
use crate::rule::Rule;
use crate::tree::each_state;
use crate::universe::{Universe, check_same_rule};

/// A periodic object at every time.
#[derive(Clone, Copy)]
struct Track<'a> {
    shapes: &'a [Shape],
    shift: Cell,
    /// The phase, and how far it is moved, at time 0.
    phase: i64,
    offset: Cell,
}

impl<'a> Track<'a> {
    fn new(shapes: &'a [Shape], shift: Cell) -> Self {
        Self { shapes, shift, phase: 0, offset: Cell::ZERO }
    }

    fn period(&self) -> i64 {
        self.shapes.len() as i64
    }

    /// The shape, and its corner.
    fn at(&self, time: i64) -> (&'a Shape, Cell) {
        let (periods, phase) = (time + self.phase).div_mod_floor(&self.period());
        let shape = &self.shapes[phase as usize];
        (shape, shape.corner + self.offset + self.shift * periods)
    }
}

/// Two objects on their way.
#[derive(Clone, Copy)]
struct Approach<'a> {
    first: Track<'a>,
    second: Track<'a>,
    /// Cells further apart than this have no neighbour in common.
    reach: i64,
    /// Whether distances are those of the hexagonal grid, which its rotations keep.
    is_hexagonal: bool,
}

impl Approach<'_> {
    /// The corners of how far the second object could be moved for the two boxes to be within reach.
    fn near_offsets(&self, time: i64) -> [Cell; 2] {
        let ((ours, our_corner), (theirs, their_corner)) =
            (self.first.at(time), self.second.at(time));
        let (apart, reach) = (our_corner - their_corner, Cell { x: self.reach, y: self.reach });
        [apart - theirs.diagonal - reach, apart + ours.diagonal + reach]
    }

    fn boxes_are_near(&self, time: i64) -> bool {
        Cell::ZERO.is_within(self.near_offsets(time))
    }

    fn cells_are_near(&self, time: i64) -> bool {
        let ((ours, origin), (theirs, corner)) = (self.first.at(time), self.second.at(time));
        self.boxes_are_near(time)
            && theirs.at(corner - origin).any(|(x, y, _)| {
                let from = ours.cells.partition_point(|cell| cell.0 < x - self.reach);
                let mut columns =
                    ours.cells[from..].iter().take_while(|cell| cell.0 <= x + self.reach);
                columns.any(|cell| {
                    let (dx, dy) = (cell.0 - x, cell.1 - y);
                    dy.abs() <= self.reach && (!self.is_hexagonal || (dx - dy).abs() <= self.reach)
                })
            })
    }

    /// The cells of both, if neither has disturbed the other.
    fn cells(&self, time: i64) -> Shape {
        let both = [self.first.at(time), self.second.at(time)];
        Shape::new(both.into_iter().flat_map(|(shape, corner)| shape.at(corner)))
    }
}

struct Collider<'a, 'm> {
    rule: &'a Rule,
    settings: &'a Settings,
    symmetries: Vec<Turn>,
    /// The least image of each approach when it first came near, and the background then.
    seen: HashSet<(CellList, bool)>,
    starts: Vec<Shape>,
    memory: Reservation,
    monitor: &'a mut Monitor<'m>,
}

impl Collider<'_, '_> {
    fn try_every_offset(&mut self, mut approach: Approach) -> Result<(), Error> {
        let Approach { first, second, .. } = approach;
        let period = first.period().lcm(&second.period());
        let travel = |track: Track| track.shift * (period / track.period());
        let drift = travel(second) - travel(first);
        if drift == Cell::ZERO {
            return Ok(());
        }
        let mut near = approach.near_offsets(0);
        for time in 1..period {
            near = corners(near.into_iter().chain(approach.near_offsets(time))).unwrap_or(near);
            self.monitor.poll()?;
        }
        for y in near[0].y..=near[1].y {
            for x in near[0].x..=near[1].x {
                let is_near = |periods| (Cell { x, y } + drift * periods).is_within(near);
                if !is_near(-1) {
                    approach.second.offset = Cell { x, y };
                    let periods = (0..).take_while(|&periods| is_near(periods)).count() as i64;
                    self.follow(&approach, periods * period)?;
                }
                self.monitor.poll()?;
            }
        }
        Ok(())
    }

    /// Keeps an approach if it is new, and the objects meet before `end`.
    fn follow(&mut self, approach: &Approach, end: i64) -> Result<(), Error> {
        let mut near_times = (0..end).filter(|&time| approach.cells_are_near(time)).peekable();
        let Some(&first) = near_times.peek() else { return Ok(()) };
        if !self.is_new(&approach.cells(first), first)? {
            return Ok(());
        }
        for time in near_times {
            if self.step(&approach.cells(time), time)? != Some(approach.cells(time + 1)) {
                let period = approach.first.period();
                let mut start = first - first % period;
                while approach.boxes_are_near(start) {
                    start -= period;
                }
                self.starts.push(approach.cells(start));
                break;
            }
            self.monitor.poll()?;
        }
        Ok(())
    }

    fn is_new(&mut self, cells: &Shape, time: i64) -> Result<bool, Error> {
        let images = self.symmetries.iter().map(|&turn| cells.turned(turn).cells);
        let is_odd = self.rule.alternates() && time % 2 == 1;
        if !self.seen.insert((images.min().unwrap_or_default(), is_odd)) {
            return Ok(false);
        }
        // Once here and once among the starts, in tables that double.
        let bytes = 2 * (size_of_val(&*cells.cells) + 2 * size_of::<Shape>());
        self.memory.resize(self.memory.bytes() + bytes)?;
        Ok(true)
    }

    fn step(&self, cells: &Shape, time: i64) -> Result<Option<Shape>, Error> {
        let mut universe = Universe::from_states(cells.at(cells.corner), self.rule, self.settings)?;
        if time % 2 != 0 {
            universe.skip_a_generation();
        }
        universe.advance(1u8)?;
        let tree = universe.tree()?;
        Ok((!tree.root.id.is_empty()).then(|| Shape::new(each_state(tree))))
    }
}

/// Says which of the objects a refusal is about.
pub(super) fn blaming(which: &str, error: Error) -> Error {
    match error {
        Error::Invalid(why) => Error::Invalid(format!("the {which} object: {why}")),
        error => error,
    }
}

impl Universe {
    /// One pattern for each distinct way in which this object and another can meet, shortly before
    /// they do. Each must be a spaceship, a still life or an oscillator, and one must move. They
    /// meet on the unbounded plane, and ways that differ by a symmetry of the rule count once.
    ///
    /// ```
    /// let glider: life_explorer::Universe = "bo$2bo$3o!".parse()?;
    /// let collisions = glider.collisions(&glider)?;
    /// assert_eq!(collisions.len(), 71);
    /// for collision in collisions {
    ///     println!("{}", collision?.analyze()?.kind());
    /// }
    /// # Ok::<(), life_explorer::Error>(())
    /// ```
    pub fn collisions(
        &self,
        other: &Self,
    ) -> Result<impl ExactSizeIterator<Item = Result<Self, Error>> + use<>, Error> {
        self.list_collisions(other, &mut self.monitor().doing("colliding"))
    }

    /// Like [`collisions`](Self::collisions), but calls `observer` many times a second. If it
    /// breaks, the result is [`Error::Cancelled`].
    pub fn collisions_with<O: FnMut(&Progress) -> ControlFlow<()>>(
        &self,
        other: &Self,
        mut observer: O,
    ) -> Result<impl ExactSizeIterator<Item = Result<Self, Error>> + use<O>, Error> {
        self.list_collisions(
            other,
            &mut self.monitor().doing("colliding").observed_by(&mut observer),
        )
    }

    /// The cells of each, and the memory that they take.
    pub(super) fn collision_starts(
        &self,
        other: &Self,
        monitor: &mut Monitor,
    ) -> Result<(Vec<Shape>, Reservation), Error> {
        let (rule, settings) = (self.rule().with_grid(None), self.settings().clone());
        check_same_rule(&rule, &other.rule().with_grid(None))?;
        if rule.tells_odd_cells() {
            return Err(Error::Invalid(format!(
                "collisions cannot be listed in {rule}, since its odd and even cells differ"
            )));
        }
        let [ours, theirs] = [(self, "first"), (other, "second")].map(|(object, which)| {
            let mut object = object.on_plane_of(&rule)?;
            object.advance(rule.is_odd_time(object.generation()))?;
            object
                .motion(monitor)
                .and_then(|motion| Phases::of(object, &motion, monitor))
                .map_err(|error| blaming(which, error))
        });
        let (ours, theirs) = (ours?, theirs?);
        if [ours.shift, theirs.shift] == [Cell::ZERO; 2] {
            return Err(Error::Invalid("neither object is a spaceship, so they never meet".into()));
        }

        let mut collider = Collider {
            rule: &rule,
            settings: &settings,
            symmetries: rule.symmetries(),
            seen: HashSet::new(),
            starts: Vec::new(),
            memory: settings.budget().reservation(),
            monitor,
        };
        let (first, reach) = (Track::new(&ours.shapes, ours.shift), 2 * rule.range() as i64);
        for turn in collider.symmetries.clone() {
            let shapes: Vec<Shape> = theirs.shapes.iter().map(|shape| shape.turned(turn)).collect();
            let second = Track::new(&shapes, turn.apply(theirs.shift.pair()).into());
            let phases = 0..first.period().gcd(&second.period());
            for phase in phases.step_by(1 + usize::from(rule.alternates())) {
                collider.try_every_offset(Approach {
                    first,
                    second: Track { phase, ..second },
                    reach,
                    is_hexagonal: rule.is_hexagonal(),
                })?;
            }
        }
        Ok((collider.starts, collider.memory))
    }

    fn list_collisions(
        &self,
        other: &Self,
        monitor: &mut Monitor,
    ) -> Result<impl ExactSizeIterator<Item = Result<Self, Error>> + use<>, Error> {
        let (rule, settings) = (self.rule().with_grid(None), self.settings().clone());
        let (starts, memory) = self.collision_starts(other, monitor)?;
        Ok(starts.into_iter().map(move |start| {
            // The list keeps its reservation for as long as it lives.
            let _held = &memory;
            Self::from_states(start.at(Cell::ZERO), &rule, &settings)
        }))
    }
}
