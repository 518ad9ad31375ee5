//! The record of the cuts of two cells a side or more.

use crate::plane::Layout;
use crate::{Counts, Error};

/// The cuts of one size.
pub struct Group {
    pub size: usize,
    pub count: u64,
    /// Each cut's row and column in cutting order, if they are being listed.
    pub corners: Vec<[u32; 2]>,
    listing: bool,
}

impl Group {
    #[inline]
    pub fn add(&mut self, row: usize, col: usize) -> Result<(), Error> {
        self.count += 1;
        if self.listing {
            self.corners.try_reserve(1)?;
            self.corners.push([row as u32, col as u32]);
        }
        Ok(())
    }

    /// Add a cut for each bit of `picks`, which stands for the word at byte `at` of a plane.
    #[inline(always)]
    pub fn add_word(&mut self, layout: Layout, at: usize, picks: u64) -> Result<(), Error> {
        self.count += u64::from(picks.count_ones());
        if self.listing && picks != 0 { self.list_word(layout, at, picks) } else { Ok(()) }
    }

    fn list_word(&mut self, layout: Layout, at: usize, picks: u64) -> Result<(), Error> {
        let (row, col) = layout.place(at);
        self.corners.try_reserve(picks.count_ones() as usize)?;
        self.corners.extend(crate::sweep::ones(picks).map(|bit| [row as u32, (col + bit) as u32]));
        Ok(())
    }
}

pub struct Tally {
    /// The largest size first. A group may be empty.
    pub groups: Vec<Group>,
    pub min_size: usize,
    listing: bool,
}

impl Tally {
    pub fn new(min_size: usize, listing: bool) -> Self {
        Self { groups: Vec::new(), min_size, listing }
    }

    pub fn least_span(&self) -> usize {
        self.min_size.max(2) - 1
    }

    /// Add groups for the spans from `longest` down to `least`, which are below all that came before.
    pub fn open(&mut self, longest: usize, least: usize) -> Result<&mut [Group], Error> {
        let (before, listing) = (self.groups.len(), self.listing);
        self.groups.try_reserve(longest + 1 - least)?;
        let empty = |span| Group { size: span + 1, count: 0, corners: Vec::new(), listing };
        self.groups.extend((least..=longest).rev().map(empty));
        Ok(&mut self.groups[before..])
    }

    /// The counts, with what is left of `cuttable` cells cut singly.
    pub fn counts(&self, cuttable: u64) -> Result<Counts, Error> {
        let larger = self.groups.iter().map(|group| (group.size, group.count));
        let singles = cuttable - larger.clone().map(|(size, count)| (size as u64).pow(2) * count).sum::<u64>();
        let mut counts = Counts::new();
        counts.try_reserve_exact(self.groups.len() + 1)?;
        counts.extend(larger.chain([(1, singles)]).filter(|&(_, count)| count > 0));
        Ok(counts)
    }
}
