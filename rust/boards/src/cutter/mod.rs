//! The cutter: a whole sheet at once, on planes of bits, with no scores.
//!
//! One plane says which 2x2 *blocks* of cells are boards and still uncut. A board of size `n` is then a square of
//! `n - 1` set bits a side, its *span*, whatever the pattern. Three methods share the spans, each taking time in
//! proportion to the cells: [`large`], [`medium`] and [`small`].
//!
//! All three rely on one fact. No earlier cut is smaller than the present one, so a square that was whole is still
//! whole if its four corners are. None may assume that no larger square is left, since its size may not be allowed.

mod blocks;
mod large;
mod medium;
mod small;
mod sweep;

use tilewright_vector::{Job, Lanes, Vector, dispatch};

use crate::error::Error;
use crate::meter::Meter;
use crate::mosaic::Mosaic;
use crate::record::CutRecord;
use crate::sheet::{Pattern, Sheet};
use crate::sizes::Sizes;

/// Make every cut of two cells a side or more. `alone` says that no other sheet is using the threads.
pub fn cut(
    sheet: &Sheet,
    pattern: Pattern,
    sizes: Sizes,
    alone: bool,
    record: &mut CutRecord,
    meter: &mut Meter,
) -> Result<(), Error> {
    if sizes.spans_within(1, sheet.longest_span()).is_none() {
        return Ok(());
    }
    let mut blocks = blocks::find(sheet, pattern, alone, meter.control())?;
    dispatch(meter.control().kernel, Cutting { blocks: &mut blocks, sizes, record, meter })
}

/// The same for every sheet of a mosaic.
pub fn cut_mosaic(
    mosaic: &Mosaic,
    pattern: Pattern,
    sizes: Sizes,
    record: &mut CutRecord,
    meter: &mut Meter,
) -> Result<(), Error> {
    if sizes.spans_within(1, mosaic.each.longest_span()).is_none() {
        return Ok(());
    }
    let mut blocks = blocks::find(&mosaic.whole(), pattern, false, meter.control())?;
    blocks.part_at_seams(&mosaic.each)?;
    dispatch(meter.control().kernel, Cutting { blocks: &mut blocks, sizes, record, meter })
}

struct Cutting<'a, 'b> {
    blocks: &'a mut blocks::Blocks,
    sizes: Sizes<'a>,
    record: &'a mut CutRecord,
    meter: &'a mut Meter<'b>,
}

impl Job for Cutting<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) -> Self::Output {
        let Self { blocks, sizes, record, meter } = self;
        if blocks.lines.iter().all(|&lines| lines == 0) {
            return Ok(());
        }
        large::cut::<V>(blocks, sizes, record, meter)?;
        medium::cut::<V>(blocks, sizes, record, meter)?;
        small::cut::<V>(blocks, sizes, record, meter)
    }
}
