//! The record of the cuts, by size.

use tilewright_vector::ones;

use crate::error::Error;
use crate::plane::PlaneLayout;

/// Each size that is cut and how often, the largest first.
pub type Counts = Vec<(usize, u64)>;

/// The cuts of one size.
pub struct SizeGroup {
    pub size: usize,
    pub count: u64,
    /// Each cut's row and column in cutting order, if they are being listed. Single cells never are.
    pub corners: Vec<[u32; 2]>,
    listing: bool,
}

impl SizeGroup {
    #[inline]
    pub fn add(&mut self, row: usize, col: usize) -> Result<(), Error> {
        self.count += 1;
        if self.listing {
            self.corners.try_reserve(1)?;
            self.corners.push([row as u32, col as u32]);
        }
        Ok(())
    }

    /// Add a cut for each bit of `picks`, which stand for the words from byte `at` of a plane.
    #[inline(always)]
    pub fn add_words(&mut self, layout: PlaneLayout, at: usize, picks: &[[u8; 8]]) -> Result<(), Error> {
        let mut count = 0;
        for &word in picks {
            count += u64::from(u64::from_le_bytes(word).count_ones());
        }
        self.count += count;
        if self.listing && count > 0 {
            self.corners.try_reserve(count as usize)?;
            self.list(layout, at, picks);
        }
        Ok(())
    }

    fn list(&mut self, layout: PlaneLayout, at: usize, picks: &[[u8; 8]]) {
        for (nth, &word) in picks.iter().enumerate().filter(|(_, word)| **word != [0; 8]) {
            let (row, col) = layout.place(at + 8 * nth);
            self.corners.extend(ones(u64::from_le_bytes(word)).map(|bit| [row as u32, (col + bit) as u32]));
        }
    }
}

pub struct CutRecord {
    /// The largest size first. A group may be empty.
    pub(crate) groups: Vec<SizeGroup>,
    listing: bool,
}

impl CutRecord {
    pub fn counting() -> Self {
        Self { groups: Vec::new(), listing: false }
    }

    pub(crate) fn listing() -> Self {
        Self { groups: Vec::new(), listing: true }
    }

    /// Add groups for the spans from `longest` down to `least`, which are below all that came before.
    pub(crate) fn open(&mut self, longest: usize, least: usize) -> Result<&mut [SizeGroup], Error> {
        let (before, listing) = (self.groups.len(), self.listing);
        self.groups.try_reserve(longest + 1 - least)?;
        let empty = |span| SizeGroup { size: span + 1, count: 0, corners: Vec::new(), listing };
        self.groups.extend((least..=longest).rev().map(empty));
        Ok(&mut self.groups[before..])
    }

    /// The group of a size that is no larger than any that came before.
    pub(crate) fn group(&mut self, size: usize) -> Result<&mut SizeGroup, Error> {
        if self.groups.last().is_none_or(|last| last.size != size) {
            self.open(size - 1, size - 1)?;
        }
        let last = self.groups.len() - 1;
        Ok(&mut self.groups[last])
    }

    pub fn cuts(&self) -> u64 {
        self.groups.iter().map(|group| group.count).sum()
    }

    /// The cells that the cuts cover.
    pub fn cells(&self) -> u64 {
        self.groups.iter().map(|group| (group.size as u64).pow(2) * group.count).sum()
    }

    pub fn counts(&self) -> Result<Counts, Error> {
        let mut counts = Counts::new();
        counts.try_reserve_exact(self.groups.len())?;
        counts.extend(self.groups.iter().map(|group| (group.size, group.count)).filter(|&(_, count)| count > 0));
        Ok(counts)
    }
}
