//! Every leaf and node, each kept once, within a memory budget.

use ahash::AHashMap;

use super::index::Index;
use super::region::{HUGE_PAGE, Pages};
use super::table::{Entry, InternTable, Writer};
use super::{Id, JoinScratch, Joins, Leaf, Node, Pace, Quad};
use crate::base::{Budget, OutOfMemory, Pool, Reservation};

const FIRST_CAPACITY: usize = 32;

/// The squares of one tree. Ids stay valid until [`Store::collect`], which nothing here calls.
pub struct Store {
    pub(super) nodes: InternTable<Node>,
    pub(super) leaves: InternTable<Leaf>,
    /// The tables may grow to these lengths before the budget is asked again.
    allowed: Room,
    reservation: Reservation,
    /// For the tag of a number of generations and one more bit, the tag of both. See `tags.rs`.
    pub(super) tags: AHashMap<(u16, u16), u16>,
    /// Squares that a collection keeps if it has room to spare, and else replaces by the empty one.
    pub landmarks: Vec<Id>,
    /// For growing and collecting.
    pub(super) pool: Pool,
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
    /// For two states. A number of bytes makes a budget of its own.
    pub fn new(budget: impl Into<Budget>) -> Result<Self, OutOfMemory> {
        Self::with_planes(budget, 1)
    }

    pub fn with_planes(budget: impl Into<Budget>, planes: usize) -> Result<Self, OutOfMemory> {
        let mut store = Self {
            nodes: InternTable::new(FIRST_CAPACITY, 1)?,
            leaves: InternTable::new(FIRST_CAPACITY, planes)?,
            allowed: Room::default(),
            reservation: budget.into().reservation(),
            tags: AHashMap::new(),
            landmarks: Vec::new(),
            pool: Pool::new(1),
            epoch: 0,
        };
        store.release_unused();
        // Empty space stays empty.
        store.node(Id::EMPTY).make_still();
        Ok(store)
    }

    pub fn budget(&self) -> &Budget {
        self.reservation.budget()
    }

    /// The bit planes of each leaf.
    pub fn planes(&self) -> usize {
        self.leaves.planes()
    }

    /// The threads that may help when a table grows or is collected.
    pub fn set_pool(&mut self, pool: Pool) {
        self.pool = pool;
    }

    /// Pages that will be needed next, while the budget is not near.
    pub fn pages_due(&mut self) -> Option<Pages> {
        let has_room = self.budget().spare() > 6 * HUGE_PAGE;
        has_room.then(|| self.nodes.pages_due().or_else(|| self.leaves.pages_due()))?
    }

    /// Nodes spread evenly over those from place `first` on. Some may be blank, or pairs.
    pub fn sample(&self, first: usize, count: usize) -> impl Iterator<Item = Id> {
        let (len, first) = (self.nodes.len(), if first < self.nodes.len() { first } else { 0 });
        (0..count).map(move |at| Id::of_node((first + (len - first) * at / count) as u32))
    }

    /// The memory in use.
    pub fn bytes(&self) -> usize {
        self.bytes_at(self.size())
    }

    fn bytes_at(&self, size: Room) -> usize {
        self.nodes.bytes_at(size.nodes) + self.leaves.bytes_at(size.leaves)
    }

    pub fn size(&self) -> Room {
        Room { nodes: self.nodes.len(), leaves: self.leaves.len() }
    }

    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// The cells of a square of level 5 whose state is not 0.
    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        &self.leaf_planes(id)[0]
    }

    /// All planes of a square of level 5.
    #[inline(always)]
    pub fn leaf_planes(&self, id: Id) -> &[Leaf] {
        debug_assert!(id.is_leaf() || id.is_empty());
        self.leaves.get(id.place())
    }

    /// A square above level 5.
    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        debug_assert!(!id.is_leaf());
        &self.nodes.get(id.place())[0]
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

    /// The leaf that has these cells in state 1.
    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id, OutOfMemory> {
        self.add_planes(std::slice::from_ref(leaf))
    }

    /// The leaf with these planes. Missing ones are empty, and any beyond the store's must be.
    pub fn add_planes(&mut self, planes: &[Leaf]) -> Result<Id, OutOfMemory> {
        let Some(planes) = planes.get(..self.planes()) else {
            return self.add_each_plane(|_, at| planes.get(at).copied().unwrap_or(Leaf::EMPTY));
        };
        self.reserve(Room { nodes: 0, leaves: 1 }, 1)?;
        Ok(Id::of_leaf(self.leaves.writer().intern(planes)))
    }

    /// The leaf whose planes `plane` makes, each from its number.
    #[inline(never)]
    pub fn add_each_plane(
        &mut self,
        plane: impl Fn(&Self, usize) -> Leaf,
    ) -> Result<Id, OutOfMemory> {
        if self.planes() == 1 {
            return self.add_leaf(&plane(self, 0));
        }
        let planes: Vec<Leaf> = (0..self.planes()).map(|at| plane(self, at)).collect();
        self.add_planes(&planes)
    }

    /// The square made of four quadrants of one level.
    pub fn join(&mut self, quad: Quad) -> Result<Id, OutOfMemory> {
        self.reserve(Room { nodes: 1, leaves: 0 }, 1)?;
        Ok(Id::of_node(self.nodes.writer().intern(&[quad])))
    }

    /// For when the rule changes.
    pub fn forget_results(&mut self) {
        self.nodes.entries_mut().iter_mut().for_each(Node::forget_results);
    }

    /// Makes sure that `writers` interners can add this much between them.
    #[inline(always)]
    pub fn reserve(&mut self, room: Room, writers: usize) -> Result<(), OutOfMemory> {
        // A table that has grown hands out longer blocks, so it is asked again.
        loop {
            let nodes = self.nodes.len_after(room.nodes, writers);
            let leaves = self.leaves.len_after(room.leaves, writers);
            if nodes <= self.allowed.nodes && leaves <= self.allowed.leaves {
                return Ok(());
            }
            self.allow(Room { nodes, leaves })?;
        }
    }

    #[cold]
    fn allow(&mut self, needed: Room) -> Result<(), OutOfMemory> {
        self.release_unused();
        self.reservation.resize(self.bytes_at(needed))?;
        grow(&mut self.nodes, needed.nodes, &mut self.reservation, self.pool)?;
        grow(&mut self.leaves, needed.leaves, &mut self.reservation, self.pool)?;
        // A little more than is needed, so that the budget is seldom asked.
        let extra = (self.budget().spare() / 64 / self.leaves.entry_bytes()).min(1024);
        self.allowed = Room {
            nodes: (needed.nodes + 4 * extra).min(self.nodes.capacity()),
            leaves: (needed.leaves + extra).min(self.leaves.capacity()),
        };
        self.reservation.record(self.bytes_at(self.allowed));
        Ok(())
    }

    /// Gives back to the budget what was reserved ahead.
    pub fn release_unused(&mut self) {
        self.allowed = self.size();
        self.reservation.record(self.bytes());
    }

    /// Bulk access for one thread, after [`Store::reserve`].
    #[inline(always)]
    pub fn interner(&mut self) -> Interner<'_> {
        Interner { nodes: self.nodes.writer(), leaves: self.leaves.writer() }
    }

    /// Bulk access for `count` threads at once, after [`Store::reserve`].
    pub fn interners(&mut self, count: usize) -> impl ExactSizeIterator<Item = Interner<'_>> {
        let writers = self.nodes.writers(count).zip(self.leaves.writers(count));
        writers.map(|(nodes, leaves)| Interner { nodes, leaves })
    }
}

/// Grows a table, if it must, to take `needed` entries, and reserves its larger index.
fn grow<E: Entry>(
    table: &mut InternTable<E>,
    needed: usize,
    reservation: &mut Reservation,
    pool: Pool,
) -> Result<(), OutOfMemory> {
    /// Below this a larger index costs less than filling it again.
    const SMALL: usize = 1 << 20;
    let old = table.capacity();
    if needed <= old {
        return Ok(());
    }
    let factor = if old < SMALL { 4 } else { 2 };
    let affordable =
        needed + reservation.budget().spare() / (table.entry_bytes() + Index::BYTES_PER_ENTRY);
    let capacity = (old * factor).max(needed).min(affordable).min(Id::PLACES);
    // Refilling the index for a sliver of room would be done again at once.
    if capacity < needed.max(old + old / 16) {
        return Err(OutOfMemory);
    }
    reservation.resize(reservation.bytes() + (capacity - old) * Index::BYTES_PER_ENTRY)?;
    table.grow(capacity, reservation.budget(), pool)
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
        &self.nodes.table.get(id.node_place())[0]
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &'a Leaf {
        &self.leaf_planes(id)[0]
    }

    #[inline(always)]
    pub fn leaf_planes(&self, id: Id) -> &'a [Leaf] {
        debug_assert!(id.is_leaf() || id.is_empty());
        self.leaves.table.get(id.place())
    }

    #[inline(always)]
    pub fn leaves(&self, [nw, ne, sw, se]: Quad) -> [&'a Leaf; 4] {
        [self.leaf(nw), self.leaf(ne), self.leaf(sw), self.leaf(se)]
    }

    #[inline(always)]
    pub fn prefetch_node(&self, id: Id) {
        self.nodes.table.prefetch(id.node_place());
    }

    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        self.leaves.table.prefetch(id.place());
    }

    /// For a square of level 6.
    #[inline(always)]
    pub fn prefetch_leaves_of(&self, square: Id) {
        self.node(square).children.into_iter().for_each(|id| self.prefetch_leaf(id));
    }

    #[inline(always)]
    pub fn joins<'b>(
        &'b mut self,
        scratch: &'b mut JoinScratch,
        pace: Option<Pace>,
    ) -> Joins<'a, 'b> {
        Joins::new(&mut self.nodes, scratch, pace)
    }

    /// Sets `ids[i]` to the square made of `quads[i]`.
    #[inline(never)]
    pub fn join_all(&mut self, quads: &[Quad], ids: &mut [Id]) {
        ids.fill(Id::EMPTY);
        self.nodes.intern_all(quads, |at, place| ids[at] = Id::of_node(place));
    }

    /// Sets `ids[i]` to the id of the i-th leaf. The planes of each follow one another.
    #[inline(always)]
    pub fn add_leaves(&mut self, leaves: &[Leaf], ids: &mut [Id]) {
        ids.fill(Id::EMPTY);
        self.leaves.intern_all(leaves, |at, place| ids[at] = Id::of_leaf(place));
    }
}
