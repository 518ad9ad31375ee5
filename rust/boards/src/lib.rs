//! Cutting a sheet into largest squares: the largest first, then the topmost, then the leftmost.
//!
//! Two engines make the same cuts. The `cutter` works on planes of bits, and is the quicker way through a whole sheet.
//! The `matrix` keeps a score for every cell, and repairs the scores after each cut or edit. Neither knows the other;
//! they share the sheet, the vectors and the record of cuts.

mod cuts;
mod cutter;
mod error;
mod matrix;
mod memory;
mod meter;
mod pack;
mod plane;
mod sheet;
mod sizes;
mod tally;
#[cfg(test)]
mod tests;
mod tuning;

use std::sync::Mutex;

use tilewright_control::{Control, next_task};

pub use cuts::Cuts;
pub use error::Error;
pub use matrix::{Edit, Matrix, Rectangle};
use meter::{Meter, Overall};
pub use pack::{Array, Item, Memory, pack};
pub use sheet::{Pattern, Sheet, Square};
pub use sizes::Sizes;
pub use tally::{Counts, Tally};
use tuning::CELLS_A_THREAD;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Cutter,
    Matrix,
}

/// What to cut, and with which engine.
#[derive(Clone, Copy, Debug)]
pub struct Rules<'a> {
    pub engine: Engine,
    pub pattern: Pattern,
    pub sizes: Sizes<'a>,
}

/// The counts of each sheet. Several sheets are shared among the threads.
pub fn counts(sheets: &[Sheet], rules: Rules, control: &Control) -> Result<Vec<Counts>, Error> {
    let cells = sheets.iter().map(Sheet::cells).sum();
    let overall = Overall::new(control, cells);
    let mut answers = memory::filled(Counts::new(), sheets.len())?;
    let threads = (cells / CELLS_A_THREAD).min(sheets.len() as u64) as usize;
    let cases = Mutex::new(sheets.iter().zip(&mut answers));
    let work = || {
        while let Some((sheet, answer)) = next_task(&cases) {
            let (mut meter, mut tally) = (overall.meter(sheet.cells())?, Tally::counting());
            match rules.engine {
                Engine::Cutter => {
                    cutter::cut(sheet, rules.pattern, rules.sizes, threads <= 1, &mut tally, &mut meter)?;
                    add_singles(sheet, rules, &mut tally, &mut meter)?;
                }
                Engine::Matrix => matrix::cut(sheet, rules.pattern, rules.sizes, &mut tally, &mut meter)?,
            }
            *answer = tally.counts()?;
            meter.finish();
        }
        Ok(())
    };
    control.parallel(threads, work).into_iter().collect::<Result<(), Error>>()?;
    Ok(answers)
}

/// Every cut, in cutting order.
pub fn cuts(sheet: &Sheet, rules: Rules, control: &Control) -> Result<Cuts, Error> {
    let overall = Overall::new(control, sheet.cells());
    let (mut meter, mut tally) = (overall.meter(sheet.cells())?, Tally::listing());
    let larger = rules.sizes.without_singles();
    match rules.engine {
        Engine::Cutter => cutter::cut(sheet, rules.pattern, larger, true, &mut tally, &mut meter)?,
        Engine::Matrix => matrix::cut(sheet, rules.pattern, larger, &mut tally, &mut meter)?,
    }
    add_singles(sheet, rules, &mut tally, &mut meter)?;
    Cuts::new(sheet, rules.pattern, tally, &mut meter)
}

/// Count the cells that the larger cuts have left, if they may be cut singly.
fn add_singles(sheet: &Sheet, rules: Rules, tally: &mut Tally, meter: &mut Meter) -> Result<(), Error> {
    if rules.sizes.allows(1) {
        tally.group(1)?.count = sheet.cuttable(rules.pattern, meter)? - tally.cells();
    }
    Ok(())
}
