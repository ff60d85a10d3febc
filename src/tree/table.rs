//! A set of entries that gives each distinct key one place, for any number of threads at once.
//!
//! Entries lie in the order they were made, so those made together share cache lines. Place 0
//! holds the blank key and is not indexed. Keys never change, and an entry is written before its
//! place is published. Growing and compacting need `&mut`, so they never meet a reader.
#![allow(unsafe_code)]

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::index::{Index, IndexView, Probe};
use super::region::{HUGE_PAGE, Pages, Region, View};
use crate::base::sync::{AtomicUsize, Zeroable};
use crate::base::{Budget, OutOfMemory, Pool};

/// The most places that a writer takes at a time. Those it has not used yet stay blank.
const BLOCK: usize = 32;

/// Blocks are short in a small table, so that a small pattern can have one.
#[inline(always)]
fn block_for(capacity: usize) -> usize {
    (capacity / 8).clamp(1, BLOCK)
}

/// An entry is one of these, or for a leaf one for each plane. The first decides if it is blank.
pub trait Entry: Zeroable + Sync + Sized {
    type Key;
    const HAS_PLANES: bool;
    fn new(key: &Self::Key) -> Self;
    /// The key of an entry.
    fn key(entry: &[Self]) -> &[Self::Key];
    fn same(a: &[Self::Key], b: &[Self::Key]) -> bool;
    fn is_blank(key: &[Self::Key]) -> bool;
    fn hash(key: &[Self::Key]) -> u64;
}

pub struct InternTable<E> {
    contents: Contents<E>,
    cursors: Vec<Cursor>,
    /// The places before this have been handed out by [`InternTable::pages_due`].
    prepared: usize,
}

struct Contents<E> {
    entries: Region<E>,
    planes: usize,
    block: usize,
    index: Index,
    taken: Counter,
}

/// On a cache line of its own, since writers keep changing it.
#[repr(align(128))]
struct Counter(AtomicUsize);

/// What is left of one writer's block.
#[derive(Default)]
#[repr(align(128))]
struct Cursor {
    next: usize,
    end: usize,
}

impl<E: Entry> InternTable<E> {
    pub fn new(capacity: usize, planes: usize) -> Result<Self, OutOfMemory> {
        let contents = Contents {
            entries: Region::new(capacity * planes)?,
            block: block_for(capacity),
            planes,
            index: Index::for_entries(capacity)?,
            taken: Counter(AtomicUsize::new(1)),
        };
        Ok(Self { contents, cursors: vec![Cursor::default()], prepared: 0 })
    }

    /// Places in use, blank ones included.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.contents.taken.0.load(Relaxed)
    }

    pub fn planes(&self) -> usize {
        self.contents.planes
    }

    pub fn capacity(&self) -> usize {
        self.contents.entries.len() / self.planes()
    }

    /// The length of the table once `writers` have added so many entries between them, at the most.
    #[inline(always)]
    pub fn len_after(&self, entries: usize, writers: usize) -> usize {
        self.len() + entries + writers * self.contents.block
    }

    pub fn entry_bytes(&self) -> usize {
        self.planes() * size_of::<E>()
    }

    /// The memory in use once there are `len` entries.
    pub fn bytes_at(&self, len: usize) -> usize {
        len * self.entry_bytes() + self.capacity() * Index::BYTES_PER_ENTRY
    }

    #[inline(always)]
    pub fn get(&self, place: u32) -> &[E] {
        self.contents.view().get(place)
    }

    #[inline(always)]
    pub fn prefetch(&self, place: u32) {
        self.contents.view().prefetch(place);
    }

    /// The pages just beyond those in use, if the table is large and has nearly reached new ones.
    pub fn pages_due(&mut self) -> Option<Pages> {
        let (page, used) = (HUGE_PAGE / size_of::<E>(), self.len() * self.planes());
        let wanted = (used.next_multiple_of(page) + 2 * page).min(self.contents.entries.len());
        let first = self.prepared.max(used.next_multiple_of(page));
        (used > page / 4 && first < wanted).then(|| {
            self.prepared = wanted;
            self.contents.entries.pages(first..wanted)
        })
    }

    /// The only writer, which needs no atomic read-modify-write.
    #[inline(always)]
    pub fn writer(&mut self) -> Writer<'_, E> {
        Writer {
            table: self.contents.view(),
            block: self.contents.block,
            cursor: &mut self.cursors[0],
            shared: false,
        }
    }

    /// A writer for each of `count` threads.
    pub fn writers(&mut self, count: usize) -> impl ExactSizeIterator<Item = Writer<'_, E>> {
        if self.cursors.len() < count {
            self.cursors.resize_with(count, Cursor::default);
        }
        let (table, block) = (self.contents.view(), self.contents.block);
        self.cursors[..count].iter_mut().map(move |cursor| Writer {
            table,
            block,
            cursor,
            shared: true,
        })
    }

    /// Makes room for `capacity` entries. No entry changes its place.
    pub fn grow(
        &mut self,
        capacity: usize,
        budget: &Budget,
        pool: Pool,
    ) -> Result<(), OutOfMemory> {
        let index = Index::for_entries(capacity)?;
        self.contents.entries.resize(capacity * self.planes(), budget)?;
        (self.contents.index, self.contents.block) = (index, block_for(capacity));
        self.fill_index(pool);
        Ok(())
    }

    /// Moves the entries at `kept` (rising, without place 0) to the front, and hands back the
    /// memory beyond them. `capacity` is a wish: at least the kept entries, and no more than there
    /// is now. The index is left empty, for [`Self::fill_index`].
    pub fn compact(&mut self, kept: impl Iterator<Item = u32>, capacity: usize, budget: &Budget) {
        let (planes, capacity) = (self.planes(), capacity.min(self.capacity()));
        let entries = self.contents.entries.as_mut_slice();
        let mut len = 1;
        for place in kept {
            (0..planes)
                .for_each(|at| entries.swap(len * planes + at, place as usize * planes + at));
            len += 1;
        }
        self.contents.taken.0.store(len, Relaxed);
        self.prepared = 0;
        for cursor in &mut self.cursors {
            (cursor.next, cursor.end) = (0, 0);
        }
        // If the system refuses, the table is merely smaller or larger than wished.
        let _ = self.contents.entries.resize(len * planes, budget);
        let _ = self.contents.entries.resize(capacity * planes, budget);
        if self.contents.index.reset(self.capacity()).is_err() {
            self.contents.index.clear();
        }
    }

    /// Every entry but the blank one, to change while the index is empty.
    pub fn entries_mut(&mut self) -> &mut [E] {
        let used = self.planes()..self.len() * self.planes();
        &mut self.contents.entries.as_mut_slice()[used]
    }

    /// Takes the first `count` places of a new table, for the caller to fill before the index.
    pub fn first_entries(&mut self, count: usize) -> &mut [E] {
        assert_eq!(self.contents.taken.0.swap(1 + count, Relaxed), 1);
        self.entries_mut()
    }

    pub fn fill_index(&mut self, pool: Pool) {
        const JOB: usize = 8192;
        let (table, len) = (self.contents.view(), self.len());
        let threads = pool.threads_for(len, 2 * JOB);
        pool.share(0..threads, (0..len).step_by(JOB), |_, first| {
            table.index_entries(first..len.min(first + JOB), threads > 1);
        });
    }
}

impl<E: Entry> Contents<E> {
    #[inline(always)]
    fn view(&self) -> TableView<'_, E> {
        let Self { entries, planes, index, taken, .. } = self;
        TableView { entries: entries.view(), planes: *planes, index: index.view(), taken }
    }
}

/// All that threads share of a table.
pub struct TableView<'a, E> {
    entries: View<'a, E>,
    planes: usize,
    pub index: IndexView<'a>,
    taken: &'a Counter,
}

impl<E> Copy for TableView<'_, E> {}

impl<E> Clone for TableView<'_, E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, E: Entry> TableView<'a, E> {
    #[inline(always)]
    fn planes(self) -> usize {
        if E::HAS_PLANES { self.planes } else { 1 }
    }

    #[inline(always)]
    pub fn get(self, place: u32) -> &'a [E] {
        self.entries.slice(place as usize * self.planes(), self.planes())
    }

    #[inline(always)]
    pub fn prefetch(self, place: u32) {
        self.entries.prefetch(place as usize * self.planes());
    }

    fn index_entries(self, places: Range<usize>, shared: bool) {
        /// Entries between a prefetch and its use.
        const RUN: usize = 64;
        let mut waiting = [(Probe::default(), 0); RUN];
        for place in places.start..places.end + RUN {
            let key = (place < places.end).then(|| E::key(self.get(place as u32)));
            let next = match key.filter(|key| !E::is_blank(key)) {
                Some(key) => (self.index.probe(E::hash(key)), place as u32),
                None => Default::default(),
            };
            if let (probe, place @ 1..) = std::mem::replace(&mut waiting[place % RUN], next) {
                self.index.find_or_insert(probe, shared, |_| false, || place);
            }
        }
    }
}

/// One thread's right to add entries. The table must have room for all that it adds.
pub struct Writer<'a, E> {
    pub table: TableView<'a, E>,
    cursor: &'a mut Cursor,
    block: usize,
    shared: bool,
}

impl<E: Entry> Writer<'_, E> {
    #[inline(always)]
    pub fn intern(&mut self, key: &[E::Key]) -> u32 {
        if E::is_blank(key) {
            0
        } else {
            self.find_or_add(key, self.table.index.probe(E::hash(key)))
        }
    }

    /// Calls `found` with the position and place of every key that is not blank. The cache misses
    /// of many keys overlap.
    #[inline(always)]
    pub fn intern_all(&mut self, keys: &[E::Key], mut found: impl FnMut(usize, u32)) {
        const RUN: usize = 32;
        let (table, planes) = (self.table, self.table.planes());
        let mut lookups = [(0, Probe::default()); RUN];
        for first in (0..keys.len() / planes).step_by(RUN) {
            let mut count = 0;
            for (at, key) in (first..first + RUN).zip(keys[first * planes..].chunks_exact(planes)) {
                lookups[count] = (at, table.index.probe(E::hash(key)));
                count += usize::from(!E::is_blank(key));
            }
            for &(_, probe) in &lookups[..count] {
                table.prefetch(table.index.guess(probe));
            }
            for &(at, probe) in &lookups[..count] {
                found(at, self.find_or_add(&keys[at * planes..][..planes], probe));
            }
        }
    }

    #[inline(always)]
    pub fn find_or_add(&mut self, key: &[E::Key], probe: Probe) -> u32 {
        // All that can panic comes before a slot is taken, since other threads wait for that.
        if self.cursor.next == self.cursor.end {
            self.take_block();
        }
        let (table, place, planes) = (self.table, self.cursor.next, self.table.planes());
        let (entry, key) = (table.entries.pointer(place * planes, planes), &key[..planes]);
        let is_wanted = |place| E::same(E::key(table.get(place)), key);
        table.index.find_or_insert(probe, self.shared, is_wanted, || {
            for (plane, key) in key.iter().enumerate() {
                // SAFETY: the place is in this writer's own block and is not published, so no
                // other reference to it exists.
                unsafe { entry.add(plane).write(E::new(key)) };
            }
            self.cursor.next = place + 1;
            place as u32
        })
    }

    #[cold]
    fn take_block(&mut self) {
        let (start, planes) =
            (self.table.taken.0.fetch_add(self.block, Relaxed), self.table.planes());
        let block = self.table.entries.pointer(start * planes, self.block * planes);
        // SAFETY: the counter gives each block to one writer, none of it is published, and zeros
        // are an entry.
        unsafe { block.write_bytes(0, self.block * planes) };
        (self.cursor.next, self.cursor.end) = (start, start + self.block);
    }
}
