//! Cutting a sheet into largest squares: the largest first, then the topmost, then the leftmost.
//!
//! There is no score matrix. One bit plane says which 2x2 *blocks* of cells are boards and still uncut. A board of size
//! `n` is then a square of `n - 1` set bits a side, its *span*, whatever the pattern. Three methods share the spans,
//! each taking time in proportion to the cells: [`large`], [`medium`] and [`small`].
//!
//! All three rely on one fact. No earlier cut is smaller than the present one, so a square that was whole is still
//! whole if its four corners are.

mod blocks;
mod cuts;
mod large;
mod medium;
mod memory;
mod meter;
mod pack;
mod plane;
mod sheet;
mod small;
mod sweep;
mod tally;
#[cfg(test)]
mod tests;
mod vector;
#[cfg(x86_kernels)]
mod x86;

use std::collections::TryReserveError;
use std::sync::Mutex;

use tilewright_control::{Control, Stopped, next_task};

pub use cuts::{Cuts, Square};
use meter::{Meter, Overall};
pub use pack::{Array, Item, pack};
pub use sheet::{Pattern, Sheet};
use tally::Tally;
use vector::{Job, Vector, dispatch};

/// Starting a thread takes about as long as cutting this many cells.
const CELLS_A_THREAD: u64 = 1 << 19;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    Stopped,
    OutOfMemory,
}

impl From<Stopped> for Error {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

/// Each size that is cut and how often, the largest first.
pub type Counts = Vec<(usize, u64)>;

/// The counts of each sheet. Several sheets are shared among the threads.
pub fn counts(sheets: &[Sheet], pattern: Pattern, control: &Control) -> Result<Vec<Counts>, Error> {
    let cells = sheets.iter().map(Sheet::cells).sum();
    let overall = Overall::new(control, cells);
    let mut answers = memory::filled(Counts::new(), sheets.len())?;
    let threads = (cells / CELLS_A_THREAD).min(sheets.len() as u64) as usize;
    let cases = Mutex::new(sheets.iter().zip(&mut answers));
    let work = || {
        while let Some((sheet, answer)) = next_task(&cases) {
            let mut meter = overall.meter(sheet.cells())?;
            let tally = cut(sheet, pattern, Tally::new(1, false), threads <= 1, &mut meter)?;
            *answer = tally.counts(sheet.cuttable(pattern, &mut meter)?)?;
            meter.finish();
        }
        Ok(())
    };
    control.parallel(threads, work).into_iter().collect::<Result<(), Error>>()?;
    Ok(answers)
}

/// Every cut of at least `min_size`, in cutting order.
pub fn cuts(sheet: &Sheet, pattern: Pattern, min_size: usize, control: &Control) -> Result<Cuts, Error> {
    let overall = Overall::new(control, sheet.cells());
    let mut meter = overall.meter(sheet.cells())?;
    let tally = cut(sheet, pattern, Tally::new(min_size, true), true, &mut meter)?;
    Cuts::new(sheet, pattern, tally, &mut meter)
}

/// Make every cut of two cells a side or more. `alone` says that no other sheet is using the threads.
fn cut(sheet: &Sheet, pattern: Pattern, mut tally: Tally, alone: bool, meter: &mut Meter) -> Result<Tally, Error> {
    if sheet.longest_span() >= tally.least_span() {
        let mut blocks = blocks::find(sheet, pattern, alone, meter.control())?;
        dispatch(meter.control().kernel, Cutting { blocks: &mut blocks, tally: &mut tally, meter })?;
    }
    Ok(tally)
}

struct Cutting<'a, 'b> {
    blocks: &'a mut blocks::Blocks,
    tally: &'a mut Tally,
    meter: &'a mut Meter<'b>,
}

impl Job for Cutting<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Self::Output {
        let Self { blocks, tally, meter } = self;
        if blocks.lines.iter().all(|&lines| lines == 0) {
            return Ok(());
        }
        large::cut::<V>(blocks, tally, meter)?;
        medium::cut::<V>(blocks, tally, meter)?;
        small::cut::<V>(blocks, tally, meter)
    }
}
