//! Cutting any number of sheets. Small ones of one size make a [`Mosaic`], and each mosaic or large sheet is a task for
//! a thread.

use std::time::Duration;

use tilewright_control::{Control, Zeroed};

use crate::cuts::{Cuts, SheetCuts};
use crate::error::Error;
use crate::memory::collected;
use crate::meter::{Meter, Overall};
use crate::mosaic::Mosaic;
use crate::record::CutRecord;
use crate::sheet::{Pattern, Sheet};
use crate::sizes::Sizes;
use crate::stack::Stack;
use crate::tuning::{BYTES_A_MOSAIC, CELLS_A_THREAD};
use crate::{cutter, matrix};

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
    /// A limit for each sheet, beside the control's for them all. The sheets of a mosaic pool theirs.
    pub time_each: Option<Duration>,
}

/// For each sheet in turn, a `u64` for each of its stack's `counts_each` sizes: how many are cut.
pub fn counts(stacks: &[Stack], rules: Rules, control: &Control) -> Result<Zeroed, Error> {
    let mut table = Zeroed::exact(stacks.iter().map(|stack| 8 * stack.length() * stack.counts_each()).sum())?;
    let mut rest = table.as_u64_mut();
    let rows_for = |stack: &Stack| rest.split_off_mut(..stack.length() * stack.counts_each()).unwrap_or_default();
    let mut portions = portions(stacks, rules, rows_for)?;
    // Sheets of one size then share a mosaic wherever they stood.
    portions.sort_unstable_by_key(|portion| (portion.stack.shape(), portion.first));
    share(&mut portions, rules, control, |task, alone, meter| {
        let (top, mut record) = (task[0].stack.top, CutRecord::counting());
        if let Some(mosaic) = mosaic_of(task)? {
            record = CutRecord::listing();
            cutter::cut_mosaic(&mosaic, rules.pattern, rules.sizes, &mut record, meter)?;
            let rows = task.iter_mut().flat_map(|portion| portion.output.chunks_exact_mut(portion.stack.counts_each()));
            mosaic.count(&record, &mut collected(rows)?);
        } else {
            cut_larger(&top, rules, alone, &mut record, meter)?;
            record.groups.iter().for_each(|group| task[0].output[group.size] = group.count);
        }
        for Portion { stack, output, .. } in task.iter_mut().filter(|_| rules.sizes.allows(1)) {
            for (sheet, counts) in stack.sheets().zip(output.chunks_exact_mut(stack.counts_each())) {
                let covered = counts.iter().zip(0..).map(|(count, size)| count * size * size).sum::<u64>();
                counts[1] = sheet.cuttable(rules.pattern, meter)? - covered;
            }
        }
        Ok(())
    })?;
    Ok(table)
}

/// Every cut, sheet by sheet and in cutting order.
pub fn cuts(stacks: &[Stack], rules: Rules, control: &Control) -> Result<Vec<Cuts>, Error> {
    share(&mut portions(stacks, rules, |_| ())?, rules, control, |task, alone, meter| {
        let (mosaic, mut record) = (mosaic_of(task)?, CutRecord::listing());
        let sheet = mosaic.as_ref().map_or(task[0].stack.top, Mosaic::whole);
        match &mosaic {
            Some(mosaic) => cutter::cut_mosaic(mosaic, rules.pattern, rules.sizes, &mut record, meter)?,
            None => cut_larger(&sheet, rules, alone, &mut record, meter)?,
        }
        if rules.sizes.allows(1) {
            record.group(1)?.count = sheet.cuttable(rules.pattern, meter)? - record.cells();
        }
        let cuts = SheetCuts::new(&sheet, rules.pattern, record, meter)?;
        Ok(match &mosaic {
            Some(mosaic) => Cuts::OfMosaic(task[0].first, mosaic.sorted(cuts)?.into_iter()),
            None => Cuts::OfSheet(task[0].first, cuts),
        })
    })
}

/// Make a sheet's cuts of two cells a side or more. The single cells are whatever those leave.
fn cut_larger(
    sheet: &Sheet,
    rules: Rules,
    alone: bool,
    record: &mut CutRecord,
    meter: &mut Meter,
) -> Result<(), Error> {
    let sizes = rules.sizes.without_singles();
    match rules.engine {
        Engine::Cutter => cutter::cut(sheet, rules.pattern, sizes, alone, record, meter),
        Engine::Matrix => matrix::cut(sheet, rules.pattern, sizes, record, meter),
    }
}

/// Sheets that one task can take, the number of the first among all the sheets, and where their answer goes.
struct Portion<'a, Output> {
    stack: Stack<'a>,
    first: usize,
    output: Output,
}

fn portions<'a, Output>(
    stacks: &[Stack<'a>],
    rules: Rules,
    mut output_for: impl FnMut(&Stack) -> Output,
) -> Result<Vec<Portion<'a, Output>>, Error> {
    let mut next = 0;
    collected(stacks.iter().flat_map(|stack| stack.split(rules.engine == Engine::Cutter)).map(|stack| {
        next += stack.length();
        Portion { stack, first: next - stack.length(), output: output_for(&stack) }
    }))
}

/// `None` for a task of one sheet.
fn mosaic_of<'a, Output>(task: &[Portion<'a, Output>]) -> Result<Option<Mosaic<'a>>, Error> {
    let several = task.len() > 1 || task[0].stack.length() > 1;
    several.then(|| Mosaic::new(task[0].stack.top, task.iter().map(|portion| portion.stack))).transpose()
}

/// Run `work` on each task: neighbouring portions that fit in one mosaic. It is told whether it has the threads to
/// itself.
fn share<'a, Output: Send, T: Send>(
    portions: &mut [Portion<'a, Output>],
    rules: Rules,
    control: &Control,
    work: impl Fn(&mut [Portion<'a, Output>], bool, &mut Meter) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let cells_of = |portions: &[Portion<Output>]| portions.iter().map(|portion| portion.stack.cells()).sum::<u64>();
    let (cells, mut held) = (cells_of(portions), 0);
    let threads = (cells / CELLS_A_THREAD).min(portions.len() as u64) as usize;
    let tasks = portions.chunk_by_mut(move |last, next| {
        held += last.stack.bits.len();
        let has_room = held + next.stack.bits.len() <= BYTES_A_MOSAIC;
        let joins = rules.engine == Engine::Cutter && has_room && last.stack.shape() == next.stack.shape();
        held *= usize::from(joins);
        joins
    });
    let overall = Overall::new(control, cells);
    control.map(threads, tasks, |task| {
        let sheets = || task.iter().map(|portion| portion.stack.length() as u32).sum();
        let mut meter = overall.meter(cells_of(task), rules.time_each.map(|each| each.saturating_mul(sheets())));
        let result = meter.check().map_err(Error::from).and_then(|()| work(task, threads <= 1, &mut meter));
        match result {
            Err(Error::Stopped) if meter.is_late() => return Err(Error::Late(task[0].first)),
            Ok(_) => meter.reach(1.0),
            Err(_) => {}
        }
        result
    })
}
