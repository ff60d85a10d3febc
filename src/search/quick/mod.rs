//! The quick path: a soup's census in tens of microseconds, or no answer.
//!
//! The soup runs on a `board`, a fixed part of the plane. A `ship_finder` takes spaceships off it, which
//! go on as lines in space and time (`ships`). The soup has settled, for certain, once the board is
//! seen to repeat and no line leads near it or near another. Then its `ash` is counted.

mod ash;
mod board;
mod plane;
mod ship_finder;
mod ships;

use ahash::{AHashMap, RandomState};

use super::objects::{Counts, Objects};
use crate::base::Kernel;
use crate::base::bits::ones;
use crate::geometry::{Area, LiveCell};
use crate::kernel::{InstructionSet, Stepper};
use crate::object::Classifier;
use crate::rule::Rule;
use ash::Ash;
use board::{Board, STRIDE};
use plane::{COLUMN_WIDTH, COLUMNS, HEIGHT, cells_of};
use ship_finder::ShipFinder;
use ships::Fleet;

/// A soup is given up after so many generations, or so many strips stepped.
const MOST_GENERATIONS: i32 = 1 << 16;
const MOST_WORK: usize = 1 << 22;
/// Or with so many in one step, as when it explodes.
const MOST_STRIPS: usize = 1500;
/// The generations between looks for small ships.
const LOOK_INTERVAL: i32 = 16;
/// The generations between looks for a board that repeats but does not sleep, and for large ships.
const SURVEY_INTERVAL: i32 = 48;
/// Both are too rare to look for in a young soup.
const FIRST_SURVEY: i32 = 192;
const FIRST_THOROUGH_LOOK: i32 = 768;
/// Roughly the bytes for a shape that is remembered.
const SHAPE_SIZE: usize = 256;

pub struct Quick {
    classifier: Classifier,
    board: Board,
    fleet: Fleet,
    ship_finder: ShipFinder,
    ash: Ash,
    most_shapes: usize,
    /// For a hash of what a step changed, the last generation of this soup that had it.
    surveys: AHashMap<u64, i32>,
    hasher: RandomState,
    generation: i32,
    work: usize,
    /// For laying out a soup.
    rows: Vec<u64>,
}

impl Quick {
    /// `None` unless the rule has two states, the 3 x 3 neighbourhood and no grid. `memory` is for the shapes that it remembers.
    pub fn new(rule: &Rule, kernel: Option<Kernel>, memory: usize) -> Option<Self> {
        let instructions = kernel.and_then(InstructionSet::detect).unwrap_or_default();
        let classifier = Classifier::of(rule).ok()?;
        (rule.grid().is_none() && rule.is_two_state_3x3()).then(|| Self {
            classifier,
            board: Board::new(Stepper::new(rule.tables(), instructions)),
            fleet: Fleet::default(),
            ship_finder: ShipFinder::default(),
            ash: Ash::new(),
            most_shapes: (memory / SHAPE_SIZE).min(1 << 18),
            surveys: AHashMap::new(),
            hasher: RandomState::new(),
            generation: 0,
            work: 0,
            rows: Vec::new(),
        })
    }

    /// Drops all that it remembers, and with it the numbers of all objects.
    pub fn forget(&mut self) {
        (self.fleet, self.ship_finder, self.ash.known) = Default::default();
    }

    /// Sets `counts` to the census of a soup, and gives a generation by which it has settled.
    pub fn settle(
        &mut self,
        soup: &[LiveCell],
        objects: &mut Objects,
        counts: &mut Counts,
    ) -> Option<u64> {
        self.board.stepper.instructions().vectorised(
            #[inline(always)]
            || {
                self.start(soup)?;
                let (settled_by, longest_period) = self.run(MOST_GENERATIONS, objects)??;
                let period = self.ash.trace(&mut self.board, longest_period)?;
                // Only a board that sleeps was known to repeat, and so to keep within its extent.
                let escaped = || self.fleet.has_escaped(self.board.extent, self.generation);
                (longest_period == STRIDE || escaped()).then_some(())?;
                counts.clear();
                self.ash.count(&mut self.board, period, &self.classifier, objects, counts)?;
                for ship in &self.fleet.ships {
                    counts.extend(&self.fleet.models[ship.model].objects);
                }
                Some(settled_by as u64)
            },
        )
    }

    /// An even generation near `wanted`, and the soup's cells then, moved anywhere.
    pub fn cells_near(
        &mut self,
        soup: &[LiveCell],
        wanted: u64,
        objects: &mut Objects,
    ) -> Option<(u64, Vec<LiveCell>)> {
        self.start(soup)?;
        self.run(wanted.try_into().ok()?, objects)?;
        let mut cells = self.fleet.cells(self.generation, &mut self.board.stepper);
        let mut strips = Vec::new();
        self.board.occupied(&mut strips);
        for (at, strip) in strips {
            let [left, top] = plane::corner_of(at).map(i64::from);
            cells.extend(cells_of(&strip.0).into_iter().map(|(x, y)| (left + x, top + y)));
        }
        Some((self.generation as u64, cells.into_iter().map(LiveCell::from).collect()))
    }

    /// Puts a soup in the middle of an empty board.
    #[inline(always)]
    fn start(&mut self, soup: &[LiveCell]) -> Option<()> {
        if self.ship_finder.known.len() + self.ash.known.len() > self.most_shapes {
            self.forget();
        }
        self.board.clear();
        self.fleet.ships.clear();
        self.ship_finder.sightings.clear();
        self.surveys.clear();
        (self.generation, self.work) = (0, 0);

        // Counted from the first cell, and no further than the board is high, so that nothing overflows.
        let (first, far) = (soup.first()?.at, HEIGHT as i64);
        let point =
            |cell: &LiveCell| (cell.at - first).axes().map(|way| way.clamp(-far, far) as i32);
        let bounds = soup.iter().map(point).map(Area::of_cell).reduce(Area::hull)?;
        let (width, height) = (bounds.width(), bounds.height());
        let left = (COLUMNS * COLUMN_WIDTH).checked_sub(width)? / 2;
        let top = HEIGHT.checked_sub(height)? / 2;
        self.rows.clear();
        self.rows.resize(width.div_ceil(COLUMN_WIDTH) * height, 0);
        for [x, y] in soup.iter().map(point) {
            let (x, y) = ((x - bounds.left) as usize, (y - bounds.top) as usize);
            self.rows[x / COLUMN_WIDTH * height + y] |= 1 << (x % COLUMN_WIDTH);
        }
        for (rows, x) in self.rows.chunks(height).zip((left..).step_by(COLUMN_WIDTH)) {
            self.board.flip([x as i32, top as i32], rows)?;
        }
        Some(())
    }

    /// Steps until the ships have escaped and the board seems to repeat. Gives the generation from
    /// which it does and a multiple of its period, or `Some(None)` on reaching `end` first.
    #[inline(always)]
    fn run(&mut self, end: i32, objects: &mut Objects) -> Option<Option<(i32, i32)>> {
        let mut last_change = 0;
        while self.generation < end {
            self.fleet.check(&mut self.board, self.generation)?;
            if self.board.is_asleep() {
                if self.fleet.has_escaped(self.board.extent, self.generation) {
                    return Some(Some((last_change, STRIDE)));
                }
                self.generation += STRIDE;
                continue;
            }
            self.work += self
                .board
                .step(STRIDE, false)
                .filter(|&strips| self.work < MOST_WORK && strips < MOST_STRIPS)?;
            self.generation += STRIDE;
            let now = self.generation;
            last_change = now;
            if now % LOOK_INTERVAL != 0 {
                continue;
            }
            let is_survey = now % SURVEY_INTERVAL == 0 && now >= FIRST_SURVEY;
            if is_survey
                && let Some(before) = self.surveys.insert(self.hash_of_changes(), now)
                && self.fleet.has_escaped(self.board.extent, now)
            {
                return Some(Some((now, now - before)));
            }
            let when = (now, is_survey && now >= FIRST_THOROUGH_LOOK);
            self.ship_finder.look(
                &mut self.board,
                &mut self.fleet,
                when,
                &self.classifier,
                objects,
            );
        }
        Some(None)
    }

    /// It does not depend on the order of the sectors.
    #[inline(always)]
    fn hash_of_changes(&self) -> u64 {
        let mut sum = 0u64;
        for sector in &self.board.stepped {
            for strip in ones(sector.changed) {
                let rows = self.board.changes(sector, strip).0.into_iter();
                let folded = rows.fold(0u64, |all, row| all.rotate_left(19) ^ row);
                sum = sum.wrapping_add(
                    self.hasher.hash_one((sector.first_strip + strip as usize, folded)),
                );
            }
        }
        sum
    }
}
