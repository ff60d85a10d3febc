//! A set of entries that gives each distinct key one place, for any number of threads at once.
//!
//! Entries lie in the order they were made, so those made together share cache lines. Place 0
//! holds the blank key and is not indexed. Keys never change, and an entry is written before its
//! place is published. Growing and compacting need `&mut`, so they never meet a reader.
#![allow(unsafe_code)]

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use super::index::Index;
use super::region::Region;
use crate::error::OutOfMemory;

/// Places that a writer takes at a time. Those it has not used yet stay blank.
pub const BLOCK: usize = 32;
/// Look-ups between a prefetch and its use: enough to cover the latency of memory.
const LOOK_AHEAD: usize = 12;

pub trait Entry: Zeroable + Sync {
    type Key;
    fn new(key: &Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn same(a: &Self::Key, b: &Self::Key) -> bool;
    fn is_blank(key: &Self::Key) -> bool;
    fn hash(key: &Self::Key) -> u64;
}

pub struct Table<E> {
    shared: Shared<E>,
    cursors: Vec<Cursor>,
}

struct Shared<E> {
    entries: Region<E>,
    index: Index,
    taken: Counter,
}

/// On a cache line of its own, since writers keep changing it.
#[repr(align(128))]
struct Counter(AtomicUsize);

/// What is left of one writer's block, and its scratch space.
#[derive(Default)]
#[repr(align(128))]
struct Cursor {
    next: usize,
    end: usize,
    lookups: Vec<Lookup>,
}

#[derive(Clone, Copy, Default)]
struct Lookup {
    hash: u64,
    key: u32,
    guess: u32,
}

impl<E: Entry> Table<E> {
    pub fn new(capacity: usize) -> Result<Self, OutOfMemory> {
        let shared = Shared {
            entries: Region::new(capacity)?,
            index: Index::for_entries(capacity)?,
            taken: Counter(AtomicUsize::new(1)),
        };
        Ok(Self { shared, cursors: vec![Cursor::default()] })
    }

    /// Places in use, blank ones included.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.shared.taken.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.shared.entries.len()
    }

    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.len() * size_of::<E>() + self.capacity() * Index::BYTES_PER_ENTRY
    }

    #[inline(always)]
    pub fn get(&self, place: u32) -> &E {
        self.shared.entries.get(place as usize)
    }

    #[inline(always)]
    pub fn prefetch(&self, place: u32) {
        self.shared.entries.prefetch(place as usize);
    }

    /// The only writer, which needs no atomic read-modify-write.
    #[inline(always)]
    pub fn writer(&mut self) -> Writer<'_, E> {
        Writer { table: &self.shared, cursor: &mut self.cursors[0], shared: false }
    }

    /// A writer for each of `count` threads.
    pub fn writers(&mut self, count: usize) -> impl Iterator<Item = Writer<'_, E>> {
        if self.cursors.len() < count {
            self.cursors.resize_with(count, Cursor::default);
        }
        let table = &self.shared;
        self.cursors[..count].iter_mut().map(move |cursor| Writer { table, cursor, shared: true })
    }

    /// Makes room for `capacity` entries. No entry changes its place.
    pub fn grow(&mut self, capacity: usize) -> Result<(), OutOfMemory> {
        let index = Index::for_entries(capacity)?;
        self.shared.entries.resize(capacity)?;
        self.shared.index = index;
        self.fill_index();
        Ok(())
    }

    /// Moves the entries at `kept` (rising, without place 0) to the front, lets `mend` rewrite
    /// each, and hands back the memory beyond them. `capacity` is a wish: at least the kept
    /// entries, and no more than there is now.
    pub fn compact(
        &mut self,
        kept: impl Iterator<Item = u32>,
        mut mend: impl FnMut(&mut E),
        capacity: usize,
    ) {
        let entries = self.shared.entries.as_mut_slice();
        let mut len = 1;
        for place in kept {
            entries.swap(len, place as usize);
            mend(&mut entries[len]);
            len += 1;
        }
        *self.shared.taken.0.get_mut() = len;
        for cursor in &mut self.cursors {
            (cursor.next, cursor.end) = (0, 0);
        }
        // If the system refuses, the table is merely smaller or larger than wished.
        let capacity = capacity.min(self.capacity());
        let _ = self.shared.entries.resize(len);
        let _ = self.shared.entries.resize(capacity);
        if self.shared.index.reset(self.capacity()).is_err() {
            self.shared.index.clear();
        }
        self.fill_index();
    }

    fn fill_index(&mut self) {
        const RUN: usize = 64;
        let Shared { entries, index, .. } = &self.shared;
        let mut waiting = [(0, 0); RUN];
        let insert = |(hash, place): (u64, u32)| {
            if place != 0 {
                index.find_or_insert(hash, false, |_| false, || place);
            }
        };
        for place in 1..self.len() {
            let key = entries.get(place).key();
            if !E::is_blank(key) {
                let hash = E::hash(key);
                index.prefetch(hash);
                insert(std::mem::replace(&mut waiting[place % RUN], (hash, place as u32)));
            }
        }
        waiting.into_iter().for_each(insert);
    }
}

/// One thread's right to add entries. The table must have room for all that it adds.
pub struct Writer<'a, E> {
    table: &'a Shared<E>,
    cursor: &'a mut Cursor,
    shared: bool,
}

impl<'a, E: Entry> Writer<'a, E> {
    #[inline(always)]
    pub fn get(&self, place: u32) -> &'a E {
        self.table.entries.get(place as usize)
    }

    #[inline(always)]
    pub fn prefetch(&self, place: u32) {
        self.table.entries.prefetch(place as usize);
    }

    #[inline(always)]
    pub fn intern(&mut self, key: &E::Key) -> u32 {
        if E::is_blank(key) { 0 } else { self.find_or_add(key, E::hash(key)) }
    }

    /// Calls `found` with the position, place and entry of every key that is not blank.
    ///
    /// A look-up misses the cache twice, in the index and at the entry. Here each is three steps,
    /// [`LOOK_AHEAD`] keys apart, so that the misses of many look-ups overlap.
    #[inline(always)]
    pub fn intern_all(&mut self, keys: &[E::Key], mut found: impl FnMut(usize, u32, &'a E)) {
        let Shared { entries, index, .. } = self.table;
        let mut scratch = std::mem::take(&mut self.cursor.lookups);
        if scratch.len() < keys.len() {
            scratch.resize(keys.len(), Lookup::default());
        }
        let mut count = 0;
        for (position, key) in keys.iter().enumerate() {
            scratch[count] = Lookup { hash: E::hash(key), key: position as u32, guess: 0 };
            count += usize::from(!E::is_blank(key));
        }
        let lookups = &mut scratch[..count];
        let guess = |lookup: &mut Lookup| {
            lookup.guess = index.guess(lookup.hash);
            entries.prefetch(lookup.guess as usize);
        };
        for lookup in lookups.iter().take(2 * LOOK_AHEAD) {
            index.prefetch(lookup.hash);
        }
        lookups.iter_mut().take(LOOK_AHEAD).for_each(guess);
        for at in 0..count {
            if let Some(later) = lookups.get(at + 2 * LOOK_AHEAD) {
                index.prefetch(later.hash);
            }
            if let Some(soon) = lookups.get_mut(at + LOOK_AHEAD) {
                guess(soon);
            }
            let Lookup { hash, key: position, guess: mut place } = lookups[at];
            let key = &keys[position as usize];
            if !E::same(self.get(place).key(), key) {
                place = self.find_or_add(key, hash);
            }
            found(position as usize, place, self.get(place));
        }
        self.cursor.lookups = scratch;
    }

    #[inline(always)]
    fn find_or_add(&mut self, key: &E::Key, hash: u64) -> u32 {
        let table = self.table;
        let is_wanted = |place| E::same(table.entries.get(place as usize).key(), key);
        table.index.find_or_insert(hash, self.shared, is_wanted, || self.add(key))
    }

    #[inline(always)]
    fn add(&mut self, key: &E::Key) -> u32 {
        if self.cursor.next == self.cursor.end {
            self.take_block();
        }
        let place = self.cursor.next;
        self.cursor.next += 1;
        // SAFETY: the place is in this writer's own block and is not published, so no other
        // reference to it exists.
        unsafe { self.table.entries.pointer(place).write(E::new(key)) };
        place as u32
    }

    #[inline(never)]
    fn take_block(&mut self) {
        let start = self.table.taken.0.fetch_add(BLOCK, Relaxed);
        for place in start..start + BLOCK {
            // SAFETY: the counter gives each block to one writer, and none of it is published.
            unsafe { self.table.entries.pointer(place).write(E::zeroed()) };
        }
        (self.cursor.next, self.cursor.end) = (start, start + BLOCK);
    }
}
