//! Spaceships that are taken off the board and kept as lines in space and time.
//!
//! A ship stays aside only while nothing can touch it. Before anything might, it is put back where it
//! would be by then. So the board and the ships together are always the real pattern.

use super::board::{Board, STRIDE};
use super::plane::{Area, Point, cells_of};
use crate::analysis::Cluster;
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
    period: i32,
    shift: Point,
    /// Moving evenly with the ship, this always holds its cells.
    hull: Area,
    /// Cells per generation.
    velocity: [f64; 2],
    pub objects: Counts,
}

impl Model {
    /// `None` unless it moves, and a whole period fits in a window.
    pub fn new(rows: &[u64], cluster: &Cluster, objects: Counts) -> Option<Self> {
        let point = |(x, y): (i64, i64)| [x as i32, y as i32];
        let (period, shift) = (cluster.period as i32, point(cluster.shift));
        let hull = Area { low: point(cluster.hull[0]), high: point(cluster.hull[1]) };
        let velocity = shift.map(|way| f64::from(way) / f64::from(period));
        let model = Self { rows: rows.into(), period, shift, hull, velocity, objects };
        let fits = hull.longer_side() <= LARGEST && model.sweep().longer_side() <= 56;
        (shift != [0; 2] && fits).then_some(model)
    }

    /// All that it covers in one period.
    fn sweep(&self) -> Area {
        let moved = |corner: Point| [0, 1].map(|axis| corner[axis] + self.shift[axis]);
        self.hull.union(Area { low: moved(self.hull.low), high: moved(self.hull.high) })
    }
}

#[derive(Clone, Copy)]
pub struct Ship {
    /// An index into the models.
    pub model: usize,
    /// Where and when it was the model.
    corner: Point,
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
        let mut path = model.hull;
        for axis in 0..2 {
            let way = |time: i32| model.velocity[axis] * f64::from(time - self.since);
            let (start, end) = (way(time), way(time + STRIDE - 1));
            // Cells lie on whole numbers, so rounding inward loses none.
            path.low[axis] += self.corner[axis] + (start.min(end) - 1e-6).ceil() as i32;
            path.high[axis] += self.corner[axis] + (start.max(end) + 1e-6).floor() as i32;
        }
        path
    }

    /// The first time from `now` on at which the hulls of two ships are within reach.
    fn meets(&self, other: &Self, models: &[Model], now: i32) -> Option<f64> {
        let (mut first, mut last) = (0f64, f64::INFINITY);
        for (a, b) in [(self, other), (other, self)] {
            for axis in 0..2 {
                let edge = |ship: &Self, hull: Point| {
                    let way = models[ship.model].velocity[axis] * f64::from(now - ship.since);
                    f64::from(ship.corner[axis] + hull[axis]) + way
                };
                let (ahead, behind) = (&models[a.model], &models[b.model]);
                let gap = edge(a, ahead.hull.low) - edge(b, behind.hull.high);
                let excess = gap - f64::from(REACH) - 1e-6;
                match ahead.velocity[axis] - behind.velocity[axis] {
                    0.0 if excess > 0.0 => return None,
                    0.0 => {}
                    parting @ 0.0.. => last = last.min(-excess / parting),
                    parting => first = first.max(-excess / parting),
                }
            }
        }
        (first <= last).then_some(f64::from(now) + first)
    }

    /// The corner and the rows of its cells at an even time.
    fn at(&self, model: &Model, time: i32, stepper: &mut Stepper) -> (Point, Vec<u64>) {
        let (periods, rest) =
            ((time - self.since) / model.period, (time - self.since) % model.period);
        let (sweep, mut window) = (model.sweep(), Window::EMPTY);
        let left = (Window::QUIET_COLUMNS as i32 - sweep.low[0]) as usize;
        let top = -sweep.low[1] as usize;
        for (row, &cells) in window.rows[top..].iter_mut().zip(&model.rows) {
            *row = cells << left;
        }
        let bottom = top + sweep.high[1] as usize + 1;
        // With a dead row below the ship, the edge spoils nothing.
        stepper.advance_rows(&mut window, 0..bottom + 1, rest as u32, false);
        let corner =
            |axis: usize| self.corner[axis] + periods * model.shift[axis] + sweep.low[axis];
        let rows = window.rows[..bottom].iter().map(|row| row >> Window::QUIET_COLUMNS);
        ([0, 1].map(corner), rows.collect())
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
    pub fn put_aside(&mut self, board: &mut Board, model: usize, corner: Point, now: i32) {
        let mut ship = Ship { model, corner, since: now, next_check: now, meeting: None };
        let meetings = self.ships.iter().filter_map(|other| ship.meets(other, &self.models, now));
        ship.meeting = meetings.map(|time| time as i32).min();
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
                let near = ship.path(&self.models[ship.model], now).widened(CLEARANCE);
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
            let near = ship.path(model, now).widened(CLEARANCE);
            let is_past = |axis: usize| {
                (near.low[axis] > extent.high[axis] && model.shift[axis] >= 0)
                    || (near.high[axis] < extent.low[axis] && model.shift[axis] <= 0)
            };
            ship.meeting.is_none() && (is_past(0) || is_past(1))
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
