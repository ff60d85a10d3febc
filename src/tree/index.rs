//! The hash index of a table: from a hash to the places of the entries that may have it.
//!
//! A bucket is half a cache line: six ten-bit tags in one word, and six places. Slots fill in order
//! and are never emptied, so a search ends at the first bucket that has a free slot. It tries the
//! other half of a line before it goes on to the next.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use super::region::{Region, View};
use crate::base::OutOfMemory;
use crate::base::sync::{AtomicU32, AtomicU64, Zeroable, spin};

const SLOTS: usize = 6;
/// The most entries per bucket, on average. Fuller buckets overflow too often.
const LOAD: usize = 4;
const TAG_BITS: usize = 10;
/// The lowest and the highest bit of every tag.
const LOW_BITS: u64 = ((1 << (SLOTS * TAG_BITS)) - 1) / ((1 << TAG_BITS) - 1);
const HIGH_BITS: u64 = LOW_BITS << (TAG_BITS - 1);
/// Set in a full bucket.
const LAST_BIT: u64 = 1 << (SLOTS * TAG_BITS - 1);

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket {
    /// A used slot's tag has its high bit set.
    tags: AtomicU64,
    /// Zero while the thread that took the slot is still writing the entry.
    places: [AtomicU32; SLOTS],
}

pub struct Index {
    buckets: Region<Bucket>,
}

/// The high bit of every one of `tags` that equals `tag`, and rarely of a used one above it.
#[inline(always)]
fn matching(tags: u64, tag: u64) -> u64 {
    let difference = tags ^ (tag * LOW_BITS);
    difference.wrapping_sub(LOW_BITS) & !difference & HIGH_BITS
}

#[inline(always)]
fn first_slot(high_bits: u64) -> usize {
    high_bits.trailing_zeros() as usize / TAG_BITS
}

impl Index {
    pub const BYTES_PER_ENTRY: usize = size_of::<Bucket>() / LOAD;

    pub fn for_entries(capacity: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { buckets: Region::new(capacity.div_ceil(LOAD).next_multiple_of(2))? })
    }

    /// Empties the index and makes it fit `capacity` entries. On failure it is unchanged.
    pub fn reset(&mut self, capacity: usize) -> Result<(), OutOfMemory> {
        // The new pages are untouched until the old ones are gone, so the two never add up.
        *self = Self::for_entries(capacity)?;
        Ok(())
    }

    /// Empties the index in place.
    pub fn clear(&mut self) {
        self.buckets.as_mut_slice().fill_with(Bucket::zeroed);
    }

    #[inline(always)]
    pub fn view(&self) -> IndexView<'_> {
        IndexView { buckets: self.buckets.view() }
    }
}

#[derive(Clone, Copy)]
pub struct IndexView<'a> {
    buckets: View<'a, Bucket>,
}

/// A hash, turned into what the index needs of it.
#[derive(Clone, Copy, Default)]
pub struct Probe {
    home: u32,
    tag: u32,
}

impl Probe {
    #[inline(always)]
    fn tag(self) -> u64 {
        u64::from(self.tag)
    }
}

impl IndexView<'_> {
    /// Also starts loading the bucket.
    #[inline(always)]
    pub fn probe(self, hash: u64) -> Probe {
        let home = ((hash >> 32) * self.buckets.len() as u64) >> 32;
        self.buckets.prefetch(home as usize);
        Probe { home: home as u32, tag: ((hash | HIGH_BITS) % (1 << TAG_BITS)) as u32 }
    }

    /// The likeliest place of an entry, or zero.
    #[inline(always)]
    pub fn guess(self, probe: Probe) -> u32 {
        let look = |at: u32| {
            let bucket = self.buckets.get(at as usize);
            let tags = bucket.tags.load(Relaxed);
            (bucket, matching(tags, probe.tag()), tags & LAST_BIT)
        };
        // With a free slot and no match, the last place is zero too.
        let (mut bucket, mut matches, is_full) = look(probe.home);
        if (matches == 0) & (is_full != 0) {
            (bucket, matches, _) = look(probe.home ^ 1);
        }
        bucket.places[first_slot(matches | LAST_BIT)].load(Acquire)
    }

    /// The place that `is_wanted` accepts, or else the one that `create` makes, which is recorded.
    /// `shared` must be true whenever another thread may be inserting too. Others wait for
    /// `create`, which must not panic.
    #[inline(always)]
    pub fn find_or_insert(
        self,
        probe: Probe,
        shared: bool,
        is_wanted: impl Fn(u32) -> bool,
        create: impl FnOnce() -> u32,
    ) -> u32 {
        let (tag, mut at) = (probe.tag(), probe.home);
        loop {
            let bucket = self.buckets.get(at as usize);
            let tags = bucket.tags.load(Acquire);
            let mut matches = matching(tags, tag);
            while matches != 0 {
                let place = published(&bucket.places[first_slot(matches)]);
                if is_wanted(place) {
                    return place;
                }
                matches &= matches - 1;
            }
            let free = !tags & HIGH_BITS;
            if free == 0 {
                let is_first_half = at % 2 == probe.home % 2;
                at =
                    if is_first_half { at ^ 1 } else { ((at ^ 1) + 2) % self.buckets.len() as u32 };
                continue;
            }
            let taken = tags | tag << (free.trailing_zeros() as usize + 1 - TAG_BITS);
            if !shared {
                bucket.tags.store(taken, Relaxed);
            } else if bucket.tags.compare_exchange(tags, taken, AcqRel, Relaxed).is_err() {
                continue;
            }
            let place = create();
            bucket.places[first_slot(free)].store(place, Release);
            return place;
        }
    }
}

/// Waits out the moment between another thread taking a slot and filling it.
#[inline(always)]
fn published(slot: &AtomicU32) -> u32 {
    let mut turns = 0;
    loop {
        match slot.load(Acquire) {
            0 => drop(spin(&mut turns)),
            place => return place,
        }
    }
}
