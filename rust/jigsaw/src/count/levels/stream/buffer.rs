//! Memory that is read and written all over. On small pages, most accesses would also miss the processor's table of
//! pages, and the faults alone would take as long as a short count.

#![allow(unsafe_code)]

use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::Mutex;

use memmap2::MmapMut;
use tilewright_control::locked;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

/// Zeros that start on a cache line.
pub struct Buffer {
    first: NonNull<u64>,
    len: usize,
    /// Whichever of these holds the words. Neither moves them, and nothing else reaches them.
    _owner: Result<MmapMut, Vec<u64>>,
}

// SAFETY: a buffer owns its words, as a `Vec` does.
unsafe impl Send for Buffer {}
// SAFETY: as above.
unsafe impl Sync for Buffer {}

impl Buffer {
    pub fn new(len: usize) -> Self {
        let map = (8 * len >= HUGE_PAGE).then(|| MmapMut::map_anon(8 * len + HUGE_PAGE).ok()).flatten();
        let mut owner = map.ok_or_else(|| vec![0; len + CACHE_LINE / 8]);
        let (start, alignment) = match &mut owner {
            Ok(map) => (NonNull::from(&mut map[..]).cast::<u64>(), HUGE_PAGE),
            Err(words) => (NonNull::from(&mut words[..]).cast(), CACHE_LINE),
        };
        let skipped = start.addr().get().wrapping_neg() % alignment;
        #[cfg(target_os = "linux")]
        let _ = owner.as_ref().map(|map| map.advise_range(memmap2::Advice::HugePage, skipped, 8 * len));
        // SAFETY: the owner is `alignment` bytes longer than `len` words.
        Self { first: unsafe { start.byte_add(skipped) }, len, _owner: owner }
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        // SAFETY: the owner keeps `len` words from `first`, which began as zeros.
        unsafe { std::slice::from_raw_parts(self.first.as_ptr(), self.len) }
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        // SAFETY: as in `deref`, and `self` is borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.first.as_ptr(), self.len) }
    }
}

/// Buffers that are done with, kept because fresh pages are slow to get.
#[derive(Default)]
pub struct Shelf(Mutex<Vec<Buffer>>);

impl Shelf {
    /// It holds whatever it held before.
    pub fn take(&self, len: usize) -> Buffer {
        let mut spare = locked(&self.0);
        let found = spare.iter().position(|buffer| buffer.len == len).map(|at| spare.swap_remove(at));
        drop(spare);
        found.unwrap_or_else(|| Buffer::new(len))
    }

    pub fn clear(&self) {
        locked(&self.0).clear();
    }

    pub fn put(&self, buffer: Buffer) {
        locked(&self.0).push(buffer);
    }
}

/// Ask for the cache line of `items[at]`, which need not exist.
#[inline]
pub fn prefetch<T>(items: &[T], at: usize) {
    let address = items.as_ptr().wrapping_add(at);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and every x86-64 has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and every AArch64 has it.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}
