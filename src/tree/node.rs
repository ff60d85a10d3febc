//! Names of squares, and the record kept for each square larger than a leaf.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::base::sync::{AtomicBool, AtomicU8, AtomicU16, AtomicU32, Zeroable};

/// The name of a square in a [`Store`](super::Store). Equal cells have equal ids.
///
/// The top bit marks a leaf and the rest is its place in the table. Zero is the empty square of
/// every level; any other id belongs to one level only.
#[derive(
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Debug,
    Default,
    bytemuck::Pod,
    bytemuck::Zeroable,
)]
#[repr(transparent)]
pub struct Id(u32);

/// The quadrants of a square: north-west, north-east, south-west, south-east.
pub type Quad = [Id; 4];

impl Id {
    pub const EMPTY: Self = Self(0);
    /// Lets a node serve as a record of other ids: no square has this for a quadrant.
    pub const NOT_A_SQUARE: Self = Self(Self::LEAF_BIT);
    const LEAF_BIT: u32 = 1 << 31;
    /// Places in a table stay below this, which leaves the last ids free as markers.
    pub(super) const PLACES: usize = Self::LEAF_BIT as usize - 2;

    #[inline(always)]
    pub(super) fn of_node(place: u32) -> Self {
        Self(place)
    }

    #[inline(always)]
    pub(super) fn of_leaf(place: u32) -> Self {
        Self(if place == 0 { 0 } else { place | Self::LEAF_BIT })
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }

    /// False for the empty square, which can be read both as a leaf and as a node.
    #[inline(always)]
    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_BIT != 0
    }

    /// The same kind of id, for an entry that has moved.
    #[inline(always)]
    pub(super) fn moved_to(self, place: u32) -> Self {
        Self(self.0 & Self::LEAF_BIT | place)
    }

    /// For a leaf this is beyond any table.
    #[inline(always)]
    pub(super) fn node_place(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn place(self) -> u32 {
        self.0 & !Self::LEAF_BIT
    }
}

/// A remembered result: unknown, claimed by a batch that is being solved, or an id.
///
/// Ids are stored plus two, so that zeroed memory reads as unknown.
#[derive(Zeroable)]
pub struct Memo(AtomicU32);

impl Memo {
    const UNKNOWN: u32 = 0;
    const CLAIMED: u32 = 1;

    #[inline(always)]
    pub fn get(&self) -> Option<Id> {
        self.0.load(Relaxed).checked_sub(2).map(Id)
    }

    /// The result of a node that has been solved.
    #[inline(always)]
    pub fn solved(&self) -> Id {
        debug_assert!(self.get().is_some());
        Id(self.0.load(Relaxed).wrapping_sub(2))
    }

    #[inline(always)]
    pub fn set(&self, result: Id) {
        self.0.store(result.0 + 2, Relaxed);
    }

    /// Whether the result was unknown and is now the caller's to work out, and whether it is known.
    /// Two threads may both win; they then store the same result. No thread may be calling `set`
    /// meanwhile.
    #[inline(always)]
    fn claim(&self) -> (bool, bool) {
        let value = self.0.load(Relaxed);
        self.0.store(value.max(Self::CLAIMED), Relaxed);
        (value == Self::UNKNOWN, value > Self::CLAIMED)
    }

    /// Withdraws a claim that will not be met.
    pub fn release(&self) {
        if self.0.load(Relaxed) == Self::CLAIMED {
            self.forget();
        }
    }

    #[inline(always)]
    pub fn forget(&self) {
        self.0.store(Self::UNKNOWN, Relaxed);
    }
}

/// A square of side 2^k, k > 5, with what is known about it. Two fit in a cache line.
#[derive(Zeroable)]
#[repr(C, align(32))]
pub struct Node {
    pub children: Quad,
    /// The central half after 2^(k-2) generations.
    pub full: Memo,
    /// The central half after the smaller number of generations that `partial_tag` stands for.
    pub partial: Memo,
    /// Zero until counted; `u32::MAX` if there are that many cells or more.
    pub(super) population: AtomicU32,
    /// With [`REUSED`] if the partial result has been found here since then.
    pub(super) partial_tag: AtomicU16,
    /// Whether the full result has been found here since the last collection.
    pub(super) full_is_reused: AtomicBool,
    /// The engine's note on how the cells move; zero until it has looked.
    pub motion: AtomicU8,
}

/// Tags stay below this.
pub const REUSED: u16 = 1 << 15;

impl Node {
    /// For the empty square, whose results are itself.
    pub(super) fn make_still(&self) {
        self.full.set(Id::EMPTY);
        self.partial.set(Id::EMPTY);
        self.full_is_reused.store(true, Relaxed);
    }

    pub(super) fn is_reused(&self) -> bool {
        self.full_is_reused.load(Relaxed) || self.partial_tag.load(Relaxed) & REUSED != 0
    }

    /// Must come with forgetting a result, since a reused one counts as known.
    pub(super) fn forget_reuse(&self) {
        self.full_is_reused.store(false, Relaxed);
        self.partial_tag.store(self.partial_tag.load(Relaxed) & !REUSED, Relaxed);
    }

    pub(super) fn forget_results(&mut self) {
        self.full.forget();
        self.partial.forget();
        self.forget_reuse();
        self.motion.store(0, Relaxed);
    }
}

/// Which of a node's two results is meant.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Pace {
    Full,
    Partial { tag: u16 },
}

impl Pace {
    #[inline(always)]
    pub fn memo(self, node: &Node) -> &Memo {
        match self {
            Self::Full => &node.full,
            Self::Partial { .. } => &node.partial,
        }
    }

    /// Whether [`Self::claim`] would leave the node as it is and return false.
    #[inline(always)]
    pub fn is_settled(self, node: &Node) -> bool {
        match self {
            Self::Full => node.full_is_reused.load(Relaxed),
            Self::Partial { tag } => node.partial_tag.load(Relaxed) == tag | REUSED,
        }
    }

    /// True if the node has no result at this pace and the caller is to work it out. Threads may
    /// claim at once, but only at one pace. Only the full pace may be claimed of the empty square.
    #[inline(always)]
    pub fn claim(self, node: &Node) -> bool {
        let Self::Partial { tag } = self else {
            let (is_claimed, is_known) = node.full.claim();
            node.full_is_reused.store(is_known, Relaxed);
            return is_claimed;
        };
        if node.partial_tag.load(Acquire) & !REUSED != tag {
            node.partial.forget();
        }
        let (is_claimed, is_known) = node.partial.claim();
        // Whoever sees the new tag must also see that the result under the old one is gone.
        node.partial_tag.store(tag | (u16::from(is_known) * REUSED), Release);
        is_claimed
    }
}
