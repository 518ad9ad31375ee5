//! The counts of many sheets: as dictionaries, as the contest's answer, or as one table.

use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use tilewright_boards::Stack;
use tilewright_control::{Control, Zeroed};

use super::array::BoardsBytes;
use super::terms::{FlatRules, FlatStack, copied, counts_dict, out_of_memory, perform, stacks_of, write_line};
use crate::run::Run;

fn counted(py: Python<'_>, stacks: &[Stack], rules: &FlatRules, run: &Run) -> PyResult<Zeroed> {
    let rules = rules.rules()?;
    let work = |control: &Control| tilewright_boards::counts(stacks, rules, control);
    perform(py, run, stacks.iter().map(Stack::cells).sum(), work)
}

/// Each sheet's counts, which are indexed by size.
fn by_sheet<'a>(stacks: &[Stack], table: &'a Zeroed) -> impl Iterator<Item = &'a [u64]> {
    let lengths = stacks.iter().flat_map(|stack| std::iter::repeat_n(stack.counts_each(), stack.length()));
    lengths.scan(table.as_u64(), |rest, len| rest.split_off(..len))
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
    for counts in by_sheet(&stacks, &table) {
        list.append(counts_dict(py, present(counts))?)?;
        py.check_signals()?;
    }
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
    let write_case = |(number, counts): (usize, &[u64])| {
        text.try_reserve(LONGEST_HEADING).map_err(out_of_memory)?;
        for part in ["Case #", itoa::Buffer::new().format(first.wrapping_add(number)), ": "] {
            text.extend_from_slice(part.as_bytes());
        }
        write_line(&mut text, &[present(counts).count() as u64])?;
        present(counts).try_for_each(|(size, count)| write_line(&mut text, &[size as u64, count]))
    };
    // The caller reads the next cases meanwhile.
    py.detach(|| by_sheet(&stacks, &table).enumerate().try_for_each(write_case))?;
    copied(py, &text)
}

/// For each sheet, a 64-bit count of each size from 0 to its shorter side.
#[pyfunction]
pub fn boards_count_table(py: Python<'_>, flats: Vec<FlatStack>, rules: FlatRules, run: Run) -> PyResult<BoardsBytes> {
    let stacks = stacks_of(&flats)?;
    let len = stacks.iter().map(|stack| 8 * stack.length() * stack.counts_each()).sum();
    Ok(BoardsBytes::new(counted(py, &stacks, &rules, &run)?, len))
}
