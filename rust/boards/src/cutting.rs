//! Cutting any number of sheets. Small ones of one size make a [`Mosaic`], and each mosaic or large sheet is a task for
//! a thread.

use std::time::Duration;

use tilewright_control::{Control, Zeroed};

use crate::cuts::{Cuts, SheetCuts};
use crate::error::Error;
use crate::memory::collected;
use crate::meter::{Meter, Overall};
use crate::mosaic::Mosaic;
use crate::sheet::{Pattern, Sheet};
use crate::sizes::Sizes;
use crate::stack::Stack;
use crate::tally::Tally;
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
    let mut parts = parts(stacks, rules, rows_for)?;
    // Sheets of one size then share a mosaic wherever they stood.
    parts.sort_unstable_by_key(|part| (part.stack.shape(), part.first));
    share(&mut parts, rules, control, |task, alone, meter| {
        let (top, mut tally) = (task[0].stack.top, Tally::counting());
        if let Some(mosaic) = mosaic_of(task)? {
            tally = Tally::listing();
            cutter::cut_mosaic(&mosaic, rules.pattern, rules.sizes, &mut tally, meter)?;
            let rows = task.iter_mut().flat_map(|part| part.output.chunks_exact_mut(part.stack.counts_each()));
            mosaic.count(&tally, &mut collected(rows)?);
        } else {
            cut_larger(&top, rules, alone, &mut tally, meter)?;
            tally.groups.iter().for_each(|group| task[0].output[group.size] = group.count);
        }
        for Part { stack, output, .. } in task.iter_mut().filter(|_| rules.sizes.allows(1)) {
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
    share(&mut parts(stacks, rules, |_| ())?, rules, control, |task, alone, meter| {
        let (mosaic, mut tally) = (mosaic_of(task)?, Tally::listing());
        let sheet = mosaic.as_ref().map_or(task[0].stack.top, Mosaic::whole);
        match &mosaic {
            Some(mosaic) => cutter::cut_mosaic(mosaic, rules.pattern, rules.sizes, &mut tally, meter)?,
            None => cut_larger(&sheet, rules, alone, &mut tally, meter)?,
        }
        if rules.sizes.allows(1) {
            tally.group(1)?.count = sheet.cuttable(rules.pattern, meter)? - tally.cells();
        }
        let cuts = SheetCuts::new(&sheet, rules.pattern, tally, meter)?;
        Ok(match &mosaic {
            Some(mosaic) => Cuts::OfMosaic(task[0].first, mosaic.sorted(cuts)?.into_iter()),
            None => Cuts::OfSheet(task[0].first, cuts),
        })
    })
}

/// Make a sheet's cuts of two cells a side or more. The single cells are whatever those leave.
fn cut_larger(sheet: &Sheet, rules: Rules, alone: bool, tally: &mut Tally, meter: &mut Meter) -> Result<(), Error> {
    let sizes = rules.sizes.without_singles();
    match rules.engine {
        Engine::Cutter => cutter::cut(sheet, rules.pattern, sizes, alone, tally, meter),
        Engine::Matrix => matrix::cut(sheet, rules.pattern, sizes, tally, meter),
    }
}

/// Sheets that one task can take, the number of the first among all the sheets, and where their answer goes.
struct Part<'a, Output> {
    stack: Stack<'a>,
    first: usize,
    output: Output,
}

fn parts<'a, Output>(
    stacks: &[Stack<'a>],
    rules: Rules,
    mut output_for: impl FnMut(&Stack) -> Output,
) -> Result<Vec<Part<'a, Output>>, Error> {
    let mut next = 0;
    collected(stacks.iter().flat_map(|stack| stack.split(rules.engine == Engine::Cutter)).map(|stack| {
        next += stack.length();
        Part { stack, first: next - stack.length(), output: output_for(&stack) }
    }))
}

/// `None` for a task of one sheet.
fn mosaic_of<'a, Output>(task: &[Part<'a, Output>]) -> Result<Option<Mosaic<'a>>, Error> {
    let several = task.len() > 1 || task[0].stack.length() > 1;
    several.then(|| Mosaic::new(task[0].stack.top, task.iter().map(|part| part.stack))).transpose()
}

/// Run `work` on each task: neighbouring parts that fit in one mosaic. It is told whether it has the threads to itself.
fn share<'a, Output: Send, T: Send>(
    parts: &mut [Part<'a, Output>],
    rules: Rules,
    control: &Control,
    work: impl Fn(&mut [Part<'a, Output>], bool, &mut Meter) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let cells_of = |parts: &[Part<Output>]| parts.iter().map(|part| part.stack.cells()).sum::<u64>();
    let (cells, mut held) = (cells_of(parts), 0);
    let threads = (cells / CELLS_A_THREAD).min(parts.len() as u64) as usize;
    let tasks = parts.chunk_by_mut(move |last, next| {
        held += last.stack.bits.len();
        let has_room = held + next.stack.bits.len() <= BYTES_A_MOSAIC;
        let joins = rules.engine == Engine::Cutter && has_room && last.stack.shape() == next.stack.shape();
        held *= usize::from(joins);
        joins
    });
    let overall = Overall::new(control, cells);
    control.map(threads, tasks, |task| {
        let sheets = || task.iter().map(|part| part.stack.length() as u32).sum();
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
