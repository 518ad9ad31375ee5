//! The cuts of a sheet, in cutting order. The single cells, often the most numerous, are kept as a bit each.

use std::vec;

use tilewright_vector::Vector;

use crate::error::Error;
use crate::meter::Meter;
use crate::plane::{Layout, Plane};
use crate::sheet::{Pattern, Sheet, Square};
use crate::tally::{Group, Tally};
use crate::tuning::CELLS_A_TILE;

pub struct Cuts {
    groups: vec::IntoIter<Group>,
    size: u32,
    corners: vec::IntoIter<[u32; 2]>,
    singles: Option<Singles>,
    /// How many there are in all.
    pub total: u64,
}

impl Cuts {
    pub(crate) fn new(sheet: &Sheet, pattern: Pattern, tally: Tally, meter: &mut Meter) -> Result<Self, Error> {
        let has_singles = tally.groups.last().is_some_and(|group| group.size == 1);
        let singles = has_singles.then(|| Singles::new(sheet, pattern, &tally, meter)).transpose()?;
        let total = tally.cuts();
        Ok(Self { groups: tally.groups.into_iter(), size: 0, corners: vec::IntoIter::default(), singles, total })
    }
}

impl Iterator for Cuts {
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
    fn new(sheet: &Sheet, pattern: Pattern, tally: &Tally, meter: &mut Meter) -> Result<Self, Error> {
        let stride = sheet.row_bytes();
        let mut plane = Plane::new(Layout::new(sheet.rows, stride, 0))?;
        let body = &mut plane.bytes[plane.layout.body()];
        for (target, source) in body.chunks_mut(CELLS_A_TILE).zip(sheet.bits.chunks(CELLS_A_TILE)) {
            match pattern {
                Pattern::Checker => target.fill(0xFF),
                Pattern::Solid => target.iter_mut().zip(source).for_each(|(to, from)| *to = from.reverse_bits()),
            }
            meter.spend(CELLS_A_TILE)?;
        }
        for row in body.chunks_exact_mut(stride) {
            row[stride - 1] &= 0xFF >> (sheet.cols.wrapping_neg() % 8);
            meter.spend(8)?;
        }
        for Group { size, corners, .. } in &tally.groups {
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
