//! Memory that may be refused. Whatever grows with the input is taken here, or through `try_reserve`.

use std::ops::{Deref, DerefMut};
use std::slice;

use memmap2::MmapMut;

use crate::error::Error;

const CACHE_LINE: usize = 64;
const HUGE_PAGE: usize = 2 << 20;

pub fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>, Error> {
    let mut items = Vec::new();
    items.try_reserve_exact(len)?;
    items.resize(len, value);
    Ok(items)
}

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
    pub fn new(len: usize) -> Result<Self, Error> {
        Self::with_huge_pages(len, len.saturating_add(HUGE_PAGE))
    }

    /// Likewise, but touching the last bytes does not take a whole huge page.
    pub fn exact(len: usize) -> Result<Self, Error> {
        Self::with_huge_pages(len, len)
    }

    /// Ask for as many huge pages as fit in `huge` bytes.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    fn with_huge_pages(len: usize, huge: usize) -> Result<Self, Error> {
        if len < HUGE_PAGE {
            let bytes = filled(0, len + CACHE_LINE)?;
            let start = bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE;
            return Ok(Self { source: Source::Heap(bytes), start, len });
        }
        let map = MmapMut::map_anon(len.saturating_add(2 * HUGE_PAGE)).map_err(|_| Error::OutOfMemory)?;
        let start = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        // On small pages, the faults would take longer than cutting most sheets. It is only advice.
        #[cfg(target_os = "linux")]
        let _ = map.advise_range(memmap2::Advice::HugePage, start, huge / HUGE_PAGE * HUGE_PAGE);
        Ok(Self { source: Source::Mapped(map), start, len })
    }

    #[inline]
    #[allow(unsafe_code)]
    pub fn as_u16(&self) -> &[u16] {
        // SAFETY: the bytes start on a cache line, and any two make a `u16`.
        unsafe { slice::from_raw_parts(self.as_ptr().cast(), self.len / 2) }
    }

    #[inline]
    #[allow(unsafe_code)]
    pub fn as_u16_mut(&mut self) -> &mut [u16] {
        // SAFETY: as above.
        unsafe { slice::from_raw_parts_mut(self.as_mut_ptr().cast(), self.len / 2) }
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
