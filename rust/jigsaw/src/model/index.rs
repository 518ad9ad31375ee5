//! The index of a cell's candidates: a hash table from the labels that its filled neighbours show.

use crate::model::puzzle::Edges;

/// Four labels as one key.
pub fn packed(joints: Edges) -> u64 {
    joints.into_iter().rev().fold(0, |all, joint| all << 16 | u64::from(joint))
}

#[derive(Clone, Debug)]
pub struct Index<T> {
    /// The bits of a key that matter.
    mask: u64,
    shift: u32,
    /// Where each bucket begins in `entries`, and where the last one ends.
    starts: Vec<u32>,
    entries: Vec<(u64, T)>,
}

impl<T: Copy + Default> Index<T> {
    pub fn new(mask: u64, items: impl DoubleEndedIterator<Item = (u64, T)> + ExactSizeIterator + Clone) -> Self {
        let buckets = (2 * items.len()).next_power_of_two().max(2);
        let (starts, entries) = (vec![0; buckets + 1], vec![Default::default(); items.len()]);
        let mut index = Self { mask, shift: 64 - buckets.ilog2(), starts, entries };
        // A counting sort: each bucket's mark begins at its end, and moves back to its start.
        for (key, _) in items.clone() {
            let bucket = index.bucket(key & mask);
            index.starts[bucket] += 1;
        }
        (0..buckets).for_each(|bucket| index.starts[bucket + 1] += index.starts[bucket]);
        for (key, item) in items.rev() {
            let bucket = index.bucket(key & mask);
            index.starts[bucket] -= 1;
            index.entries[index.starts[bucket] as usize] = (key & mask, item);
        }
        index
    }

    #[inline]
    fn bucket(&self, key: u64) -> usize {
        (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize
    }

    /// The items with this key, in the order that they were given.
    #[inline]
    pub fn get(&self, key: u64) -> impl DoubleEndedIterator<Item = &T> {
        let key = key & self.mask;
        let bucket = self.bucket(key);
        let entries = &self.entries[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
        entries.iter().filter(move |entry| entry.0 == key).map(|entry| &entry.1)
    }

    pub fn all(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.entries.iter().map(|entry| &entry.1)
    }
}
