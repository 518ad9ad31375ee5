//! The counts of many sheets: as dictionaries, as the contest's answer, or as one table.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use tilewright_boards::Stack;
use tilewright_control::{Control, Zeroed};

use super::array::BoardsBytes;
use super::terms::{FlatRules, FlatStack, copied, counts_dict, out_of_memory, perform, stacks_of, write_line};
use crate::run::Run;

/// The sheets that are converted between two looks for a signal.
const SHEETS_AT_ONCE: usize = 1 << 12;

fn counted(py: Python<'_>, stacks: &[Stack], rules: &FlatRules, run: &Run) -> PyResult<Zeroed> {
    let rules = rules.rules()?;
    let work = |control: &Control| tilewright_boards::counts(stacks, rules, control);
    perform(py, run, stacks.iter().map(Stack::cells).sum(), work)
}

/// Call `visit` with each sheet's number and its counts, which are indexed by size.
fn each_sheet(
    py: Python<'_>,
    stacks: &[Stack],
    table: &Zeroed,
    mut visit: impl FnMut(usize, &[u64]) -> PyResult<()>,
) -> PyResult<()> {
    let mut rest = table.as_u64();
    let lengths = stacks.iter().flat_map(|stack| std::iter::repeat_n(stack.counts_each(), stack.length()));
    for (number, len) in lengths.enumerate() {
        visit(number, rest.split_off(..len).unwrap_or_default())?;
        if (number + 1) % SHEETS_AT_ONCE == 0 {
            py.check_signals()?;
        }
    }
    Ok(())
}

/// Each size that is cut and how often, the largest first.
fn present(counts: &[u64]) -> impl Iterator<Item = (usize, u64)> {
    counts.iter().copied().enumerate().rev().filter(|&(_, count)| count > 0)
}

/// For each sheet, a dictionary of sizes and counts.
#[pyfunction]
pub fn boards_counts(py: Python<'_>, flats: Vec<FlatStack>, rules: FlatRules, run: Run) -> PyResult<Bound<'_, PyList>> {
    let (stacks, list) = (stacks_of(&flats)?, PyList::empty(py));
    let table = counted(py, &stacks, &rules, &run)?;
    each_sheet(py, &stacks, &table, |_, counts| list.append(counts_dict(py, present(counts))?))?;
    Ok(list)
}

/// The contest's answer, with the cases numbered from `first`.
#[pyfunction]
pub fn boards_answer(
    py: Python<'_>,
    flats: Vec<FlatStack>,
    rules: FlatRules,
    first: usize,
    run: Run,
) -> PyResult<Bound<'_, PyBytes>> {
    const LONGEST_HEADING: usize = 28;
    let (stacks, mut text) = (stacks_of(&flats)?, Vec::new());
    let table = counted(py, &stacks, &rules, &run)?;
    each_sheet(py, &stacks, &table, |number, counts| {
        text.try_reserve(LONGEST_HEADING).map_err(out_of_memory)?;
        for part in ["Case #", itoa::Buffer::new().format(first.wrapping_add(number)), ": "] {
            text.extend_from_slice(part.as_bytes());
        }
        write_line(&mut text, &[present(counts).count() as u64])?;
        present(counts).try_for_each(|(size, count)| write_line(&mut text, &[size as u64, count]))
    })?;
    copied(py, &text)
}

/// For each sheet, a 64-bit count of each size from 0 to its shorter side.
#[pyfunction]
pub fn boards_count_table(py: Python<'_>, flats: Vec<FlatStack>, rules: FlatRules, run: Run) -> PyResult<BoardsBytes> {
    let stacks = stacks_of(&flats)?;
    let len = stacks.iter().map(|stack| 8 * stack.length() * stack.counts_each()).sum();
    Ok(BoardsBytes::new(counted(py, &stacks, &rules, &run)?, len))
}
