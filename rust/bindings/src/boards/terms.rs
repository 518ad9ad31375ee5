//! What the calls into the boards engines share: a sheet, the rules, and how work ends.

use std::time::Duration;

use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::import_exception;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyDict};
use tilewright_boards::{Engine, Error, Pattern, Rectangle, Rules, Sheet, Sizes, Stack};
use tilewright_control::Control;

use crate::run::Run;

import_exception!(tilewright, TimeLimitExceeded);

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
        Sheet::new(self.0, self.1, bits).ok_or_else(unfit)
    }
}

/// `tilewright.boards._model.Stack`: how many sheets, their rows and columns, and their bits.
#[derive(FromPyObject)]
pub struct FlatStack(usize, usize, usize, PyBackedBytes);

pub fn stacks_of(flats: &[FlatStack]) -> PyResult<Vec<Stack<'_>>> {
    let mut stacks = Vec::new();
    stacks.try_reserve_exact(flats.len()).map_err(out_of_memory)?;
    for FlatStack(length, rows, cols, bits) in flats {
        stacks.push(Stack::new(*length, *rows, *cols, bits).ok_or_else(unfit)?);
    }
    Ok(stacks)
}

fn unfit() -> PyErr {
    PyValueError::new_err("the bits do not fit the sheet's size")
}

/// A row, a column, and how many of each.
pub type FlatRectangle = (usize, usize, usize, usize);

pub fn flat_rectangle(Rectangle { row, col, rows, cols }: Rectangle) -> FlatRectangle {
    (row, col, rows, cols)
}

/// `tilewright.boards._engines.Native` makes these: whether the pattern is solid, the least and the most size, a list
/// of sizes, whether to cut on the score matrix, and the seconds allowed for each sheet.
#[derive(FromPyObject)]
pub struct FlatRules(bool, usize, usize, Option<Vec<usize>>, bool, Option<f64>);

impl FlatRules {
    pub fn rules(&self) -> PyResult<Rules<'_>> {
        let Self(solid, least, most, listed, on_matrix, seconds) = self;
        let sizes = Sizes::new(*least, *most, listed.as_deref());
        Ok(Rules {
            engine: if *on_matrix { Engine::Matrix } else { Engine::Cutter },
            pattern: pattern(*solid),
            sizes: sizes.ok_or_else(|| PyValueError::new_err("the sizes are not in rising order"))?,
            time_each: seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()),
        })
    }
}

pub fn pattern(solid: bool) -> Pattern {
    if solid { Pattern::Solid } else { Pattern::Checker }
}

pub fn out_of_memory<E>(_: E) -> PyErr {
    PyMemoryError::new_err("there is not enough memory to cut this sheet")
}

/// The result of `work` on so many cells.
pub fn perform<T: Send>(
    py: Python<'_>,
    run: &Run,
    cells: u64,
    work: impl FnOnce(&Control) -> Result<T, Error> + Send,
) -> PyResult<T> {
    ended(if cells <= BRIEF { work(&run.control()?) } else { run.detached(py, work)? })
}

pub fn ended<T>(result: Result<T, Error>) -> PyResult<T> {
    result.map_err(|error| match error {
        Error::Stopped => TimeLimitExceeded::new_err(()),
        Error::Late(item) => TimeLimitExceeded::new_err(format!("item {item}: the time limit was reached")),
        Error::OutOfMemory => out_of_memory(error),
        Error::TooLarge => PyValueError::new_err("the sheet has too many cells for a score matrix"),
    })
}

pub fn counts_dict(py: Python<'_>, counts: impl IntoIterator<Item = (usize, u64)>) -> PyResult<Bound<'_, PyDict>> {
    let sizes = PyDict::new(py);
    counts.into_iter().try_for_each(|(size, count)| sizes.set_item(size, count))?;
    Ok(sizes)
}

/// Add a line of numbers, with spaces between.
#[inline]
pub fn write_line(text: &mut Vec<u8>, numbers: &[u64]) -> PyResult<()> {
    const MOST_DIGITS: usize = 20;
    text.try_reserve((MOST_DIGITS + 1) * numbers.len()).map_err(out_of_memory)?;
    for (nth, &number) in numbers.iter().enumerate() {
        match u8::try_from(number) {
            Ok(digit @ ..10) => text.push(b'0' + digit), // most counts and sizes, for which a copy would be a call
            _ => text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes()),
        }
        text.push(if nth + 1 < numbers.len() { b' ' } else { b'\n' });
    }
    Ok(())
}

/// Unlike `PyBytes::new`, it raises `MemoryError` and does not panic.
pub fn copied<'py>(py: Python<'py>, source: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, source.len(), |bytes| {
        bytes.copy_from_slice(source);
        Ok(())
    })
}
