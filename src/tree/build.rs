//! Building a tree from cells that arrive in row order, at a cost that never follows the area.
//!
//! The 32 rows of one *band* are gathered as words, with long runs as a word and a count. A whole
//! band becomes a [`Strip`] of leaves. Strips then merge in pairs, level by level, like the digits
//! of a binary counter, so that at most one strip waits at each level.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::strip::Strip;
use super::{Id, Leaf, MAX_LEVEL, MIN_ROOT_LEVEL, Square, Store, Tree};
use crate::error::{Error, OutOfMemory};

/// The most columns or rows that a builder may be led across.
pub const MAX_EXTENT: u128 = 10u128.pow(36);

/// The word at `at` stands for `count` equal words.
struct Repeat {
    at: usize,
    count: u128,
}

/// What is left of one row of the band, as places in its words and repeats.
struct Row {
    y: usize,
    word: usize,
    end: usize,
    repeat: usize,
}

/// Takes cells from left to right, and rows from the top down.
pub struct Builder<'a> {
    store: &'a mut Store,
    budget: usize,
    /// Where the pattern goes at the end, if that is too far out to build it there.
    far_shift: Option<(BigInt, BigInt)>,
    left: i128,
    /// The current row, less one, so that bands begin at multiples of 32.
    y: i128,
    /// Cells of the current row that do not yet fill a pair of words.
    bits: u64,
    filled: u32,
    words: Vec<u32>,
    repeats: Vec<Repeat>,
    rows: Vec<Row>,
    row_start: (usize, usize),
    /// By level above the leaves; north of the centre and south of it, since those never merge.
    waiting: [Vec<Option<Strip>>; 2],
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
        Self {
            budget: store.budget(),
            store,
            far_shift,
            left,
            y: top - 1,
            bits: 0,
            filled: (left & 31) as u32,
            words: Vec::new(),
            repeats: Vec::new(),
            rows: Vec::new(),
            row_start: (0, 0),
            waiting: Default::default(),
            waiting_bytes: 0,
            height: 0,
        }
    }

    /// Adds `count` cells, fewer than 64, from the low end of `bits`. The other bits are zero.
    #[inline(always)]
    pub fn put(&mut self, bits: u64, count: u32) {
        self.bits |= bits << self.filled;
        self.filled += count;
        if self.filled >= 64 {
            self.words.extend_from_slice(&[self.bits as u32, (self.bits >> 32) as u32]);
            self.filled -= 64;
            self.bits = bits >> (count - self.filled);
        }
    }

    /// Adds `count` equal cells.
    #[inline]
    pub fn run(&mut self, alive: bool, mut count: u128) {
        /// A shorter run takes less room as plain words.
        const LONG: u128 = 256;
        let cells = |count: u32| if alive { (1 << count) - 1 } else { 0 };
        if count >= LONG {
            while self.filled != 0 {
                let part = (64 - self.filled).min(32);
                self.put(cells(part), part);
                count -= u128::from(part);
            }
            self.repeats.push(Repeat { at: self.words.len(), count: count / 32 });
            self.words.push(cells(32) as u32);
            count %= 32;
        }
        let mut count = count as u32;
        while count > 63 {
            self.put(cells(63), 63);
            count -= 63;
        }
        self.put(cells(count), count);
    }

    /// Goes down `rows` rows, at least one, and back to the left edge.
    pub fn down(&mut self, rows: u128) -> Result<(), OutOfMemory> {
        let (word, repeat) = self.row_start;
        if self.bits != 0 {
            self.words.extend_from_slice(&[self.bits as u32, (self.bits >> 32) as u32]);
        }
        if self.words.len() > word {
            self.rows.push(Row { y: (self.y & 31) as usize, word, end: self.words.len(), repeat });
        }
        (self.bits, self.filled) = (0, (self.left & 31) as u32);
        let band = self.y >> Leaf::LEVEL;
        self.y += rows as i128;
        if self.y >> Leaf::LEVEL != band && !self.rows.is_empty() {
            self.close_band(band)?;
        }
        self.row_start = (self.words.len(), self.repeats.len());
        self.check_memory()
    }

    /// Charges what is held here to the store's budget. Call it now and then within a long row.
    pub fn check_memory(&mut self) -> Result<(), OutOfMemory> {
        self.charge(0)
    }

    fn charge(&mut self, extra: usize) -> Result<(), OutOfMemory> {
        let band = size_of_val(&*self.words) + size_of_val(&*self.repeats);
        // Twice over, since a vector grows by doubling.
        self.store.set_aside(self.budget, 2 * (band + extra) + self.waiting_bytes)
    }

    fn close_band(&mut self, band: i128) -> Result<(), OutOfMemory> {
        let mut strip = Strip::new(band);
        let mut column = self.left >> Leaf::LEVEL;
        while !self.rows.is_empty() {
            let (leaf, count) = self.take_leaves();
            strip.push(column, column + count, self.store.add_leaf(&leaf)?);
            column += count;
            self.charge(strip.bytes())?;
        }
        self.words.clear();
        self.repeats.clear();
        self.height = self.height.max(strip.levels_to_centre());
        self.add_strip(0, strip)
    }

    /// The next leaf of the band, and how many times it occurs in a row.
    fn take_leaves(&mut self) -> (Leaf, i128) {
        let Self { rows, words, repeats, .. } = self;
        let repeat_of = |row: &Row| repeats.get(row.repeat).filter(|repeat| repeat.at == row.word);
        let least = |least: u128, row: &Row| Some(least.min(repeat_of(row)?.count));
        let count = rows.iter().try_fold(u128::MAX, least).unwrap_or(1);
        let mut leaf = Leaf::EMPTY;
        rows.retain_mut(|row| {
            leaf.rows[row.y] = words[row.word];
            match repeats.get_mut(row.repeat).filter(|repeat| repeat.at == row.word) {
                Some(repeat) if repeat.count > count => repeat.count -= count,
                Some(_) => (row.word, row.repeat) = (row.word + 1, row.repeat + 1),
                None => row.word += 1,
            }
            row.word < row.end
        });
        (leaf, count as i128)
    }

    fn add_strip(&mut self, mut level: usize, mut strip: Strip) -> Result<(), OutOfMemory> {
        let half = usize::from(strip.row >= 0);
        loop {
            if self.waiting[half].len() <= level {
                self.waiting[half].resize_with(level + 1, || None);
            }
            let Some(above) = self.take_waiting(half, level) else {
                self.wait(half, level, strip);
                return Ok(());
            };
            self.charge(2 * (above.bytes() + strip.bytes()))?;
            if above.row >> 1 == strip.row >> 1 {
                strip = above.join(Some(&strip), self.store)?;
            } else {
                self.wait(half, level, strip);
                strip = above.join(None, self.store)?;
            }
            level += 1;
        }
    }

    fn wait(&mut self, half: usize, level: usize, strip: Strip) {
        self.waiting_bytes += strip.bytes();
        self.waiting[half][level] = Some(strip);
    }

    fn take_waiting(&mut self, half: usize, level: usize) -> Option<Strip> {
        let strip = self.waiting[half].get_mut(level)?.take()?;
        self.waiting_bytes -= strip.bytes();
        Some(strip)
    }

    /// The trimmed root of all that was added.
    pub fn finish(mut self) -> Result<Square, Error> {
        self.down(Leaf::SIDE as u128)?;
        let top = self.height as usize;
        let mut quad = [Id::EMPTY; 4];
        for half in 0..2 {
            for level in 0..top {
                if let Some(strip) = self.take_waiting(half, level) {
                    let joined = strip.join(None, self.store)?;
                    self.add_strip(level + 1, joined)?;
                }
            }
            if let Some(strip) = self.take_waiting(half, top) {
                (quad[2 * half], quad[2 * half + 1]) = (strip.at(-1), strip.at(0));
            }
        }
        self.store.set_budget(self.budget);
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

impl Store {
    /// Lowers the budget to what is left of `whole` beside a side table of `bytes`.
    pub fn set_aside(&mut self, whole: usize, bytes: usize) -> Result<(), OutOfMemory> {
        let left = whole.checked_sub(bytes).filter(|&left| left >= self.bytes());
        left.map(|left| self.set_budget(left)).ok_or(OutOfMemory)
    }

    /// The cells of two squares of one level together. It costs as much as they overlap.
    fn overlay(&mut self, a: Id, b: Id) -> Result<Id, OutOfMemory> {
        if a.is_empty() || b.is_empty() || a == b {
            return Ok(a.max(b));
        }
        if a.is_leaf() {
            let (a, b) = (self.leaf(a), self.leaf(b));
            return self.add_leaf(&Leaf::from_fn(|y| a.rows[y] | b.rows[y]));
        }
        let mut quad = self.children(a);
        for (quadrant, other) in quad.iter_mut().zip(self.children(b)) {
            *quadrant = self.overlay(*quadrant, other)?;
        }
        self.join(quad)
    }
}

/// Takes cells in any order, within half of [`MAX_EXTENT`] of the origin. Repeats are harmless.
pub struct Scatter {
    tree: Tree,
    /// As `(y, x)`, so that they sort into row order.
    batch: Vec<(i128, i128)>,
}

impl Scatter {
    const BATCH: usize = 1 << 17;

    pub fn new(budget: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { tree: Tree::empty(budget)?, batch: Vec::new() })
    }

    pub fn add(&mut self, x: i128, y: i128) -> Result<(), Error> {
        self.batch.push((y, x));
        if self.batch.len() == Self::BATCH { self.add_batch() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<Tree, Error> {
        self.add_batch()?;
        Ok(self.tree)
    }

    fn add_batch(&mut self) -> Result<(), Error> {
        self.batch.sort_unstable();
        self.batch.dedup();
        let Some(left) = self.batch.iter().map(|&(_, x)| x).min() else { return Ok(()) };
        // Each batch leaves behind the squares that it replaces.
        if self.tree.store.bytes() > self.tree.store.budget() / 2 {
            self.tree.shrink();
        }
        let store = &mut self.tree.store;
        let (mut row, mut column) = (self.batch[0].0, left);
        let mut builder = Builder::new(store, &left.into(), &row.into());
        for (y, x) in self.batch.drain(..) {
            if y != row {
                builder.down(y.abs_diff(row))?;
                (row, column) = (y, left);
            }
            builder.run(false, x.abs_diff(column));
            builder.put(1, 1);
            column = x + 1;
        }
        let mut roots = [builder.finish()?, self.tree.root];
        roots.sort_by_key(|root| root.level);
        let [mut small, large] = roots;
        while small.level < large.level {
            small = store.pad(small)?;
        }
        self.tree.root = Square { id: store.overlay(small.id, large.id)?, level: large.level };
        Ok(())
    }
}

impl Tree {
    /// The tree of these `(x, y)` cells, which may come in any order.
    pub fn from_cells(
        cells: impl IntoIterator<Item = (i64, i64)>,
        budget: usize,
    ) -> Result<Self, Error> {
        let mut scatter = Scatter::new(budget)?;
        cells.into_iter().try_for_each(|(x, y)| scatter.add(x.into(), y.into()))?;
        scatter.finish()
    }
}
