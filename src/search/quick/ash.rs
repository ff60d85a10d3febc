//! The census of a board that repeats.
//!
//! The envelope is the cells that are alive in any phase. Its clusters, the parts that are more than
//! two cells apart, never act on each other. Each is classified once, and then remembered by its rows.

use std::ops::Range;

use ahash::AHashMap;

use super::board::Board;
use super::plane::{COLUMN_WIDTH, Place, Plane, Strip, View, cells_of};
use crate::kernel::{Stepper, Window};
use crate::object::Classifier;
use crate::search::objects::{Counts, Objects};

/// A cluster is followed in a frame as wide as a view and this high, with its first cell at `SEED`.
const FRAME_HEIGHT: usize = 128;
const SEED: [usize; 2] = [COLUMN_WIDTH / 2, FRAME_HEIGHT / 2];
/// The columns of a frame in which a cluster may have neighbours beyond it.
const FRAME_EDGES: u64 = 3 | 3 << (COLUMN_WIDTH - 2);

pub struct Ash {
    envelope: Plane,
    /// The strips of the first phase, and of a later one.
    start: Vec<(usize, Strip)>,
    later: Vec<(usize, Strip)>,
    /// Every strip of the envelope that has cells.
    covered: Vec<usize>,
    rows: Vec<u64>,
    pub known: AHashMap<Box<[u64]>, Counts>,
}

/// What is needed to work out a cluster that is not known.
struct Tools<'a> {
    stepper: &'a mut Stepper,
    classifier: &'a Classifier,
    objects: &'a mut Objects,
    period: i32,
}

impl Ash {
    pub fn new() -> Self {
        let (start, later, covered, rows, known) = Default::default();
        Self { envelope: Plane::new(), start, later, covered, rows, known }
    }

    /// Steps the board until it is back, to get its envelope. Gives the period, if it is short enough.
    #[inline(always)]
    pub fn trace(&mut self, board: &mut Board, longest: i32) -> Option<i32> {
        self.covered.drain(..).for_each(|at| self.envelope.0[at] = Strip::EMPTY);
        board.occupied(&mut self.start);
        self.later.clone_from(&self.start);
        for period in 1..=longest {
            for &(at, strip) in &self.later {
                let known = &mut self.envelope.0[at];
                if known.columns() == 0 {
                    self.covered.push(at);
                }
                *known = Strip(std::array::from_fn(|y| known.0[y] | strip.0[y]));
            }
            board.wake(&self.later);
            board.step(1, period % 2 == 0)?;
            board.occupied(&mut self.later);
            if self.later == self.start && (period % 2 == 0 || !board.stepper.alternates()) {
                return Some(period);
            }
        }
        None
    }

    /// Adds the objects of the board that was traced. `None` if a cluster is too large.
    #[inline(always)]
    pub fn count(
        &mut self,
        board: &mut Board,
        period: i32,
        classifier: &Classifier,
        objects: &mut Objects,
        counts: &mut Counts,
    ) -> Option<()> {
        let mut tools = Tools { stepper: &mut board.stepper, classifier, objects, period };
        let mut frame = [0; FRAME_HEIGHT];
        for at in 0..self.covered.len() {
            let at = self.covered[at];
            while let Some(seed) = self.envelope.0[at].first_cell(at) {
                let span = self.take_cluster(seed, &board.cells, &mut frame)?;
                match self.known.get(&self.rows[..]) {
                    Some(known) => known.iter().for_each(|&count| counts.push(count)),
                    None => counts.extend(self.learn(&frame[span.clone()], &mut tools)?),
                }
                frame[span].fill(0);
            }
        }
        Some(())
    }

    /// Moves a cluster's envelope to these rows of an empty frame, and sets `self.rows` to its cells.
    #[inline(always)]
    fn take_cluster(
        &mut self,
        seed: Place,
        cells: &Plane,
        frame: &mut [u64; FRAME_HEIGHT],
    ) -> Option<Range<usize>> {
        let (view, top) = (View::from(seed[0] - SEED[0] as i32), seed[1] - SEED[1] as i32);
        frame[SEED[1]] = 1 << SEED[0];
        let span = flood::<2>(frame, SEED[1], |y| self.envelope.row(view, top + y as i32))?;
        let columns = frame[span.clone()].iter().fold(0, |all, row| all | row);
        self.rows.clear();
        for (row, y) in frame[span.clone()].iter_mut().zip(top + span.start as i32..) {
            for (at, part) in view.split(y, *row) {
                self.envelope.rows_mut()[at] ^= part;
            }
            self.rows.push((cells.row(view, y) & *row) >> columns.trailing_zeros());
            *row >>= columns.trailing_zeros();
        }
        (columns & FRAME_EDGES == 0).then_some(span)
    }

    fn learn(&mut self, envelope: &[u64], tools: &mut Tools) -> Option<Counts> {
        let rows = self.rows.clone();
        let counts = self.by_islands(&rows, envelope, tools).or_else(|| tools.classify(&rows))?;
        self.known.insert(rows.into(), counts.clone());
        Some(counts)
    }

    /// Most new clusters are old objects in a new arrangement. This gives those, if each connected
    /// part of the envelope is one object that needs none of the others.
    fn by_islands(&mut self, rows: &[u64], envelope: &[u64], tools: &mut Tools) -> Option<Counts> {
        const BORDER: usize = 4;
        let mut left = [0; Window::SIDE];
        left.get_mut(BORDER..BORDER + envelope.len())?.copy_from_slice(envelope);
        let mut counts = Counts::new();
        while let Some(first) = left.iter().position(|&row| row != 0) {
            let mut island = [0; Window::SIDE];
            island[first] = left[first] & left[first].wrapping_neg();
            let span = flood::<1>(&mut island, first, |y| left[y])?;
            span.clone().for_each(|y| left[y] ^= island[y]);
            let shift = island.iter().fold(0, |all, row| all | row).trailing_zeros();
            let cells =
                Vec::from_iter(span.clone().map(|y| (rows[y - BORDER] & island[y]) >> shift));
            let bounds = Vec::from_iter(span.map(|y| island[y] >> shift));
            tools.stays_within(&cells, &bounds).then_some(())?;
            if !self.known.contains_key(&cells[..]) {
                self.known.insert(cells[..].into(), tools.classify(&cells)?);
            }
            let &[object @ (_, 1)] = &self.known[&cells[..]][..] else { return None };
            counts.push(object);
        }
        Some(counts)
    }
}

impl Tools<'_> {
    fn classify(&mut self, rows: &[u64]) -> Option<Counts> {
        let (_, census) = self.classifier.classify(&cells_of(rows), self.period as u64)?;
        Some(self.objects.number(census))
    }

    /// Whether an island, left alone, has no birth outside its envelope. Then it evolves as it does
    /// beside the others, since none of their cells touches that envelope.
    fn stays_within(&mut self, cells: &[u64], envelope: &[u64]) -> bool {
        let framed = |rows: &[u64]| {
            let mut window = Window::EMPTY;
            for (row, cells) in window.rows[1..].iter_mut().zip(rows) {
                *row = cells << Window::QUIET_COLUMNS;
            }
            window
        };
        let (mut window, bounds) = (framed(cells), framed(envelope));
        let fits =
            envelope.iter().all(|row| row >> (Window::SIDE - 2 * Window::QUIET_COLUMNS) == 0);
        fits && (0..self.period).all(|time| {
            self.stepper.advance_rows(&mut window.rows, 0..cells.len() + 2, 1, time % 2 == 1);
            window.rows.iter().zip(bounds.rows).all(|(row, bound)| row & !bound == 0)
        })
    }
}

/// Grows `part` from its cell in row `seed` to all cells of `source` that are linked to it by steps
/// of at most `REACH`. Gives its rows, or `None` if they come too near the top or the bottom.
#[inline(always)]
fn flood<const REACH: usize>(
    part: &mut [u64],
    seed: usize,
    source: impl Fn(usize) -> u64,
) -> Option<Range<usize>> {
    let (mut top, mut bottom) = (seed, seed);
    loop {
        let (mut y, mut gained) = (top - REACH, 0);
        while y <= bottom + REACH {
            let near = part.get(y.checked_sub(REACH)?..=y + REACH)?.iter().fold(0, |a, b| a | b);
            let reached = (1..=REACH).fold(near, |all, step| all | near << step | near >> step);
            let row = source(y) & reached;
            gained |= row ^ std::mem::replace(&mut part[y], row);
            (top, bottom) = if row == 0 { (top, bottom) } else { (top.min(y), bottom.max(y)) };
            y += 1;
        }
        if gained == 0 {
            return Some(top..bottom + 1);
        }
    }
}
