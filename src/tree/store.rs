//! Every leaf and node, each kept once, within a memory budget.

use super::index::Index;
use super::region::{HUGE_PAGE, Pages};
use super::table::{BLOCK, Entry, Table, Writer};
use super::{Id, Leaf, Node, Quad};
use crate::error::OutOfMemory;

const FIRST_CAPACITY: usize = 512;

/// The squares of one tree. Ids stay valid until [`Store::collect`], which nothing here calls.
pub struct Store {
    pub(super) nodes: Table<Node>,
    pub(super) leaves: Table<Leaf>,
    budget: usize,
    /// Counts collections, so that holders of ids can tell when theirs have gone stale.
    pub(super) epoch: u64,
}

/// How many entries some work may add.
#[derive(Clone, Copy, Default)]
pub struct Room {
    pub nodes: usize,
    pub leaves: usize,
}

impl Store {
    pub fn new(budget: usize) -> Result<Self, OutOfMemory> {
        let (nodes, leaves) = (Table::new(FIRST_CAPACITY)?, Table::new(FIRST_CAPACITY)?);
        let store = Self { nodes, leaves, budget, epoch: 0 };
        // Empty space stays empty.
        store.node(Id::EMPTY).full.set(Id::EMPTY);
        store.node(Id::EMPTY).partial.set(Id::EMPTY);
        Ok(store)
    }

    pub fn budget(&self) -> usize {
        self.budget
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
    }

    /// How many threads may help when a table grows or is collected.
    pub fn set_threads(&mut self, threads: usize) {
        (self.nodes.threads, self.leaves.threads) = (threads, threads);
    }

    /// Pages that will be needed next, while the budget is not near.
    pub fn pages_due(&mut self) -> Option<Pages> {
        let has_room = self.bytes() + 6 * HUGE_PAGE < self.budget;
        has_room.then(|| self.nodes.pages_due().or_else(|| self.leaves.pages_due()))?
    }

    /// Nodes spread evenly over those from place `first` on. Some may be blank, or pairs.
    pub fn sample(&self, first: usize, count: usize) -> impl Iterator<Item = Id> {
        let (len, first) = (self.nodes.len(), if first < self.nodes.len() { first } else { 0 });
        (0..count).map(move |at| Id::of_node((first + (len - first) * at / count) as u32))
    }

    /// The memory in use.
    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }

    pub fn size(&self) -> Room {
        Room { nodes: self.nodes.len(), leaves: self.leaves.len() }
    }

    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// The cells of a square of level 5.
    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        debug_assert!(id.is_leaf() || id.is_empty());
        self.leaves.get(id.place())
    }

    /// A square above level 5.
    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        debug_assert!(!id.is_leaf());
        self.nodes.get(id.place())
    }

    /// The quadrants of a square above level 5.
    #[inline(always)]
    pub fn children(&self, id: Id) -> Quad {
        self.node(id).children
    }

    /// Starts loading a square of any level into the cache.
    #[inline(always)]
    pub fn prefetch(&self, id: Id) {
        if id.is_leaf() {
            self.leaves.prefetch(id.place())
        } else {
            self.nodes.prefetch(id.place())
        }
    }

    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id, OutOfMemory> {
        self.reserve(Room { nodes: 0, leaves: 1 }, 1)?;
        Ok(Id::of_leaf(self.leaves.writer().intern(leaf)))
    }

    /// The square made of four quadrants of one level.
    pub fn join(&mut self, quad: Quad) -> Result<Id, OutOfMemory> {
        self.reserve(Room { nodes: 1, leaves: 0 }, 1)?;
        Ok(Id::of_node(self.nodes.writer().intern(&quad)))
    }

    /// For when the tags of partial results are about to get new meanings.
    pub fn forget_partial_results(&mut self) {
        (1..self.nodes.len() as u32).for_each(|place| self.nodes.get(place).partial.forget());
    }

    /// Makes sure that `writers` interners can add this much between them.
    #[inline(always)]
    pub fn reserve(&mut self, room: Room, writers: usize) -> Result<(), OutOfMemory> {
        let nodes = room.nodes + writers * BLOCK;
        let leaves = room.leaves + writers * BLOCK;
        let wanted = self.bytes() + nodes * size_of::<Node>() + leaves * size_of::<Leaf>();
        let spare = self.budget.checked_sub(wanted).ok_or(OutOfMemory)?;
        let spare = make_room(&mut self.nodes, nodes, spare)?;
        make_room(&mut self.leaves, leaves, spare).map(drop)
    }

    /// Bulk access for one thread, after [`Store::reserve`].
    #[inline(always)]
    pub fn interner(&mut self) -> Interner<'_> {
        Interner { nodes: self.nodes.writer(), leaves: self.leaves.writer() }
    }

    /// Bulk access for `count` threads at once, after [`Store::reserve`].
    pub fn interners(&mut self, count: usize) -> impl Iterator<Item = Interner<'_>> {
        let writers = self.nodes.writers(count).zip(self.leaves.writers(count));
        writers.map(|(nodes, leaves)| Interner { nodes, leaves })
    }
}

/// Grows a table, if it must, to take `extra` entries. Returns what is left of `spare` bytes.
#[inline(always)]
fn make_room<E: Entry>(
    table: &mut Table<E>,
    extra: usize,
    spare: usize,
) -> Result<usize, OutOfMemory> {
    if table.len() + extra <= table.capacity() { Ok(spare) } else { grow(table, extra, spare) }
}

#[cold]
fn grow<E: Entry>(table: &mut Table<E>, extra: usize, spare: usize) -> Result<usize, OutOfMemory> {
    /// Below this a larger index costs less than filling it again.
    const SMALL: usize = 1 << 20;
    let (old, needed) = (table.capacity(), table.len() + extra);
    let factor = if old < SMALL { 4 } else { 2 };
    let affordable = needed + spare / (size_of::<E>() + Index::BYTES_PER_ENTRY);
    let capacity = (old * factor).max(needed).min(affordable).min(Id::PLACES);
    // Refilling the index for a sliver of room would be done again at once.
    if capacity < needed.max(old + old / 16) {
        return Err(OutOfMemory);
    }
    let spare = spare.checked_sub((capacity - old) * Index::BYTES_PER_ENTRY).ok_or(OutOfMemory)?;
    table.grow(capacity)?;
    Ok(spare)
}

/// One thread's view of a store while squares are added in bulk.
pub struct Interner<'a> {
    nodes: Writer<'a, Node>,
    leaves: Writer<'a, Leaf>,
}

impl<'a> Interner<'a> {
    #[inline(always)]
    pub fn node(&self, id: Id) -> &'a Node {
        debug_assert!(!id.is_leaf());
        self.nodes.get(id.place())
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &'a Leaf {
        debug_assert!(id.is_leaf() || id.is_empty());
        self.leaves.get(id.place())
    }

    #[inline(always)]
    pub fn leaves(&self, [nw, ne, sw, se]: Quad) -> [&'a Leaf; 4] {
        [self.leaf(nw), self.leaf(ne), self.leaf(sw), self.leaf(se)]
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: Id) {
        self.nodes.prefetch(id.place());
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        self.leaves.prefetch(id.place());
    }

    /// Sets `ids[i]` to the square made of `quads[i]`.
    #[inline(never)]
    pub fn join_all(&mut self, quads: &[Quad], ids: &mut [Id]) {
        ids.fill(Id::EMPTY);
        self.nodes.intern_all(quads, |at, place| ids[at] = Id::of_node(place));
    }

    /// Sets `ids[i]` to the id of `leaves[i]`.
    #[inline(always)]
    pub fn add_leaves(&mut self, leaves: &[Leaf], ids: &mut [Id]) {
        ids.fill(Id::EMPTY);
        self.leaves.intern_all(leaves, |at, place| ids[at] = Id::of_leaf(place));
    }
}

/// Digits of pi: any constants without structure would do.
const SALTS: [u64; 4] =
    [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7345, 0xa409_3822_299f_31d1, 0x082e_fa98_ec4e_6c89];

#[inline(always)]
fn multiply_and_fold(a: u64, b: u64) -> u64 {
    let product = u128::from(a) * u128::from(b);
    (product >> 64) as u64 ^ product as u64
}

impl Entry for Node {
    type Key = Quad;

    #[inline(always)]
    fn new(key: &Quad) -> Self {
        Self { children: *key, ..Self::default() }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.children
    }

    #[inline(always)]
    fn same(a: &Quad, b: &Quad) -> bool {
        bytemuck::cast::<Quad, u128>(*a) == bytemuck::cast(*b)
    }

    #[inline(always)]
    fn is_blank(key: &Quad) -> bool {
        let [north, south]: [u64; 2] = bytemuck::cast(*key);
        north | south == 0
    }

    #[inline(always)]
    fn hash(key: &Quad) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(*key);
        multiply_and_fold(north ^ SALTS[0], south ^ SALTS[1]).wrapping_mul(SALTS[2])
    }
}

impl Entry for Leaf {
    type Key = Self;

    #[inline(always)]
    fn new(key: &Self) -> Self {
        *key
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn same(a: &Self, b: &Self) -> bool {
        a.words().iter().zip(b.words()).fold(0, |any, (a, b)| any | (a ^ b)) == 0
    }

    #[inline(always)]
    fn is_blank(key: &Self) -> bool {
        key.is_empty()
    }

    #[inline(always)]
    fn hash(key: &Self) -> u64 {
        let mut sum = 0u64;
        for (at, pair) in (1..).zip(key.words().chunks_exact(2)) {
            let (a, b) = (SALTS[0].wrapping_mul(2 * at + 1), SALTS[1].wrapping_mul(2 * at + 1));
            sum = sum.wrapping_add(multiply_and_fold(pair[0] ^ a, pair[1] ^ b));
        }
        multiply_and_fold(sum, SALTS[3])
    }
}
