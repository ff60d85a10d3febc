//! Spaceships that are taken off the board and kept as lines in space and time.
//!
//! A ship stays aside only while nothing can touch it. Before anything might, it is put back where it
//! would be by then. So the board and the ships together are always the real pattern.

use num_integer::Integer;

use super::board::{Board, STRIDE};
use super::plane::{Place, cells_of};
use crate::geometry::{Area, Cell, Flight, Space};
use crate::kernel::{Stepper, Window};
use crate::search::objects::Counts;

/// Cells further apart than this have no neighbour in common.
const REACH: i32 = 2;
/// Cells further than this from a ship's path cannot come within reach during one step.
pub const CLEARANCE: i32 = REACH + STRIDE - 1;
/// The longest side of a ship. With its path and clearance that fits in a view of the plane.
pub const LARGEST: i32 = 40;

/// One phase of a spaceship, or of several that keep pace, with the corner of its box at (0, 0).
pub struct Model {
    rows: Box<[u64]>,
    flight: Flight,
    /// The flight again for the inner loop: its hull, and its cells per generation.
    hull: Area,
    velocity: [f64; 2],
    pub objects: Counts,
}

impl Model {
    /// `None` unless it moves, and a whole period fits in a window.
    pub fn new(rows: &[u64], flight: Flight, objects: Counts) -> Option<Self> {
        let [low, high] =
            flight.hull.map(|corner| Area::of_cell([corner.x as i32, corner.y as i32]));
        let velocity = flight.shift.axes().map(|way| way as f64 / flight.period as f64);
        let model = Self { rows: rows.into(), flight, hull: low.hull(high), velocity, objects };
        let fits = model.hull.longer_side() <= LARGEST && model.sweep().longer_side() <= 56;
        (flight.moves() && fits).then_some(model)
    }

    /// All that it covers in one period.
    fn sweep(&self) -> Area {
        self.hull.hull(self.hull.moved(self.flight.shift.x as i32, self.flight.shift.y as i32))
    }
}

#[derive(Clone, Copy)]
pub struct Ship {
    /// An index into the models.
    pub model: usize,
    /// Where and when it was the model.
    corner: Place,
    since: i32,
    /// Until then nothing on the board can be near it.
    next_check: i32,
    /// By then it may be close to another ship that is aside.
    meeting: Option<i32>,
}

impl Ship {
    /// Where the cells are from `time` until the step from there ends.
    #[inline(always)]
    fn path(&self, model: &Model, time: i32) -> Area {
        let ways = |velocity: f64| {
            let way = |time: i32| velocity * f64::from(time - self.since);
            let (start, end) = (way(time), way(time + STRIDE - 1));
            // Cells lie on whole numbers, so rounding inward loses none.
            [(start.min(end) - 1e-6).ceil() as i32, (start.max(end) + 1e-6).floor() as i32]
        };
        let ([least_x, most_x], [least_y, most_y]) =
            (ways(model.velocity[0]), ways(model.velocity[1]));
        let Area { left, top, right, bottom } = model.hull.moved(self.corner[0], self.corner[1]);
        Area {
            left: left + least_x,
            top: top + least_y,
            right: right + most_x,
            bottom: bottom + most_y,
        }
    }

    /// The first time from `now` on at which the hulls of two ships are within reach.
    fn meets(&self, other: &Self, models: &[Model], now: i32) -> Option<i32> {
        let [ours, theirs] =
            [self, other].map(|&Self { model, corner: [x, y], since, .. }| Flight {
                epoch: since.into(),
                ..models[model].flight.moved(Cell { x: x.into(), y: y.into() })
            });
        let times =
            ours.close_times(&theirs, Space::PLANE).filter(|times| *times.end() >= now.into())?;
        Some((*times.start()).clamp(now.into(), i32::MAX.into()) as i32)
    }

    /// The corner and the rows of its cells at an even time.
    fn at(&self, model: &Model, time: i32, stepper: &mut Stepper) -> (Place, Vec<u64>) {
        let (periods, rest) = (time - self.since).div_rem(&(model.flight.period as i32));
        let (sweep, mut window) = (model.sweep(), Window::EMPTY);
        for (row, &cells) in window.rows[-sweep.top as usize..].iter_mut().zip(&model.rows) {
            *row = cells << (Window::QUIET_COLUMNS as i32 - sweep.left);
        }
        // With a dead row below the ship, the edge spoils nothing.
        stepper.advance_rows(&mut window.rows, 0..sweep.height() + 1, rest as u32, false);
        let ([x, y], way) = (self.corner, model.flight.shift * periods.into());
        let rows = window.rows[..sweep.height()].iter().map(|row| row >> Window::QUIET_COLUMNS);
        ([x + way.x as i32 + sweep.left, y + way.y as i32 + sweep.top], rows.collect())
    }
}

#[derive(Default)]
pub struct Fleet {
    pub models: Vec<Model>,
    pub ships: Vec<Ship>,
    /// The first of the ships' next checks.
    next_check: i32,
}

impl Fleet {
    /// Takes a ship off the board, unless it is about to meet another.
    #[inline(always)]
    pub fn put_aside(&mut self, board: &mut Board, model: usize, corner: Place, now: i32) {
        let mut ship = Ship { model, corner, since: now, next_check: now, meeting: None };
        let meetings = self.ships.iter().filter_map(|other| ship.meets(other, &self.models, now));
        ship.meeting = meetings.min();
        if ship.meeting.is_none_or(|time| time > now + 4 * STRIDE)
            && board.flip(corner, &self.models[model].rows).is_some()
        {
            self.ships.push(ship);
            self.next_check = now;
        }
    }

    /// Puts back each ship that the next step might touch. `None` if it is off the board.
    #[inline(always)]
    pub fn check(&mut self, board: &mut Board, now: i32) -> Option<()> {
        if now < self.next_check {
            return Some(());
        }
        while let Some(at) = self.first_in_danger(board, now) {
            let ship = self.ships.swap_remove(at);
            let (corner, rows) = ship.at(&self.models[ship.model], now, &mut board.stepper);
            board.flip(corner, &rows)?;
            self.ships.iter_mut().for_each(|ship| ship.next_check = now);
        }
        Some(())
    }

    #[inline(always)]
    fn first_in_danger(&mut self, board: &Board, now: i32) -> Option<usize> {
        self.next_check = i32::MAX;
        for (at, ship) in self.ships.iter_mut().enumerate() {
            if ship.next_check <= now {
                let near = ship.path(&self.models[ship.model], now).grown(CLEARANCE);
                let distance = near.distance(board.extent);
                let latest = ship.meeting.map_or(i32::MAX, |time| time - STRIDE + 1);
                if now >= latest
                    || distance <= 0 && board.cells.rows_in(near).fold(0, |a, b| a | b) != 0
                {
                    return Some(at);
                }
                // Neither the ship nor the cells on the board are faster than light.
                ship.next_check = latest.min(now + (distance / 2).max(1));
            }
            self.next_check = self.next_check.min(ship.next_check);
        }
        None
    }

    /// Whether no ship will ever meet another, or come near what the board has covered.
    #[inline(always)]
    pub fn has_escaped(&self, extent: Area, now: i32) -> bool {
        self.ships.iter().all(|ship| {
            let model = &self.models[ship.model];
            let near = ship.path(model, now).grown(CLEARANCE);
            let Cell { x: dx, y: dy } = model.flight.shift;
            let is_past = (near.left >= extent.right && dx >= 0)
                || (near.right <= extent.left && dx <= 0)
                || (near.top >= extent.bottom && dy >= 0)
                || (near.bottom <= extent.top && dy <= 0);
            ship.meeting.is_none() && is_past
        })
    }

    /// The cells of all ships at an even time.
    pub fn cells(&self, now: i32, stepper: &mut Stepper) -> Vec<(i64, i64)> {
        let cells = |ship: &Ship| {
            let ([left, top], rows) = ship.at(&self.models[ship.model], now, stepper);
            cells_of(&rows).into_iter().map(move |(x, y)| (x + i64::from(left), y + i64::from(top)))
        };
        self.ships.iter().flat_map(cells).collect()
    }
}
