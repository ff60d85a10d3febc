//! One bit plane of the 32 rows that a builder is gathering, as words. A long run is a word and a
//! count.

use super::Leaf;

/// The word at `at` stands for `count` equal words.
struct Repeat {
    at: usize,
    count: u128,
}

/// What is left of one row, as places in the words and repeats.
struct Row {
    y: usize,
    word: usize,
    end: usize,
    repeat: usize,
}

#[derive(Default)]
pub struct Band {
    /// Cells of the current row that do not yet fill a pair of words.
    bits: u64,
    filled: u32,
    /// Where the current row begins in the words and repeats.
    row_start: (usize, usize),
    words: Vec<u32>,
    repeats: Vec<Repeat>,
    rows: Vec<Row>,
}

impl Band {
    /// Begins a row at this column of a leaf.
    pub fn start_row(&mut self, column: u32) {
        if self.rows.is_empty() {
            self.words.clear();
            self.repeats.clear();
        }
        (self.bits, self.filled) = (0, column);
        self.row_start = (self.words.len(), self.repeats.len());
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

    /// Ends the current row, as row `y` of the leaves.
    pub fn end_row(&mut self, y: usize) {
        let (word, repeat) = self.row_start;
        if self.bits != 0 {
            self.words.extend_from_slice(&[self.bits as u32, (self.bits >> 32) as u32]);
        }
        if self.words.len() > word {
            self.rows.push(Row { y, word, end: self.words.len(), repeat });
        }
    }

    pub fn has_leaves(&self) -> bool {
        !self.rows.is_empty()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.words) + size_of_val(&*self.repeats)
    }

    /// How many times in a row the next leaf is known to occur.
    pub fn next_repeats(&self) -> u128 {
        let repeat_of =
            |row: &Row| self.repeats.get(row.repeat).filter(|repeat| repeat.at == row.word);
        let least = |least: u128, row: &Row| Some(least.min(repeat_of(row)?.count));
        self.rows.iter().try_fold(u128::MAX, least).unwrap_or(1)
    }

    /// Takes the next leaf `count` times, at most [`Self::next_repeats`].
    pub fn take_leaves(&mut self, count: u128) -> Leaf {
        let Self { rows, words, repeats, .. } = self;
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
        leaf
    }
}
