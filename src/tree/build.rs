//! Building a tree from cells that arrive in row order, at a cost that never follows the area.
//!
//! Rows are gathered 32 at a time in a [`Band`], which becomes a [`Strip`] of leaves. Strips then
//! merge in pairs, level by level, as soon as a batch of them waits at one level.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::band::Band;
use super::states::plane_bits;
use super::strip::Strip;
use super::{Id, Leaf, MAX_LEVEL, MIN_ROOT_LEVEL, Square, Store};
use crate::base::{Error, OutOfMemory, Reservation};

/// The most columns or rows that a builder may be led across.
pub const MAX_EXTENT: u128 = 10u128.pow(36);

/// About a hundred segments.
const BATCH_BYTES: usize = 4 << 10;

/// Takes cells from left to right, and rows from the top down.
pub struct Builder<'a> {
    store: &'a mut Store,
    /// For the bands and strips.
    reservation: Reservation,
    /// Where the pattern goes at the end, if that is too far out to build it there.
    far_shift: Option<(BigInt, BigInt)>,
    left: i128,
    /// The current row, less one, so that bands begin at multiples of 32.
    y: i128,
    /// Plane 0, apart from the others since most patterns have no others.
    occupied: Band,
    upper: Vec<Band>,
    /// By level above the leaves: strips in order, and their bytes.
    waiting: Vec<(Vec<Strip>, usize)>,
    waiting_bytes: usize,
    /// Levels above the leaves at which one square on each side of the centre holds every cell.
    height: u32,
}

impl<'a> Builder<'a> {
    /// The first cell will be at `(left, top)`.
    pub fn new(store: &'a mut Store, left: &BigInt, top: &BigInt) -> Self {
        let near = |at: &BigInt| at.to_i128().filter(|at| at.unsigned_abs() <= MAX_EXTENT);
        let corner = near(left).zip(near(top));
        let far_shift = corner.is_none().then(|| (left.clone(), top.clone()));
        let (left, top) = corner.unwrap_or_default();
        let mut builder = Self {
            reservation: store.budget().reservation(),
            upper: (1..store.planes()).map(|_| Band::default()).collect(),
            store,
            far_shift,
            left,
            y: top - 1,
            occupied: Band::default(),
            waiting: Default::default(),
            waiting_bytes: 0,
            height: 0,
        };
        builder.start_row();
        builder
    }

    fn bands(&mut self) -> impl Iterator<Item = &mut Band> {
        std::iter::once(&mut self.occupied).chain(&mut self.upper)
    }

    fn start_row(&mut self) {
        let column = (self.left & 31) as u32;
        self.bands().for_each(|band| band.start_row(column));
    }

    /// Adds `count` cells of states 0 and 1, fewer than 64, from the low end of `bits`. The other
    /// bits are zero.
    #[inline(always)]
    pub fn put(&mut self, bits: u64, count: u32) {
        self.occupied.put(bits, count);
        self.upper.iter_mut().for_each(|band| band.put(0, count));
    }

    /// Adds `count` cells of state 0 or 1.
    #[inline]
    pub fn run(&mut self, alive: bool, count: u128) {
        self.run_of(alive.into(), count);
    }

    /// Adds `count` cells of one state, which must fit the store's planes.
    #[inline]
    pub fn run_of(&mut self, state: u8, count: u128) {
        self.occupied.run(state != 0, count);
        for (plane, band) in (1..).zip(&mut self.upper) {
            band.run(plane_bits(state) >> plane & 1 != 0, count);
        }
    }

    /// Goes down `rows` rows, at least one, and back to the left edge.
    pub fn down(&mut self, rows: u128) -> Result<(), OutOfMemory> {
        let (row, y) = (self.y >> Leaf::LEVEL, (self.y & 31) as usize);
        self.bands().for_each(|band| band.end_row(y));
        self.y += rows as i128;
        if self.y >> Leaf::LEVEL != row && self.occupied.has_leaves() {
            self.close_band(row)?;
        }
        self.start_row();
        self.check_memory()
    }

    /// Charges what is held here to the store's budget. Call it now and then within a long row.
    pub fn check_memory(&mut self) -> Result<(), OutOfMemory> {
        self.charge(0)
    }

    fn charge(&mut self, extra: usize) -> Result<(), OutOfMemory> {
        let bands: usize = self.bands().map(|band| band.bytes()).sum();
        // Twice over, since a vector grows by doubling.
        self.reservation.resize(2 * (bands + extra) + self.waiting_bytes)
    }

    fn close_band(&mut self, row: i128) -> Result<(), OutOfMemory> {
        let (mut strip, mut planes) = (Strip::new(row), Vec::new());
        let mut column = self.left >> Leaf::LEVEL;
        while self.bands().any(|band| band.has_leaves()) {
            let count = self.bands().map(|band| band.next_repeats()).min().unwrap_or(1);
            planes.clear();
            planes.extend(self.bands().map(|band| band.take_leaves(count)));
            strip.push(column, column + count as i128, self.store.add_planes(&planes)?);
            column += count as i128;
            self.charge(strip.bytes())?;
        }
        if !strip.segments.is_empty() {
            self.height = self.height.max(strip.levels_to_centre());
            self.add_strip(0, strip);
        }
        let mut level = 0;
        while self.waiting.get(level).is_some_and(|&(_, bytes)| bytes >= BATCH_BYTES) {
            self.merge(level, false)?;
            level += 1;
        }
        Ok(())
    }

    fn add_strip(&mut self, level: usize, strip: Strip) {
        if self.waiting.len() == level {
            self.waiting.push(Default::default());
        }
        self.waiting_bytes += strip.bytes();
        self.waiting[level].1 += strip.bytes();
        self.waiting[level].0.push(strip);
    }

    /// Moves the strips of a level up, but for one whose southern sibling may yet come.
    fn merge(&mut self, level: usize, is_final: bool) -> Result<(), OutOfMemory> {
        let (mut strips, bytes) = std::mem::take(&mut self.waiting[level]);
        let unpaired = strips.pop_if(|last| !is_final && last.row & 1 == 0);
        self.charge(2 * strips.iter().map(Strip::bytes).sum::<usize>())?;
        self.waiting_bytes -= bytes;
        unpaired.into_iter().for_each(|strip| self.add_strip(level, strip));
        Strip::join_all(&strips, self.store)?
            .into_iter()
            .for_each(|strip| self.add_strip(level + 1, strip));
        Ok(())
    }

    /// The trimmed root of all that was added.
    pub fn finish(mut self) -> Result<Square, Error> {
        self.down(Leaf::SIDE as u128)?;
        let top = self.height as usize;
        (0..top).try_for_each(|level| self.merge(level, true))?;
        let mut quad = [Id::EMPTY; 4];
        for strip in self.waiting.get(top).into_iter().flat_map(|(strips, _)| strips) {
            let half = usize::from(strip.row == 0);
            (quad[2 * half], quad[2 * half + 1]) = (strip.at(-1), strip.at(0));
        }
        self.reservation.record(0);
        let mut root = Square { id: self.store.join(quad)?, level: MIN_ROOT_LEVEL + self.height };
        if let Some((x, y)) = &self.far_shift {
            if x.bits().max(y.bits()) > MAX_LEVEL.into() {
                return Err(Error::too_far_out());
            }
            root = self.store.shifted(root, x, y)?;
        }
        root = self.store.trim(root)?;
        if root.level > MAX_LEVEL { Err(Error::too_far_out()) } else { Ok(root) }
    }
}
