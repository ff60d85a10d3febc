//! A set of entries that gives each distinct key one place, for any number of threads at once.
//!
//! Entries lie in the order they were made, so those made together share cache lines. Place 0
//! holds the blank key and is not indexed. Keys never change, and an entry is written before its
//! place is published. Growing and compacting need `&mut`, so they never meet a reader.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::Zeroable;

use super::index::Index;
use super::region::{HUGE_PAGE, Pages, Region};
use crate::error::OutOfMemory;

/// Places that a writer takes at a time. Those it has not used yet stay blank.
pub const BLOCK: usize = 32;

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
    /// The places before this have been handed out by [`Table::pages_due`].
    prepared: usize,
    /// For filling the index again.
    pub threads: usize,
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
        Ok(Self { shared, cursors: vec![Cursor::default()], prepared: 0, threads: 1 })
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

    /// The pages just beyond those in use, if the table is large and has nearly reached new ones.
    pub fn pages_due(&mut self) -> Option<Pages> {
        let page = HUGE_PAGE / size_of::<E>();
        let wanted = (self.len().next_multiple_of(page) + 2 * page).min(self.capacity());
        let first = self.prepared.max(self.len().next_multiple_of(page));
        (self.len() > page / 4 && first < wanted).then(|| {
            self.prepared = wanted;
            self.shared.entries.pages(first..wanted)
        })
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
        (*self.shared.taken.0.get_mut(), self.prepared) = (len, 0);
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
        /// Fewer entries are done before a new thread has got going.
        const PER_THREAD: usize = 50_000;
        let (table, len) = (&self.shared, self.len());
        let threads = (len / PER_THREAD).clamp(1, self.threads);
        let next = AtomicUsize::new(0);
        let work = || {
            let firsts = std::iter::repeat_with(|| next.fetch_add(PER_THREAD / 4, Relaxed));
            for first in firsts.take_while(|&first| first < len) {
                table.index_entries(first..len.min(first + PER_THREAD / 4), threads > 1);
            }
        };
        std::thread::scope(|scope| {
            // A thread that the system refuses is done without.
            (1..threads).for_each(|_| drop(std::thread::Builder::new().spawn_scoped(scope, work)));
            work();
        });
    }
}

impl<E: Entry> Shared<E> {
    fn index_entries(&self, places: Range<usize>, shared: bool) {
        /// Entries between a prefetch and its use.
        const RUN: usize = 64;
        let mut waiting = [(0, 0); RUN];
        let insert = |(hash, place): (u64, u32)| {
            if place != 0 {
                self.index.find_or_insert(hash, shared, |_| false, || place);
            }
        };
        for place in places {
            let key = self.entries.get(place).key();
            if !E::is_blank(key) {
                let hash = E::hash(key);
                self.index.prefetch(hash);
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

    /// Calls `found` with the position and place of every key that is not blank.
    ///
    /// A look-up misses the cache twice, in the index and at the entry. Each loop here starts the
    /// misses that a later one needs, and sorts its keys without branching on them.
    #[inline(always)]
    pub fn intern_all(&mut self, keys: &[E::Key], mut found: impl FnMut(usize, u32)) {
        let Shared { entries, index, .. } = self.table;
        let mut scratch = std::mem::take(&mut self.cursor.lookups);
        if scratch.len() < 2 * keys.len() {
            scratch.resize(2 * keys.len(), Lookup::default());
        }
        let (lookups, strangers) = scratch.split_at_mut(keys.len());
        let mut count = 0;
        for (position, key) in keys.iter().enumerate() {
            let hash = E::hash(key);
            index.prefetch(hash);
            lookups[count] = Lookup { hash, key: position as u32, guess: 0 };
            count += usize::from(!E::is_blank(key));
        }
        let mut guessed = 0;
        for at in 0..count {
            let lookup = Lookup { guess: index.guess(lookups[at].hash), ..lookups[at] };
            entries.prefetch(lookup.guess as usize);
            (lookups[guessed], strangers[at - guessed]) = (lookup, lookup);
            guessed += usize::from(lookup.guess != 0);
        }
        for &Lookup { hash, key, .. } in &strangers[..count - guessed] {
            found(key as usize, self.find_or_add(&keys[key as usize], hash));
        }
        for &Lookup { hash, key: position, guess } in &lookups[..guessed] {
            let key = &keys[position as usize];
            let is_right = E::same(self.get(guess).key(), key);
            found(position as usize, if is_right { guess } else { self.find_or_add(key, hash) });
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
