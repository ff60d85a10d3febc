//! The populations of the next few generations of a tree, from its distinct windows.
//!
//! A block of 2 x 2 squares stands for the cells of one square, a margin in from its corner. The margin
//! is all that light crosses meanwhile, so the block decides them.

use ahash::AHashMap;

use super::hashlife::window_of;
use crate::base::bits::span;
use crate::base::{Error, Monitor, Pool};
use crate::kernel::{Stepper, Window};
use crate::tree::{Id, Leaf, Quad, Tree};

/// The generations that are counted at once, and the width of the margin.
pub const STRETCH: usize = Leaf::SIDE / 2;
const WINDOWS_PER_JOB: usize = 1024;
const BYTES_PER_WINDOW: usize = 128;

/// Counts one pattern's generations. It remembers its windows, which mostly come again.
pub struct Series {
    stepper: Stepper,
    pool: Pool,
    /// For the leaves of a window, its place among the counts. They hold in this epoch of the store.
    known: AHashMap<Quad, u32>,
    counts: Vec<[u16; STRETCH]>,
    epoch: u64,
}

impl Series {
    pub fn new(stepper: Stepper, pool: Pool) -> Self {
        Self { stepper, pool, known: AHashMap::new(), counts: Vec::new(), epoch: 0 }
    }

    /// The populations after 1 to [`STRETCH`] generations, on the plane. They are below 2^64, and
    /// `from_odd` is the same in every call.
    pub fn populations(
        &mut self,
        tree: &mut Tree,
        from_odd: bool,
        monitor: &mut Monitor,
    ) -> Result<[u64; STRETCH], Error> {
        let root = tree.store.padded(tree.root, tree.root.level + 1)?;
        let (store, mut memory) = (&tree.store, tree.store.budget().reservation());
        let mut blocks = vec![([root.id, Id::EMPTY, Id::EMPTY, Id::EMPTY], 1)];
        for level in (Leaf::LEVEL..root.level).rev() {
            memory.resize(blocks.len() * 12 * size_of::<(Quad, u64)>())?;
            let parts = blocks.iter().flat_map(|(block, count)| {
                [0, 1, 2, 3].map(|at| (store.block_at(block, at % 2, at / 2), *count))
            });
            let parts = parts.filter(|part| part.0 != [Id::EMPTY; 4]);
            blocks = if level == Leaf::LEVEL {
                parts.collect()
            } else {
                summed(parts, 3 * blocks.len())
            };
            monitor.poll()?;
        }
        let bytes = (self.counts.len() + blocks.len()) * BYTES_PER_WINDOW;
        if std::mem::replace(&mut self.epoch, store.epoch()) != store.epoch()
            || bytes > store.budget().spare()
        {
            (self.known, self.counts) = Default::default();
        }
        let (mut new, first) = (Vec::new(), self.counts.len());
        let mut place_of = |block: Quad| {
            *self.known.entry(block).or_insert_with(|| {
                new.push(block);
                (first + new.len() - 1) as u32
            })
        };
        let places = Vec::from_iter(blocks.iter().map(|&(block, _)| place_of(block)));
        self.counts.resize(first + new.len(), [0; _]);
        let steppers =
            vec![self.stepper.clone(); self.pool.threads_for(new.len(), WINDOWS_PER_JOB)];
        let jobs =
            new.chunks(WINDOWS_PER_JOB).zip(self.counts[first..].chunks_mut(WINDOWS_PER_JOB));
        self.pool.share(steppers.into_iter(), jobs, |stepper, (blocks, counts)| {
            stepper.instructions().vectorised(
                #[inline(always)]
                || {
                    for (block, counts) in blocks.iter().zip(counts) {
                        count(stepper, window_of(block.map(|id| store.leaf(id))), from_odd, counts);
                    }
                },
            );
        });
        let mut totals = [0; STRETCH];
        for (place, (_, copies)) in places.into_iter().zip(blocks) {
            totals
                .iter_mut()
                .zip(self.counts[place as usize])
                .for_each(|(total, it)| *total += copies * u64::from(it));
        }
        Ok(totals)
    }
}

fn summed(blocks: impl Iterator<Item = (Quad, u64)>, expected: usize) -> Vec<(Quad, u64)> {
    let mut sums = AHashMap::with_capacity(expected);
    blocks.for_each(|(block, count)| *sums.entry(block).or_default() += count);
    sums.into_iter().collect()
}

#[inline(always)]
fn count(stepper: &mut Stepper, mut window: Window, from_odd: bool, counts: &mut [u16; STRETCH]) {
    for (done, count) in counts.iter_mut().enumerate() {
        let near = span(window.strips_near_cells());
        let rows = (near.start * Window::STRIP).max(done)
            ..(near.end * Window::STRIP).min(Window::SIDE - done);
        if rows.is_empty() {
            return;
        }
        stepper.advance_rows(&mut window.rows, rows, 1, from_odd != (done % 2 == 1));
        let centre = window.rows[STRETCH..][..Leaf::SIDE].iter();
        *count = centre.map(|row| ((row >> STRETCH) as u32).count_ones() as u16).sum();
    }
}
