//! Stepping a plane four generations at a time, only where it changes.
//!
//! A strip is due if the last step changed a cell within four cells of it. So what has a period of 1,
//! 2 or 4 sleeps. Strips that are due and close together go through the kernel as one band.

use std::ops::Range;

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
/// A window also holds a strip above its band and one below.
const LONGEST_BAND: usize = Window::SIDE / MARGIN - 2;
/// The cells that the next columns see.
const WEST_EDGE: u64 = OWN & !(OWN << MARGIN);
const EAST_EDGE: u64 = OWN & !(OWN >> MARGIN);

/// Strips of one column that were stepped together.
#[derive(Clone, Copy)]
pub struct Band {
    pub first: usize,
    pub strips: usize,
    /// A bit for each that changed.
    pub changed: u32,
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

    /// Adds some of the strips from `first` on, and those above and below them.
    #[inline(always)]
    fn add_around(&mut self, first: usize, strips: u32) {
        let (sector, bit) = ((first - 1) / 64, (first - 1) % 64);
        let around = u64::from(strips | strips << 1 | strips << 2);
        self.add(sector, around << bit);
        if around >> 1 >> (63 - bit) != 0 {
            self.add(sector + 1, around >> (64 - bit));
        }
    }

    /// Adds what changes can reach: those in some strips, at their west edge and at their east edge.
    #[inline(always)]
    fn add_reach(&mut self, first: usize, [any, west, east]: [u32; 3]) {
        self.add_around(first, any);
        self.add_around(first - STRIPS_PER_COLUMN, west);
        self.add_around(first + STRIPS_PER_COLUMN, east);
    }

    #[inline(always)]
    fn add_reach_of(&mut self, strip: usize, columns: u64) {
        self.add_reach(strip, [OWN, WEST_EDGE, EAST_EDGE].map(|part| (columns & part != 0).into()));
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
    /// Those of the last step.
    pub bands: Vec<Band>,
    /// One for each band. After a step it holds the cells that changed.
    windows: Vec<Window>,
}

impl Board {
    pub fn new(stepper: Stepper) -> Self {
        let (due, used, extent) = (StripSet::EMPTY, StripSet::EMPTY, Area::EMPTY);
        let (bands, windows) = (Vec::new(), Vec::new());
        Self { stepper, cells: Plane::new(), due, used, extent, bands, windows }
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

    /// What the last step changed in one of its bands.
    #[inline(always)]
    pub fn changes(&self, band: usize) -> &[Strip] {
        &bytemuck::cast_slice(&self.windows[band].rows)[1..][..self.bands[band].strips]
    }

    /// Gives the number of strips stepped, or `None` if the cells have reached the edge.
    #[inline(always)]
    pub fn step(&mut self, generations: i32, from_odd: bool) -> Option<usize> {
        self.choose_bands();
        if !USABLE.holds(self.extent) {
            return None;
        }
        if self.windows.len() < self.bands.len() {
            self.windows.resize(self.bands.len(), Window::EMPTY);
        }
        for (band, window) in self.bands.iter().zip(&mut self.windows) {
            let rows = gather(&self.cells, band, window);
            self.stepper.advance_rows(window, rows, generations as u32, from_odd);
        }
        let mut work = 0;
        for (band, window) in self.bands.iter_mut().zip(&mut self.windows) {
            let changed = write_back(window, band, &mut self.cells);
            self.due.add_reach(band.first, changed);
            (band.changed, work) = (changed[0], work + band.strips);
        }
        Some(work)
    }

    #[inline(always)]
    fn choose_bands(&mut self) {
        self.bands.clear();
        for &sector in &self.due.sectors[..std::mem::take(&mut self.due.count)] {
            let sector = usize::from(sector);
            let due = std::mem::take(&mut self.due.words[sector]);
            // Stepping a gap of one or two strips costs less than starting another band.
            let mut left = due | (due << 1 | due << 2) & (due >> 1 | due >> 2);
            self.used.add(sector, left);
            let x = (sector / SECTORS_PER_COLUMN * COLUMN_WIDTH) as i32;
            let y =
                |strip: u32| ((sector % SECTORS_PER_COLUMN * 64) as i32 + strip as i32) * STRIDE;
            self.extent = self.extent.hull(Area {
                left: x,
                top: y(left.trailing_zeros()),
                right: x + COLUMN_WIDTH as i32,
                bottom: y(64 - left.leading_zeros()),
            });
            while left != 0 {
                let start = left.trailing_zeros() as usize;
                let strips = ((left >> start).trailing_ones() as usize).min(LONGEST_BAND);
                left &= !0 << start << strips;
                self.bands.push(Band { first: 64 * sector + start, strips, changed: 0 });
            }
        }
    }
}

/// Fills a window with a band and all within four cells of it. Gives the rows that need stepping.
#[inline(always)]
fn gather(cells: &Plane, band: &Band, window: &mut Window) -> Range<usize> {
    let column = |first: usize| &cells.0[first - 1..][..band.strips + 2];
    let sides = column(band.first - STRIPS_PER_COLUMN).iter();
    let sides = sides.zip(column(band.first + STRIPS_PER_COLUMN));
    let strips = bytemuck::cast_slice_mut::<_, Strip>(&mut window.rows);
    for ((strip, own), (west, east)) in strips.iter_mut().zip(column(band.first)).zip(sides) {
        let row = |y: usize| own.0[y] | west.0[y] >> COLUMN_WIDTH | east.0[y] << COLUMN_WIDTH;
        *strip = Strip(std::array::from_fn(row));
    }
    // An outer strip stays empty if the next one is empty too.
    let are_empty = |at: usize| usize::from(strips[at].columns() | strips[at + 1].columns() == 0);
    are_empty(0) * MARGIN..(band.strips + 2 - are_empty(band.strips)) * MARGIN
}

/// Gives a bit for each strip that changed: anywhere, at its west edge, and at its east edge.
#[inline(always)]
fn write_back(window: &mut Window, band: &Band, cells: &mut Plane) -> [u32; 3] {
    let new = &mut bytemuck::cast_slice_mut::<_, Strip>(&mut window.rows)[1..][..band.strips];
    let mut changed = [0; 3];
    for (old, new) in cells.0[band.first..][..band.strips].iter_mut().zip(new).rev() {
        let own = Strip(new.0.map(|row| row & OWN));
        let changes = Strip(std::array::from_fn(|y| own.0[y] ^ old.0[y]));
        (*old, *new) = (own, changes);
        let columns = changes.columns();
        for (strips, part) in changed.iter_mut().zip([!0, WEST_EDGE, EAST_EDGE]) {
            *strips = 2 * *strips + u32::from(columns & part != 0);
        }
    }
    changed
}
