//! Stepping a plane four generations at a time, only where it changes.
//!
//! A strip is due if the last step changed a cell within four cells of it. So what has a period of 1,
//! 2 or 4 sleeps. All strips that are due go through the kernel as one tall stack, each run of them
//! between the strips above and below it, which take what spills over from the next run.

use super::plane::{
    COLUMN_WIDTH, COLUMNS, MARGIN, OWN, Place, Plane, SECTORS_PER_COLUMN, STRIPS_PER_COLUMN, Strip,
    USABLE, View,
};
use crate::base::bits::ones;
use crate::geometry::Area;
use crate::kernel::{Stepper, Window};

/// The generations of a full step.
pub const STRIDE: i32 = MARGIN as i32;
const SECTORS: usize = COLUMNS * SECTORS_PER_COLUMN;
/// A sector with the strips above and below it.
const LONGEST_RUN: usize = 64 + 2;
const TALLEST_STACK: usize = Window::TALLEST / MARGIN;
/// The cells that the next columns see.
const WEST_EDGE: u64 = OWN & !(OWN << MARGIN);
const EAST_EDGE: u64 = OWN & !(OWN >> MARGIN);
const PARTS: [u64; 3] = [OWN, WEST_EDGE, EAST_EDGE];

/// What the last step did in one sector. Each word has a bit for each strip.
#[derive(Clone, Copy)]
pub struct Stepped {
    pub first_strip: usize,
    pub changed: u64,
    due: u64,
    /// The strips that are in the stack, and the place of the first.
    stacked: u64,
    place: usize,
}

impl Stepped {
    #[inline(always)]
    fn place_of(&self, strip: u32) -> usize {
        self.place + (self.stacked & !(!0 << strip)).count_ones() as usize
    }
}

/// A set of strips: a word for each sector, and a list of the sectors that have any.
struct StripSet {
    words: [u64; SECTORS],
    sectors: [u16; SECTORS + 1],
    count: usize,
}

impl StripSet {
    const EMPTY: Self = Self { words: [0; SECTORS], sectors: [0; SECTORS + 1], count: 0 };

    #[inline(always)]
    fn add(&mut self, sector: usize, strips: u64) {
        self.sectors[self.count] = sector as u16;
        self.count += usize::from((self.words[sector] == 0) & (strips != 0));
        self.words[sector] |= strips;
    }

    /// Adds some strips of a sector, and those above and below them.
    #[inline(always)]
    fn add_around(&mut self, sector: usize, strips: u64) {
        self.add(sector, strips | strips << 1 | strips >> 1);
        if strips & (1 | 1 << 63) != 0 {
            self.add(sector - 1, strips << 63);
            self.add(sector + 1, strips >> 63);
        }
    }

    /// Adds what changes can reach: those in some strips, at their west edge and at their east edge.
    #[inline(always)]
    fn add_reach(&mut self, sector: usize, [any, west, east]: [u64; 3]) {
        self.add_around(sector, any);
        self.add_around(sector - SECTORS_PER_COLUMN, west);
        self.add_around(sector + SECTORS_PER_COLUMN, east);
    }

    #[inline(always)]
    fn add_reach_of(&mut self, strip: usize, columns: u64) {
        self.add_reach(
            strip / 64,
            PARTS.map(|part| u64::from(columns & part != 0) << (strip % 64)),
        );
    }

    #[inline(always)]
    fn strips(&self) -> impl Iterator<Item = usize> {
        let sectors = self.sectors[..self.count].iter().map(|&sector| usize::from(sector));
        sectors.flat_map(|at| ones(self.words[at]).map(move |bit| 64 * at + bit as usize))
    }

    fn clear(&mut self) {
        self.sectors[..self.count].iter().for_each(|&at| self.words[usize::from(at)] = 0);
        self.count = 0;
    }
}

pub struct Board {
    pub stepper: Stepper,
    pub cells: Plane,
    due: StripSet,
    /// The strips that may hold cells, or ever did.
    used: StripSet,
    /// A box around those.
    pub extent: Area,
    pub stepped: Vec<Stepped>,
    /// After a step it holds the cells that changed.
    stack: Vec<Strip>,
}

impl Board {
    pub fn new(stepper: Stepper) -> Self {
        let (due, used, extent) = (StripSet::EMPTY, StripSet::EMPTY, Area::EMPTY);
        let (stepped, stack) = (Vec::new(), Vec::new());
        Self { stepper, cells: Plane::new(), due, used, extent, stepped, stack }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.used.strips().for_each(|at| self.cells.0[at] = Strip::EMPTY);
        self.used.clear();
        self.due.clear();
        self.extent = Area::EMPTY;
    }

    pub fn is_asleep(&self) -> bool {
        self.due.count == 0
    }

    /// Flips the cells of some rows, which are at most 56 wide. `None` if they are off the board.
    #[inline(always)]
    pub fn flip(&mut self, [x, top]: Place, rows: &[u64]) -> Option<()> {
        let width = 64 - rows.iter().fold(1, |all, row| all | row).leading_zeros() as i32;
        let area = Area::sized(width, rows.len() as i32).moved(x, top);
        USABLE.holds(area).then(|| self.extent = self.extent.hull(area))?;
        for (&row, y) in rows.iter().zip(top..) {
            for (at, cells) in View::from(x).split(y, row).into_iter().filter(|part| part.1 != 0) {
                self.cells.rows_mut()[at] ^= cells;
                self.used.add(at / MARGIN / 64, 1 << (at / MARGIN % 64));
                self.due.add_reach_of(at / MARGIN, cells);
            }
        }
        Some(())
    }

    /// The strips that have cells, in an order that lasts until the board is cleared.
    #[inline(always)]
    pub fn occupied(&self, strips: &mut Vec<(usize, Strip)>) {
        strips.clear();
        for at in self.used.strips() {
            if self.cells.0[at].columns() != 0 {
                strips.push((at, self.cells.0[at]));
            }
        }
    }

    /// Makes all around these strips due, as a step of another length than the last needs.
    #[inline(always)]
    pub fn wake(&mut self, strips: &[(usize, Strip)]) {
        strips.iter().for_each(|&(at, strip)| self.due.add_reach_of(at, strip.columns()));
    }

    /// What the last step changed in a strip that was due.
    #[inline(always)]
    pub fn changes(&self, sector: &Stepped, strip: u32) -> Strip {
        self.stack[sector.place_of(strip)]
    }

    /// Gives the number of strips stepped, or `None` if the cells have reached the edge.
    #[inline(always)]
    pub fn step(&mut self, generations: i32, from_odd: bool) -> Option<usize> {
        let Self { stepper, cells, due, used, extent, stepped, stack } = self;
        let room = due.count * LONGEST_RUN + TALLEST_STACK;
        if stack.len() < room {
            stack.resize(room, Strip::EMPTY);
        }
        let mut advance = |stack: &mut [Strip], strips: usize| {
            let rows = bytemuck::cast_slice_mut(&mut stack[..TALLEST_STACK]);
            stepper.advance_rows(rows, 0..strips * MARGIN, generations as u32, from_odd);
        };
        stepped.clear();
        let (mut start, mut end) = (0, 0);
        for &sector in &due.sectors[..std::mem::take(&mut due.count)] {
            let sector = usize::from(sector);
            let due = std::mem::take(&mut due.words[sector]);
            used.add(sector, due);
            *extent = extent.hull(area_of(sector, due));
            if !USABLE.holds(*extent) {
                self.due.words.fill(0);
                return None;
            }
            let stacked = due | due << 1 | due >> 1;
            if end - start + stacked.count_ones() as usize + 2 > TALLEST_STACK {
                advance(&mut stack[start..], end - start);
                start = end;
            }
            let run = Stepped {
                first_strip: 64 * sector,
                changed: 0,
                due,
                stacked,
                place: end + (due & 1) as usize,
            };
            end += gather(cells, &run, &mut stack[end..]);
            stepped.push(run);
        }
        advance(&mut stack[start..], end - start);
        for run in stepped {
            let changed = write_back(stack, run, cells);
            due.add_reach(run.first_strip / 64, changed);
            run.changed = changed[0];
        }
        Some(end)
    }
}

#[inline(always)]
fn area_of(sector: usize, strips: u64) -> Area {
    let left = (sector / SECTORS_PER_COLUMN * COLUMN_WIDTH) as i32;
    let y = |strip: u32| ((sector % SECTORS_PER_COLUMN * 64) as i32 + strip as i32) * STRIDE;
    let (top, bottom) = (y(strips.trailing_zeros()), y(64 - strips.leading_zeros()));
    Area { left, top, right: left + COLUMN_WIDTH as i32, bottom }
}

/// Stacks a sector's strips, each with the four cells on either side. Gives their number.
#[inline(always)]
fn gather(cells: &Plane, run: &Stepped, stack: &mut [Strip]) -> usize {
    let column = |first: usize| -> &[Strip; LONGEST_RUN] {
        cells.0[first - 1..].first_chunk().expect("the outermost sectors are not used")
    };
    let (west, own) = (column(run.first_strip - STRIPS_PER_COLUMN), column(run.first_strip));
    let (east, mut count) = (column(run.first_strip + STRIPS_PER_COLUMN), 0);
    let mut push = |at: usize| {
        let row =
            |y: usize| own[at].0[y] | west[at].0[y] >> COLUMN_WIDTH | east[at].0[y] << COLUMN_WIDTH;
        stack[count] = Strip(std::array::from_fn(row));
        count += 1;
    };
    if run.due & 1 != 0 {
        push(0);
    }
    for strip in ones(run.stacked) {
        push(strip as usize + 1);
    }
    if run.due >> 63 != 0 {
        push(LONGEST_RUN - 1);
    }
    count
}

/// Gives a bit for each strip that changed: anywhere, at its west edge, and at its east edge.
#[inline(always)]
fn write_back(stack: &mut [Strip], run: &Stepped, cells: &mut Plane) -> [u64; 3] {
    let (column, mut changed) = (&mut cells.0[run.first_strip..][..64], [0; 3]);
    for strip in ones(run.due) {
        let (old, new) = (&mut column[strip as usize], &mut stack[run.place_of(strip)]);
        let own = Strip(new.0.map(|row| row & OWN));
        let changes = Strip(std::array::from_fn(|y| own.0[y] ^ old.0[y]));
        (*old, *new) = (own, changes);
        let columns = changes.columns();
        for (strips, part) in changed.iter_mut().zip(PARTS) {
            *strips |= u64::from(columns & part != 0) << strip;
        }
    }
    changed
}
