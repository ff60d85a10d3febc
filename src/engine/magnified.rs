//! The form in which HashLife steps rules of the 3 x 3 block with more states: a tree whose leaves
//! hold 8 x 8 cells, a byte each.
//!
//! In a machine of wires and gates few cells change, and a rule table is costly for each cell. So it
//! pays to remember far smaller squares than the 64 x 64 cells of the stored tree. To the store and
//! the recursion this is an ordinary tree, of the pattern magnified four times.

use ahash::AHashMap;
use num_bigint::{BigInt, BigUint};

use super::hashlife::Base;
use crate::base::{Budget, OutOfMemory};
use crate::geometry::{Area, Rect};
use crate::kernel::InstructionSet;
use crate::kernel::bytes::{ByteStep, ByteStepper, LANES};
use crate::tree::{
    Cache, Id, Interner, Leaf, MIN_ROOT_LEVEL, Quad, Square, States, Store, Tree, descend,
};

/// A square is so many levels higher than in the stored tree.
pub const MAGNIFICATION_BITS: u32 = 2;
const SIDE: usize = Leaf::SIDE >> MAGNIFICATION_BITS;

/// The cells of a leaf, by row and then column.
type Block = [[u8; SIDE]; SIDE];

/// The cells are followed by their complements, except for state 0. So each cell that is not 0 sets
/// eight bits, and the store's count of bits gives the population.
#[inline(always)]
fn leaf_of(block: Block) -> Leaf {
    let cells: [u8; SIDE * SIDE] = bytemuck::cast(block);
    let mut complements = cells;
    for cell in &mut complements {
        *cell = if *cell == 0 { 0 } else { !*cell };
    }
    bytemuck::cast([cells, complements])
}

#[inline(always)]
fn block_of(leaf: &Leaf) -> &Block {
    &bytemuck::cast_ref::<Leaf, [Block; 2]>(leaf)[0]
}

pub struct MagnifiedTree(pub Tree);

impl MagnifiedTree {
    pub fn empty(budget: &Budget) -> Result<Self, OutOfMemory> {
        Ok(Self(Tree { store: Store::new(budget.clone())?, root: Square::EMPTY }))
    }

    pub fn population(&self) -> BigUint {
        self.0.population() / u8::BITS
    }

    pub fn bounding_box(&self) -> Option<Rect> {
        let magnified = self.0.bounding_box_as(|leaf| {
            let row = |cells: &[u8; SIDE]| {
                cells.iter().rev().fold(0, |row, &cell| row << 4 | u32::from(cell != 0))
            };
            Leaf::from_fn(|y| row(&block_of(leaf)[y >> MAGNIFICATION_BITS]))
        })?;
        // Magnifying leaves the middle of the root, which is at (0, 1), where it is.
        let x = |x: &BigInt| x >> MAGNIFICATION_BITS;
        let y = |y: &BigInt| ((y - 1) >> MAGNIFICATION_BITS) + 1;
        Rect::from_edges(
            x(magnified.left()),
            y(magnified.top()),
            x(magnified.right()),
            y(magnified.bottom()),
        )
    }

    /// Takes the cells of a stored tree, and keeps what it has learnt.
    pub fn import(&mut self, stored: &Tree) -> Result<(), OutOfMemory> {
        self.0.root = Square::EMPTY;
        let make = |store: &mut Store, _| {
            let id = descend(stored.root.level, || {
                Conversion::new(&stored.store, store).refine(stored.root.id)
            })?;
            store.trim(Square { id, level: stored.root.level + MAGNIFICATION_BITS })
        };
        self.0.rebuild(make).or(Err(OutOfMemory))
    }

    /// The cells as a root in a store of bit planes, not trimmed.
    pub fn export(&mut self, stored: &mut Store) -> Result<Square, OutOfMemory> {
        let Square { id, level } =
            self.0.store.padded(self.0.root, MIN_ROOT_LEVEL + MAGNIFICATION_BITS)?;
        let level = level - MAGNIFICATION_BITS;
        let id = descend(level, || Conversion::new(&self.0.store, stored).coarsen(id, level))?;
        Ok(Square { id, level })
    }
}

/// A walk that visits each distinct square once.
struct Conversion<'a> {
    from: &'a Store,
    to: &'a mut Store,
    nodes: Cache<Id>,
    /// For the squares of 32 x 32 cells.
    leaves: AHashMap<Id, Id>,
}

/// The corner of a quadrant, given the corner of its square and its own side.
fn corner(at: usize, (x, y): (usize, usize), side: usize) -> (usize, usize) {
    (x + at % 2 * side, y + at / 2 * side)
}

impl<'a> Conversion<'a> {
    fn new(from: &'a Store, to: &'a mut Store) -> Self {
        Self { from, to, nodes: Cache::new(), leaves: AHashMap::new() }
    }

    fn refine(&mut self, id: Id) -> Result<Id, OutOfMemory> {
        if let Some(known) = self.known(id) {
            return Ok(known);
        }
        if id.is_leaf() {
            return self.refine_leaf(id);
        }
        let mut quad = self.from.children(id);
        for child in &mut quad {
            *child = self.refine(*child)?;
        }
        self.nodes.join(self.to, id, quad)
    }

    /// `level` is that of the stored square.
    fn coarsen(&mut self, id: Id, level: u32) -> Result<Id, OutOfMemory> {
        if let Some(known) = self.known(id) {
            return Ok(known);
        }
        if level == Leaf::LEVEL {
            return self.coarsen_to_leaf(id);
        }
        let mut quad = self.from.children(id);
        for child in &mut quad {
            *child = self.coarsen(*child, level - 1)?;
        }
        self.nodes.join(self.to, id, quad)
    }

    #[inline(never)]
    fn known(&self, id: Id) -> Option<Id> {
        if id.is_empty() {
            Some(id)
        } else {
            self.leaves.get(&id).copied().or_else(|| self.nodes.get(&id))
        }
    }

    #[inline(never)]
    fn refine_leaf(&mut self, id: Id) -> Result<Id, OutOfMemory> {
        let (states, mut quadrants) = (self.from.states(id), Quad::default());
        for (at, quadrant) in quadrants.iter_mut().enumerate() {
            let mut leaves = Quad::default();
            for (within, leaf) in leaves.iter_mut().enumerate() {
                let (x, y) = corner(within, corner(at, (0, 0), 2 * SIDE), SIDE);
                let block = std::array::from_fn(|row| states[y + row].as_chunks().0[x / SIDE]);
                *leaf = self.to.add_leaf(&leaf_of(block))?;
            }
            *quadrant = self.to.join(leaves)?;
        }
        let square = self.to.join(quadrants)?;
        self.leaves.insert(id, square);
        Ok(square)
    }

    #[inline(never)]
    fn coarsen_to_leaf(&mut self, id: Id) -> Result<Id, OutOfMemory> {
        let mut states = States::default();
        for (at, quadrant) in self.from.children(id).into_iter().enumerate() {
            for (within, leaf) in self.from.children(quadrant).into_iter().enumerate() {
                let (x, y) = corner(within, corner(at, (0, 0), 2 * SIDE), SIDE);
                for (row, cells) in states[y..].iter_mut().zip(block_of(self.from.leaf(leaf))) {
                    row[x..x + SIDE].copy_from_slice(cells);
                }
            }
        }
        let leaf = self.to.add_states(&states)?;
        self.leaves.insert(id, leaf);
        Ok(leaf)
    }
}

/// Two base squares side by side, which fill a vector, between two rows that are only read.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Pair([[u8; LANES]; 2 * SIDE + 2]);

impl Pair {
    #[inline(always)]
    fn put(&mut self, half: usize, leaves: [&Leaf; 4]) {
        for (at, leaf) in leaves.into_iter().enumerate() {
            let (x, y) = corner(at, (2 * SIDE * half, 1), SIDE);
            for (row, cells) in block_of(leaf).iter().enumerate() {
                self.0[y + row].as_chunks_mut().0[x / SIDE] = *cells;
            }
        }
    }

    #[inline(always)]
    fn centre(&self, half: usize) -> Leaf {
        let mut block = Block::default();
        for (y, row) in block.iter_mut().enumerate() {
            *row = self.0[1 + SIDE / 2 + y][SIDE / 2..].as_chunks().0[2 * half];
        }
        leaf_of(block)
    }
}

/// Steps the squares of 16 x 16 cells of a [`MagnifiedTree`].
#[derive(Clone)]
pub struct MagnifiedBase {
    stepper: ByteStepper,
    /// For each generation of a step.
    pairs: [Pair; SIDE / 2 + 1],
}

impl MagnifiedBase {
    pub fn new(stepper: ByteStepper) -> Self {
        Self { stepper, pairs: [Pair([[0; LANES]; 2 * SIDE + 2]); _] }
    }

    /// Works out only the cells that can still reach the centres of the first `count` squares.
    #[inline(always)]
    fn advance(&mut self, count: usize, generations: usize) -> &Pair {
        const ROWS: i32 = 2 * SIDE as i32;
        for (done, margin) in (SIDE / 2 + 1 - generations..=SIDE / 2).enumerate() {
            let (past, future) = self.pairs.split_at_mut(done + 1);
            let mut past = past.iter().rev().map(|pair| &pair.0.as_flattened()[LANES - 1..]);
            let lanes = u32::from(u16::MAX >> (2 * margin) << margin);
            let (top, bottom) = (margin as i32, ROWS - margin as i32);
            self.stepper.step(ByteStep {
                cells: past.next().expect("the first generation is given"),
                earlier: past.next(),
                pitch: LANES,
                source: Area { left: -1, top: 0, right: LANES as i32 + 1, bottom: ROWS },
                occupied: Area::EMPTY,
                target: Area { left: 0, top, right: LANES as i32, bottom },
                next: future[0].0[1 + margin..].as_flattened_mut(),
                next_pitch: LANES,
                lanes: if count == 2 { lanes | lanes << ROWS } else { lanes },
                from_odd: false,
                origin_is_odd: false,
            });
        }
        &self.pairs[generations]
    }
}

impl Base for MagnifiedBase {
    fn generation_bits(&self) -> u32 {
        (SIDE / 2).ilog2()
    }

    fn instructions(&self) -> InstructionSet {
        self.stepper.instructions()
    }

    fn step(
        &mut self,
        store: &Interner,
        squares: &[Id],
        generations: u32,
        _: bool,
        leaves: &mut Vec<Leaf>,
    ) {
        squares.iter().for_each(|&square| store.prefetch_leaves_of(square));
        self.instructions().vectorised(
            #[inline(always)]
            || {
                for two in squares.chunks(2) {
                    for (half, &square) in two.iter().enumerate() {
                        self.pairs[0].put(half, store.leaves(store.node(square).children));
                    }
                    let pair = self.advance(two.len(), generations as usize);
                    for half in 0..two.len() {
                        leaves.push(pair.centre(half));
                    }
                }
            },
        );
    }

    fn centres(&self, store: &Interner, blocks: &[Quad], leaves: &mut Vec<Leaf>) {
        let mut pair = self.pairs[0];
        for &block in blocks {
            pair.put(0, store.leaves(block));
            leaves.push(pair.centre(0));
        }
    }
}
