//! What a puzzle costs a plain search.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tilewright_textbook::{LABELS, MOST_PIECES, effort};

/// Keeps a call to milliseconds, as it cannot be interrupted.
const MOST_WORK: u64 = 10_000_000;

/// A search that ended within its budget.
#[pyclass(frozen, get_all, module = "tilewright._native")]
struct TextbookEffort {
    solved: bool,
    work: u64,
}

/// `None` if the work would pass `budget`. `labels` has four a piece.
#[pyfunction]
fn textbook_effort(
    rows: usize,
    cols: usize,
    labels: &[u8],
    order: u64,
    rim_last: bool,
    budget: u64,
) -> PyResult<Option<TextbookEffort>> {
    let (pieces, rest) = labels.as_chunks();
    let whole = rest.is_empty() && rows.checked_mul(cols) == Some(pieces.len());
    if !whole || !(1..=MOST_PIECES).contains(&pieces.len()) || labels.iter().any(|&label| label >= LABELS as u8) {
        return Err(PyValueError::new_err("not a puzzle of the contest's size and labels"));
    }
    Ok(effort(rows, cols, pieces, order, rim_last, budget.min(MOST_WORK))
        .map(|effort| TextbookEffort { solved: effort.solved, work: effort.work }))
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<TextbookEffort>()?;
    module.add_function(wrap_pyfunction!(textbook_effort, module)?)
}
