//! Large memory, which may be refused; and asking the cache for a part of it.

use std::ops::{Deref, DerefMut};

use bytemuck::{cast_slice, cast_slice_mut};
use memmap2::MmapMut;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

#[derive(Clone, Copy, Debug)]
pub struct OutOfMemory;

/// Zeroed bytes that start on a cache line. Large ones cost nothing until they are touched.
pub struct Zeroed {
    source: Source,
    start: usize,
    len: usize,
}

enum Source {
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

impl Zeroed {
    pub fn new(len: usize) -> Result<Self, OutOfMemory> {
        Self::with_huge_pages(len, len.saturating_add(HUGE_PAGE))
    }

    /// Likewise, but touching the last bytes does not take a whole huge page.
    pub fn exact(len: usize) -> Result<Self, OutOfMemory> {
        Self::with_huge_pages(len, len)
    }

    /// Ask for as many huge pages as fit in `huge` bytes.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    fn with_huge_pages(len: usize, huge: usize) -> Result<Self, OutOfMemory> {
        if len < HUGE_PAGE {
            let mut bytes = Vec::new();
            bytes.try_reserve_exact(len + CACHE_LINE).map_err(|_| OutOfMemory)?;
            bytes.resize(len + CACHE_LINE, 0);
            let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
            return Ok(Self { source: Source::Heap(bytes), start, len });
        }
        let map = MmapMut::map_anon(len.saturating_add(2 * HUGE_PAGE)).map_err(|_| OutOfMemory)?;
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        // On small pages, the faults would take longer than cutting most sheets, or than a short count.
        // It is only advice.
        #[cfg(target_os = "linux")]
        let _ = map.advise_range(memmap2::Advice::HugePage, start, huge / HUGE_PAGE * HUGE_PAGE);
        Ok(Self { source: Source::Mapped(map), start, len })
    }

    #[inline]
    pub fn as_u16(&self) -> &[u16] {
        cast_slice(&self[..self.len / 2 * 2])
    }

    #[inline]
    pub fn as_u16_mut(&mut self) -> &mut [u16] {
        let len = self.len / 2 * 2;
        cast_slice_mut(&mut self[..len])
    }

    #[inline]
    pub fn as_u64(&self) -> &[u64] {
        cast_slice(&self[..self.len / 8 * 8])
    }

    #[inline]
    pub fn as_u64_mut(&mut self) -> &mut [u64] {
        let len = self.len / 8 * 8;
        cast_slice_mut(&mut self[..len])
    }
}

impl Deref for Zeroed {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        match &self.source {
            Source::Heap(bytes) => &bytes[self.start..],
            Source::Mapped(map) => &map[self.start..],
        }
    }
}

impl DerefMut for Zeroed {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        match &mut self.source {
            Source::Heap(bytes) => &mut bytes[self.start..],
            Source::Mapped(map) => &mut map[self.start..],
        }
    }
}

/// Ask for the cache line of `items[at]`, which need not exist.
#[inline]
#[allow(unsafe_code)]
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
