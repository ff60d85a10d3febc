//! The numbered squares of a macrocell file, on their way into a store.
//!
//! Leaves and nodes wait in a batch and are stored a level at a time, so that the cache misses of
//! their look-ups overlap.

use super::{BLOCK_LEVEL, Block, Quarter, leaf_of, quarter_of};
use crate::Error;
use crate::budget::Reservation;
use crate::tree::{Builder, Id, Leaf, Quad, Room, Square, Store, Tree};

const QUARTER_LEVEL: u32 = BLOCK_LEVEL + 1;
/// Squares between two looks at the batch and the memory budget.
const BATCH: usize = 1024;

/// Number 0 is the empty square of every level.
pub struct Squares {
    store: Store,
    lists: Reservation,
    levels: Vec<u16>,
    /// A place in `blocks` up to level 3, one in `quarters` at level 4, and an [`Id`] above that.
    values: Vec<u32>,
    blocks: Vec<Block>,
    quarters: Vec<Quarter>,
    /// By level, from that of a leaf.
    waiting: Vec<Vec<Waiting>>,
}

struct Waiting {
    number: u32,
    quadrants: [u32; 4],
}

impl Squares {
    pub fn new(budget: usize) -> Result<Self, Error> {
        let store = Store::new(budget)?;
        Ok(Self {
            lists: store.budget().reservation(),
            store,
            levels: vec![0],
            values: vec![0],
            blocks: vec![0],
            quarters: vec![Quarter::default()],
            waiting: Vec::new(),
        })
    }

    /// The level of each square, by number.
    pub fn levels(&self) -> &[u16] {
        &self.levels
    }

    #[inline]
    fn add(&mut self, level: u32, value: usize) -> Result<(), Error> {
        self.levels.push(level as u16);
        self.values.push(value as u32);
        if self.levels.len().is_multiple_of(BATCH) { self.store_batch() } else { Ok(()) }
    }

    pub fn add_block(&mut self, level: u32, block: Block) -> Result<(), Error> {
        self.blocks.push(block);
        self.add(level, self.blocks.len() - 1)
    }

    /// `quadrants` are the numbers of squares of the level below.
    #[inline]
    pub fn add_node(&mut self, level: u32, quadrants: [u32; 4]) -> Result<(), Error> {
        if level >= Leaf::LEVEL {
            let height = (level - Leaf::LEVEL) as usize;
            if self.waiting.len() <= height {
                self.waiting.resize_with(height + 1, Vec::new);
            }
            self.waiting[height].push(Waiting { number: self.levels.len() as u32, quadrants });
            return self.add(level, 0);
        }
        let blocks = four(quadrants, |number| self.blocks[self.value(number)]);
        if level == QUARTER_LEVEL {
            self.quarters.push(quarter_of(blocks));
            self.add(level, self.quarters.len() - 1)
        } else {
            self.add_block(level, join_blocks(blocks, 1 << (level - 1)))
        }
    }

    #[inline(always)]
    fn value(&self, number: u32) -> usize {
        self.values[number as usize] as usize
    }

    fn store_batch(&mut self) -> Result<(), Error> {
        if self.levels.len() > u32::MAX as usize - 2 * BATCH {
            return Err(Error::Limit("the file has more than the limit of 2^32 nodes".to_owned()));
        }
        let by_number = size_of_val(&*self.levels) + size_of_val(&*self.values);
        let small = size_of_val(&*self.blocks) + size_of_val(&*self.quarters);
        self.lists.resize(by_number + small)?;
        for (height, batch) in std::mem::take(&mut self.waiting).into_iter().enumerate() {
            let mut ids = vec![Id::EMPTY; batch.len()];
            let quadrants = batch.iter().map(|square| square.quadrants);
            if height == 0 {
                let quarter = |number| &self.quarters[self.value(number)];
                let leaves: Vec<Leaf> = quadrants.map(|all| leaf_of(four(all, quarter))).collect();
                self.store.reserve(Room { nodes: 0, leaves: ids.len() }, 1)?;
                self.store.interner().add_leaves(&leaves, &mut ids);
            } else {
                let id = |number| bytemuck::cast(self.values[number as usize]);
                let quads: Vec<Quad> = quadrants.map(|all| four(all, id)).collect();
                self.store.reserve(Room { nodes: ids.len(), leaves: 0 }, 1)?;
                self.store.interner().join_all(&quads, &mut ids);
            }
            for (square, id) in batch.iter().zip(ids) {
                self.values[square.number as usize] = bytemuck::cast(id);
            }
        }
        Ok(())
    }

    /// The tree whose root is the last square.
    pub fn into_tree(mut self) -> Result<Tree, Error> {
        self.store_batch()?;
        self.lists.record(0);
        let last = self.levels.len() - 1;
        let (level, value) = (u32::from(self.levels[last]), self.values[last]);
        let in_corner = |quarter: &Quarter| leaf_of([quarter, &[0; _], &[0; _], &[0; _]]);
        let small = match level {
            0..=BLOCK_LEVEL => in_corner(&quarter_of([self.blocks[value as usize], 0, 0, 0])),
            QUARTER_LEVEL => in_corner(&self.quarters[value as usize]),
            Leaf::LEVEL => *self.store.leaf(bytemuck::cast::<u32, Id>(value)),
            _ => {
                let root = self.store.trim(Square { id: bytemuck::cast(value), level })?;
                return Ok(Tree { store: self.store, root });
            }
        };
        let left = -((1 << level) / 2);
        let mut builder = Builder::new(&mut self.store, &left.into(), &(left + 1).into());
        for row in small.rows {
            builder.put(row.into(), u32::BITS);
            builder.down(1)?;
        }
        let root = builder.finish()?;
        Ok(Tree { store: self.store, root })
    }
}

/// `array::map`, which the compiler does not inline here.
#[inline(always)]
fn four<T>([nw, ne, sw, se]: [u32; 4], of: impl Fn(u32) -> T) -> [T; 4] {
    [of(nw), of(ne), of(sw), of(se)]
}

/// Four blocks of `side` cells as one of twice that.
pub fn join_blocks([nw, ne, sw, se]: [Block; 4], side: u32) -> Block {
    nw | ne << side | (sw | se << side) << (8 * side)
}
