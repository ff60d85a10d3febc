//! Growable zeroed memory straight from the system: pages cost nothing until they are touched,
//! and go back when the region shrinks.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Zeroable;
use memmap2::{MmapOptions, MmapRaw};

use crate::error::OutOfMemory;

pub const HUGE_PAGE: usize = 2 << 20;

/// Huge pages make scattered reads cheaper. But a virtual machine's host has often taken the free
/// ones back, and they then cost several times as much to touch first.
const HUGE_FROM: usize = 128 << 20;
const HUGE_FROM_IF_SCATTERED: usize = 2 * HUGE_PAGE;

/// An array of `T` that starts as zeros. Its items are never dropped.
pub struct Region<T> {
    map: MmapRaw,
    len: usize,
    /// The size in bytes from which huge pages are asked for.
    huge_from: usize,
    items: PhantomData<T>,
}

impl<T: Zeroable> Region<T> {
    /// For items that tend to be used along with their neighbours.
    pub fn new(len: usize) -> Result<Self, OutOfMemory> {
        Self::mapped(len, HUGE_FROM)
    }

    /// For items that are used in no order at all.
    pub fn scattered(len: usize) -> Result<Self, OutOfMemory> {
        Self::mapped(len, HUGE_FROM_IF_SCATTERED)
    }

    fn mapped(len: usize, huge_from: usize) -> Result<Self, OutOfMemory> {
        let map = MmapOptions::new().len(Self::bytes_for(len)).map_anon();
        let region =
            Self { map: map.or(Err(OutOfMemory))?.into(), len, huge_from, items: PhantomData };
        region.ask_for_huge_pages();
        Ok(region)
    }

    /// The system only aligns a mapping for huge pages if its length is a multiple of them.
    fn bytes_for(len: usize) -> usize {
        let bytes = len.max(1) * size_of::<T>();
        if bytes >= HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes }
    }

    fn ask_for_huge_pages(&self) {
        #[cfg(target_os = "linux")]
        if self.map.len() >= self.huge_from {
            // Only advice: without huge pages everything works, more slowly.
            let _ = self.map.advise(memmap2::Advice::HugePage);
        }
    }

    /// Keeps the items that fit. Added items have no particular value.
    #[cfg(target_os = "linux")]
    pub fn resize(&mut self, len: usize) -> Result<(), OutOfMemory> {
        let options = memmap2::RemapOptions::new().may_move(true);
        // SAFETY: the mapping is anonymous, and `&mut self` shows that nothing points into it.
        unsafe { self.map.remap(Self::bytes_for(len), options) }.or(Err(OutOfMemory))?;
        self.len = len;
        self.ask_for_huge_pages();
        Ok(())
    }

    /// Keeps the items that fit. Added items have no particular value.
    #[cfg(not(target_os = "linux"))]
    pub fn resize(&mut self, len: usize) -> Result<(), OutOfMemory> {
        let mut resized = Self::mapped(len, self.huge_from)?;
        let kept = len.min(self.len);
        resized.as_mut_slice()[..kept].swap_with_slice(&mut self.as_mut_slice()[..kept]);
        *self = resized;
        Ok(())
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The address of an item. Panics if there is no such item.
    #[inline(always)]
    pub fn pointer(&self, index: usize) -> *mut T {
        assert!(index < self.len);
        self.map.as_mut_ptr().cast::<T>().wrapping_add(index)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> &T {
        // SAFETY: the item is inside the mapping, page-aligned memory suits any `T` used here, and
        // it holds zeros or a value that was written as a `T`.
        unsafe { &*self.pointer(index) }
    }

    pub fn as_mut_slice(&mut self) -> &mut [T] {
        // SAFETY: as in `get`, and `&mut self` makes this the only reference.
        unsafe { std::slice::from_raw_parts_mut(self.map.as_mut_ptr().cast(), self.len) }
    }

    /// The memory of some items, which may reach beyond the end.
    pub fn pages(&self, items: Range<usize>) -> Pages {
        let address = |item: usize| self.map.as_ptr().addr() + item.min(self.len) * size_of::<T>();
        Pages(address(items.start) / HUGE_PAGE * HUGE_PAGE..address(items.end))
    }

    /// Starts loading an item into the cache. Any index is harmless.
    #[inline(always)]
    pub fn prefetch(&self, index: usize) {
        let start = self.map.as_ptr().wrapping_add(index * size_of::<T>());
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
            libc::madvise(self.0.start as *mut _, self.0.len(), libc::MADV_POPULATE_WRITE);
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
