//! Memory that may be refused. Whatever grows with the input is taken here, or through `try_reserve`.

use std::ops::{Deref, DerefMut};

use memmap2::MmapMut;

use crate::Error;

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
}

enum Source {
    Heap(Vec<u8>),
    Mapped(MmapMut),
}

impl Zeroed {
    /// At least `len` bytes.
    pub fn new(len: usize) -> Result<Self, Error> {
        if len < HUGE_PAGE {
            let bytes = filled(0, len + CACHE_LINE)?;
            return Ok(Self { start: bytes.as_ptr().addr().wrapping_neg() % CACHE_LINE, source: Source::Heap(bytes) });
        }
        let map = MmapMut::map_anon(len.saturating_add(2 * HUGE_PAGE)).map_err(|_| Error::OutOfMemory)?;
        // On small pages, the faults would take longer than cutting most sheets. It is only advice.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { start: map.as_ptr().addr().wrapping_neg() % HUGE_PAGE, source: Source::Mapped(map) })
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
