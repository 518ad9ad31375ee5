//! Large buffers, kept when they are done with, because fresh pages are slow to get.

use std::ops::{Deref, DerefMut};
use std::sync::Mutex;

use tilewright_control::{Control, Stopped, Zeroed, locked};

pub struct Buffer(Zeroed);

impl Buffer {
    /// So many zeros. If the system refuses, the count stops.
    pub fn new(len: usize, control: &Control) -> Result<Self, Stopped> {
        control.granted(Zeroed::exact(8 * len)).map(Self)
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        self.0.as_u64()
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        self.0.as_u64_mut()
    }
}

#[derive(Default)]
pub struct Shelf(Mutex<Vec<Buffer>>);

impl Shelf {
    /// It holds whatever it held before.
    pub fn take(&self, len: usize, control: &Control) -> Result<Buffer, Stopped> {
        let mut spare = locked(&self.0);
        let found = spare.iter().position(|buffer| buffer.len() == len).map(|at| spare.swap_remove(at));
        drop(spare);
        found.map_or_else(|| Buffer::new(len, control), Ok)
    }

    pub fn clear(&self) {
        locked(&self.0).clear();
    }

    pub fn put(&self, buffer: Buffer) {
        locked(&self.0).push(buffer);
    }
}
