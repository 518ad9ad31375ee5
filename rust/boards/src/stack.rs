//! Sheets of one size, one after another.

use crate::sheet::Sheet;
use crate::tuning::BYTES_A_MOSAIC;

#[derive(Clone, Copy, Debug)]
pub struct Stack<'a> {
    /// The first sheet, which also gives the size.
    pub(crate) top: Sheet<'a>,
    pub(crate) bits: &'a [u8],
}

impl<'a> From<Sheet<'a>> for Stack<'a> {
    fn from(sheet: Sheet<'a>) -> Self {
        Self { top: sheet, bits: sheet.bits }
    }
}

impl<'a> Stack<'a> {
    /// `None` unless `bits` holds exactly `length` such sheets, and at least one.
    pub fn new(length: usize, rows: usize, cols: usize, bits: &'a [u8]) -> Option<Self> {
        let each = Sheet::packed_len(rows, cols).filter(|each| each.checked_mul(length) == Some(bits.len()))?;
        Some(Self { top: Sheet { rows, cols, bits: bits.get(..each)? }, bits })
    }

    pub fn length(&self) -> usize {
        self.bits.len() / self.top.bits.len()
    }

    pub fn cells(&self) -> u64 {
        self.top.cells() * self.length() as u64
    }

    /// The sizes that each sheet has a count of: from 0 to its shorter side.
    pub fn counts_each(&self) -> usize {
        self.top.rows.min(self.top.cols) + 1
    }

    pub(crate) fn shape(&self) -> (usize, usize) {
        (self.top.rows, self.top.cols)
    }

    pub(crate) fn sheets(self) -> impl Iterator<Item = Sheet<'a>> {
        self.bits.chunks_exact(self.top.bits.len()).map(move |bits| Sheet { bits, ..self.top })
    }

    /// Shorter stacks of the same sheets: as many in each as fill a mosaic, or else one.
    pub(crate) fn split(self, for_mosaics: bool) -> impl Iterator<Item = Self> {
        let each = self.top.bits.len();
        let most = if for_mosaics { (BYTES_A_MOSAIC / each).max(1) } else { 1 };
        self.bits.chunks(most * each).map(move |bits| Self { top: Sheet { bits: &bits[..each], ..self.top }, bits })
    }
}
