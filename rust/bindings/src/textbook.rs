//! What a puzzle costs a plain search.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tilewright_textbook::{LABELS, MOST_PIECES, effort};

/// Keeps a call to milliseconds, as it cannot be interrupted.
const MOST_WORK: u64 = 10_000_000;

/// Whether the search solved the puzzle, and its work; `None` if that would pass `budget`. `labels` has four a piece.
#[pyfunction]
fn textbook_effort(rows: usize, cols: usize, labels: &[u8], order: u64, budget: u64) -> PyResult<Option<(bool, u64)>> {
    let (pieces, rest) = labels.as_chunks();
    let whole = rest.is_empty() && rows.checked_mul(cols) == Some(pieces.len());
    if !whole || !(1..=MOST_PIECES).contains(&pieces.len()) || labels.iter().any(|&label| label >= LABELS as u8) {
        return Err(PyValueError::new_err("not a puzzle of the contest's size and labels"));
    }
    Ok(effort(rows, cols, pieces, order, budget.min(MOST_WORK)).map(|effort| (effort.solved, effort.work)))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(textbook_effort, module)?)
}
