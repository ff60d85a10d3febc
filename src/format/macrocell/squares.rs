//! The numbered squares of a macrocell file, on their way into a store.
//!
//! Leaves and nodes wait in a batch and are stored a level at a time, so that the cache misses of
//! their look-ups overlap. A square smaller than a leaf is *loose* until a leaf that has it is
//! stored. From then on it is only a place in that leaf, so no cells are held twice.

use super::Block;
use crate::base::{Error, Reservation};
use crate::tree::{Id, Leaf, MIN_ROOT_LEVEL, Quad, Room, Square, Store, Tree};

/// Squares between two looks at the batch and the memory budget.
const BATCH: usize = 1024;

/// What a number stands for. There is one for each line of the file.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct SquareEntry {
    /// The four states of level 1; a slot of `loose`; or else an [`Id`].
    value: u32,
    level: u16,
    /// Below the level of a leaf: one of the two loose kinds, or 8 y + x in steps of 4 cells.
    place: u8,
}

const LOOSE_NODE: u8 = u8::MAX;
const LOOSE_BLOCK: u8 = u8::MAX - 1;

/// Number 0 is the empty square of every level.
pub struct Squares {
    store: Store,
    reservation: Reservation,
    entries: Vec<SquareEntry>,
    /// The numbers of four quadrants, or a [`Block`] in the first two words.
    loose: Vec<[u32; 4]>,
    free_slots: Vec<u32>,
    /// By level, from that of a leaf.
    waiting: Vec<Vec<Waiting>>,
}

struct Waiting {
    number: u32,
    quadrants: [u32; 4],
}

impl Squares {
    pub fn new(store: Store) -> Self {
        Self {
            reservation: store.budget().reservation(),
            store,
            entries: vec![SquareEntry { value: 0, level: 0, place: 0 }],
            loose: Vec::new(),
            free_slots: Vec::new(),
            waiting: Vec::new(),
        }
    }

    /// The level of each square, by number.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = u32> + DoubleEndedIterator {
        self.entries.iter().map(|entry| entry.level.into())
    }

    #[inline]
    pub fn level(&self, number: u32) -> Option<u32> {
        self.entries.get(number as usize).map(|entry| entry.level.into())
    }

    #[inline]
    fn add(&mut self, level: u32, value: u32, place: u8) -> Result<(), Error> {
        self.entries.push(SquareEntry { value, level: level as u16, place });
        if self.entries.len().is_multiple_of(BATCH) { self.store_batch() } else { Ok(()) }
    }

    #[inline]
    fn add_loose(&mut self, level: u32, content: [u32; 4], kind: u8) -> Result<(), Error> {
        let slot = self.free_slots.pop().unwrap_or_else(|| {
            self.loose.push(content);
            self.loose.len() as u32 - 1
        });
        self.loose[slot as usize] = content;
        self.add(level, slot, kind)
    }

    pub fn add_states(&mut self, states: [u8; 4]) -> Result<(), Error> {
        self.add(1, u32::from_le_bytes(states), 0)
    }

    pub fn add_block(&mut self, block: Block) -> Result<(), Error> {
        self.add_loose(super::BLOCK_LEVEL, [block as u32, (block >> 32) as u32, 0, 0], LOOSE_BLOCK)
    }

    /// `quadrants` are the numbers of squares of the level below.
    #[inline]
    pub fn add_node(&mut self, level: u32, quadrants: [u32; 4]) -> Result<(), Error> {
        let Some(height) = level.checked_sub(Leaf::LEVEL).map(|height| height as usize) else {
            return self.add_loose(level, quadrants, LOOSE_NODE);
        };
        if self.waiting.len() <= height {
            self.waiting.resize_with(height + 1, Vec::new);
        }
        self.waiting[height].push(Waiting { number: self.entries.len() as u32, quadrants });
        self.add(level, 0, 0)
    }

    fn store_batch(&mut self) -> Result<(), Error> {
        if self.entries.len() > u32::MAX as usize - 2 * BATCH {
            return Err(Error::Limit("the file has more than the limit of 2^32 nodes".to_owned()));
        }
        self.reservation.resize(size_of_val(&*self.entries) + size_of_val(&*self.loose))?;
        for (height, batch) in std::mem::take(&mut self.waiting).into_iter().enumerate() {
            let mut ids = vec![Id::EMPTY; batch.len()];
            if height == 0 {
                self.store_leaves(&batch, &mut ids)?;
            } else {
                let id = |number: u32| bytemuck::cast(self.entries[number as usize].value);
                // `array::map` is not inlined here.
                let quad = |&Waiting { quadrants: [nw, ne, sw, se], .. }: &Waiting| {
                    [id(nw), id(ne), id(sw), id(se)]
                };
                let quads: Vec<Quad> = batch.iter().map(quad).collect();
                self.store.reserve(Room { nodes: ids.len(), leaves: 0 }, 1)?;
                self.store.interner().join_all(&quads, &mut ids);
            }
            for (square, id) in batch.iter().zip(ids) {
                self.entries[square.number as usize].value = bytemuck::cast(id);
            }
        }
        Ok(())
    }

    fn store_leaves(&mut self, batch: &[Waiting], ids: &mut [Id]) -> Result<(), Error> {
        let planes = self.store.planes();
        let mut leaves = vec![Leaf::EMPTY; batch.len() * planes];
        let (mut used, mut ends) = (Vec::new(), Vec::new());
        for (square, planes) in batch.iter().zip(leaves.chunks_mut(planes)) {
            let mut canvas = Canvas { squares: self, planes, used: &mut used };
            canvas.paint_quadrants(square.quadrants, Leaf::SIDE / 2, (0, 0));
            ends.push(used.len());
        }
        self.store.reserve(Room { nodes: 0, leaves: ids.len() }, 1)?;
        self.store.interner().add_leaves(&leaves, ids);
        let mut start = 0;
        for (&id, end) in ids.iter().zip(ends) {
            for &(number, place) in &used[std::mem::replace(&mut start, end)..end] {
                let entry = &mut self.entries[number as usize];
                if entry.place >= LOOSE_BLOCK {
                    self.free_slots.push(entry.value);
                    (entry.value, entry.place) = (bytemuck::cast(id), place);
                }
            }
        }
        Ok(())
    }

    /// The tree whose root is the last square.
    pub fn into_tree(mut self) -> Result<Tree, Error> {
        self.store_batch()?;
        let last = self.entries.len() - 1;
        let SquareEntry { value, level, .. } = self.entries[last];
        let root = match level.into() {
            0 => Square::EMPTY,
            level @ MIN_ROOT_LEVEL.. => Square { id: bytemuck::cast(value), level },
            level => self.around_origin(last as u32, 1 << (level - 1))?,
        };
        let root = self.store.trim(root)?;
        Ok(Tree { store: self.store, root })
    }

    /// The root that has a square no larger than a leaf at its centre.
    fn around_origin(&mut self, number: u32, half_side: usize) -> Result<Square, Error> {
        let mut planes = vec![Leaf::EMPTY; self.store.planes()];
        Canvas { squares: self, planes: &mut planes, used: &mut Vec::new() }.paint(number, (0, 0));
        let mut quad = [Id::EMPTY; 4];
        for (at, quadrant) in quad.iter_mut().enumerate() {
            let cut = |plane| {
                let mut around = [&Leaf::EMPTY; 4];
                around[3 - at] = plane;
                Leaf::cut_from(around, half_side, half_side)
            };
            *quadrant = self.store.add_planes(&planes.iter().map(cut).collect::<Vec<_>>())?;
        }
        Ok(Square { id: self.store.join(quad)?, level: MIN_ROOT_LEVEL })
    }
}

/// A leaf that is being put together.
struct Canvas<'a> {
    squares: &'a Squares,
    planes: &'a mut [Leaf],
    /// The loose squares that have been painted, with their places.
    used: &'a mut Vec<(u32, u8)>,
}

impl Canvas<'_> {
    fn paint_quadrants(&mut self, quadrants: [u32; 4], side: usize, (x, y): (usize, usize)) {
        for (at, number) in quadrants.into_iter().enumerate().filter(|&(_, number)| number != 0) {
            self.paint(number, (x + at % 2 * side, y + at / 2 * side));
        }
    }

    fn paint(&mut self, number: u32, (x, y): (usize, usize)) {
        let SquareEntry { value, level, place } = self.squares.entries[number as usize];
        let side = 1 << level;
        if level == 1 {
            for (at, state) in value.to_le_bytes().into_iter().enumerate() {
                // The first plane says "not 0", and the others hold the state less one.
                let bits = (2 * u32::from(state)).saturating_sub(1);
                for (index, plane) in self.planes.iter_mut().enumerate() {
                    plane.rows[y + at / 2] |= (bits >> index & 1) << (x + at % 2);
                }
            }
        } else if place >= LOOSE_BLOCK {
            self.used.push((number, (2 * y + x / 4) as u8));
            let content = self.squares.loose[value as usize];
            if place == LOOSE_NODE {
                return self.paint_quadrants(content, side / 2, (x, y));
            }
            let block = Block::from(content[0]) | Block::from(content[1]) << 32;
            for (row, cells) in self.planes[0].rows[y..y + 8].iter_mut().zip(block.to_le_bytes()) {
                *row |= u32::from(cells) << x;
            }
        } else {
            let (left, top) = (usize::from(place % 8) * 4, usize::from(place / 8) * 4);
            let mask = u32::MAX >> (Leaf::SIDE - side);
            let sources = self.squares.store.leaf_planes(bytemuck::cast(value));
            for (plane, source) in self.planes.iter_mut().zip(sources) {
                for (row, cells) in plane.rows[y..y + side].iter_mut().zip(&source.rows[top..]) {
                    *row |= (cells >> left & mask) << x;
                }
            }
        }
    }
}
