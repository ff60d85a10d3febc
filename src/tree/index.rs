//! The hash index of a table: from a hash to the places of the entries that may have it.
//!
//! A bucket is half a cache line: six one-byte tags in one word, and six places. Slots fill in
//! order and are never emptied, so a search ends at the first bucket that has a free slot.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::Zeroable;

use super::region::Region;
use crate::error::OutOfMemory;

const SLOTS: usize = 6;
/// The most entries per bucket, on average. Fuller buckets overflow too often.
const LOAD: usize = 4;
const LOW_BITS: u64 = 0x0000_0101_0101_0101;
const HIGH_BITS: u64 = LOW_BITS << 7;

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

#[inline(always)]
fn tag_of(hash: u64) -> u64 {
    hash & 0x7f | 0x80
}

/// The high bit of every byte of `tags` that equals `tag`, and rarely of a used one above it.
#[inline(always)]
fn matching(tags: u64, tag: u64) -> u64 {
    let difference = tags ^ (tag * LOW_BITS);
    difference.wrapping_sub(LOW_BITS) & !difference & HIGH_BITS
}

#[inline(always)]
fn first_slot(bytes: u64) -> usize {
    bytes.trailing_zeros() as usize / 8
}

impl Index {
    pub const BYTES_PER_ENTRY: usize = size_of::<Bucket>() / LOAD;

    pub fn for_entries(capacity: usize) -> Result<Self, OutOfMemory> {
        Ok(Self { buckets: Region::new(capacity.div_ceil(LOAD).max(1))? })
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
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.buckets.len() as u64) >> 32) as usize
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        self.buckets.prefetch(self.home(hash));
    }

    /// The likeliest place of an entry with this hash, or zero.
    #[inline(always)]
    pub fn guess(&self, hash: u64) -> u32 {
        let bucket = self.buckets.get(self.home(hash));
        let matches = matching(bucket.tags.load(Relaxed), tag_of(hash));
        let place = bucket.places[first_slot(matches).min(SLOTS - 1)].load(Acquire);
        std::hint::select_unpredictable(matches == 0, 0, place)
    }

    /// The place that `is_wanted` accepts, or else the one that `create` makes, which is recorded.
    /// `shared` must be true whenever another thread may be inserting too.
    #[inline(always)]
    pub fn find_or_insert(
        &self,
        hash: u64,
        shared: bool,
        is_wanted: impl Fn(u32) -> bool,
        create: impl FnOnce() -> u32,
    ) -> u32 {
        let tag = tag_of(hash);
        let mut at = self.home(hash);
        loop {
            let bucket = self.buckets.get(at);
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
                at = if at + 1 == self.buckets.len() { 0 } else { at + 1 };
                continue;
            }
            let slot = first_slot(free);
            let taken = tags | tag << (8 * slot);
            if !shared {
                bucket.tags.store(taken, Relaxed);
            } else if bucket.tags.compare_exchange(tags, taken, AcqRel, Relaxed).is_err() {
                continue;
            }
            let place = create();
            bucket.places[slot].store(place, Release);
            return place;
        }
    }
}

/// Waits out the moment between another thread taking a slot and filling it.
#[inline(always)]
fn published(slot: &AtomicU32) -> u32 {
    loop {
        match slot.load(Acquire) {
            0 => std::thread::yield_now(),
            place => return place,
        }
    }
}
