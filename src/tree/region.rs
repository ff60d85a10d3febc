//! Growable zeroed memory. A large region comes straight from the system: its pages cost nothing
//! until they are touched, and go back when it shrinks. A small one comes from the heap.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::{MmapOptions, MmapRaw};

use crate::base::{Budget, OutOfMemory};

pub const HUGE_PAGE: usize = 2 << 20;
/// Mapping and unmapping cost more than clearing this many bytes.
const MAPPED_FROM: usize = 96 << 10;
/// Huge pages make scattered reads cheaper, but the first touch of each clears all of it.
const HUGE_FROM: usize = 2 * HUGE_PAGE;

/// An array of `T` that starts as zeros.
pub struct Region<T> {
    start: NonNull<T>,
    len: usize,
    owner: Owner<T>,
}

#[allow(dead_code, reason = "the memory is reached through the region's pointer")]
enum Owner<T> {
    Heap(Vec<T>),
    Mapping(MmapRaw),
}

// SAFETY: a region owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Region<T> {}
// SAFETY: the same.
unsafe impl<T: Sync> Sync for Region<T> {}

impl<T: Zeroable> Region<T> {
    pub fn new(len: usize) -> Result<Self, OutOfMemory> {
        if len * size_of::<T>() < MAPPED_FROM {
            let mut items: Vec<T> = std::iter::repeat_with(T::zeroed).take(len).collect();
            let start = NonNull::new(items.as_mut_ptr()).ok_or(OutOfMemory)?;
            return Ok(Self { start, len, owner: Owner::Heap(items) });
        }
        let map = MmapOptions::new().len(Self::bytes_for(len)).map_anon();
        let map = MmapRaw::from(map.or(Err(OutOfMemory))?);
        Ok(Self { start: Self::start_using(&map), len, owner: Owner::Mapping(map) })
    }

    /// The system only aligns a mapping for huge pages if its length is a multiple of them.
    fn bytes_for(len: usize) -> usize {
        let bytes = len.max(1) * size_of::<T>();
        if bytes >= HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes }
    }

    fn start_using(map: &MmapRaw) -> NonNull<T> {
        if map.len() >= HUGE_FROM {
            // Only advice: without huge pages everything works, more slowly.
            #[cfg(target_os = "linux")]
            let _ = map.advise(memmap2::Advice::HugePage);
        }
        NonNull::new(map.as_mut_ptr().cast()).expect("no mapping is at address 0")
    }

    /// Keeps the items that fit. Added items have no particular value. Where the system cannot
    /// move a mapping, the items are copied, and the copy has to fit in the budget.
    pub fn resize(&mut self, len: usize, budget: &Budget) -> Result<(), OutOfMemory> {
        #[cfg(target_os = "linux")]
        if let Owner::Mapping(map) = &mut self.owner {
            let options = memmap2::RemapOptions::new().may_move(true);
            // SAFETY: the mapping is anonymous, and `&mut self` shows that nothing points into it.
            unsafe { map.remap(Self::bytes_for(len), options) }.or(Err(OutOfMemory))?;
            (self.start, self.len) = (Self::start_using(map), len);
            return Ok(());
        }
        let kept = len.min(self.len);
        let is_large = matches!(self.owner, Owner::Mapping(_));
        let _copy = budget.reserve(usize::from(is_large) * kept * size_of::<T>())?;
        let mut resized = Self::new(len)?;
        resized.as_mut_slice()[..kept].swap_with_slice(&mut self.as_mut_slice()[..kept]);
        *self = resized;
        Ok(())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_, T> {
        View { start: self.start, len: self.len, region: PhantomData }
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: as in `View::slice`, and `&mut self` makes this the only reference.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }

    /// The memory of some items, which may reach beyond the end.
    pub fn pages(&self, items: Range<usize>) -> Pages {
        let address = |item: usize| self.start.addr().get() + item.min(self.len) * size_of::<T>();
        Pages(address(items.start) / HUGE_PAGE * HUGE_PAGE..address(items.end))
    }
}

/// A region's address and length by value, so that a hot loop can keep them in registers. Unlike a
/// slice, it leaves room for writing the items that nobody refers to.
pub struct View<'a, T> {
    start: NonNull<T>,
    len: usize,
    region: PhantomData<&'a Region<T>>,
}

// SAFETY: it stands for a `&Region<T>`.
unsafe impl<T: Sync> Send for View<'_, T> {}
// SAFETY: the same.
unsafe impl<T: Sync> Sync for View<'_, T> {}

impl<T> Copy for View<'_, T> {}

impl<T> Clone for View<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<'a, T> View<'a, T> {
    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    /// The address of `count` items, at least one. Panics unless they all exist.
    #[inline(always)]
    pub fn pointer(self, first: usize, count: usize) -> *mut T {
        assert!(first < self.len && count <= self.len - first);
        self.start.as_ptr().wrapping_add(first)
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> &'a T {
        &self.slice(index, 1)[0]
    }

    #[inline(always)]
    pub fn slice(self, first: usize, count: usize) -> &'a [T] {
        // SAFETY: the items are inside the region, page-aligned memory suits any `T` used here, and
        // each holds zeros or a value that was written as a `T`.
        unsafe { std::slice::from_raw_parts(self.pointer(first, count), count) }
    }

    /// Starts loading an item into the cache. Any index is harmless.
    #[inline(always)]
    pub fn prefetch(self, index: usize) {
        let start = self.start.as_ptr().wrapping_add(index).cast::<u8>();
        for line in 0..size_of::<T>().div_ceil(64) {
            prefetch(start.wrapping_add(64 * line));
        }
    }
}

/// Addresses that will soon be written. First touching a page can take milliseconds, most of all in
/// a virtual machine, so a thread with nothing else to do gets that over with.
pub struct Pages(#[cfg_attr(not(target_os = "linux"), allow(dead_code))] Range<usize>);

impl Pages {
    pub fn prepare(self) {
        #[cfg(target_os = "linux")]
        // SAFETY: this advice changes no byte, and merely fails if the region has since moved.
        unsafe {
            let _ = rustix::mm::madvise(
                self.0.start as *mut _,
                self.0.len(),
                rustix::mm::Advice::LinuxPopulateWrite,
            );
        }
    }
}

#[inline(always)]
fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 processor has SSE.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults and changes no register.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
    let _ = address;
}
