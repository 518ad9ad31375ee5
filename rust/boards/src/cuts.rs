//! The cuts of sheets, in cutting order. The single cells, often the most numerous, are kept as a bit each.

use std::vec;

use tilewright_vector::Vector;

use crate::error::Error;
use crate::meter::Meter;
use crate::plane::{Plane, PlaneLayout};
use crate::record::{CutRecord, SizeGroup};
use crate::sheet::{Pattern, Sheet, Square};

/// The cuts of some sheets, each with its sheet's number. Both kinds start with the number of their first sheet.
pub enum Cuts {
    OfSheet(usize, SheetCuts),
    OfMosaic(usize, vec::IntoIter<(u32, Square)>),
}

impl Cuts {
    /// How many there are, before any is taken.
    pub fn total(&self) -> u64 {
        match self {
            Self::OfSheet(_, cuts) => cuts.total,
            Self::OfMosaic(_, cuts) => cuts.len() as u64,
        }
    }
}

impl Iterator for Cuts {
    type Item = (usize, Square);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::OfSheet(number, cuts) => cuts.next().map(|square| (*number, square)),
            Self::OfMosaic(first, cuts) => cuts.next().map(|(slot, square)| (*first + slot as usize, square)),
        }
    }
}

pub struct SheetCuts {
    groups: vec::IntoIter<SizeGroup>,
    size: u32,
    corners: vec::IntoIter<[u32; 2]>,
    singles: Option<Singles>,
    /// How many there are in all.
    pub total: u64,
}

impl SheetCuts {
    pub(crate) fn new(sheet: &Sheet, pattern: Pattern, record: CutRecord, meter: &mut Meter) -> Result<Self, Error> {
        let has_singles = record.groups.last().is_some_and(|group| group.size == 1);
        let singles = has_singles.then(|| Singles::new(sheet, pattern, &record, meter)).transpose()?;
        let total = record.cuts();
        Ok(Self { groups: record.groups.into_iter(), size: 0, corners: vec::IntoIter::default(), singles, total })
    }
}

impl Iterator for SheetCuts {
    type Item = Square;

    #[inline]
    fn next(&mut self) -> Option<Square> {
        loop {
            if let Some([row, col]) = self.corners.next() {
                return Some(Square { row, col, size: self.size });
            }
            let Some(group) = self.groups.next() else { return self.singles.as_mut()?.next() };
            (self.size, self.corners) = (group.size as u32, group.corners.into_iter());
        }
    }
}

/// The cells that no larger cut took.
struct Singles {
    plane: Plane,
    /// The word being listed, what is left of it, and the byte after it, all counted from the plane's origin.
    word: u64,
    next_byte: usize,
    row: u64,
    row_start: u64,
}

impl Singles {
    fn new(sheet: &Sheet, pattern: Pattern, record: &CutRecord, meter: &mut Meter) -> Result<Self, Error> {
        let layout = PlaneLayout::new(sheet.rows, sheet.row_bytes(), 0);
        let mut plane = match pattern {
            Pattern::Checker => Plane::of_cells(sheet, layout, |_| 0xFF, meter)?,
            Pattern::Solid => Plane::of_ones(sheet, layout, meter)?,
        };
        for SizeGroup { size, corners, .. } in &record.groups {
            for [row, col] in corners.iter().map(|corner| corner.map(|each| each as usize)) {
                plane.clear(row..row + size, col..col + size, meter)?;
            }
        }
        Ok(Self { plane, word: 0, next_byte: 0, row: 0, row_start: 0 })
    }

    #[inline]
    fn next(&mut self) -> Option<Square> {
        let layout = self.plane.layout;
        while self.word == 0 {
            if self.next_byte >= layout.body().len() {
                return None;
            }
            self.word = u64::load(&self.plane.bytes, layout.origin + self.next_byte);
            self.next_byte += 8;
        }
        let bit = 8 * (self.next_byte as u64 - 8) + u64::from(self.word.trailing_zeros());
        self.word &= self.word - 1;
        let row_bits = 8 * layout.stride as u64;
        if bit - self.row_start >= row_bits {
            self.row = bit / row_bits;
            self.row_start = self.row * row_bits;
        }
        Some(Square { row: self.row as u32, col: (bit - self.row_start) as u32, size: 1 })
    }
}
