//! What the calls into the boards engines share: a sheet, the rules, and how work ends.

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict};
use tilewright_boards::{Counts, Engine, Error, Pattern, Rules, Sheet, Sizes};
use tilewright_control::Control;

use crate::run::Run;

/// So few cells take less time than handing the interpreter to another thread and back.
const BRIEF: u64 = 1 << 12;

/// The rows, the columns and the bits of a sheet. The bits cannot change: a `bytearray` is copied.
#[derive(FromPyObject)]
pub struct FlatSheet(usize, usize, PyBackedBytes);

impl FlatSheet {
    pub fn sheet(&self) -> PyResult<Sheet<'_>> {
        self.with_bits(&self.2)
    }

    /// Another sheet of the same size.
    pub fn with_bits<'a>(&self, bits: &'a [u8]) -> PyResult<Sheet<'a>> {
        Sheet::new(self.0, self.1, bits).ok_or_else(|| PyValueError::new_err("the bits do not fit the sheet's size"))
    }
}

/// `tilewright.boards._allowed.Rules`: whether the pattern is solid, the least and the most size, and a list of sizes.
#[derive(FromPyObject)]
pub struct FlatRules(bool, usize, usize, Option<Vec<usize>>);

impl FlatRules {
    pub fn rules(&self, on_matrix: bool) -> PyResult<Rules<'_>> {
        let Self(solid, least, most, listed) = self;
        let sizes = Sizes::new(*least, *most, listed.as_deref());
        let sizes = sizes.ok_or_else(|| PyValueError::new_err("the sizes are not in rising order"))?;
        Ok(Rules { engine: if on_matrix { Engine::Matrix } else { Engine::Cutter }, pattern: pattern(*solid), sizes })
    }
}

pub fn pattern(solid: bool) -> Pattern {
    if solid { Pattern::Solid } else { Pattern::Checker }
}

pub fn out_of_memory<E>(_: E) -> PyErr {
    PyMemoryError::new_err("there is not enough memory to cut this sheet")
}

/// The result of `work` on so many cells, or `None` at the time limit.
pub fn perform<T: Send>(
    py: Python<'_>,
    run: &Run,
    cells: u64,
    work: impl FnOnce(&Control) -> Result<T, Error> + Send,
) -> PyResult<Option<T>> {
    ended(if cells <= BRIEF { work(&run.control()?) } else { run.detached(py, work)? })
}

/// `None` at the time limit.
pub fn ended<T>(result: Result<T, Error>) -> PyResult<Option<T>> {
    match result {
        Ok(result) => Ok(Some(result)),
        Err(Error::Stopped) => Ok(None),
        Err(error @ Error::OutOfMemory) => Err(out_of_memory(error)),
        Err(Error::TooLarge) => Err(PyValueError::new_err("the sheet has too many cells for a score matrix")),
    }
}

pub fn counts_dict(py: Python<'_>, counts: Counts) -> PyResult<Bound<'_, PyDict>> {
    let sizes = PyDict::new(py);
    counts.into_iter().try_for_each(|(size, count)| sizes.set_item(size, count))?;
    Ok(sizes)
}

/// Unlike `PyBytes::new`, it raises `MemoryError` and does not panic.
pub fn copied<'py>(py: Python<'py>, source: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, source.len(), |bytes| {
        bytes.copy_from_slice(source);
        Ok(())
    })
}
